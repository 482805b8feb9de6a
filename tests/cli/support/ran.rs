//! What came of a run, and assertions about it that can be chained.

use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Output};

use nix::sys::signal::Signal;

/// A program that has ended.
#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        Ran {
            status: output.status,
            out: String::from_utf8_lossy(&output.stdout).into(),
            err: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

impl Ran {
    /// Asserts that it ended with this exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.status.code(), Some(code), "{}{}", self.out, self.err);
        self
    }

    /// Asserts that `signal` ended it.
    #[track_caller]
    pub fn dies_of(self, signal: Signal) -> Ran {
        assert_eq!(self.status.signal(), Some(signal as i32), "{self:?}");
        self
    }

    /// Asserts that it succeeded, and returns its standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).out
    }

    /// Asserts that its standard error has all the `phrases`.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Ran {
        assert_has(&self.err, phrases);
        self
    }

    /// Asserts that its standard output has all the `phrases`.
    #[track_caller]
    pub fn prints(self, phrases: &[&str]) -> Ran {
        assert_has(&self.out, phrases);
        self
    }

    /// Asserts that it refused the job: exit code 2, a message with all the `phrases`, and no output.
    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) {
        assert_eq!(self.exits(2).says(phrases).out, "");
    }
}

/// Asserts that `text` has all the `phrases`.
#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
