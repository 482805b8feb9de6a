//! What becomes of a pattern. `analyzer.rs` is the place to start.

mod analyzer;
mod history;
pub mod objects;
mod repeat;
mod schedule;
mod separation;
mod verdict;

pub use analyzer::{Analyzer, USUAL_GENERATIONS};
pub use verdict::{Outcome, Verdict};
