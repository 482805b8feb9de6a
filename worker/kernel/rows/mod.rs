//! Rows of cells in memory, and what is done to them apart from stepping. Read `layout.rs` first.

pub mod bit_planes;
pub mod buffer;
pub mod convert;
mod convert_slice;
mod counting;
mod dictionary;
pub mod fold;
mod ghosts;
pub mod layout;
pub mod populations;
