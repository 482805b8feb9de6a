//! Cells in memory.

mod dense;
pub mod random;
mod rect;
mod runs;
mod sparse;
pub mod tile;

pub use dense::{FARTHEST, Grid, LONGEST_SIDE, Point, check_room, check_sides};
pub use rect::Rect;
pub use runs::{Run, Runs};
pub use sparse::Sparse;
