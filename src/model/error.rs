//! The one error type of all crates. It says what went wrong, where, and what to do about it.
//!
//! An error starts as a message, and gains its other parts as it is passed up:
//!
//! ```
//! use sim_model::Error;
//!
//! let error = Error::refused("it has no rows").with_help("give it a cell").about("in.txt");
//! assert_eq!(format!("{error}"), "in.txt: it has no rows");
//! assert_eq!(format!("{error:#}"), "in.txt: it has no rows\nhelp: give it a cell");
//! ```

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
    /// The input or the options are bad. The command exits with code 2.
    Refused,
    /// The run failed, because of a worker, a disk or memory. The command exits with code 3.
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

/// The parts of an [`Error`]. They are boxed so that a `Result` stays small, and success stays cheap.
#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    /// What the message is about, by the name that the user knows, such as `in.txt`.
    subject: Option<String>,
    message: String,
    help: Option<String>,
    path: Option<PathBuf>,
    location: Option<Location>,
    source: Option<io::Error>,
    is_lack_of_memory: bool,
}

/// The place in a text that an error points at.
#[derive(Clone, Debug)]
pub struct Location {
    /// The number of the line, from 1.
    pub line: usize,
    /// The number of the character in that line, from 1.
    pub column: usize,
    /// The part of the line around the place. It is safe to print.
    pub excerpt: String,
    /// The bytes of the excerpt to point at.
    pub mark: Range<usize>,
}

// These create an error.
impl Error {
    /// Creates an error that has only a message.
    pub fn new(kind: ErrorKind, message: impl Display) -> Error {
        Error::from_message(kind, message.to_string())
    }

    /// This part of [`Error::new`] isn't generic, so it is compiled only once.
    fn from_message(kind: ErrorKind, message: String) -> Error {
        Error(Box::new(Details {
            kind,
            subject: None,
            message,
            help: None,
            path: None,
            location: None,
            source: None,
            is_lack_of_memory: false,
        }))
    }

    /// Says that the input or the options are bad. The macro [`refuse!`](crate::refuse) returns such an error.
    pub fn refused(message: impl Display) -> Error {
        Error::new(ErrorKind::Refused, message)
    }

    /// Says that the run failed, through no fault of its input.
    pub fn failed(message: impl Display) -> Error {
        Error::new(ErrorKind::Failed, message)
    }

    /// Refuses work that wouldn't fit in memory, before any is taken for it.
    pub fn lack_of_memory(message: impl Display) -> Error {
        let mut error = Error::refused(message);
        error.0.is_lack_of_memory = true;
        error
    }

    /// Wraps an error of the operating system, with the message "`what`: `cause`".
    ///
    /// If `cause` only carries one of our own errors through `Read` or `Write`, that error comes back as it was.
    pub fn from_io(kind: ErrorKind, what: impl Display, cause: io::Error) -> Error {
        match cause.downcast::<Error>() {
            Ok(our_error) => our_error,
            Err(cause) => {
                let mut error = Error::new(kind, format_args!("{what}: {cause}"));
                error.0.source = Some(cause);
                error
            }
        }
    }

    /// Says that the file called `name` can't be read. That counts as bad input.
    pub fn reading(name: impl Display, cause: io::Error) -> Error {
        Error::from_io(ErrorKind::Refused, format_args!("can't read {name}"), cause)
    }

    /// Says that the file called `name` can't be written. That counts as a failure of the run.
    pub fn writing(name: impl Display, cause: io::Error) -> Error {
        Error::from_io(ErrorKind::Failed, format_args!("can't write {name}"), cause)
    }
}

// These add to an error on its way up.
impl Error {
    /// Adds what the user can do about it.
    pub fn with_help(mut self, help: impl Display) -> Error {
        self.0.help = Some(help.to_string());
        self
    }

    /// Records the file that couldn't be read or written, unless the error has one already.
    pub fn with_path(mut self, path: &Path) -> Error {
        if self.0.path.is_none() {
            self.0.path = Some(path.to_owned());
        }
        self
    }

    /// Points at a place in a text.
    pub fn at(mut self, location: Location) -> Error {
        self.0.location = Some(location);
        self
    }

    /// Puts `name` in front of the message, and of any earlier name: `in.rle: Life.rule: it is empty`.
    pub fn about(mut self, name: impl Display) -> Error {
        let subject = match &self.0.subject {
            Some(earlier_name) => format!("{name}: {earlier_name}"),
            None => name.to_string(),
        };
        self.0.subject = Some(subject);
        self
    }

    /// Turns a refusal into a failure, because the run is under way by now.
    pub fn midway(mut self) -> Error {
        if self.0.kind == ErrorKind::Refused {
            self.0.kind = ErrorKind::Failed;
        }
        self
    }

    /// Turns a lack of memory into a failure. When we judge someone's work, that lack is not their fault.
    pub fn failing_on_lack_of_memory(self) -> Error {
        if self.is_lack_of_memory() { self.midway() } else { self }
    }
}

// These ask about an error.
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

    /// The place in a text that it points at.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> Option<usize> {
        Some(self.location()?.line)
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        Some(self.location()?.column)
    }

    /// The number that the operating system gave the cause, which C calls `errno`.
    pub fn os_code(&self) -> Option<i32> {
        self.0.source.as_ref()?.raw_os_error()
    }

    /// Whether it was made by [`Error::lack_of_memory`].
    pub fn is_lack_of_memory(&self) -> bool {
        self.0.is_lack_of_memory
    }

    /// Whether the reader of our output has stopped, as `head` does.
    pub fn is_broken_pipe(&self) -> bool {
        match &self.0.source {
            Some(cause) => cause.kind() == io::ErrorKind::BrokenPipe,
            None => false,
        }
    }
}

/// With all of its parts and `{:#}`, an error looks like this:
///
/// ```text
/// subject, line 2, column 3: message
///   | excerpt
///   |   ^
/// help: help
/// ```
impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Details { subject, message, help, location, .. } = &*self.0;
        if let Some(subject) = subject {
            let separator = if location.is_some() { ", " } else { ": " };
            write!(out, "{subject}{separator}")?;
        }
        if let Some(Location { line, column, .. }) = location {
            write!(out, "line {line}, column {column}: ")?;
        }
        write!(out, "{message}")?;
        if !out.alternate() {
            return Ok(());
        }

        if let Some(Location { excerpt, mark, .. }) = location {
            let indent = " ".repeat(excerpt[..mark.start].chars().count());
            write!(out, "\n  | {excerpt}")?;
            write!(out, "\n  | {indent}^")?;
        }
        if let Some(help) = help {
            write!(out, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let cause: &io::Error = self.0.source.as_ref()?;
        Some(cause)
    }
}

/// This carries an error through `Read` or `Write`. [`Error::from_io`] takes it out again.
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::other(error)
    }
}

/// Returns from the calling function with [`Error::refused`]. Both parts take arguments as `format!` does, and
/// the help may be left out.
///
/// ```
/// fn check_rows(rows: usize) -> sim_model::Result<()> {
///     if rows < 3 {
///         sim_model::refuse!("{rows} rows are too few"; help: "give it at least {}", 3);
///     }
///     Ok(())
/// }
/// assert_eq!(check_rows(2).unwrap_err().help(), Some("give it at least 3"));
/// ```
#[macro_export]
macro_rules! refuse {
    ($message:literal $(, $value:expr)* $(,)?) => {
        return Err($crate::Error::refused(format_args!($message $(, $value)*)))
    };
    ($message:literal $(, $value:expr)* $(,)?; help: $help:literal $(, $help_value:expr)* $(,)?) => {
        return Err($crate::Error::refused(format_args!($message $(, $value)*))
            .with_help(format_args!($help $(, $help_value)*)))
    };
}
