//! POSIX has no futex, so a worker wakes its neighbour with a byte on a pipe.
//!
//! A byte that comes before the neighbour sleeps stays in the pipe, so no wake-up is lost.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, poll};

pub struct Wakeups {
    /// The pipes from the north and from the south.
    incoming: [OwnedFd; 2],
    /// The pipes to the north and to the south.
    outgoing: [OwnedFd; 2],
}

impl Wakeups {
    pub const PIPE_ENDS: usize = 4;

    pub fn new(pipes: Vec<OwnedFd>) -> io::Result<Wakeups> {
        let Ok([from_north, to_north, from_south, to_south]) = <[OwnedFd; 4]>::try_from(pipes) else {
            return Err(io::Error::other("a descriptor is missing"));
        };
        Ok(Wakeups { incoming: [from_north, from_south], outgoing: [to_north, to_south] })
    }

    pub fn sleep(&self, _word: &AtomicU32, _expected: u32, timeout: Duration) {
        let mut watched = self.incoming.each_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
        let _ = poll(&mut watched, timeout.as_millis() as u16);

        let mut a_neighbour_has_gone = false;
        for pipe in &self.incoming {
            // Reading takes the wake-ups out of the pipe. It doesn't block if there are none.
            if nix::unistd::read(pipe, &mut [0; 64]) == Ok(0) {
                a_neighbour_has_gone = true;
            }
        }
        // That neighbour's pipe is now always ready, and the worker must not spin until it is ended.
        if a_neighbour_has_gone {
            std::thread::sleep(timeout / 10);
        }
    }

    pub fn wake(&self, _word: &AtomicU32, side: usize) {
        // If the pipe is full, the neighbour has wake-ups enough.
        let _ = nix::unistd::write(&self.outgoing[side], &[0]);
    }
}
