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
    fn pair(parcel_len: usize) -> io::Result<(Link, Link)> {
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

/// Each worker's links to the north and the south. Pipes are made as they are needed, so that the
/// coordinator holds few at a time.
pub struct Chain {
    /// The next worker's northern link, and the last worker's southern one.
    loose_ends: Option<(Link, Link)>,
    workers_left: usize,
    parcel_len: usize,
}

impl Chain {
    pub fn new(workers: usize, parcel_len: usize) -> io::Result<Chain> {
        Ok(Chain { loose_ends: Some(Link::pair(parcel_len)?), workers_left: workers, parcel_len })
    }
}

impl Iterator for Chain {
    type Item = io::Result<[Link; 2]>;

    fn next(&mut self) -> Option<Self::Item> {
        let (north, last_south) = self.loose_ends.take()?;
        self.workers_left -= 1;
        if self.workers_left == 0 {
            return Some(Ok([north, last_south]));
        }
        Some(Link::pair(self.parcel_len).map(|(south, next_north)| {
            self.loose_ends = Some((next_north, last_south));
            [north, south]
        }))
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
