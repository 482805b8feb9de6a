//! Runs a program under test: with no shell, in a folder of its own, against limits of time and output.

mod folder;
mod parallelism;
mod supervise;
mod template;
mod user_files;

pub use folder::copy_input;
pub use parallelism::Parallelism;
pub use supervise::{Outcome, run};
pub use template::{Observation, Task, Template};
