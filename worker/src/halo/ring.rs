//! The handshake of the shared-memory transport.
//!
//! Each worker has a mailbox: a ring of bytes from each neighbour, and a bell. A ring has one writer
//! and one reader, and each of them alone advances a counter of its own. A worker with nothing to do
//! writes on its bell what it waits for, looks once more, and sleeps on the bell. A neighbour that
//! has moved bytes looks at the bell afterwards. A fence on each side, between its write and its
//! look, ensures that at least one of the two sees the other, so no wake-up is lost.
//!
//! The code is generic over its memory so that the tests can put it under a model checker.

use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use super::{Parcel, Parcels, is_any_through};

/// An atomic 32-bit word that a process can sleep on.
pub trait Word {
    fn load(&self, order: Ordering) -> u32;
    fn store(&self, value: u32, order: Ordering);
    fn swap(&self, value: u32, order: Ordering) -> u32;
    /// Returns at once unless the word holds `expected`. It may also return for no reason.
    fn sleep(&self, expected: u32);
    fn wake(&self);
    /// A sequentially consistent fence.
    fn fence();
}

/// One worker's share of the memory. `side` is 0 for the ring from the north, 1 from the south.
pub trait Mailbox {
    type Word: Word;

    fn bell(&self) -> &Self::Word;
    /// Bytes ever written, modulo 2^32.
    fn written(&self, side: usize) -> &Self::Word;
    /// Bytes ever read, modulo 2^32.
    fn taken(&self, side: usize) -> &Self::Word;
    /// Of each ring: a power of two.
    fn capacity(&self) -> usize;
    /// The counters must give the caller these bytes of the ring.
    fn write(&self, side: usize, at: usize, bytes: &[u8]);
    /// The counters must give the caller these bytes of the ring.
    fn read(&self, side: usize, at: usize, bytes: &mut [u8]);
}

/// On a bell: waiting for bytes from the neighbour on `side`.
fn wants_bytes(side: usize) -> u32 {
    1 << side
}

/// On a bell: waiting for room in the ring to the neighbour on `side`.
fn wants_room(side: usize) -> u32 {
    4 << side
}

/// A worker's own mailbox, and those of its neighbours to the north and south.
pub struct Post<'a, M> {
    pub own: &'a M,
    pub neighbours: [&'a M; 2],
}

impl<M: Mailbox> Post<'_, M> {
    /// `linger` is told how many turns have been idle, and returns false when it is time to sleep.
    pub fn exchange(&self, parcels: &mut Parcels, linger: impl Fn(u32) -> bool) {
        let mut idle_turns = 0;
        loop {
            let moved = self.advance(parcels);
            if is_any_through(parcels) {
                return;
            } else if moved {
                idle_turns = 0;
            } else if linger(idle_turns) {
                idle_turns += 1;
            } else {
                let (bell, wanted) = (self.own.bell(), wanted(parcels));
                bell.swap(wanted, Relaxed);
                M::Word::fence();
                if !self.advance(parcels) {
                    bell.sleep(wanted);
                }
                bell.swap(0, Relaxed);
            }
        }
    }

    /// Moves what can move now, and says whether anything did.
    fn advance(&self, parcels: &mut Parcels) -> bool {
        let mut news = [0; 2];
        for (side, parcel) in parcels.iter_mut().enumerate() {
            let Some(parcel) = parcel else { continue };
            // To the neighbour, this worker is on the opposite side.
            if send(self.neighbours[side], 1 - side, parcel) {
                news[side] |= wants_bytes(1 - side);
            }
            if receive(self.own, side, parcel) {
                news[side] |= wants_room(1 - side);
            }
        }
        if news == [0; 2] {
            return false;
        }
        M::Word::fence();
        for (neighbour, news) in self.neighbours.iter().zip(news) {
            let bell = neighbour.bell();
            if bell.load(Relaxed) & news != 0 && bell.swap(0, Relaxed) != 0 {
                bell.wake();
            }
        }
        true
    }
}

fn wanted(parcels: &Parcels) -> u32 {
    let mut wanted = 0;
    for (side, parcel) in parcels.iter().enumerate() {
        let Some(parcel) = parcel else { continue };
        wanted |= if parcel.is_receiving() { wants_bytes(side) } else { 0 };
        wanted |= if parcel.is_sending() { wants_room(side) } else { 0 };
    }
    wanted
}

fn send(mailbox: &impl Mailbox, side: usize, parcel: &mut Parcel) -> bool {
    if !parcel.is_sending() {
        return false;
    }
    let written = mailbox.written(side).load(Relaxed);
    let room = mailbox.capacity() - written.wrapping_sub(mailbox.taken(side).load(Acquire)) as usize;
    let at = written as usize & (mailbox.capacity() - 1);
    let len = parcel.unsent().len().min(room).min(mailbox.capacity() - at);
    if len > 0 {
        mailbox.write(side, at, &parcel.unsent()[..len]);
        mailbox.written(side).store(written.wrapping_add(len as u32), Release);
        parcel.moved.sent += len;
    }
    len > 0
}

fn receive(mailbox: &impl Mailbox, side: usize, parcel: &mut Parcel) -> bool {
    if !parcel.is_receiving() {
        return false;
    }
    let taken = mailbox.taken(side).load(Relaxed);
    let ready = mailbox.written(side).load(Acquire).wrapping_sub(taken) as usize;
    let at = taken as usize & (mailbox.capacity() - 1);
    let len = parcel.unfilled().len().min(ready).min(mailbox.capacity() - at);
    if len > 0 {
        mailbox.read(side, at, &mut parcel.unfilled()[..len]);
        mailbox.taken(side).store(taken.wrapping_add(len as u32), Release);
        parcel.moved.received += len;
    }
    len > 0
}

#[cfg(test)]
mod model;
