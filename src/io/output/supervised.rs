//! The one loop in which the coordinator waits: for a worker's reply, or for room in a pipe.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;

use nix::poll::PollFlags;
use sim_model::Result;
use sim_os::{TICK, is_ready};

/// A function that fails once there is no point in waiting: the run was cancelled, or a worker has died.
pub type Check = Arc<dyn Fn() -> Result<()> + Send + Sync>;

/// A pipe or a socket whose reads and writes give up when `check` fails. Its error comes wrapped in an
/// `io::Error`. Once the file is ready, it must not block.
pub struct Supervised<'a, F> {
    pub file: F,
    pub check: &'a Check,
}

impl<F: AsFd> Supervised<'_, F> {
    /// Waits for `events`, a tick at a time, and then has `transfer` read or write. It returns the bytes moved.
    fn when_ready(
        &mut self,
        events: PollFlags,
        mut transfer: impl FnMut(&mut F) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            (self.check)()?;
            if !is_ready(&self.file, events, TICK)? {
                continue;
            }
            match transfer(&mut self.file) {
                Ok(bytes) => return Ok(bytes),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
                Err(error) => return Err(error),
            }
        }
    }
}

impl<F: AsFd + Read> Read for Supervised<'_, F> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::POLLIN, |file| file.read(bytes))
    }
}

impl<F: AsFd + Write> Write for Supervised<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when_ready(PollFlags::POLLOUT, |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
