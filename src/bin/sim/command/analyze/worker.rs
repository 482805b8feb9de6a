//! A worker process of `sim analyze -p N`, and the messages that it exchanges with the coordinator.
//!
//! It gets the command line first, and then one file after another. It prints nothing, but answers each file with a
//! report, so that the coordinator can print all in the order of the files.

use std::convert::Infallible;
use std::ffi::{CStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use clap::{Args, FromArgMatches};
use serde::{Deserialize, Serialize};
use sim_io::format::{ReadOptions, Source};
use sim_model::{Cancel, Error, Result};
use sim_worker::protocol;

use super::verdicts::Verdict;
use super::{AnalyzeArguments, OpenPattern};
use crate::console;
use crate::status::Status;

/// The argument with which the `sim` command must call [`analyst_main`].
pub const ANALYST_COMMAND: &CStr = c"__analyst";

/// The first message to a worker.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// The command line from the word `analyze` on, from which the worker takes the options.
    pub command_line: Vec<OsString>,
    /// A rule that `--rule` names may lie beside this file.
    pub first_file: OsString,
}

/// A file to analyze.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub path: OsString,
    /// What messages call the file, if the coordinator has opened it. Its descriptor then comes with the job.
    pub name_if_open: Option<String>,
}

/// All that there is to say about one file.
#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The file from which its rule was read.
    pub rule_file: Option<OsString>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub result: std::result::Result<Verdict, Failure>,
}

/// An error, as it is to be printed.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub text: String,
    pub status: Status,
}

impl Report {
    /// The report on a file that couldn't be read.
    pub fn of_unread(error: &Error) -> Report {
        Report { rule_file: None, notes: Vec::new(), warnings: Vec::new(), result: Err(Failure::of(error)) }
    }
}

impl Failure {
    fn of(error: &Error) -> Failure {
        Failure {
            text: console::draw(error, console::wants_colour(&io::stderr())),
            status: Status::of(error),
        }
    }
}

/// The `main` of the process, whose standard input is its socket. Returns the exit code.
pub fn analyst_main() -> u8 {
    // The coordinator ends a worker that has done its work, so this returns only if contact is lost.
    let Err(_) = serve();
    Status::Failed as u8
}

fn serve() -> io::Result<Infallible> {
    let mut socket = sim_os::process::socket_to_parent()?;
    let Setup { command_line, first_file } = protocol::receive(&mut socket, &mut Vec::new())?;
    let arguments = parse(command_line).map_err(io::Error::other)?;
    let options = arguments.read.options(Some(&first_file.into()));
    loop {
        let job: Job = protocol::receive(&mut socket, &mut Vec::new())?;
        let report = match &options {
            Ok(options) => match open(job, socket.take_descriptors(), options) {
                Ok(pattern) => analyze(pattern, arguments.generations),
                Err(error) => Report::of_unread(&error),
            },
            Err(error) => Report::of_unread(error),
        };
        protocol::send(&mut socket, &report, &[])?;
    }
}

fn parse(command_line: Vec<OsString>) -> std::result::Result<AnalyzeArguments, clap::Error> {
    let matches =
        AnalyzeArguments::augment_args(clap::Command::new("analyze")).try_get_matches_from(command_line)?;
    AnalyzeArguments::from_arg_matches(&matches)
}

fn open(job: Job, mut descriptors: Vec<OwnedFd>, options: &ReadOptions) -> Result<OpenPattern> {
    let path = PathBuf::from(job.path);
    let source = match (job.name_if_open, descriptors.pop()) {
        (Some(name), Some(descriptor)) => Source { name, path, file: File::from(descriptor) },
        _ => Source::open(&path)?,
    };
    // Nothing needs to cancel a worker, as it is simply killed.
    OpenPattern::read(source, options, &Cancel::new())
}

fn analyze(mut pattern: OpenPattern, generations: u64) -> Report {
    let notices = pattern.simulation.take_notices();
    let result = match pattern.find_verdict(generations, &mut |_| ()) {
        Ok((verdict, _)) => Ok(verdict),
        Err(error) => Err(Failure::of(&error)),
    };
    let rule_file = pattern.simulation.metadata().rule.file.clone().map(OsString::from);
    Report { rule_file, notes: notices.notes, warnings: notices.warnings, result }
}
