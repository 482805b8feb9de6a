//! The `rle` format: Golly's extended run-length encoding.
//!
//! ```text
//! #CXRLE Pos=-1,-1 Gen=4
//! #N Glider
//! x = 3, y = 3, rule = B3/S23
//! bo$2bo$3o!
//! ```
//!
//! Comments come first, then the header, and then the runs up to a `!`. Any text may follow that, including
//! the definition of the rule. `patterns/run_length.rs` explains the runs.

mod header;
mod read;
mod recognise;
mod write;

pub use header::is_header;
pub use read::read;
pub use recognise::{check_header_starts_line, starts_at};
pub use write::writer;
