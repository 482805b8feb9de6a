//! Makes each well-known mistake on purpose, to see which of them gives someone's wrong grids.
//!
//! `catalogue` and `rulebook` list the mistakes, `replay` makes one, and `search` decides what to name.

mod bands;
mod catalogue;
mod evidence;
mod lines;
mod mistake;
mod problem;
mod replay;
mod rulebook;
mod search;
mod stepper;
mod stepping;

pub use evidence::Observation;
pub use mistake::CauseId;
pub use problem::Problem;
pub use rulebook::Rulebook;
pub use search::{Diagnosis, diagnose};
