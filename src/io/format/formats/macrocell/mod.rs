//! The `macrocell` format: Golly's quadtree.
//!
//! Each line is a *node*: a square whose side is 2 to the power of its *level*. The nodes are numbered from 1,
//! and 0 is an empty square of any level. The last node is the whole pattern.
//!
//! ```text
//! [M2] (golly 4.2)
//! .*$..*$***$        Node 1 is drawn: 8 x 8 cells, row by row.
//! 4 0 0 0 1          Node 2 has level 4, and node 1 as its south-east quarter.
//! ```
//!
//! A rule with more than two states has no drawn nodes. Its nodes of level 1 have four states instead.

mod read;
mod write;

pub use read::read;
pub use write::{write_tree, writer};

const DRAWN_LEVEL: u32 = 3;
const DRAWN_SIDE: usize = 1 << DRAWN_LEVEL;
