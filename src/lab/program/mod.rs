//! Runs a program under test: with no shell, in a folder of its own, against limits of time and output.
//!
//! A [`Template`] is the user's command line. For each run it makes a folder, fills in the placeholders, and
//! supervises the program until it ends. The folder guards against accidents, but it is no sandbox: an absolute
//! path still leads to the real file.

mod command_line;
mod copier;
mod folder;
mod log;
mod parallelism;
mod placeholder;
mod supervise;
mod template;
mod usage;
mod user_files;

pub use folder::copy_input;
pub use parallelism::Parallelism;
pub use placeholder::Placeholder;
pub use supervise::{ProgramOutcome, Sampling, run};
pub use template::{ProgramRun, Task, Template};
pub use usage::Usage;
