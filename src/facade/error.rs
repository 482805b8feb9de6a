//! What can go wrong.

use std::fmt;
use std::path::Path;

use sim_model::ErrorKind;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// An error, with its place in a file if it has one.
///
/// It displays as one line. With `{:#}`, the faulty line of the file and the help follow. If the
/// operating system reported the cause, [`source`](std::error::Error::source) is that [`std::io::Error`].
pub struct Error(pub(super) sim_model::Error);

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help()
    }

    /// The file that couldn't be read or written.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line()
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, out)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, out)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source()
    }
}
