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
mod npy;
mod rle;

// What readers and writers of rows, and of patterns, share.
mod any_alphabet;
mod blanks;
mod labels;
mod long_cells;
mod pattern;
mod pixels;
mod row_text;
mod rows;
mod runs;
mod stray_rules;
mod symbol_guess;
mod translation;

// What goes in and comes out.
mod about;
mod document;
mod kind;
mod metadata;
mod options;
mod packed;
mod separator;
mod store;
mod symbols;
mod target;

pub use about::About;
pub use board::USUAL_DISPLAY;
pub use document::Notices;
pub use kind::{Format, extension};
pub use metadata::{Metadata, RowLayout};
pub use options::ReadOptions;
pub use separator::Separator;
pub use source::{Input, Source};
pub use store::{Cells, RegularRows};
pub use symbols::Symbols;
pub use target::{Target, misnamed_data};
pub use write::{Writer, check_output, fixed_width, reserve, write_grid, write_sparse};
