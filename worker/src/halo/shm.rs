//! Halo rows through shared memory: the mailboxes of [`super::ring`], laid out in one mapping.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicU32, Ordering, fence};

use memmap2::{MmapOptions, MmapRaw};
use serde::{Deserialize, Serialize};
use sim_os::Wakeups;

use super::ring::{Endpoint, Mailbox, Word};
use super::transport::{HaloMessages, Transport};
use super::wait::{LONGEST_SLEEP, WaitPolicy, Waiter};

/// Each of a mailbox's five words has a pair of cache lines, as processors fetch lines in pairs.
const WORD_SPACING: usize = 128;
const HEADER: usize = 5 * WORD_SPACING;
/// About 50 microseconds, which is what going to sleep and being woken can cost.
const SPINS: u32 = 2000;

/// The size of a ring. A worker can be one exchange ahead of its neighbour, and longer messages pass in pieces.
/// It holds more of short ones, so that it seldom seems full.
fn capacity(message_len: usize) -> usize {
    (8 * message_len).clamp(1 << 10, 8 << 10).max(2 * message_len).min(256 << 10).next_power_of_two()
}

/// Creates the memory for `workers` mailboxes whose rings suit messages of `message_len` bytes.
pub fn create(workers: usize, message_len: usize) -> io::Result<OwnedFd> {
    sim_os::shared_memory(workers * (HEADER + 2 * capacity(message_len)))
}

/// One worker's place in the memory, and what [`create`] was told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShmPlace {
    pub index: usize,
    pub workers: usize,
    pub message_len: usize,
}

pub struct Shm {
    memory: MmapRaw,
    index: usize,
    workers: usize,
    capacity: usize,
    wakeups: Wakeups,
    waiter: Waiter,
    known_taken: [Cell<u32>; 2],
}

impl Shm {
    pub fn join(memory: &OwnedFd, place: ShmPlace, wakeups: Wakeups, policy: WaitPolicy) -> io::Result<Shm> {
        let (ShmPlace { index, workers, .. }, capacity) = (place, capacity(place.message_len));
        let memory = MmapOptions::new().len(workers * (HEADER + 2 * capacity)).map_raw(memory)?;
        let (waiter, known_taken) = (Waiter::new(policy, SPINS), Default::default());
        Ok(Shm { memory, index, workers, capacity, wakeups, waiter, known_taken })
    }
}

impl Transport for Shm {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        let Shm { ref memory, ref wakeups, index, workers, capacity, .. } = *self;
        let [own, north, south] = [index, index + workers - 1, index + 1].map(|worker| SharedMailbox {
            memory,
            wakeups,
            start: worker % workers * (HEADER + 2 * capacity),
            capacity,
        });
        let endpoint = Endpoint { own: &own, neighbours: [&north, &south], known_taken: &self.known_taken };
        endpoint.exchange(messages, |idle_turns| self.waiter.linger(idle_turns));
        Ok(())
    }
}

struct SharedMailbox<'a> {
    memory: &'a MmapRaw,
    wakeups: &'a Wakeups,
    start: usize,
    capacity: usize,
}

impl SharedMailbox<'_> {
    /// The address of `len` bytes at `offset` in this mailbox, checked to lie in the mapping.
    fn address(&self, offset: usize, len: usize) -> *mut u8 {
        assert!(self.start + offset + len <= self.memory.len());
        self.memory.as_mut_ptr().wrapping_add(self.start + offset)
    }

    fn word(&self, number: usize) -> &AtomicU32 {
        // SAFETY: the word is in the mapping, which outlives `self`. Mailboxes and words start at
        // multiples of `WORD_SPACING`, and every process uses the header through atomics alone.
        unsafe { AtomicU32::from_ptr(self.address(number * WORD_SPACING, 4).cast()) }
    }

    fn ring(&self, side: usize, at: usize, len: usize) -> *mut u8 {
        self.address(HEADER + side * self.capacity + at, len)
    }
}

impl Mailbox for SharedMailbox<'_> {
    type Word = AtomicU32;

    fn futex_word(&self) -> &AtomicU32 {
        self.word(0)
    }

    fn sleep(&self, expected: u32) {
        self.wakeups.sleep(self.futex_word(), expected, LONGEST_SLEEP);
    }

    fn wake(&self, side: usize) {
        self.wakeups.wake(self.futex_word(), side);
    }

    fn written(&self, side: usize) -> &AtomicU32 {
        self.word(1 + side)
    }

    fn taken(&self, side: usize) -> &AtomicU32 {
        self.word(3 + side)
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    unsafe fn write(&self, side: usize, at: usize, bytes: &[u8]) {
        // SAFETY: the bytes are in the mapping, and the caller keeps the reader away from them.
        unsafe { self.ring(side, at, bytes.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    unsafe fn read(&self, side: usize, at: usize, bytes: &mut [u8]) {
        // SAFETY: the bytes are in the mapping, and the caller keeps the writer away from them.
        unsafe { self.ring(side, at, bytes.len()).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
    }
}

impl Word for AtomicU32 {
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
        fence(Ordering::SeqCst);
    }
}
