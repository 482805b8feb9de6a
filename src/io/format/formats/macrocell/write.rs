//! Writes a macrocell file. Each node is written once, after its quarters.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use sim_model::Error;
use sim_model::grid::quadtree::{LEAF_LEVEL, LeafPlane, NodeId, NodeStore, Root, leaf_state};
use sim_model::grid::{Quadtree, Run, Sparse};

use super::{DRAWN_LEVEL, DRAWN_SIDE};
use crate::format::format_writer::{FormatWriter, GridToWrite, RunWriter};

/// These take about 2 MB.
const MOST_REMEMBERED_LINES: usize = 28_000;

/// Writes the whole file for `tree`.
pub fn write_tree(out: &mut dyn Write, grid: GridToWrite, tree: &Quadtree) -> io::Result<()> {
    write!(out, "[M2] (sim)\n#R {}\n", grid.rule_text())?;
    let generation = grid.metadata.generation + grid.elapsed;
    if generation != 0 {
        writeln!(out, "#G {generation}")?;
    }
    out.write_all(grid.metadata.about.tagged_lines().as_bytes())?;
    let mut writer = NodeWriter {
        out,
        nodes: &tree.nodes,
        draws_nodes: grid.metadata.rule.is_life_like_to_golly(),
        numbers_by_id: FxHashMap::default(),
        numbers_by_line: FxHashMap::default(),
        lines_written: 0,
    };
    let Root { node, level } = tree.root();
    writer.write_node(node, level)?;
    Ok(())
}

/// The writer of a grid that comes row by row.
pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    FormatWriter::by_runs("", RunCollector { grid, live: Sparse::new() })
}

/// A quadtree needs all the cells, so they are collected first, and everything is written at the end.
struct RunCollector<'a> {
    grid: GridToWrite<'a>,
    live: Sparse,
}

impl RunWriter for RunCollector<'_> {
    fn write_run(&mut self, _out: &mut dyn Write, run: Run) -> io::Result<()> {
        Ok(self.live.set_run(run.start, run.len, run.state)?)
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write_tree(out, self.grid, &Quadtree::from_sparse(&self.live)?)
    }
}

/// What one line of the file says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NodeLine {
    /// It has a byte for each row, with the westernmost cell in the lowest bit.
    Drawn([u8; DRAWN_SIDE]),
    /// The quarters are states at level 1, and else the numbers of earlier lines.
    Quarters { level: u32, quarters: [usize; 4] },
}

struct NodeWriter<'a> {
    out: &'a mut dyn Write,
    nodes: &'a NodeStore,
    /// Golly's algorithms for two states read only drawn nodes, and all its others read only nodes of level 1.
    draws_nodes: bool,
    numbers_by_id: FxHashMap<NodeId, usize>,
    /// This finds equal parts of leaves. It may forget them, which only makes the file longer.
    numbers_by_line: FxHashMap<NodeLine, usize>,
    lines_written: usize,
}

// Each of these writes what has not been written yet, and returns the node's number in the file.
impl NodeWriter<'_> {
    fn write_node(&mut self, node: NodeId, level: u32) -> io::Result<usize> {
        if node.is_empty() {
            return Ok(0);
        }
        if let Some(&number) = self.numbers_by_id.get(&node) {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            self.write_part_of_leaf(self.nodes.planes(node), level, 0, 0)?
        } else {
            let mut quarters = [0; 4];
            for (number, quarter) in quarters.iter_mut().zip(self.nodes.quarters(node)) {
                *number = self.write_node(quarter, level - 1)?;
            }
            self.write_line(NodeLine::Quarters { level, quarters })?
        };
        self.numbers_by_id
            .try_reserve(1)
            .map_err(|_| Error::lack_of_memory("out of memory for the macrocell file"))?;
        self.numbers_by_id.insert(node, number);
        Ok(number)
    }

    /// Our leaves are larger than the file's. This writes the square of one from the row `top` and the column `left` on.
    fn write_part_of_leaf(
        &mut self,
        planes: &[LeafPlane],
        level: u32,
        top: usize,
        left: usize,
    ) -> io::Result<usize> {
        if level == DRAWN_LEVEL && self.draws_nodes {
            return self.write_line(NodeLine::Drawn(std::array::from_fn(|row| {
                (planes[0][top + row] >> left) as u8
            })));
        }
        let half = 1 << (level - 1);
        let mut quarters = [0; 4];
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let row = top + index / 2 * half;
            let col = left + index % 2 * half;
            *quarter = match level {
                1 => leaf_state(planes, row, col).into(),
                _ => self.write_part_of_leaf(planes, level - 1, row, col)?,
            };
        }
        self.write_line(NodeLine::Quarters { level, quarters })
    }

    fn write_line(&mut self, line: NodeLine) -> io::Result<usize> {
        if matches!(
            line,
            NodeLine::Drawn([0, 0, 0, 0, 0, 0, 0, 0]) | NodeLine::Quarters { quarters: [0, 0, 0, 0], .. }
        ) {
            return Ok(0);
        }
        if let Some(&number) = self.numbers_by_line.get(&line) {
            return Ok(number);
        }
        match line {
            NodeLine::Drawn(rows) => self.out.write_all(&drawing_of(rows))?,
            NodeLine::Quarters { level, quarters: [north_west, north_east, south_west, south_east] } => {
                writeln!(self.out, "{level} {north_west} {north_east} {south_west} {south_east}")?
            }
        }
        if self.numbers_by_line.len() == MOST_REMEMBERED_LINES {
            self.numbers_by_line.clear();
        }
        self.lines_written += 1;
        self.numbers_by_line.insert(line, self.lines_written);
        Ok(self.lines_written)
    }
}

/// The line of a drawn node. It leaves out the dead cells at the end of each row, and the dead rows at the bottom.
fn drawing_of(rows: [u8; DRAWN_SIDE]) -> Vec<u8> {
    let mut text = Vec::new();
    let last_live_row = rows.iter().rposition(|&row| row != 0).unwrap_or(0);
    for &row in &rows[..=last_live_row] {
        for col in 0..u8::BITS - row.leading_zeros() {
            text.push(if row >> col & 1 == 1 { b'*' } else { b'.' });
        }
        text.push(b'$');
    }
    text.push(b'\n');
    text
}
