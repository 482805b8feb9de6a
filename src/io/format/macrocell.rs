//! `macrocell`: Golly's quadtree. Each line is a square, drawn or made of four earlier ones.

use sim_model::grid::tile::{BitPlane, SIDE, planes_for};
use sim_model::grid::{FARTHEST, Point, Sparse};
use sim_model::wording::quoted;
use sim_model::{Result, memory, refuse};

use super::pattern::{self, Pattern};
use super::separator::is_separator;
use crate::text::{Line, Stream, Window};

const HIGHEST_LEVEL: u32 = 120;
const LEAF_LEVEL: u32 = 3;
const TILE_LEVEL: u32 = SIDE.ilog2();

/// A square whose side is 2^level.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// North-west, north-east, south-west and south-east: states at level 1, and else the numbers of nodes.
    parts: [u32; 4],
    /// A bit for each cell, in reading order, if it is drawn.
    drawn: u64,
    /// How many squares of a tile's size have live cells.
    tiles: u64,
}

/// Node 0 is empty, at any level.
const EMPTY: Node = Node { level: 0, parts: [0; 4], drawn: 0, tiles: 0 };

pub fn read(stream: &mut Stream, start: usize) -> Result<Pattern> {
    let (mut pattern, mut nodes, mut highest) = (Pattern::default(), vec![EMPTY], 1);
    let mut has_frames = false;
    pattern.fix_in_place();
    stream.each_line(start, |text, line, _| {
        if nodes.len() == nodes.capacity() {
            let bytes = 2 * size_of_val(&nodes[..]) as u128;
            memory::check("its tree", bytes, bytes).map_err(|error| error.about(text.name))?;
        }
        has_frames |= line.bytes.starts_with(b"#FRAME");
        match (line.bytes, pattern::rule_in(line)) {
            ([b'[', ..], _) if nodes.len() == 1 => {}
            ([b'#', b'G', b' ' | b'\t', ..], _) => {
                pattern.document.generation = pattern::generation(text, line.after(2).trimmed())?;
            }
            ([b'#', ..], Some(rule)) => pattern.name_rule(text, rule),
            ([b'#', ..], None) => pattern.document.about.read_tagged(line),
            ([b'.' | b'*' | b'$', ..], _) => nodes.push(drawn_node(text, line)?),
            _ => nodes.push(joined_node(text, line, &nodes, &mut |at, state| {
                highest = state.max(highest);
                pattern.note_state(text, at, state)
            })?),
        }
        Ok(())
    })?;
    if !has_frames && has_unused_node(&nodes) {
        let problem = "the file is cut short: its last node doesn't hold all the others";
        return Err(stream.window().error(stream.window().end(), problem, "get the whole file"));
    }
    expand(&nodes, highest, &mut pattern.cells).map_err(|error| error.about(stream.name))?;
    Ok(pattern)
}

/// The last node is the whole pattern, so each of the others is a part of a later one.
fn has_unused_node(nodes: &[Node]) -> bool {
    let mut is_used = vec![false; nodes.len()];
    for node in nodes.iter().filter(|node| node.level > 1) {
        node.parts.iter().for_each(|&part| is_used[part as usize] = true);
    }
    (1..nodes.len() - 1).any(|number| !is_used[number])
}

fn drawn_node(text: Window, line: Line) -> Result<Node> {
    const FORM: &str = "a leaf has up to 8 rows of up to 8 `.` and `*`, each ended by `$`";
    let (mut row, mut col, mut drawn) = (0, 0, 0);
    for (at, &symbol) in (line.at..).zip(line.bytes) {
        match symbol {
            b'$' if row < 8 => (row, col) = (row + 1, 0),
            b'.' | b'*' if row < 8 && col < 8 => {
                drawn |= u64::from(symbol == b'*') << (8 * row + col);
                col += 1;
            }
            b'$' | b'.' | b'*' => return Err(text.error(at, "this leaf is larger than 8 x 8", FORM)),
            _ => return Err(text.error(at, format!("unknown symbol {}", text.found(at)), FORM)),
        }
    }
    Ok(Node { level: LEAF_LEVEL, drawn, tiles: u64::from(drawn != 0), ..EMPTY })
}

fn joined_node(
    text: Window,
    line: Line,
    earlier: &[Node],
    note_state: &mut dyn FnMut(usize, u8),
) -> Result<Node> {
    const FORM: &str =
        "a node is its level, and then its four quarters: nodes from earlier lines, or states at level 1";
    let words: Vec<Line> = line.words(is_separator).take(6).collect();
    let [level, quarters @ ..] = <[Line; 5]>::try_from(words)
        .map_err(|_| text.error(line.at, "this node doesn't have five numbers", FORM))?;
    let refuse =
        |word: Line, what| text.error(word.at, format!("{} is not {what}", quoted(word.bytes)), FORM);
    let number = level.parse().filter(|level| (1..=HIGHEST_LEVEL).contains(level));
    let mut node = Node {
        level: number.ok_or_else(|| refuse(level, format!("a level from 1 to {HIGHEST_LEVEL}")))?,
        ..EMPTY
    };
    for (part, word) in node.parts.iter_mut().zip(quarters) {
        let tiles = if node.level == 1 {
            let state = word.parse().ok_or_else(|| refuse(word, "a state from 0 to 255".into()))?;
            note_state(word.at, state);
            *part = state.into();
            u64::from(state != 0)
        } else {
            let fits = |&part: &u32| {
                part == 0 || earlier.get(part as usize).is_some_and(|part| part.level + 1 == node.level)
            };
            let number = word.parse().filter(fits);
            *part =
                number.ok_or_else(|| refuse(word, format!("an earlier node of level {}", node.level - 1)))?;
            earlier[*part as usize].tiles
        };
        node.tiles =
            if node.level > TILE_LEVEL { node.tiles.saturating_add(tiles) } else { node.tiles.max(tiles) };
    }
    Ok(node)
}

/// Puts the last node on the plane, if the memory holds it.
fn expand(nodes: &[Node], highest_state: u8, cells: &mut Sparse) -> Result<()> {
    let root = nodes[nodes.len() - 1];
    // Golly's squares lie one row south of our tiles, so each may reach into two.
    let bytes =
        u128::from(root.tiles) * 2 * (planes_for(highest_state) * size_of::<BitPlane>() + 128) as u128;
    let least = if root.tiles == u64::MAX { "over " } else { "" };
    let what =
        format_args!("with live cells in {least}{} squares of {SIDE} x {SIDE}, the pattern", root.tiles);
    memory::check(what, bytes, bytes)
        .map_err(|error| error.with_help("Golly's HashLife runs it without expanding it"))?;

    let half = (1i128 << root.level) / 2;
    let mut pending = vec![(root, -half, 1 - half)];
    while let Some((node, x, y)) = pending.pop() {
        if node.tiles == 0 {
            continue;
        } else if node.level > TILE_LEVEL {
            let half = 1 << (node.level - 1);
            let quarter =
                |(&part, nth): (&u32, i128)| (nodes[part as usize], x + nth % 2 * half, y + nth / 2 * half);
            pending.extend(node.parts.iter().zip(0..).map(quarter));
            continue;
        } else if x.min(y) < (-FARTHEST).into() || x.max(y) + SIDE as i128 > i128::from(FARTHEST) + 1 {
            refuse!("the pattern reaches past the limit of 2^61 from the origin");
        }
        let mut square = [[0; SIDE]; SIDE];
        paint(nodes, node, &mut square, 0, 0);
        for (row, y) in square.iter().zip(y as i64..).filter(|(row, _)| **row != [0; SIDE]) {
            cells.set_row(Point { x: x as i64, y }, &row[..1 << node.level])?;
        }
    }
    Ok(())
}

fn paint(nodes: &[Node], node: Node, square: &mut [[u8; SIDE]], top: usize, left: usize) {
    for bit in (0..64).take_while(|bit| node.drawn >> bit != 0) {
        square[top + bit / 8][left + bit % 8] = (node.drawn >> bit) as u8 & 1;
    }
    for (nth, &part) in node.parts.iter().enumerate().filter(|(_, part)| **part != 0) {
        let half = 1 << (node.level - 1);
        let (top, left) = (top + nth / 2 * half, left + nth % 2 * half);
        match node.level {
            1 => square[top][left] = part as u8,
            _ => paint(nodes, nodes[part as usize], square, top, left),
        }
    }
}
