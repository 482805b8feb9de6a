//! The workers that we have started: whether one has died, and how to end the rest.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::thread::JoinHandle;
use std::time::Instant;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sim_model::{Error, Result, wording};
use sim_os::{TICK, process};

pub enum Child {
    /// Once its ending is known, the id may be another process's.
    Process(Pid, Option<ExitStatus>),
    Thread(JoinHandle<io::Result<()>>),
}

pub struct Children {
    /// In the order of their bands.
    pub all: Vec<Child>,
    last_check: Instant,
}

impl Children {
    pub fn new() -> Children {
        Children { all: Vec::new(), last_check: Instant::now() }
    }

    /// A worker never ends because its neighbour has, so any end is the cause.
    pub fn check(&mut self) -> Result<()> {
        if self.last_check.elapsed() < TICK {
            return Ok(());
        }
        self.last_check = Instant::now();
        let workers = self.all.len();
        for (worker, child) in self.all.iter_mut().enumerate() {
            match child {
                Child::Thread(thread) if thread.is_finished() => {
                    return Err(Error::failed(format_args!("worker {worker} (one of {workers}) has ended")));
                }
                Child::Thread(_) => {}
                Child::Process(id, ending) => {
                    *ending = ending.or_else(|| process::reap(*id, false));
                    ending.map_or(Ok(()), |status| Err(death(worker, workers, *id, status)))?;
                }
            }
        }
        Ok(())
    }

    /// Processes hold nothing that needs saving, and SIGKILL also ends one that is stopped. A thread ends
    /// by itself, once its socket is closed.
    pub fn end(&mut self) {
        for child in &self.all {
            if let Child::Process(id, None) = child {
                let _ = kill(*id, Signal::SIGKILL);
            }
        }
        for child in self.all.drain(..) {
            match child {
                Child::Process(id, None) => _ = process::reap(id, true),
                Child::Process(..) => {}
                Child::Thread(thread) => _ = thread.join(),
            }
        }
    }
}

fn death(worker: usize, workers: usize, id: Pid, status: ExitStatus) -> Error {
    if process::TERMINATING.iter().any(|&signal| status.signal() == Some(signal as i32)) {
        // A signal to the whole process group can reach a worker a moment before it reaches us.
        std::thread::sleep(2 * TICK);
    }
    let ending = wording::ending(status);
    let error = Error::failed(format_args!("worker {worker} (process {id}, one of {workers}) {ending}"));
    match status.signal() == Some(Signal::SIGKILL as i32) {
        true => error.with_help("if nobody sent it, memory may have run out"),
        false => error,
    }
}
