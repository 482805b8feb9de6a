//! `sim check`: is a grid right, and if not, why not?
//!
//! A [`Solution`] holds the right grid. A file is compared with it, which gives a [`Verdict`], and `explain`
//! puts that into words, as a [`Finding`]. If the cells are wrong, `diagnosis` looks for the cause.
//!
//! `files` does all this for files that exist already. [`Trials`] runs a program on many [`Cases`] to get them.

mod any_grid;
mod assessment;
mod bare;
mod candidate;
mod cases;
mod diagnosis;
mod explain;
mod files;
mod finding;
mod follow_up;
mod line_ends;
mod reading;
mod solution;
mod step_files;
mod trials;
mod verdict;

pub use any_grid::AnyGrid;
pub use assessment::Assessment;
pub use cases::{Cases, Handover, TrialInput};
pub use diagnosis::{CauseId, Rulebook};
pub use files::{examine_file, examine_steps};
pub use finding::{Finding, Mark};
pub use solution::{GridChange, Solution};
pub use step_files::{StepFile, StepFiles};
pub use trials::Trials;
pub use verdict::Verdict;
