//! Halo rows through pipes, one each way between two neighbours.
//!
//! The pipes are non-blocking. Otherwise two neighbours that both wrote a long row first would wait on each other.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::unistd::{read, write};

use super::side::{BySide, Side};
use super::transport::{HaloMessage, HaloMessages, Transport, is_any_complete};
use super::wait::{CpuShare, LONGEST_SLEEP, Waiter};

/// The pipe transport.
pub struct Pipes {
    links: BySide<PipeLink>,
    waiter: Waiter,
}

impl Pipes {
    pub fn new(links: BySide<PipeLink>, cpu_share: CpuShare) -> Pipes {
        Pipes { links, waiter: Waiter::new(cpu_share) }
    }

    /// Moves what can move now, and says whether anything did.
    fn move_bytes(&self, messages: &mut HaloMessages) -> io::Result<bool> {
        let mut has_moved = false;
        for side in Side::BOTH {
            if let Some(message) = &mut messages[side] {
                has_moved |= self.links[side].move_bytes(message)?;
            }
        }
        Ok(has_moved)
    }

    /// Sleeps until one of the pipes that `messages` need is ready, or for [`LONGEST_SLEEP`].
    fn sleep(&self, messages: &HaloMessages) -> io::Result<()> {
        // An array with a count, unlike a `Vec`, allocates nothing. Entries past the count are placeholders.
        let placeholder = || PollFd::new(self.links[Side::North].incoming.as_fd(), PollFlags::empty());
        let mut awaited = [placeholder(), placeholder(), placeholder(), placeholder()];
        let mut count = 0;
        for side in Side::BOTH {
            let Some(message) = &messages[side] else { continue };
            if message.is_sending() {
                awaited[count] = PollFd::new(self.links[side].outgoing.as_fd(), PollFlags::POLLOUT);
                count += 1;
            }
            if message.is_receiving() {
                awaited[count] = PollFd::new(self.links[side].incoming.as_fd(), PollFlags::POLLIN);
                count += 1;
            }
        }
        match poll(&mut awaited[..count], LONGEST_SLEEP.as_millis() as u16) {
            Ok(_) | Err(Errno::EINTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Transport for Pipes {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        let mut idle_turns = 0;
        loop {
            if self.move_bytes(messages)? {
                idle_turns = 0;
            }
            if is_any_complete(messages) {
                return Ok(());
            }
            if !self.waiter.linger(idle_turns) {
                return self.sleep(messages);
            }
            idle_turns += 1;
        }
    }
}

/// One worker's ends of the two pipes that it shares with a neighbour.
pub struct PipeLink {
    pub incoming: OwnedFd,
    pub outgoing: OwnedFd,
}

impl PipeLink {
    /// Makes two pipes for messages of `message_len` bytes, and returns the links of the workers at their ends.
    fn pair(message_len: usize) -> io::Result<(PipeLink, PipeLink)> {
        let (second_reads, first_writes) = sim_os::halo_pipe(message_len)?;
        let (first_reads, second_writes) = sim_os::halo_pipe(message_len)?;
        let first = PipeLink { incoming: first_reads, outgoing: first_writes };
        let second = PipeLink { incoming: second_reads, outgoing: second_writes };
        Ok((first, second))
    }

    /// Writes and reads as much of `message` as the pipes allow now, and says whether that was anything.
    fn move_bytes(&self, message: &mut HaloMessage) -> io::Result<bool> {
        let mut sent = 0;
        if message.is_sending() {
            sent = bytes_moved(write(&self.outgoing, message.unsent()))?;
        }
        let mut received = 0;
        if message.is_receiving() {
            received = bytes_moved(read(&self.incoming, message.unfilled()))?;
        }
        message.moved.sent += sent;
        message.moved.received += received;
        Ok(sent + received > 0)
    }
}

/// How many bytes a `read` or `write` moved. A pipe that is full or empty is no error, but a closed one is.
fn bytes_moved(result: nix::Result<usize>) -> io::Result<usize> {
    match result {
        Ok(0) => Err(io::ErrorKind::BrokenPipe.into()),
        Ok(bytes) => Ok(bytes),
        Err(Errno::EAGAIN | Errno::EINTR) => Ok(0),
        Err(error) => Err(error.into()),
    }
}

/// Joins workers in a ring, and yields the two links of each in turn.
///
/// Pipes are made as they are needed, so that the coordinator holds few at a time.
pub struct PipeRing {
    /// This is `None` once all the workers have their links.
    loose_ends: Option<LooseEnds>,
    workers_left: usize,
    message_len: usize,
}

/// The links whose other ends have been handed out already.
struct LooseEnds {
    north_of_next: PipeLink,
    south_of_last: PipeLink,
}

impl PipeRing {
    pub fn new(workers: usize, message_len: usize) -> io::Result<PipeRing> {
        let (north_of_next, south_of_last) = PipeLink::pair(message_len)?;
        let loose_ends = Some(LooseEnds { north_of_next, south_of_last });
        Ok(PipeRing { loose_ends, workers_left: workers, message_len })
    }

    fn next_links(&mut self, loose_ends: LooseEnds) -> io::Result<BySide<PipeLink>> {
        let LooseEnds { north_of_next: north, south_of_last } = loose_ends;
        self.workers_left -= 1;
        if self.workers_left == 0 {
            return Ok([north, south_of_last]);
        }
        let (south, north_of_next) = PipeLink::pair(self.message_len)?;
        self.loose_ends = Some(LooseEnds { north_of_next, south_of_last });
        Ok([north, south])
    }
}

impl Iterator for PipeRing {
    type Item = io::Result<BySide<PipeLink>>;

    fn next(&mut self) -> Option<Self::Item> {
        let loose_ends = self.loose_ends.take()?;
        Some(self.next_links(loose_ends))
    }
}
