//! What every transport does, and the messages that it carries.

use std::io;

/// How many bytes of a message have gone, and how many have come.
#[derive(Clone, Copy, Default)]
pub struct Moved {
    pub(super) sent: usize,
    pub(super) received: usize,
}

/// The rows for one neighbour, and room for as many of theirs.
pub struct HaloMessage<'a> {
    pub outgoing: &'a [u8],
    pub incoming: &'a mut [u8],
    pub moved: &'a mut Moved,
}

impl HaloMessage<'_> {
    pub fn is_through(&self) -> bool {
        !self.is_sending() && !self.is_receiving()
    }

    pub(super) fn is_sending(&self) -> bool {
        self.moved.sent < self.outgoing.len()
    }

    pub(super) fn is_receiving(&self) -> bool {
        self.moved.received < self.incoming.len()
    }

    pub(super) fn unsent(&self) -> &[u8] {
        &self.outgoing[self.moved.sent..]
    }

    pub(super) fn unfilled(&mut self) -> &mut [u8] {
        &mut self.incoming[self.moved.received..]
    }

    pub(super) fn mark_through(&mut self) {
        *self.moved = Moved { sent: self.outgoing.len(), received: self.incoming.len() };
    }
}

/// For the northern and the southern neighbour, where there is anything to trade.
pub type HaloMessages<'a> = [Option<HaloMessage<'a>>; 2];

pub(super) fn is_any_through(messages: &HaloMessages) -> bool {
    messages.iter().flatten().any(HaloMessage::is_through)
}

/// A way for halo rows to travel.
pub trait Transport {
    /// Moves one or two messages on. It returns once either is through, or after it has slept, so that
    /// the worker can see whether it is still wanted. What isn't through must be offered again.
    ///
    /// All four transfers advance together, so rows of any length pass without deadlock. If a
    /// neighbour has gone, this may fail with `BrokenPipe`.
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()>;
}

/// The transport of a band that is the whole grid: on a torus, it is its own neighbour.
pub struct Alone;

impl Transport for Alone {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        if let [Some(north), Some(south)] = messages {
            north.incoming.copy_from_slice(south.outgoing);
            south.incoming.copy_from_slice(north.outgoing);
        }
        messages.iter_mut().flatten().for_each(HaloMessage::mark_through);
        Ok(())
    }
}
