//! What becomes of a pattern: it dies, repeats, flies, settles, or goes on. Read `analyzer.rs` first.
//!
//! The tools for that also serve pictures, which must know what is a ship. They work on copies of a
//! generation, and step those on the side.

mod analyzer;
mod automaton;
mod clusters;
mod fate;
mod growth;
mod history;
mod lifespan;
mod motion;
mod moving_box;
mod repeat;
mod rounds;
mod separation;
mod ships;

pub use analyzer::{Analyzer, USUAL_GENERATIONS};
pub use automaton::{Automaton, Generation, Rerun, Shift};
pub use fate::{Fate, GrowthKind, Outcome};
pub(crate) use motion::Motion;
pub use ships::ShipSpotter;
