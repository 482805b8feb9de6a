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

use crate::status::Status;

fn main() -> ExitCode {
    signals::survive_file_size_limit();
    if is_started_as_worker() {
        sim_os::system::set_process_name(c"sim");
        return worker_main().into();
    }
    match run_command() {
        Ok(status) => status.into(),
        Err(error) => status::report(&error).into(),
    }
}

/// A worker is usually a plain fork, which never comes here. Where that can't be, the fork starts this program
/// anew, with a special first argument.
fn is_started_as_worker() -> bool {
    let first_argument = std::env::args_os().nth(1);
    first_argument.is_some_and(|argument| argument.as_encoded_bytes() == WORKER_COMMAND.to_bytes())
}

fn run_command() -> Result<Status> {
    let cancel = signals::install()?;
    let status = command::parse_and_run(&cancel)?;
    console::confirm_printing()?;
    Ok(status)
}
