//! How a worker sleeps until a neighbour wakes it.
//!
//! It sleeps on a *futex*: a word in shared memory, for which the kernel keeps a queue of sleepers. The kernel
//! compares the word and starts the sleep in one step, so a wake-up between the two can't be lost.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use nix::libc;
use nix::sys::time::TimeSpec;

/// One worker's means of sleeping, and of waking its neighbours.
pub struct Wakeups;

impl Wakeups {
    /// How many ends of pipes to and from the neighbours [`Wakeups::new`] must be given.
    pub const PIPE_ENDS: usize = 0;

    pub fn new(_pipes: Vec<OwnedFd>) -> io::Result<Wakeups> {
        Ok(Wakeups)
    }

    /// Sleeps if `word` still holds `expected`, until a neighbour's `wake`, a signal or the `timeout`.
    pub fn sleep(&self, word: &AtomicU32, expected: u32, timeout: Duration) {
        let timeout = TimeSpec::from(timeout);
        // SAFETY: the kernel only reads the word and the time. The futex isn't private, as processes share it.
        unsafe {
            libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, expected, timeout.as_ref())
        };
    }

    /// Wakes the neighbour that sleeps on `word`. Its side is 0 for the north and 1 for the south.
    pub fn wake(&self, word: &AtomicU32, _side: usize) {
        const MOST_TO_WAKE: i32 = 1;
        // SAFETY: the kernel uses the word's address only as a key.
        unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, MOST_TO_WAKE) };
    }
}
