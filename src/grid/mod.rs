//! Cells in memory, and the space in which they lie.

mod dense;
pub mod random;
mod rect;
mod runs;
mod sparse;
pub mod tile;
mod topology;

pub use dense::{FARTHEST, Grid, LONGEST_SIDE, Point, check_room, check_sides};
pub use rect::Rect;
pub use runs::{Run, Runs};
pub use sparse::Sparse;
pub use topology::Topology;
