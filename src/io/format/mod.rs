//! Grids in files: reading and writing every [`Format`].
//!
//! # The default run
//!
//! The workers read and write a plain matrix themselves, each its own rows. Two files make that possible:
//! `regular.rs` finds where each row lies in the input, and `fixed_width.rs` says how the rows of the
//! output are written.
//!
//! # Any other file
//!
//! | step | where | what happens |
//! | --- | --- | --- |
//! | open | `source.rs` | The file becomes a stream of UTF-8 text. |
//! | detect | `detect/` | Its first lines tell the format, and where the content starts below any title. |
//! | parse | `formats/` | That format's reader returns a `Document`, which is all that the file says. |
//! | resolve | `resolve/` | The document and the [`ReadOptions`] give the [`Metadata`] and the [`Cells`]. |
//! | write | `target.rs`, `write.rs` | `--to` or the file's name picks a format, and a [`Writer`] takes the rows. `write_pattern.rs` feeds it a pattern of the plane. |
//!
//! `contents/` has the types that pass between these steps. The readers of grids share `rows/`, and the
//! readers of patterns share `patterns/`.
//!
//! # To add a format
//!
//! 1. Add a variant to [`Format`] in `catalog.rs`, with its extension and the signature on its first line.
//!    `--from`, `--to` and the help follow from that. A file is recognised by the signature, or with
//!    `trusts_extension` by its name too.
//! 2. Write `formats/NAME.rs`, with a function `read` and a function `writer`. For a grid with a size, start
//!    from those two in `formats/board.rs`. For a pattern on the plane, start from `formats/life.rs`.
//! 3. In `formats/mod.rs`, declare the module, and add an arm to each of the two `match`es.
//! 4. Add a small file to `FILES` in `tests/cli/formats/damaged.rs`, and a row to `docs/formats.md`.
//! 5. If every cell takes one byte, an arm in `fixed_width.rs` lets the workers write in parallel.
//!
//! A new format holds a bounded grid with two states, unless you list it in [`Format::is_pattern`] or in
//! `Format::holds_every_state`.

mod catalog;
mod contents;
mod detect;
mod file_size;
mod fixed_width;
mod format_writer;
mod formats;
mod misplaced_rules;
mod options;
mod patterns;
mod regular;
mod resolve;
mod rows;
mod short_text;
mod source;
mod target;
mod translation;
mod write;
mod write_pattern;

pub use catalog::{Format, extension};
pub use contents::{
    About, Cells, Input, Metadata, Notices, RegularRows, RowLayout, Separator, Symbols, USUAL_GENERATIONS,
};
pub use file_size::estimated_bytes;
pub use fixed_width::{FixedWidth, fixed_width, reserve};
pub use formats::board::USUAL_DISPLAY;
pub use options::ReadOptions;
pub use source::Source;
pub use target::{Target, misnamed_data};
pub use write::{Writer, check_output, write_grid};
pub use write_pattern::{save_pattern, write_pattern};
