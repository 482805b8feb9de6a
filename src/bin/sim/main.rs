//! The `sim` command: all that prints, exits or reads arguments. `docs/architecture.md` is the map.

mod board;
mod command;
mod console;
mod job;
mod no_effect;
mod signals;
mod status;
mod viewer;

use std::process::ExitCode;

use sim_engine::bands::{WORKER_COMMAND, worker_main};

fn main() -> ExitCode {
    signals::survive_file_size_limit();
    if std::env::args_os().nth(1).is_some_and(|first| first.as_encoded_bytes() == WORKER_COMMAND.to_bytes()) {
        return worker_main().into();
    }
    let outcome = signals::install().and_then(|cancel| command::parse_and_run(&cancel));
    let outcome = outcome.and_then(|status| console::confirm_printing().map(|()| status));
    outcome.unwrap_or_else(|error| status::report(&error)).into()
}
