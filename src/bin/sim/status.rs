//! The exit codes.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use sim_model::{Error, ErrorKind};

use crate::console;

/// How a command ended, from the best to the worst. The number is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    Done = 0,
    /// `check`, `grade` or `scale` found a wrong result, and has said so.
    WrongResult = 1,
    /// The usage or the input was bad.
    Refused = 2,
    /// The run failed, because of a worker, a disk or the memory.
    Failed = 3,
}

impl Status {
    /// The status that `error` leads to.
    pub fn of(error: &Error) -> Status {
        if error.kind() == ErrorKind::Refused { Status::Refused } else { Status::Failed }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// Tells the user of `error`, and returns the status that it leads to.
pub fn report(error: &Error) -> Status {
    // Whoever read our output has stopped, as `head` does. That is no fault.
    if error.is_broken_pipe() {
        return Status::Done;
    }
    console::error(error);
    Status::of(error)
}
