//! The files that `sim` reads and writes.
//!
//! - [`rule`] reads rule files and rule strings.
//! - [`format`](mod@format) reads and writes grids, in every format.
//! - [`picture`] draws grids as PNG or GIF, in the colours of a [`palette`].
//! - [`output`] makes each output file appear whole or not at all.
//! - [`text`] splits a file into lines, and makes errors that point into it.

pub mod format;
pub mod output;
pub mod palette;
pub mod picture;
pub mod rule;
pub mod text;
