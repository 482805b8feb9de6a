//! Cells in memory.
//!
//! A [`Grid`] is dense: it keeps a byte for every cell of a rectangle. A [`Sparse`] pattern keeps only the
//! [`tile`]s that hold live cells, so it can lie anywhere on the infinite plane. A [`Quadtree`] also keeps equal
//! parts only once.

mod dense;
mod geometry;
pub mod quadtree;
pub mod random;
mod runs;
mod sparse;
pub mod tile;

pub use dense::{Grid, LONGEST_SIDE, check_room, check_sides, rows_in_a_piece};
pub use geometry::{FARTHEST, Point, Rect};
pub use quadtree::Quadtree;
pub use runs::{Run, Runs};
pub use sparse::Sparse;
