//! Halo rows through shared memory.
//!
//! Each worker has a *mailbox*: a ring buffer of bytes from each neighbour, and a *futex word*, which is a
//! number in memory on which the system lets a process sleep. A ring has one writer and one reader, and each
//! of them alone advances a counter of its own:
//!
//! ```text
//!         taken           written
//!           v               v
//! | . . . . r r r r r r r r . . . . |    `r` is for the reader, and `.` is room for the writer
//! ```
//!
//! A worker with nothing to do writes into its futex word what it waits for, looks once more, and sleeps on
//! the word. A neighbour that has moved bytes looks at the word afterwards. A fence on each side, between its
//! write and its look, ensures that at least one of the two sees the other, so no wake-up is lost.
//!
//! That handshake is `Endpoint`. It is generic over its memory, so that the tests can put it under a model checker.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU32, fence};

use memmap2::{MmapOptions, MmapRaw};
use serde::{Deserialize, Serialize};
use sim_os::Wakeups;

use super::side::{BySide, Side};
use super::transport::{HaloMessage, HaloMessages, Transport, is_any_complete};
use super::wait::{CpuShare, LONGEST_SLEEP, Waiter};

/// Creates the memory for the mailboxes of so many `workers`, with rings that suit messages of `message_len` bytes.
pub fn create(workers: usize, message_len: usize) -> io::Result<OwnedFd> {
    sim_os::shared_memory(workers * mailbox_bytes(ring_capacity(message_len)))
}

/// Which mailbox is a worker's own, and what [`create`] was told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShmPlace {
    pub index: usize,
    pub workers: usize,
    pub message_len: usize,
}

/// The shared-memory transport.
pub struct Shm {
    memory: MmapRaw,
    place: ShmPlace,
    ring_capacity: usize,
    wakeups: Wakeups,
    waiter: Waiter,
    /// See [`Endpoint::last_seen_taken`].
    last_seen_taken: BySide<u32>,
}

impl Shm {
    /// Maps the `memory` that [`create`] made into this worker.
    pub fn join(memory: &OwnedFd, place: ShmPlace, wakeups: Wakeups, cpu_share: CpuShare) -> io::Result<Shm> {
        let ring_capacity = ring_capacity(place.message_len);
        let memory = MmapOptions::new().len(place.workers * mailbox_bytes(ring_capacity)).map_raw(memory)?;
        let waiter = Waiter::new(cpu_share);
        Ok(Shm { memory, place, ring_capacity, wakeups, waiter, last_seen_taken: [0, 0] })
    }
}

impl Transport for Shm {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        let ShmPlace { index, workers, .. } = self.place;
        let mailbox_of = |worker: usize| SharedMailbox {
            memory: &self.memory,
            wakeups: &self.wakeups,
            start: worker * mailbox_bytes(self.ring_capacity),
            ring_capacity: self.ring_capacity,
        };
        let north = (index + workers - 1) % workers;
        let south = (index + 1) % workers;
        let mut endpoint = Endpoint {
            mailbox: &mailbox_of(index),
            neighbours: [&mailbox_of(north), &mailbox_of(south)],
            last_seen_taken: &mut self.last_seen_taken,
        };
        endpoint.exchange(messages, |idle_turns| self.waiter.linger(idle_turns));
        Ok(())
    }
}

/// The futex word of a worker that is awake.
const WANTS_NOTHING: u32 = 0;

/// The bit of a futex word that says: I am waiting for bytes from my neighbour on `side`.
fn wants_bytes(side: Side) -> u32 {
    0b0001 << side as u32
}

/// The bit of a futex word that says: I am waiting for room in the ring to my neighbour on `side`.
fn wants_room(side: Side) -> u32 {
    0b0100 << side as u32
}

/// The futex word of a worker that sleeps on `messages`.
fn wants_of(messages: &HaloMessages) -> u32 {
    let mut wants = WANTS_NOTHING;
    for side in Side::BOTH {
        let Some(message) = &messages[side] else { continue };
        if message.is_receiving() {
            wants |= wants_bytes(side);
        }
        if message.is_sending() {
            wants |= wants_room(side);
        }
    }
    wants
}

/// One worker's part in the handshake. It reads from its own mailbox, and writes into those of its neighbours.
struct Endpoint<'a, M> {
    mailbox: &'a M,
    neighbours: BySide<&'a M>,
    /// What each neighbour had taken when this worker last looked, or at the start. A look costs a cache miss
    /// here and another there, so it is made only when the ring seems full.
    last_seen_taken: &'a mut BySide<u32>,
}

impl<M: Mailbox> Endpoint<'_, M> {
    /// Does the work of [`Transport::exchange`]. `linger` is told how many turns have been idle, and returns
    /// false when it is time to sleep.
    fn exchange(&mut self, messages: &mut HaloMessages, mut linger: impl FnMut(u32) -> bool) {
        let mut idle_turns = 0;
        loop {
            let has_moved = self.move_bytes(messages);
            if is_any_complete(messages) {
                return;
            }
            if has_moved {
                idle_turns = 0;
            } else if linger(idle_turns) {
                idle_turns += 1;
            } else {
                self.sleep(messages);
                self.move_bytes(messages);
                return;
            }
        }
    }

    /// Says what this worker waits for, looks once more, and sleeps if there is still nothing to do.
    fn sleep(&mut self, messages: &mut HaloMessages) {
        let wants = wants_of(messages);
        self.mailbox.futex_word().swap(wants, Relaxed);
        M::Word::fence();
        if !self.move_bytes(messages) {
            self.mailbox.sleep(wants);
        }
        self.mailbox.futex_word().swap(WANTS_NOTHING, Relaxed);
    }

    /// Moves what can move now, wakes the neighbours that were waiting for that, and says whether anything moved.
    fn move_bytes(&mut self, messages: &mut HaloMessages) -> bool {
        // These are the wants of each neighbour that have now been met. To it, we are on the opposite side.
        let mut wants_met = [WANTS_NOTHING; 2];
        for side in Side::BOTH {
            let Some(message) = &mut messages[side] else { continue };
            if message.is_sending() && self.send(side, message) {
                wants_met[side] |= wants_bytes(side.opposite());
            }
            if message.is_receiving() && self.receive(side, message) {
                wants_met[side] |= wants_room(side.opposite());
            }
        }
        if wants_met == [WANTS_NOTHING; 2] {
            return false;
        }
        M::Word::fence();
        for side in Side::BOTH {
            self.wake_if_waiting(side, wants_met[side]);
        }
        true
    }

    /// Wakes the neighbour on `side` if it sleeps on any of `wants_met`, unless its other neighbour just has.
    fn wake_if_waiting(&self, side: Side, wants_met: u32) {
        let futex_word = self.neighbours[side].futex_word();
        let is_waiting = futex_word.load(Relaxed) & wants_met != 0;
        if is_waiting && futex_word.swap(WANTS_NOTHING, Relaxed) != WANTS_NOTHING {
            self.neighbours[side].wake(side);
        }
    }

    /// Copies what fits of `message` into the ring of the neighbour on `side`, and says whether anything did.
    fn send(&mut self, side: Side, message: &mut HaloMessage) -> bool {
        let neighbour = self.neighbours[side];
        let ring = side.opposite();
        let capacity = neighbour.ring_capacity();
        let written = neighbour.written(ring).load(Relaxed);
        let room_after = |taken: u32| capacity - written.wrapping_sub(taken) as usize;
        if room_after(self.last_seen_taken[side]) < message.unsent().len() {
            self.last_seen_taken[side] = neighbour.taken(ring).load(Acquire);
        }
        let room = room_after(self.last_seen_taken[side]);
        let position = position_in_ring(written, capacity);
        let len = message.unsent().len().min(room).min(capacity - position);
        if len == 0 {
            return false;
        }
        // SAFETY: the reader has taken these bytes, and won't return to them until the store below.
        unsafe { neighbour.write(ring, position, &message.unsent()[..len]) };
        neighbour.written(ring).store(written.wrapping_add(len as u32), Release);
        message.moved.sent += len;
        true
    }

    /// Copies what has arrived from `side` into `message`, and says whether anything had.
    fn receive(&self, side: Side, message: &mut HaloMessage) -> bool {
        let capacity = self.mailbox.ring_capacity();
        let taken = self.mailbox.taken(side).load(Relaxed);
        let ready = self.mailbox.written(side).load(Acquire).wrapping_sub(taken) as usize;
        let position = position_in_ring(taken, capacity);
        let len = message.unfilled().len().min(ready).min(capacity - position);
        if len == 0 {
            return false;
        }
        // SAFETY: the writer has published these bytes, and won't return to them until the store below.
        unsafe { self.mailbox.read(side, position, &mut message.unfilled()[..len]) };
        self.mailbox.taken(side).store(taken.wrapping_add(len as u32), Release);
        message.moved.received += len;
        true
    }
}

/// The `counter` modulo the `capacity`, which is a power of two.
fn position_in_ring(counter: u32, capacity: usize) -> usize {
    counter as usize & (capacity - 1)
}

/// One worker's share of the memory. A ring is named by the side that its bytes come from.
trait Mailbox {
    type Word: AtomicWord;

    fn futex_word(&self) -> &Self::Word;

    /// The owner sleeps, unless a neighbour has changed the futex word from `expected` and calls `wake`. It
    /// may also wake for no reason.
    fn sleep(&self, expected: u32);

    /// Wakes the owner, who is the caller's neighbour on `side`.
    fn wake(&self, side: Side);

    /// How many bytes were ever written into `ring`, modulo 2^32.
    fn written(&self, ring: Side) -> &Self::Word;

    /// How many bytes were ever read from `ring`, modulo 2^32.
    fn taken(&self, ring: Side) -> &Self::Word;

    /// How many bytes each ring holds. It is a power of two.
    fn ring_capacity(&self) -> usize;

    /// # Safety
    /// The counters must give the caller these bytes of the ring, so that nobody reads them meanwhile.
    unsafe fn write(&self, ring: Side, position: usize, bytes: &[u8]);

    /// # Safety
    /// The counters must give the caller these bytes of the ring, so that nobody writes them meanwhile.
    unsafe fn read(&self, ring: Side, position: usize, bytes: &mut [u8]);
}

/// An atomic 32-bit word: the real one, or the model checker's.
trait AtomicWord {
    fn load(&self, order: Ordering) -> u32;
    fn store(&self, value: u32, order: Ordering);
    fn swap(&self, value: u32, order: Ordering) -> u32;
    /// A sequentially consistent fence.
    fn fence();
}

impl AtomicWord for AtomicU32 {
    fn load(&self, order: Ordering) -> u32 {
        AtomicU32::load(self, order)
    }

    fn store(&self, value: u32, order: Ordering) {
        AtomicU32::store(self, value, order);
    }

    fn swap(&self, value: u32, order: Ordering) -> u32 {
        AtomicU32::swap(self, value, order)
    }

    fn fence() {
        fence(SeqCst);
    }
}

// A mailbox in the shared memory is five words, and then the two rings. These are the numbers of the words.
const FUTEX_WORD: usize = 0;
const WRITTEN_WORDS: BySide<usize> = [1, 2];
const TAKEN_WORDS: BySide<usize> = [3, 4];

/// Each word has a pair of cache lines to itself, as processors fetch lines in pairs. Words that shared a line
/// would slow each other down, which is called *false sharing*.
const WORD_SPACING: usize = 128;
const HEADER_BYTES: usize = 5 * WORD_SPACING;

fn mailbox_bytes(ring_capacity: usize) -> usize {
    HEADER_BYTES + 2 * ring_capacity
}

/// The size of a ring for messages of `message_len` bytes.
fn ring_capacity(message_len: usize) -> usize {
    const KIB: usize = 1024;
    /// Messages that are longer than this pass in pieces.
    const LARGEST_RING: usize = 256 * KIB;
    // A ring holds many short messages, so that it seldom seems full.
    let for_short_messages = (8 * message_len).clamp(KIB, 8 * KIB);
    // A worker can be one exchange ahead of its neighbour.
    let for_two_messages = 2 * message_len;
    for_short_messages.max(for_two_messages).min(LARGEST_RING).next_power_of_two()
}

/// A mailbox in the real shared memory.
struct SharedMailbox<'a> {
    memory: &'a MmapRaw,
    wakeups: &'a Wakeups,
    /// Where the mailbox starts in `memory`.
    start: usize,
    ring_capacity: usize,
}

impl SharedMailbox<'_> {
    /// The address of `len` bytes at `offset` in this mailbox, which are checked to lie in the mapping.
    fn address(&self, offset: usize, len: usize) -> *mut u8 {
        assert!(self.start + offset + len <= self.memory.len());
        self.memory.as_mut_ptr().wrapping_add(self.start + offset)
    }

    fn word(&self, number: usize) -> &AtomicU32 {
        let address = self.address(number * WORD_SPACING, size_of::<AtomicU32>());
        // SAFETY: the word is in the mapping, which outlives `self`. Mailboxes and words start at
        // multiples of `WORD_SPACING`, and every process uses the header through atomics alone.
        unsafe { AtomicU32::from_ptr(address.cast()) }
    }

    fn address_in_ring(&self, ring: Side, position: usize, len: usize) -> *mut u8 {
        self.address(HEADER_BYTES + ring as usize * self.ring_capacity + position, len)
    }
}

impl Mailbox for SharedMailbox<'_> {
    type Word = AtomicU32;

    fn futex_word(&self) -> &AtomicU32 {
        self.word(FUTEX_WORD)
    }

    fn sleep(&self, expected: u32) {
        self.wakeups.sleep(self.futex_word(), expected, LONGEST_SLEEP);
    }

    fn wake(&self, side: Side) {
        self.wakeups.wake(self.futex_word(), side as usize);
    }

    fn written(&self, ring: Side) -> &AtomicU32 {
        self.word(WRITTEN_WORDS[ring])
    }

    fn taken(&self, ring: Side) -> &AtomicU32 {
        self.word(TAKEN_WORDS[ring])
    }

    fn ring_capacity(&self) -> usize {
        self.ring_capacity
    }

    unsafe fn write(&self, ring: Side, position: usize, bytes: &[u8]) {
        let address = self.address_in_ring(ring, position, bytes.len());
        // SAFETY: the bytes are in the mapping, and the caller keeps the reader away from them.
        unsafe { address.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    unsafe fn read(&self, ring: Side, position: usize, bytes: &mut [u8]) {
        let address = self.address_in_ring(ring, position, bytes.len());
        // SAFETY: the bytes are in the mapping, and the caller keeps the writer away from them.
        unsafe { address.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
    }
}

#[cfg(all(test, feature = "model-check"))]
mod model;
