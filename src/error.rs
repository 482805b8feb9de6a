//! What can go wrong, and the exit code of each kind.

use std::fmt::Display;
use std::io;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `check` or `scale` found a wrong result, and has said so.
    #[error("the result is wrong")]
    WrongResult,
    /// Bad usage or bad input.
    #[error("{0}")]
    Refused(String),
    /// Bad usage under an MPI launcher, which another rank reports.
    #[error("see the first rank's message")]
    RefusedByFirstRank,
    /// The run failed: a worker, a disk, memory.
    #[error("{0}")]
    Failed(String),
    /// Whoever read our output has stopped, which is no fault.
    #[error("the reader has gone")]
    ReaderGone,
}

impl Error {
    pub fn exit_code(&self) -> u8 {
        match self {
            Error::ReaderGone => 0,
            Error::WrongResult => 1,
            Error::Refused(_) | Error::RefusedByFirstRank => 2,
            Error::Failed(_) => 3,
        }
    }

    /// A failure to write to what the user knows as `name`.
    pub fn writing(name: impl Display, error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Error::ReaderGone,
            _ => Error::Failed(format!("can't write {name}: {error}")),
        }
    }

    /// The same error, said of `name`.
    pub fn about(self, name: impl Display) -> Error {
        match self {
            Error::Refused(message) => Error::Refused(format!("{name}: {message}")),
            Error::Failed(message) => Error::Failed(format!("{name}: {message}")),
            other => other,
        }
    }
}

/// Returns [`Error::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
