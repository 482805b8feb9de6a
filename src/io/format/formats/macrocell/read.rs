//! Reads a macrocell file into a quadtree, without expanding it.

use sim_model::grid::quadtree::{CENTRE, LEAF_LEVEL, LEAF_SIDE, LeafPlane, NodeId, Root};
use sim_model::grid::tile::planes_for;
use sim_model::grid::{Quadtree, Rect};
use sim_model::wording::quoted;
use sim_model::{Error, Result, memory};

use super::{DRAWN_LEVEL, DRAWN_SIDE};
use crate::format::contents::{Cells, Document, StatedPosition, is_separator};
use crate::format::options::ReadOptions;
use crate::format::patterns::{Pattern, fields};
use crate::rule::Lookup;
use crate::text::{Line, Stream, TextWindow};

/// A root may be far larger than the plane, as long as its live cells lie near its centre.
const HIGHEST_LEVEL: u32 = 120;

const LEAF_FORM: &str = "a leaf has up to 8 rows of up to 8 `.` and `*`, each ended by `$`";
const NODE_FORM: &str =
    "a node is its level, and then its four quarters: nodes from earlier lines, or states at level 1";

/// One square of the quadtree.
#[derive(Clone, Copy)]
struct MacrocellNode {
    level: u32,
    /// North-west, north-east, south-west and south-east. They are states at level 1, and else node numbers.
    quarters: [u32; 4],
    /// A drawn node has a byte for each row here, with the westernmost cell in the lowest bit.
    drawn_rows: [u8; DRAWN_SIDE],
}

/// Node 0.
const EMPTY: MacrocellNode = MacrocellNode { level: 0, quarters: [0; 4], drawn_rows: [0; DRAWN_SIDE] };

pub fn read(stream: &mut Stream, start: usize, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
    let name = stream.name;
    let mut pattern = Pattern::default();
    let mut nodes = vec![EMPTY];
    let mut has_frames = false;
    stream.each_line(start, |text, line, _blanks| {
        if nodes.len() == nodes.capacity() {
            let needed = 2 * size_of_val(&nodes[..]) as u128;
            memory::check("its tree", needed, needed).map_err(|error| error.about(name))?;
        }
        has_frames |= line.bytes.starts_with(b"#FRAME");
        match line.bytes[0] {
            // This is the signature, `[M2]`.
            b'[' if nodes.len() == 1 => {}
            b'#' => read_comment(text, line, &mut pattern)?,
            b'.' | b'*' | b'$' => nodes.push(parse_leaf(text, line)?),
            _ => nodes.push(parse_node(text, line, &nodes, &mut pattern)?),
        }
        Ok(())
    })?;

    // A file with frames holds several generations, and so has nodes that the last one doesn't use.
    if !has_frames && has_unused_node(&nodes) {
        let tail = stream.window();
        let problem = "the file is cut short: its last node doesn't hold all the others";
        return Err(tail.error(tail.end(), problem, "get the whole file"));
    }
    let tree = build_tree(&nodes, planes_for(pattern.highest_state())).map_err(|error| error.about(name))?;
    let mut document = pattern.finish(name, lookup, options)?;
    document.position = StatedPosition::Corner(tree.bounds().origin);
    document.cells = Cells::Tree(Box::new(tree));
    Ok(document)
}

/// Takes in a line that starts with `#`.
fn read_comment(text: TextWindow, line: Line, pattern: &mut Pattern) -> Result<()> {
    if let [b'#', b'G', b' ' | b'\t', ..] = line.bytes {
        pattern.document.generation = fields::parse_generation(text, line.after(2).trimmed())?;
    } else if let Some(rule) = fields::rule_in(line) {
        pattern.name_rule(text, rule);
    } else {
        pattern.document.about.read_tagged(line);
    }
    Ok(())
}

/// Reads a line such as `.*$..*$***$`.
fn parse_leaf(text: TextWindow, line: Line) -> Result<MacrocellNode> {
    let mut drawn_rows = [0; DRAWN_SIDE];
    let mut row = 0;
    let mut col = 0;
    for (at, &symbol) in (line.at..).zip(line.bytes) {
        match symbol {
            b'$' if row < DRAWN_SIDE => {
                row += 1;
                col = 0;
            }
            b'.' | b'*' if row < DRAWN_SIDE && col < DRAWN_SIDE => {
                drawn_rows[row] |= u8::from(symbol == b'*') << col;
                col += 1;
            }
            b'$' | b'.' | b'*' => return Err(text.error(at, "this leaf is larger than 8 x 8", LEAF_FORM)),
            _ => return Err(text.error(at, format!("unknown symbol {}", text.found(at)), LEAF_FORM)),
        }
    }
    Ok(MacrocellNode { level: DRAWN_LEVEL, drawn_rows, ..EMPTY })
}

/// Reads a line such as `4 0 0 0 1`, which may refer to the `earlier` nodes. `pattern` is told of its states.
fn parse_node(
    text: TextWindow,
    line: Line,
    earlier: &[MacrocellNode],
    pattern: &mut Pattern,
) -> Result<MacrocellNode> {
    let words: Vec<Line> = line.words(is_separator).take(6).collect();
    if words.len() != 5 {
        return Err(text.error(line.at, "this node doesn't have five numbers", NODE_FORM));
    }
    let Some(level @ 1..=HIGHEST_LEVEL) = words[0].parse() else {
        return Err(wrong_word(text, words[0], &format!("a level from 1 to {HIGHEST_LEVEL}")));
    };

    let mut node = MacrocellNode { level, ..EMPTY };
    for (quarter, &word) in node.quarters.iter_mut().zip(&words[1..]) {
        if level == 1 {
            let state: u8 = word.parse().ok_or_else(|| wrong_word(text, word, "a state from 0 to 255"))?;
            pattern.note_state(text, word.at, state);
            *quarter = state.into();
        } else {
            *quarter = parse_quarter(text, word, level - 1, earlier)?;
        }
    }
    Ok(node)
}

/// Reads the number of one of the `earlier` nodes, which must be empty or have this `level`.
fn parse_quarter(text: TextWindow, word: Line, level: u32, earlier: &[MacrocellNode]) -> Result<u32> {
    if let Some(number) = word.parse::<u32>()
        && let Some(node) = earlier.get(number as usize)
        && (number == 0 || node.level == level)
    {
        return Ok(number);
    }
    Err(wrong_word(text, word, &format!("an earlier node of level {level}")))
}

fn wrong_word(text: TextWindow, word: Line, expected: &str) -> Error {
    text.error(word.at, format!("{} is not {expected}", quoted(word.bytes)), NODE_FORM)
}

/// The last node is the whole pattern, so each of the others should be a quarter of a later one.
fn has_unused_node(nodes: &[MacrocellNode]) -> bool {
    let mut is_used = vec![false; nodes.len()];
    for node in nodes.iter().filter(|node| node.level > 1) {
        for number in node.quarters {
            is_used[number as usize] = true;
        }
    }
    (1..nodes.len() - 1).any(|number| !is_used[number])
}

/// The quadtree whose root is the last of `nodes`. Its states need `depth` bit planes.
fn build_tree(nodes: &[MacrocellNode], depth: usize) -> Result<Quadtree> {
    let mut tree = Quadtree::new(depth);
    let root = nodes[nodes.len() - 1];
    if root.level <= LEAF_LEVEL {
        let side = 1 << root.level;
        let half = side as i64 / 2;
        let mut cells = vec![0; side * side];
        each_live_cell(nodes, root, 0, 0, &mut |row, col, state| cells[row * side + col] = state);
        tree.set_window(Rect { origin: CENTRE.moved(-half, -half), rows: side, cols: side }, &cells)?;
        return Ok(tree);
    }

    // Nodes below the level of our leaves get no id, and are drawn into each leaf that holds them.
    let mut ids = vec![NodeId::EMPTY; nodes.len()];
    for (number, &node) in nodes.iter().enumerate() {
        if node.level == LEAF_LEVEL {
            let mut planes: Vec<LeafPlane> = vec![[0; LEAF_SIDE]; depth];
            each_live_cell(nodes, node, 0, 0, &mut |row, col, state| {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    plane[row] |= u32::from(state >> bit & 1) << col;
                }
            });
            ids[number] = tree.nodes.leaf(&planes)?;
        } else if node.level > LEAF_LEVEL {
            ids[number] = tree.nodes.branch(node.quarters.map(|quarter| ids[quarter as usize]))?;
        }
    }
    tree.set_root(Root { node: ids[nodes.len() - 1], level: root.level })?;
    Ok(tree)
}

/// Calls `visit` with the row, the column and the state of each live cell of `node`, which starts at `top` and `left`.
fn each_live_cell(
    nodes: &[MacrocellNode],
    node: MacrocellNode,
    top: usize,
    left: usize,
    visit: &mut impl FnMut(usize, usize, u8),
) {
    for (row, mut live_cells) in node.drawn_rows.into_iter().enumerate() {
        while live_cells != 0 {
            visit(top + row, left + live_cells.trailing_zeros() as usize, 1);
            // This clears the lowest bit that is set.
            live_cells &= live_cells - 1;
        }
    }
    for (index, quarter) in node.quarters.into_iter().enumerate() {
        if quarter == 0 {
            continue;
        }
        let half_side = 1 << (node.level - 1);
        let row = top + index / 2 * half_side;
        let col = left + index % 2 * half_side;
        if node.level == 1 {
            visit(row, col, quarter as u8);
        } else {
            each_live_cell(nodes, nodes[quarter as usize], row, col, visit);
        }
    }
}
