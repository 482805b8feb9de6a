//! What the readers of patterns share.
//!
//! A pattern file gives live cells on the infinite plane, and may name its rule. Its reader fills a
//! [`Pattern`], which then looks the rule up and becomes a `Document`.

mod drawn_rows;
pub mod fields;
mod pattern;
pub mod run_length;
mod short_runs;

pub use drawn_rows::DrawnRows;
pub use pattern::{ALIVE_BACKGROUND, Pattern, TOO_FAR_REMEDY};
