//! Grids in files. Each group of modules uses only itself and those below it.

// Dispatch.
mod regular;
mod settle;
mod source;
mod write;

// Detection.
mod detect;
mod titles;

// One module a format.
mod board;
mod cells;
mod coords;
mod counted;
mod life;
mod macrocell;
mod matrix;
mod mcell;
mod netpbm;
mod rle;

// What readers and writers of rows, and of patterns, share.
mod pattern;
mod rows;
mod runs;
mod symbols;
mod translation;

// What goes in and comes out.
mod about;
mod document;
mod kind;
mod metadata;
mod options;
mod packed;
mod store;

pub use board::USUAL_DISPLAY;
pub use document::Remarks;
pub use kind::{Format, Target, extension, misnamed_data};
pub use metadata::Metadata;
pub use options::ReadOptions;
pub use source::{Input, Source};
pub use store::{Cells, RegularRows};
pub use write::{Writer, check_output, fixed_width, reserve, write_grid, write_sparse};
