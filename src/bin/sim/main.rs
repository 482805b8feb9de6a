//! The `sim` command: all that prints, exits or reads arguments. `docs/architecture.md` is the map.

mod board;
mod command;
mod console;
mod job;
mod no_effect;
mod progress;
mod signals;
mod status;
mod viewer;

use std::process::ExitCode;

use sim_engine::bands::{WORKER_COMMAND, worker_main};
use sim_model::Result;

use crate::command::{ANALYST_COMMAND, analyst_main};
use crate::status::Status;

fn main() -> ExitCode {
    signals::survive_file_size_limit();
    if let Some(main_of_worker) = started_as_worker() {
        sim_os::system::set_process_name(c"sim");
        return main_of_worker().into();
    }
    match run_command() {
        Ok(status) => status.into(),
        Err(error) => status::report(&error).into(),
    }
}

/// A worker is usually a plain fork, which never comes here. Where that can't be, the fork starts this program
/// anew, with a special first argument. This returns the worker's `main` then.
fn started_as_worker() -> Option<fn() -> u8> {
    let first_argument = std::env::args_os().nth(1)?;
    if first_argument.as_encoded_bytes() == WORKER_COMMAND.to_bytes() {
        Some(worker_main)
    } else if first_argument.as_encoded_bytes() == ANALYST_COMMAND.to_bytes() {
        Some(analyst_main)
    } else {
        None
    }
}

fn run_command() -> Result<Status> {
    let cancel = signals::install()?;
    let status = command::parse_and_run(&cancel)?;
    console::confirm_printing()?;
    Ok(status)
}
