//! `sim check`: is a grid right, and if not, why not?

mod assessment;
mod cases;
mod diagnosis;
mod explain;
mod files;
mod finding;
mod line_ends;
mod trials;
mod verdict;

pub use assessment::Assessment;
pub use cases::Cases;
pub use diagnosis::{CauseId, Problem, Rulebook};
pub use files::{examine_file, examine_steps};
pub use finding::{Finding, Mark};
pub use trials::Trials;
pub use verdict::Verdict;
