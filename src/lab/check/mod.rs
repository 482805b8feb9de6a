//! `sim check`: is a grid right, and if not, why not?

mod any_grid;
mod assessment;
mod bare;
mod cases;
mod diagnosis;
mod explain;
mod files;
mod finding;
mod line_ends;
mod solution;
mod step_files;
mod trials;
mod verdict;

pub use any_grid::AnyGrid;
pub use assessment::Assessment;
pub use cases::Cases;
pub use diagnosis::{CauseId, Rulebook};
pub use files::{examine_file, examine_steps};
pub use finding::{Finding, Mark};
pub use solution::{Change, Solution};
pub use step_files::StepFiles;
pub use trials::Trials;
pub use verdict::Verdict;
