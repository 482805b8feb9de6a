//! What can go wrong: the kind, the place, the cause, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad input or bad options. The command exits with code 2.
    Refused,
    /// The run failed: a worker, a disk, memory. The command exits with code 3.
    Failed,
    /// A [`Cancel`](crate::Cancel) ended the work.
    Cancelled,
}

/// An error, with its place in a file if it has one.
///
/// It displays as one line. With `{:#}`, the faulty line of the file and the help follow. If the
/// operating system reported the cause, [`source`](std::error::Error::source) is that [`io::Error`].
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    /// The name by which the user knows what the message is about.
    subject: Option<String>,
    message: String,
    help: Option<String>,
    path: Option<PathBuf>,
    location: Option<Location>,
    source: Option<io::Error>,
    is_lack_of_memory: bool,
}

/// A place in a text.
#[derive(Clone, Debug)]
pub struct Location {
    pub line: usize,
    pub column: usize,
    /// The part of the line around the place, safe to print.
    pub excerpt: String,
    /// The bytes of the excerpt to point at.
    pub mark: Range<usize>,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file that couldn't be read or written.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.location().map(|location| location.line)
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.location().map(|location| location.column)
    }

    pub fn new(kind: ErrorKind, message: impl Display) -> Error {
        let message = message.to_string();
        let (subject, help, path, location, source, is_lack_of_memory) = Default::default();
        Error(Box::new(Details { kind, subject, message, help, path, location, source, is_lack_of_memory }))
    }

    pub fn refused(message: impl Display) -> Error {
        Error::new(ErrorKind::Refused, message)
    }

    pub fn failed(message: impl Display) -> Error {
        Error::new(ErrorKind::Failed, message)
    }

    /// Refuses work before any memory is taken for it.
    pub fn lack_of_memory(message: impl Display) -> Error {
        let mut error = Error::refused(message);
        error.0.is_lack_of_memory = true;
        error
    }

    pub fn is_lack_of_memory(&self) -> bool {
        self.0.is_lack_of_memory
    }

    /// For a judge of someone else's work, too little memory is its own failure, and no fault of its input.
    pub fn failing_on_lack_of_memory(self) -> Error {
        if self.is_lack_of_memory() { self.midway() } else { self }
    }

    /// The number that the operating system gave the cause.
    pub fn os_code(&self) -> Option<i32> {
        self.0.source.as_ref()?.raw_os_error()
    }

    /// Says "`what`: `cause`". An error of ours that has passed through `Read` or `Write` comes back as it was.
    pub fn from_io(kind: ErrorKind, what: impl Display, cause: io::Error) -> Error {
        cause.downcast().unwrap_or_else(|cause: io::Error| {
            let mut error = Error::new(kind, format_args!("{what}: {cause}"));
            error.0.source = Some(cause);
            error
        })
    }

    /// A failure to read what the user knows as `name`.
    pub fn reading(name: impl Display, cause: io::Error) -> Error {
        Error::from_io(ErrorKind::Refused, format_args!("can't read {name}"), cause)
    }

    /// A failure to write to what the user knows as `name`.
    pub fn writing(name: impl Display, cause: io::Error) -> Error {
        Error::from_io(ErrorKind::Failed, format_args!("can't write {name}"), cause)
    }

    pub fn with_help(mut self, help: impl Display) -> Error {
        self.0.help = Some(help.to_string());
        self
    }

    /// Unless it has a path already.
    pub fn with_path(mut self, path: &Path) -> Error {
        self.0.path.get_or_insert_with(|| path.to_owned());
        self
    }

    pub fn at(mut self, location: Location) -> Error {
        self.0.location = Some(location);
        self
    }

    /// The same error, said of `name`.
    pub fn about(mut self, name: impl Display) -> Error {
        let inner = self.0.subject.take().map(|inner| format!(": {inner}")).unwrap_or_default();
        self.0.subject = Some(format!("{name}{inner}"));
        self
    }

    /// What would have been refused at the start is a failure once the run is under way.
    pub fn midway(mut self) -> Error {
        if self.0.kind == ErrorKind::Refused {
            self.0.kind = ErrorKind::Failed;
        }
        self
    }

    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Whether whoever read our output has stopped, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        self.0.source.as_ref().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Details { subject, message, help, location, .. } = &*self.0;
        let position = location.as_ref().map(|at| format!("line {}, column {}", at.line, at.column));
        let place: Vec<&str> = subject.iter().chain(&position).map(String::as_str).collect();
        write!(out, "{}{}{message}", place.join(", "), if place.is_empty() { "" } else { ": " })?;
        if !out.alternate() {
            return Ok(());
        }
        if let Some(Location { excerpt, mark, .. }) = location {
            write!(out, "\n  | {excerpt}\n  | {}^", " ".repeat(excerpt[..mark.start].chars().count()))?;
        }
        help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|cause| cause as _)
    }
}

/// Carries an error through `Read` or `Write`.
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::other(error)
    }
}

/// Returns a refusal: `refuse!("{name} is empty"; help: "give it a cell")`. Both parts are formatted.
#[macro_export]
macro_rules! refuse {
    ($message:literal $(, $value:expr)* $(,)? $(; help: $help:literal $(, $help_value:expr)* $(,)?)?) => {
        return Err($crate::Error::refused(format_args!($message $(, $value)*))
            $(.with_help(format_args!($help $(, $help_value)*)))?)
    };
}
