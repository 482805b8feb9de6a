//! The one loop in which the coordinator waits: for a worker's reply, or for room in a pipe.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::sync::Arc;

use nix::poll::PollFlags;
use sim_model::Result;
use sim_os::{TICK, is_ready};

/// Fails once there is no point in waiting: the run was cancelled, or a worker has died.
pub type Check = Arc<dyn Fn() -> Result<()> + Send + Sync>;

/// A file whose reads and writes end with the error of `check`, wrapped in an `io::Error`.
/// Once it is ready, the file must not block.
pub struct Supervised<'a, F> {
    pub file: F,
    pub check: &'a Check,
}

impl<F: AsFd> Supervised<'_, F> {
    fn when_ready(
        &mut self,
        events: PollFlags,
        mut transfer: impl FnMut(&mut F) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            (self.check)()?;
            if is_ready(&self.file, events, TICK)? {
                match transfer(&mut self.file) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    moved => return moved,
                }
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
