//! Halo rows through pipes, one each way between two neighbours.
//!
//! The pipes never block: two neighbours that both wrote a long row first would wait on each other.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::unistd::{pipe2, read, write};

use super::{Halo, Parcel, Parcels, Patience, is_any_through};
use crate::platform;

/// Each turn is a system call or two, so this is about 50 microseconds.
const SPINS: u32 = 200;

/// One worker's ends of the two pipes that it shares with a neighbour.
pub struct Link {
    pub incoming: OwnedFd,
    pub outgoing: OwnedFd,
}

impl Link {
    /// Both workers' ends, for parcels of `parcel_len` bytes.
    pub fn pair(parcel_len: usize) -> io::Result<(Link, Link)> {
        const USUAL_CAPACITY: usize = 64 << 10;
        let pipe = || {
            let (reader, writer) = pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
            if parcel_len > USUAL_CAPACITY {
                platform::widen_pipe(&writer, 4 * USUAL_CAPACITY);
            }
            io::Result::Ok((reader, writer))
        };
        let (there, back) = (pipe()?, pipe()?);
        Ok((Link { incoming: back.0, outgoing: there.1 }, Link { incoming: there.0, outgoing: back.1 }))
    }

    /// Moves what can move now, and says whether anything did.
    fn advance(&self, parcel: &mut Parcel) -> io::Result<bool> {
        let sent = if parcel.is_sending() { moved(write(&self.outgoing, parcel.unsent()))? } else { 0 };
        let received =
            if parcel.is_receiving() { moved(read(&self.incoming, parcel.unfilled()))? } else { 0 };
        parcel.moved.sent += sent;
        parcel.moved.received += received;
        Ok(sent + received > 0)
    }
}

fn moved(result: nix::Result<usize>) -> io::Result<usize> {
    match result {
        Ok(0) => Err(io::ErrorKind::BrokenPipe.into()),
        Err(Errno::EAGAIN | Errno::EINTR) => Ok(0),
        other => Ok(other?),
    }
}

pub struct Pipes {
    /// North and south.
    pub links: [Link; 2],
    pub patience: Patience,
}

impl Halo for Pipes {
    fn exchange(&mut self, parcels: &mut Parcels) -> io::Result<()> {
        let (mut idle_turns, mut awaited) = (0, Vec::new());
        loop {
            awaited.clear();
            for (link, parcel) in self.links.iter().zip(&mut *parcels) {
                let Some(parcel) = parcel else { continue };
                if link.advance(parcel)? {
                    idle_turns = 0;
                }
                if parcel.is_sending() {
                    awaited.push(PollFd::new(link.outgoing.as_fd(), PollFlags::POLLOUT));
                }
                if parcel.is_receiving() {
                    awaited.push(PollFd::new(link.incoming.as_fd(), PollFlags::POLLIN));
                }
            }
            if is_any_through(parcels) {
                return Ok(());
            } else if self.patience.linger(idle_turns, SPINS) {
                idle_turns += 1;
            } else if let Err(error) = poll(&mut awaited, PollTimeout::NONE)
                && error != Errno::EINTR
            {
                return Err(error.into());
            }
        }
    }
}
