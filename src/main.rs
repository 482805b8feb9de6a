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
use coordinator::launch;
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
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            return console::print(Cli::command().render_help().to_string());
        }
        Err(error) if error.use_stderr() => launch::leave_refusal_to_first_rank().map(|()| error.exit())?,
        Err(help) => help.exit(),
    };
    let interrupts = Interrupts::install()?;
    let result = cli.run(&interrupts);
    interrupts.yield_to_signal();
    result
}

/// A worker whose coordinator has gone has nobody to tell.
fn worker_failure(error: std::io::Error) -> Result<()> {
    match error.kind() {
        std::io::ErrorKind::BrokenPipe | std::io::ErrorKind::ConnectionReset => Ok(()),
        _ => Err(Error::Failed(format!("worker: {error}"))),
    }
}
