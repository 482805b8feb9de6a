//! Well-known patterns of Life.

use super::Sandbox;

// These are the bodies of RLE files: `b` is a dead cell, `o` a live one, and `$` ends a row.
pub const GLIDER: &str = "bo$2bo$3o";
pub const R_PENTOMINO: &str = "b2o$2o$bo";
pub const ACORN: &str = "bo$3bo$2o2b3o";
pub const DIEHARD: &str = "6bo$2o$bo3b3o";
/// Gosper's gun has 36 cells, and sends out a glider every 30 generations.
pub const GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";

/// A whole RLE file.
pub const GLIDER_RLE: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

/// A sandbox whose file `in` is an RLE file with this `body`.
pub fn pattern(body: &str) -> Sandbox {
    Sandbox::with_input(format!("x = 0, y = 0\n{body}!\n"))
}

/// A macrocell file with a block as its leaf, of level 3, and one node for each higher level up to
/// `top_level`. In `quarters`, `N` stands for the node of the level below, and `0` for an empty quarter.
pub fn tower(top_level: usize, quarters: &str) -> String {
    let mut text = String::from("[M2]\n**$**$\n");
    for level in 4..=top_level {
        let node_below = level - 3;
        text += &format!("{level} {}\n", quarters.replace('N', &node_below.to_string()));
    }
    text
}
