//! The handshake of the shared-memory transport.
//!
//! Each worker has a mailbox: a ring of bytes from each neighbour, and a futex word. A ring has one
//! writer and one reader, and each of them alone advances a counter of its own. A worker with nothing
//! to do writes into its futex word what it waits for, looks once more, and sleeps on the word. A
//! neighbour that has moved bytes looks at the word afterwards. A fence on each side, between its write
//! and its look, ensures that at least one of the two sees the other, so no wake-up is lost.
//!
//! The code is generic over its memory so that the tests can put it under a model checker.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use super::transport::{HaloMessage, HaloMessages, is_any_through};

/// An atomic 32-bit word.
pub trait Word {
    fn load(&self, order: Ordering) -> u32;
    fn store(&self, value: u32, order: Ordering);
    fn swap(&self, value: u32, order: Ordering) -> u32;
    /// A sequentially consistent fence.
    fn fence();
}

/// One worker's share of the memory. `side` is 0 for the ring from the north, 1 from the south.
pub trait Mailbox {
    type Word: Word;

    fn futex_word(&self) -> &Self::Word;
    /// The owner sleeps, unless a neighbour has changed the futex word from `expected` and calls `wake`. It
    /// may also wake for no reason.
    fn sleep(&self, expected: u32);
    /// Wakes the owner, who is the caller's neighbour on `side`.
    fn wake(&self, side: usize);
    /// Bytes ever written, modulo 2^32.
    fn written(&self, side: usize) -> &Self::Word;
    /// Bytes ever read, modulo 2^32.
    fn taken(&self, side: usize) -> &Self::Word;
    /// Of each ring: a power of two.
    fn capacity(&self) -> usize;
    /// # Safety
    /// The counters must give the caller these bytes of the ring, so that nobody reads them meanwhile.
    unsafe fn write(&self, side: usize, at: usize, bytes: &[u8]);
    /// # Safety
    /// The counters must give the caller these bytes of the ring, so that nobody writes them meanwhile.
    unsafe fn read(&self, side: usize, at: usize, bytes: &mut [u8]);
}

/// On a futex word: waiting for bytes from the neighbour on `side`.
fn wants_bytes(side: usize) -> u32 {
    1 << side
}

/// On a futex word: waiting for room in the ring to the neighbour on `side`.
fn wants_room(side: usize) -> u32 {
    4 << side
}

/// A worker's own mailbox, and those of its neighbours to the north and south.
pub struct Endpoint<'a, M> {
    pub own: &'a M,
    pub neighbours: [&'a M; 2],
    /// What each neighbour had taken when this worker last looked, or at the start. A look costs a cache miss
    /// here and another there, so it is made only when the ring seems full.
    pub known_taken: &'a [Cell<u32>; 2],
}

impl<M: Mailbox> Endpoint<'_, M> {
    /// As `Transport::exchange`. `linger` is told how many turns have been idle, and returns false when
    /// it is time to sleep.
    pub fn exchange(&self, messages: &mut HaloMessages, mut linger: impl FnMut(u32) -> bool) {
        let mut idle_turns = 0;
        loop {
            let moved = self.advance(messages);
            if is_any_through(messages) {
                return;
            } else if moved {
                idle_turns = 0;
            } else if linger(idle_turns) {
                idle_turns += 1;
            } else {
                let (futex_word, wanted) = (self.own.futex_word(), wanted(messages));
                futex_word.swap(wanted, Relaxed);
                M::Word::fence();
                if !self.advance(messages) {
                    self.own.sleep(wanted);
                }
                futex_word.swap(0, Relaxed);
                self.advance(messages);
                return;
            }
        }
    }

    /// Moves what can move now, and says whether anything did.
    fn advance(&self, messages: &mut HaloMessages) -> bool {
        let mut news = [0; 2];
        for (side, message) in messages.iter_mut().enumerate() {
            let Some(message) = message else { continue };
            // To the neighbour, this worker is on the opposite side.
            if send(self.neighbours[side], 1 - side, &self.known_taken[side], message) {
                news[side] |= wants_bytes(1 - side);
            }
            if receive(self.own, side, message) {
                news[side] |= wants_room(1 - side);
            }
        }
        if news == [0; 2] {
            return false;
        }
        M::Word::fence();
        for (side, (neighbour, news)) in self.neighbours.iter().zip(news).enumerate() {
            let futex_word = neighbour.futex_word();
            if futex_word.load(Relaxed) & news != 0 && futex_word.swap(0, Relaxed) != 0 {
                neighbour.wake(side);
            }
        }
        true
    }
}

fn wanted(messages: &HaloMessages) -> u32 {
    let mut wanted = 0;
    for (side, message) in messages.iter().enumerate() {
        let Some(message) = message else { continue };
        wanted |= if message.is_receiving() { wants_bytes(side) } else { 0 };
        wanted |= if message.is_sending() { wants_room(side) } else { 0 };
    }
    wanted
}

fn send(mailbox: &impl Mailbox, side: usize, known_taken: &Cell<u32>, message: &mut HaloMessage) -> bool {
    if !message.is_sending() {
        return false;
    }
    let written = mailbox.written(side).load(Relaxed);
    let room = || mailbox.capacity() - written.wrapping_sub(known_taken.get()) as usize;
    if room() < message.unsent().len() {
        known_taken.set(mailbox.taken(side).load(Acquire));
    }
    let at = written as usize & (mailbox.capacity() - 1);
    let len = message.unsent().len().min(room()).min(mailbox.capacity() - at);
    if len > 0 {
        // SAFETY: the reader has taken these bytes, and won't return to them until the store below.
        unsafe { mailbox.write(side, at, &message.unsent()[..len]) };
        mailbox.written(side).store(written.wrapping_add(len as u32), Release);
        message.moved.sent += len;
    }
    len > 0
}

fn receive(mailbox: &impl Mailbox, side: usize, message: &mut HaloMessage) -> bool {
    if !message.is_receiving() {
        return false;
    }
    let taken = mailbox.taken(side).load(Relaxed);
    let ready = mailbox.written(side).load(Acquire).wrapping_sub(taken) as usize;
    let at = taken as usize & (mailbox.capacity() - 1);
    let len = message.unfilled().len().min(ready).min(mailbox.capacity() - at);
    if len > 0 {
        // SAFETY: the writer has published these bytes, and won't return to them until the store below.
        unsafe { mailbox.read(side, at, &mut message.unfilled()[..len]) };
        mailbox.taken(side).store(taken.wrapping_add(len as u32), Release);
        message.moved.received += len;
    }
    len > 0
}

#[cfg(test)]
mod model;
