//! The command line: each command has a module, which holds its arguments and runs it. `cli` chooses among
//! them.

mod analyze;
mod arguments;
mod check;
mod cli;
mod completions;
mod grade;
mod manual;
mod menu;
mod random;
mod ranks;
mod rules;
mod run;
mod scale;
mod watch;

pub use analyze::{ANALYST_COMMAND, analyst_main};
pub use cli::parse_and_run;
