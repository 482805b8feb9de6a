//! The workers that we have started: whether one has died, and how to end the rest.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sim_model::{Error, Result, wording};
use sim_os::{TICK, process};

/// How long we wait to learn of a worker's death after its socket has closed, and how often we look.
const DEATH_WAIT: Duration = Duration::from_secs(5);
const DEATH_POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A worker that we have started.
pub enum Child {
    /// Once its `exit_status` is known, the system may give its id to another process.
    Process {
        id: Pid,
        exit_status: Option<ExitStatus>,
    },
    Thread(JoinHandle<io::Result<()>>),
}

/// All workers that we have started, in the order of their numbers.
pub struct Children {
    children: Vec<Child>,
    last_check: Instant,
}

impl Default for Children {
    fn default() -> Children {
        Children { children: Vec::new(), last_check: Instant::now() }
    }
}

impl Children {
    pub fn add(&mut self, child: Child) {
        self.children.push(child);
    }

    pub fn count(&self) -> usize {
        self.children.len()
    }

    /// Fails if a worker has ended. A worker never ends just because its neighbour has, so the one that we
    /// find is the one to blame. It asks the system at most once a [`TICK`].
    pub fn check(&mut self) -> Result<()> {
        if self.last_check.elapsed() < TICK {
            return Ok(());
        }
        self.last_check = Instant::now();
        let workers = self.children.len();
        for (worker, child) in self.children.iter_mut().enumerate() {
            match child {
                Child::Thread(thread) => {
                    if thread.is_finished() {
                        return Err(Error::failed(format!("worker {worker} (one of {workers}) has ended")));
                    }
                }
                Child::Process { id, exit_status } => {
                    if exit_status.is_none() {
                        *exit_status = process::reap(*id, false);
                    }
                    if let Some(status) = exit_status {
                        return Err(describe_death(worker, workers, *id, *status));
                    }
                }
            }
        }
        Ok(())
    }

    /// Ends all workers, and waits for them.
    ///
    /// Processes get SIGKILL, because they hold nothing that needs saving, and it also ends one that is
    /// stopped. A thread ends by itself, once its socket is closed.
    pub fn end(&mut self) {
        for child in &self.children {
            if let Child::Process { id, exit_status: None } = child {
                let _ = kill(*id, Signal::SIGKILL);
            }
        }
        for child in self.children.drain(..) {
            match child {
                Child::Process { id, exit_status: None } => {
                    process::reap(id, true);
                }
                Child::Process { .. } => {}
                Child::Thread(thread) => {
                    let _ = thread.join();
                }
            }
        }
    }
}

/// Finds the real cause of an `error` on a worker's socket. A socket closes a moment before its worker's
/// death can be seen, so this waits for `check` to fail.
pub fn explain_lost_contact(worker: usize, error: io::Error, mut check: impl FnMut() -> Result<()>) -> Error {
    let error = match error.downcast::<Error>() {
        Ok(error_of_check) => return error_of_check,
        Err(error) => error,
    };
    let start = Instant::now();
    while start.elapsed() < DEATH_WAIT {
        if let Err(cause) = check() {
            return cause;
        }
        std::thread::sleep(DEATH_POLL_INTERVAL);
    }
    Error::failed(format!("lost contact with worker {worker}: {error}"))
}

fn describe_death(worker: usize, workers: usize, id: Pid, status: ExitStatus) -> Error {
    let was_killed_by = |signal: Signal| status.signal() == Some(signal as i32);
    if process::TERMINATING.into_iter().any(was_killed_by) {
        // Ctrl-C goes to the whole process group, and can reach a worker a moment before it reaches us.
        std::thread::sleep(2 * TICK);
    }
    let ending = wording::ending(status);
    let error = Error::failed(format!("worker {worker} (process {id}, one of {workers}) {ending}"));
    if was_killed_by(Signal::SIGKILL) {
        return error.with_help("if nobody sent it, memory may have run out");
    }
    error
}
