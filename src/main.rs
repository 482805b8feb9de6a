//! `sim`, a multiprocess cellular-automaton simulator. `docs/architecture.md` is the map.

mod command;
mod console;
mod coordinator;
mod engine;
mod error;
mod format;
mod game;
mod grid;
mod place;
mod plane;
mod random;
mod rule;
mod study;
mod system;
mod view;
mod wording;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use command::Cli;
use coordinator::launch::Rank;
use error::{Error, Result};
use system::interrupts::{self, Interrupts};

fn main() -> ExitCode {
    interrupts::survive_file_size_limit();
    let mut arguments = std::env::args_os().skip(1);
    let result = if arguments.next().is_some_and(|first| first == coordinator::WORKER_COMMAND) {
        coordinator::serve_as_worker(arguments).or_else(worker_failure)
    } else {
        run()
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Refused(_)) if is_a_later_rank() => ExitCode::SUCCESS,
        Err(error) => {
            if matches!(error, Error::Refused(_) | Error::Failed(_)) {
                console::error(&error);
            }
            ExitCode::from(error.exit_code())
        }
    }
}

fn run() -> Result<()> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(_) if is_a_later_rank() => return Ok(()),
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return console::print(Cli::command().render_help().to_string());
        }
        Err(error) => error.exit(),
    };
    let interrupts = Interrupts::install()?;
    let result = cli.run(&interrupts);
    interrupts.yield_to_signal();
    result
}

/// Under a launcher such as `mpirun`, the first rank alone reports bad usage, and fails the job.
fn is_a_later_rank() -> bool {
    Rank::from_environment().is_some_and(|rank| rank.number > 0)
}

/// A worker whose coordinator has gone has nobody to tell.
fn worker_failure(error: std::io::Error) -> Result<()> {
    match error.kind() {
        std::io::ErrorKind::BrokenPipe | std::io::ErrorKind::ConnectionReset => Ok(()),
        _ => Err(Error::Failed(format!("worker: {error}"))),
    }
}
