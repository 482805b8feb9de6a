//! The command line: one module a command, each with its own arguments.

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

pub use cli::parse_and_run;
