//! The `macrocell` format: Golly's quadtree. We don't write it.
//!
//! Each line is a *node*: a square whose side is 2 to the power of its *level*. The nodes are numbered from 1,
//! and 0 is an empty square of any level. The last node is the whole pattern.
//!
//! ```text
//! [M2] (golly 4.2)
//! .*$..*$***$        Node 1 is a leaf: 8 x 8 cells, drawn row by row.
//! 4 0 0 0 1          Node 2 has level 4, and node 1 as its south-east quarter.
//! ```
//!
//! A rule with more than two states has no drawn leaves. Its nodes of level 1 have four states instead.

use sim_model::grid::tile::{BitPlane, SIDE, planes_for};
use sim_model::grid::{FARTHEST, Point, Sparse};
use sim_model::wording::quoted;
use sim_model::{Error, Result, memory, refuse};

use crate::format::contents::{Document, is_separator};
use crate::format::options::ReadOptions;
use crate::format::patterns::{Pattern, fields};
use crate::rule::Lookup;
use crate::text::{Line, Stream, TextWindow};

/// Up to this level, the coordinates of a node fit in an `i128`.
const HIGHEST_LEVEL: u32 = 120;
const LEAF_LEVEL: u32 = 3;
const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
/// A node of this level is as large as a tile of the plane.
const TILE_LEVEL: u32 = SIDE.ilog2();
/// A tile takes about this many bytes beside its bit planes.
const TILE_OVERHEAD: usize = 128;

const LEAF_FORM: &str = "a leaf has up to 8 rows of up to 8 `.` and `*`, each ended by `$`";
const NODE_FORM: &str =
    "a node is its level, and then its four quarters: nodes from earlier lines, or states at level 1";

/// One square of the quadtree.
#[derive(Clone, Copy)]
struct MacrocellNode {
    level: u32,
    /// North-west, north-east, south-west and south-east. They are states at level 1, and else node numbers.
    quarters: [u32; 4],
    /// A leaf has a bit for each cell here, in reading order from the lowest bit.
    leaf_cells: u64,
    /// How many of its tile-sized squares have live cells. A smaller node has 0 or 1.
    live_tiles: u64,
}

/// Node 0.
const EMPTY: MacrocellNode = MacrocellNode { level: 0, quarters: [0; 4], leaf_cells: 0, live_tiles: 0 };

pub fn read(stream: &mut Stream, start: usize, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
    let name = stream.name;
    let mut pattern = Pattern::default();
    pattern.fix_in_place();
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
    let root = nodes[nodes.len() - 1];
    check_memory(root, pattern.highest_state()).map_err(|error| error.about(name))?;
    expand(&nodes, root, &mut pattern.cells).map_err(|error| error.about(name))?;
    pattern.finish(name, lookup, options)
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
    let mut leaf_cells = 0;
    let mut row = 0;
    let mut col = 0;
    for (at, &symbol) in (line.at..).zip(line.bytes) {
        match symbol {
            b'$' if row < LEAF_SIDE => {
                row += 1;
                col = 0;
            }
            b'.' | b'*' if row < LEAF_SIDE && col < LEAF_SIDE => {
                leaf_cells |= u64::from(symbol == b'*') << (row * LEAF_SIDE + col);
                col += 1;
            }
            b'$' | b'.' | b'*' => return Err(text.error(at, "this leaf is larger than 8 x 8", LEAF_FORM)),
            _ => return Err(text.error(at, format!("unknown symbol {}", text.found(at)), LEAF_FORM)),
        }
    }
    Ok(MacrocellNode { level: LEAF_LEVEL, leaf_cells, live_tiles: u64::from(leaf_cells != 0), ..EMPTY })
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
        let live_tiles;
        if level == 1 {
            let state: u8 = word.parse().ok_or_else(|| wrong_word(text, word, "a state from 0 to 255"))?;
            pattern.note_state(text, word.at, state);
            *quarter = state.into();
            live_tiles = u64::from(state != 0);
        } else {
            *quarter = parse_quarter(text, word, level - 1, earlier)?;
            live_tiles = earlier[*quarter as usize].live_tiles;
        }
        if level > TILE_LEVEL {
            node.live_tiles = node.live_tiles.saturating_add(live_tiles);
        } else {
            node.live_tiles = node.live_tiles.max(live_tiles);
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

/// Refuses a pattern that wouldn't fit in memory. A short file can describe an enormous one.
fn check_memory(root: MacrocellNode, highest_state: u8) -> Result<()> {
    let tile_bytes = planes_for(highest_state) * size_of::<BitPlane>() + TILE_OVERHEAD;
    // Golly's squares lie one row south of our tiles, so each may reach into two.
    let needed = 2 * u128::from(root.live_tiles) * tile_bytes as u128;
    let over = if root.live_tiles == u64::MAX { "over " } else { "" };
    let what =
        format!("with live cells in {over}{} squares of {SIDE} x {SIDE}, the pattern", root.live_tiles);
    memory::check(what, needed, needed)
        .map_err(|error| error.with_help("Golly's HashLife runs it without expanding it"))
}

/// A node, and the place of its top-left cell.
struct PlacedNode {
    node: MacrocellNode,
    x: i128,
    y: i128,
}

/// Adds the live cells of `root` to `cells`, by a depth-first search down to nodes of a tile's size.
fn expand(nodes: &[MacrocellNode], root: MacrocellNode, cells: &mut Sparse) -> Result<()> {
    // Golly centres the root on the origin, and one row further south.
    let half_side = (1i128 << root.level) / 2;
    let mut stack = vec![PlacedNode { node: root, x: -half_side, y: 1 - half_side }];
    while let Some(placed) = stack.pop() {
        if placed.node.live_tiles == 0 {
            continue;
        }
        if placed.node.level <= TILE_LEVEL {
            add_small_node(nodes, &placed, cells)?;
            continue;
        }
        let half_side = 1i128 << (placed.node.level - 1);
        for (index, number) in placed.node.quarters.into_iter().enumerate() {
            let x = placed.x + (index % 2) as i128 * half_side;
            let y = placed.y + (index / 2) as i128 * half_side;
            stack.push(PlacedNode { node: nodes[number as usize], x, y });
        }
    }
    Ok(())
}

/// Adds the live cells of a node that is no larger than a tile.
fn add_small_node(nodes: &[MacrocellNode], placed: &PlacedNode, cells: &mut Sparse) -> Result<()> {
    let PlacedNode { node, x, y } = *placed;
    let farthest = i128::from(FARTHEST);
    if x.min(y) < -farthest || x.max(y) + SIDE as i128 > farthest + 1 {
        refuse!("the pattern reaches past the limit of 2^61 from the origin");
    }
    let corner = Point { x: x as i64, y: y as i64 };
    let side = 1 << node.level;
    let mut square = [[0; SIDE]; SIDE];
    paint(nodes, node, &mut square, 0, 0);
    for (row, states) in square.iter().enumerate() {
        if *states != [0; SIDE] {
            cells.add_row(corner.moved(0, row as i64), &states[..side])?;
        }
    }
    Ok(())
}

/// Writes the states of `node` into `square`, from the row `top` and the column `left` on.
fn paint(nodes: &[MacrocellNode], node: MacrocellNode, square: &mut [[u8; SIDE]], top: usize, left: usize) {
    let mut live_cells = node.leaf_cells;
    while live_cells != 0 {
        let bit = live_cells.trailing_zeros() as usize;
        square[top + bit / LEAF_SIDE][left + bit % LEAF_SIDE] = 1;
        live_cells &= !(1 << bit);
    }
    for (index, quarter) in node.quarters.into_iter().enumerate() {
        if quarter == 0 {
            continue;
        }
        let half_side = 1 << (node.level - 1);
        let row = top + index / 2 * half_side;
        let col = left + index % 2 * half_side;
        if node.level == 1 {
            square[row][col] = quarter as u8;
        } else {
            paint(nodes, nodes[quarter as usize], square, row, col);
        }
    }
}
