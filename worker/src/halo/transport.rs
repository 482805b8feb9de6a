//! The exchange of halo rows: the calls that a band makes, and the trait that carries them out.
//!
//! Suppose that two neighbours each wrote a row to the other before they read. If the row is larger than the
//! pipe between them, both would wait for room for ever: a *deadlock*. So a [`Transport`] never waits for one
//! transfer alone. It is given all that is to be sent and received, and moves whatever can move.
//!
//! [`Neighbours`] builds the textbook's `send` and `receive` on that, for lockstep. The default schedule calls
//! its `exchange`, which returns as soon as either side's message is complete.

use std::io;
use std::ops::Range;

use sim_kernel::RowBuffer;

use super::side::{BySide, Side};
use crate::meter::Meter;

/// How far a message has got in each direction.
#[derive(Clone, Copy, Default)]
pub struct BytesMoved {
    pub(super) sent: usize,
    pub(super) received: usize,
}

/// The rows for one neighbour, and room for theirs.
pub struct HaloMessage<'a> {
    pub outgoing: &'a [u8],
    pub incoming: &'a mut [u8],
    /// The caller keeps this from one call of the transport to the next, until the message is complete.
    pub moved: &'a mut BytesMoved,
}

impl HaloMessage<'_> {
    /// Whether all of our rows have left, and all of the neighbour's have arrived.
    pub fn is_complete(&self) -> bool {
        !self.is_sending() && !self.is_receiving()
    }

    pub(super) fn is_sending(&self) -> bool {
        self.moved.sent < self.outgoing.len()
    }

    pub(super) fn is_receiving(&self) -> bool {
        self.moved.received < self.incoming.len()
    }

    /// The bytes that are still to be sent.
    pub(super) fn unsent(&self) -> &[u8] {
        &self.outgoing[self.moved.sent..]
    }

    /// The room for the bytes that are still to arrive.
    pub(super) fn unfilled(&mut self) -> &mut [u8] {
        &mut self.incoming[self.moved.received..]
    }

    pub(super) fn mark_complete(&mut self) {
        *self.moved = BytesMoved { sent: self.outgoing.len(), received: self.incoming.len() };
    }
}

/// The message for each side, or `None` where there is nothing to exchange.
pub type HaloMessages<'a> = BySide<Option<HaloMessage<'a>>>;

pub(super) fn is_any_complete(messages: &HaloMessages) -> bool {
    messages.iter().flatten().any(HaloMessage::is_complete)
}

/// A way for halo rows to travel.
pub trait Transport: Send {
    /// Moves one or two messages on. It returns once either is complete, or after it has slept, so that
    /// the worker can see whether it is still wanted. An incomplete message must be offered again.
    ///
    /// All four transfers advance together, so rows of any length pass without deadlock. If a
    /// neighbour has gone, this may fail with `BrokenPipe`.
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()>;

    /// Whether the rows go to other workers. If they don't, the report counts no messages and no waiting.
    fn reaches_other_workers(&self) -> bool {
        true
    }
}

/// The transport of a band that is the whole grid. On a torus, such a band is its own neighbour.
pub struct Alone;

impl Transport for Alone {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        if let [Some(north), Some(south)] = messages {
            north.incoming.copy_from_slice(south.outgoing);
            south.incoming.copy_from_slice(north.outgoing);
        }
        for message in messages.iter_mut().flatten() {
            message.mark_complete();
        }
        Ok(())
    }

    fn reaches_other_workers(&self) -> bool {
        false
    }
}

/// A band's two neighbours, for the length of one step.
pub struct Neighbours<'a, 'm> {
    /// Beyond a dead edge there is no neighbour.
    is_present: BySide<bool>,
    transport: &'a mut dyn Transport,
    pub meter: Meter<'m>,
    buffers: BySide<MessageBuffer>,
}

impl<'a, 'm> Neighbours<'a, 'm> {
    pub fn new(is_present: BySide<bool>, transport: &'a mut dyn Transport, meter: Meter<'m>) -> Self {
        Neighbours { is_present, transport, meter, buffers: Default::default() }
    }

    /// Sends `rows` of `cells` to the neighbour on `side`, if there is one.
    ///
    /// This is a *buffered* send, like `MPI_Bsend`: it copies the rows and returns, and they travel while
    /// the worker waits in [`Neighbours::receive`]. Each send must be followed by a receive on its side.
    pub fn send(&mut self, side: Side, cells: &RowBuffer, rows: impl ExactSizeIterator<Item = usize>) {
        if !self.is_present[side] {
            return;
        }
        let len = rows.len() * cells.size().used();
        let buffer = &mut self.buffers[side];
        buffer.outgoing.clear();
        buffer.outgoing.reserve_exact(len);
        for row in rows {
            buffer.outgoing.extend_from_slice(cells.row(row));
        }
        buffer.incoming.resize(len, 0);
        buffer.moved = BytesMoved::default();
    }

    /// Waits for the rows of the neighbour on `side`, if there is one, and puts them into `rows` of `cells`.
    /// There are as many as were sent to it.
    pub fn receive(&mut self, side: Side, cells: &mut RowBuffer, rows: Range<usize>) -> io::Result<()> {
        if !self.is_present[side] {
            return Ok(());
        }
        // The other side's rows move too, so that no neighbour is kept waiting by this one.
        while self.buffers[side].unfinished_message().is_some() {
            let mut messages = self.buffers.each_mut().map(MessageBuffer::unfinished_message);
            exchange_and_measure(self.transport, &mut self.meter, &mut messages)?;
        }
        let arrived = self.buffers[side].incoming.chunks(cells.size().used());
        for (row, bytes) in rows.zip(arrived) {
            cells.row_mut(row).copy_from_slice(bytes);
        }
        Ok(())
    }

    /// Moves `messages` on until either is complete, as [`Transport::exchange`] does. This is for a caller
    /// that has work to do as soon as either side has arrived, like one of `MPI_Waitany`. It needs no buffers.
    pub fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        exchange_and_measure(self.transport, &mut self.meter, messages)
    }

    /// Sends all of `outgoing` to each side, and fills `incoming` from there. Any of the four may be empty. These
    /// bytes are no halos, so the meter doesn't count them.
    pub fn transfer(&mut self, outgoing: BySide<&[u8]>, incoming: BySide<&mut [u8]>) -> io::Result<()> {
        let [to_north, to_south] = outgoing;
        let [from_north, from_south] = incoming;
        let [north_moved, south_moved] = &mut BySide::<BytesMoved>::default();
        let mut messages = [
            Some(HaloMessage { outgoing: to_north, incoming: from_north, moved: north_moved }),
            Some(HaloMessage { outgoing: to_south, incoming: from_south, moved: south_moved }),
        ];
        loop {
            for message in &mut messages {
                message.take_if(|message| message.is_complete());
            }
            if messages.iter().all(Option::is_none) {
                return Ok(());
            }
            self.transport.exchange(&mut messages)?;
            self.meter.keep_beating()?;
        }
    }
}

/// Calls the transport once, and tells the meter how long that took and what was sent.
fn exchange_and_measure(
    transport: &mut dyn Transport,
    meter: &mut Meter,
    messages: &mut HaloMessages,
) -> io::Result<()> {
    if !transport.reaches_other_workers() {
        return transport.exchange(messages);
    }
    meter.start_waiting();
    transport.exchange(messages)?;
    for message in messages.iter().flatten() {
        if message.is_complete() {
            meter.count_message(message.outgoing.len());
        }
    }
    meter.stop_waiting()
}

/// The memory of a buffered message. The first send allocates it, and all later ones use it again.
#[derive(Default)]
struct MessageBuffer {
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    moved: BytesMoved,
}

impl MessageBuffer {
    /// The message that it holds, unless that is complete.
    fn unfinished_message(&mut self) -> Option<HaloMessage<'_>> {
        let message =
            HaloMessage { outgoing: &self.outgoing, incoming: &mut self.incoming, moved: &mut self.moved };
        if message.is_complete() { None } else { Some(message) }
    }
}
