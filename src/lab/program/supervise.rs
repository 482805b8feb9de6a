//! Waits for a program, and ends it when it takes too long or writes too much.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use sim_engine::bands::ranks::Rank;
use sim_model::wording::{self, printable};
use sim_model::{Cancel, Error, Result};
use sim_os::TICK;
use sim_os::descendants::Descendants;

use super::parallelism::{Parallelism, Watch};
use crate::workdir::Workdir;

pub enum Outcome {
    /// With exit code 0, after this long.
    Finished(Duration),
    /// Completes "the program ...".
    Failed(String),
}

pub struct Limits<'a> {
    pub timeout: Duration,
    pub most_bytes: u64,
    /// How many the program has written so far.
    pub bytes: &'a dyn Fn() -> u64,
    pub cancel: &'a Cancel,
}

pub struct Ended {
    pub outcome: Outcome,
    pub timed_out: bool,
    pub parallelism: Parallelism,
}

/// Runs a command of our own as it is. Nothing that it starts outlives this call.
pub fn run(mut command: Command, timeout: Duration, workdir: &Workdir) -> Result<Outcome> {
    let errors = Log::new(workdir)?;
    command.stderr(errors.stream()?);
    let limits = Limits { timeout, most_bytes: u64::MAX, bytes: &|| 0, cancel: &workdir.cancel };
    Ok(match supervise(command, &limits, false)?.outcome {
        Outcome::Failed(how) => Outcome::Failed(how + &errors.last_lines()),
        finished => finished,
    })
}

/// Refuses a command that can't be started. It is `watched` for its parallelism only on request, as that
/// takes a little of the machine.
pub fn supervise(mut command: Command, limits: &Limits, watched: bool) -> Result<Ended> {
    let name = printable(&command.get_program().to_string_lossy());
    Rank::hide_from(command.stdin(Stdio::null()));
    limits.cancel.check()?;
    let start = Instant::now();
    let mut program =
        Descendants::start(command).map_err(|error| Error::refused(format!("can't run {name}: {error}")))?;
    let (mut watch, mut last_weighed) = (Watch::default(), start);
    let (outcome, timed_out) = loop {
        let is_watching = watched && watch.seen != Parallelism::Processes;
        // Looks are frequent at first, for the sake of programs that end within milliseconds.
        let pause =
            if is_watching { (start.elapsed() / 16).clamp(Duration::from_millis(1), TICK) } else { TICK };
        let ending = program
            .wait(pause.min(limits.timeout.saturating_sub(start.elapsed())))
            .map_err(|error| Error::failed(format!("can't supervise {name}: {error}")))?;
        limits.cancel.check()?;
        if ending.is_some() || last_weighed.elapsed() >= TICK {
            last_weighed = Instant::now();
            if (limits.bytes)() > limits.most_bytes {
                let most = wording::bytes(limits.most_bytes.into());
                break (Outcome::Failed(format!("wrote more than the limit of {most}")), false);
            }
        }
        match ending {
            Some(ending) if ending.status.success() => break (Outcome::Finished(ending.took), false),
            Some(ending) => break (Outcome::Failed(wording::ending(ending.status)), false),
            None if start.elapsed() >= limits.timeout => {
                break (Outcome::Failed(format!("timed out after {} s", limits.timeout.as_secs_f64())), true);
            }
            None if is_watching => watch.add(&program.look()),
            None => {}
        }
    };
    Ok(Ended { outcome, timed_out, parallelism: watch.seen })
}

/// A nameless file that takes one of a program's streams. Unlike a pipe, it never makes the program wait.
pub struct Log(File);

impl Log {
    pub fn new(workdir: &Workdir) -> Result<Log> {
        tempfile::tempfile_in(workdir.path("")).map(Log).map_err(Log::failure)
    }

    pub fn stream(&self) -> Result<File> {
        self.0.try_clone().map_err(Log::failure)
    }

    fn failure(error: io::Error) -> Error {
        Error::writing("a file for the program's messages", error)
    }

    pub fn bytes(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Up to `most` bytes from `offset` on.
    pub fn text(&self, offset: u64, most: u64) -> String {
        let mut bytes = vec![0; self.bytes().saturating_sub(offset).min(most) as usize];
        let _ = self.0.read_exact_at(&mut bytes, offset);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// To follow a sentence, each on a line of its own.
    pub fn last_lines(&self) -> String {
        const MOST_BYTES: u64 = 1000;
        const MOST_LINES: usize = 6;
        let tail = self.text(self.bytes().saturating_sub(MOST_BYTES), MOST_BYTES);
        let lines: Vec<&str> = tail.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = &lines[lines.len().saturating_sub(MOST_LINES)..];
        last.iter().map(|line| format!("\n  | {}", printable(line))).collect()
    }
}
