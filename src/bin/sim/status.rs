//! The exit codes.

use std::process::ExitCode;

use sim_model::{Error, ErrorKind};

use crate::console;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// A study found a wrong result, and has said so.
    WrongResult = 1,
    /// Bad usage or bad input.
    Refused = 2,
    /// The run failed: a worker, a disk, memory.
    Failed = 3,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// Tells the user, unless whoever read our output has stopped, which is no fault.
pub fn report(error: &Error) -> Status {
    if error.is_broken_pipe() {
        return Status::Done;
    }
    console::error(error);
    if error.kind() == ErrorKind::Refused { Status::Refused } else { Status::Failed }
}
