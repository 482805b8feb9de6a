//! What a worker needs, from any POSIX system. `linux.rs` does the same with what Linux has besides.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use memmap2::MmapMut;
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::socket::MsgFlags;

pub use crate::posix_memory::shared_memory;

/// Memory is given back in steps of this size.
pub const HUGE_PAGE: usize = 2 << 20;

/// Rust and Python programs ignore SIGPIPE, and not every system has a flag for that.
pub const SEND_FLAGS: MsgFlags = MsgFlags::empty();

/// Zeroed memory of at least `len` bytes.
pub fn private_memory(len: usize) -> io::Result<MmapMut> {
    MmapMut::map_anon(len)
}

/// The reading and the writing end of a pipe that never blocks.
pub fn halo_pipe(_message_len: usize) -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = nix::unistd::pipe()?;
    for end in [&reader, &writer] {
        fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        fcntl(end, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    }
    Ok((reader, writer))
}

/// How a worker sleeps until a neighbour wakes it: by a byte on the pipe between them. A byte that comes
/// before the worker sleeps stays in the pipe, so no wake-up is lost.
pub struct Wakeups {
    /// From and to the north, then from and to the south.
    pipes: [OwnedFd; 4],
}

impl Wakeups {
    pub const NEEDS_PIPES: bool = true;

    pub fn new(pipes: Vec<OwnedFd>) -> io::Result<Wakeups> {
        Ok(Wakeups { pipes: pipes.try_into().map_err(|_| io::Error::other("a descriptor is missing"))? })
    }

    /// Sleeps until a neighbour's `wake`, a signal or the `timeout`.
    pub fn sleep(&self, _word: &AtomicU32, _expected: u32, timeout: Duration) {
        let incoming = [&self.pipes[0], &self.pipes[2]];
        let _ = poll(
            &mut incoming.map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)),
            timeout.as_millis() as u16,
        );
        // A pipe whose neighbour has gone is always ready, and the worker must not spin until it is ended.
        if incoming.map(|pipe| nix::unistd::read(pipe, &mut [0; 64])).contains(&Ok(0)) {
            std::thread::sleep(timeout / 10);
        }
    }

    /// Wakes the neighbour on `side`. If the pipe is full, it has wake-ups enough.
    pub fn wake(&self, _word: &AtomicU32, side: usize) {
        let _ = nix::unistd::write(&self.pipes[2 * side + 1], &[0]);
    }
}

pub fn pin(_cpu: usize) -> io::Result<()> {
    Err(io::Error::other("this system can't pin a process to a CPU"))
}

/// A file that several processes fill at once.
pub struct SharedFile<'a>(&'a File);

impl SharedFile<'_> {
    pub fn new(file: &File, _is_contended: bool) -> SharedFile<'_> {
        SharedFile(file)
    }

    pub fn write_all_at(&mut self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.0.write_all_at(bytes, offset)
    }
}
