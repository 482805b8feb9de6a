//! The worker processes, by their ids: who has died, and how to end the rest.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sim_worker::platform;

use crate::error::Error;
use crate::wording;

struct Child {
    worker: usize,
    id: Pid,
    /// Once this is known, the id may be another process's.
    ending: Option<ExitStatus>,
}

/// Shared with the thread that handles signals.
#[derive(Clone, Default)]
pub struct Children(Arc<Mutex<Vec<Child>>>);

impl Children {
    fn lock(&self) -> MutexGuard<'_, Vec<Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the process whose id `start` returns. No signal is handled between the two.
    pub fn add<E>(&self, worker: usize, start: impl FnOnce() -> Result<u32, E>) -> Result<(), E> {
        let mut children = self.lock();
        children.push(Child { worker, id: Pid::from_raw(start()? as i32), ending: None });
        Ok(())
    }

    /// Workers hold nothing that needs saving, and SIGKILL also ends one that is stopped.
    pub fn end(&self) {
        let mut children = self.lock();
        children.retain(|child| child.ending.is_none());
        children.iter().for_each(|child| _ = kill(child.id, Signal::SIGKILL));
        children.drain(..).for_each(|child| _ = platform::reap(child.id, true));
    }

    /// A worker never ends of its own accord, not even when its neighbour has: any end is the cause.
    pub fn death(&self, workers: usize) -> Option<Error> {
        self.lock().iter_mut().find_map(|Child { worker, id, ending }| {
            *ending = ending.or_else(|| platform::reap(*id, false));
            let status = (*ending)?;
            let was_killed = status.signal() == Some(Signal::SIGKILL as i32);
            let hint = if was_killed { "\nhelp: if nobody sent it, memory may have run out" } else { "" };
            Some(Error::Failed(format!(
                "worker {worker} (process {id}, one of {workers}) {}{hint}",
                wording::ending(status)
            )))
        })
    }
}
