//! Halo rows through pipes, one each way between two neighbours.
//!
//! The pipes never block: two neighbours that both wrote a long row first would wait on each other.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::unistd::{read, write};

use super::transport::{HaloMessage, HaloMessages, Transport, is_any_through};
use super::wait::{LONGEST_SLEEP, WaitPolicy, Waiter};

/// Each turn is a system call or two, so this is about 50 microseconds.
const SPINS: u32 = 200;

/// One worker's ends of the two pipes that it shares with a neighbour.
pub struct Link {
    pub incoming: OwnedFd,
    pub outgoing: OwnedFd,
}

impl Link {
    /// Both workers' ends, for messages of `message_len` bytes.
    fn pair(message_len: usize) -> io::Result<(Link, Link)> {
        let (there, back) = (sim_os::halo_pipe(message_len)?, sim_os::halo_pipe(message_len)?);
        Ok((Link { incoming: back.0, outgoing: there.1 }, Link { incoming: there.0, outgoing: back.1 }))
    }

    /// Moves what can move now, and says whether anything did.
    fn advance(&self, message: &mut HaloMessage) -> io::Result<bool> {
        let sent = if message.is_sending() { moved(write(&self.outgoing, message.unsent()))? } else { 0 };
        let received =
            if message.is_receiving() { moved(read(&self.incoming, message.unfilled()))? } else { 0 };
        message.moved.sent += sent;
        message.moved.received += received;
        Ok(sent + received > 0)
    }
}

/// Each worker's links to the north and the south. Pipes are made as they are needed, so that the
/// coordinator holds few at a time.
pub struct Chain {
    /// The next worker's northern link, and the last worker's southern one.
    loose_ends: Option<(Link, Link)>,
    workers_left: usize,
    message_len: usize,
}

impl Chain {
    pub fn new(workers: usize, message_len: usize) -> io::Result<Chain> {
        Ok(Chain { loose_ends: Some(Link::pair(message_len)?), workers_left: workers, message_len })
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
        Some(Link::pair(self.message_len).map(|(south, next_north)| {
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
    links: [Link; 2],
    waiter: Waiter,
}

impl Pipes {
    pub fn new(links: [Link; 2], policy: WaitPolicy) -> Pipes {
        Pipes { links, waiter: Waiter::new(policy, SPINS) }
    }
}

impl Transport for Pipes {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        let (mut idle_turns, mut awaited) = (0, Vec::new());
        loop {
            awaited.clear();
            for (link, message) in self.links.iter().zip(&mut *messages) {
                let Some(message) = message else { continue };
                if link.advance(message)? {
                    idle_turns = 0;
                }
                if message.is_sending() {
                    awaited.push(PollFd::new(link.outgoing.as_fd(), PollFlags::POLLOUT));
                }
                if message.is_receiving() {
                    awaited.push(PollFd::new(link.incoming.as_fd(), PollFlags::POLLIN));
                }
            }
            if is_any_through(messages) {
                return Ok(());
            } else if self.waiter.linger(idle_turns) {
                idle_turns += 1;
            } else {
                return match poll(&mut awaited, LONGEST_SLEEP.as_millis() as u16) {
                    Ok(_) | Err(Errno::EINTR) => Ok(()),
                    Err(error) => Err(error.into()),
                };
            }
        }
    }
}
