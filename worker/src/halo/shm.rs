//! Halo rows through shared memory: the mailboxes of [`super::ring`], laid out in one mapping.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicU32, Ordering, fence};

use memmap2::MmapRaw;

use super::ring::{Mailbox, Post, Word};
use super::{Halo, Parcels, Patience};
use crate::platform;

/// Each of a mailbox's five words has a pair of cache lines, as processors fetch lines in pairs.
const WORD_SPACING: usize = 128;
const HEADER: usize = 5 * WORD_SPACING;
/// About 50 microseconds, which is what going to sleep and being woken can cost.
const SPINS: u32 = 2000;

/// Creates the memory for `workers` mailboxes whose rings suit parcels of `parcel_len` bytes.
pub fn create(workers: usize, parcel_len: usize) -> io::Result<OwnedFd> {
    // A worker can be one exchange ahead of its neighbour. Longer parcels pass in pieces.
    let capacity = (2 * parcel_len).clamp(1 << 10, 256 << 10).next_power_of_two();
    platform::shared_memory(workers * (HEADER + 2 * capacity))
}

pub struct Shm {
    memory: MmapRaw,
    index: usize,
    workers: usize,
    capacity: usize,
    patience: Patience,
}

impl Shm {
    /// Joins the memory from [`create`] as worker `index` of `workers`.
    pub fn join(memory: &OwnedFd, index: usize, workers: usize, patience: Patience) -> io::Result<Shm> {
        let memory = MmapRaw::map_raw(memory)?;
        let capacity = memory.len().checked_div(workers).unwrap_or(0).saturating_sub(HEADER) / 2;
        if index >= workers || capacity < WORD_SPACING || !capacity.is_power_of_two() {
            return Err(io::Error::other("the shared memory has the wrong size"));
        }
        Ok(Shm { memory, index, workers, capacity, patience })
    }

    fn mailbox(&self, worker: usize) -> SharedMailbox<'_> {
        SharedMailbox {
            memory: &self.memory,
            start: worker % self.workers * (HEADER + 2 * self.capacity),
            capacity: self.capacity,
        }
    }
}

impl Halo for Shm {
    fn exchange(&mut self, parcels: &mut Parcels) -> io::Result<()> {
        let (north, south) = (self.mailbox(self.index + self.workers - 1), self.mailbox(self.index + 1));
        let post = Post { own: &self.mailbox(self.index), neighbours: [&north, &south] };
        post.exchange(parcels, |idle_turns| self.patience.linger(idle_turns, SPINS));
        Ok(())
    }
}

struct SharedMailbox<'a> {
    memory: &'a MmapRaw,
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

    fn bell(&self) -> &AtomicU32 {
        self.word(0)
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

    fn write(&self, side: usize, at: usize, bytes: &[u8]) {
        // SAFETY: the bytes are in the mapping, and the counters keep the reader away from them.
        unsafe { self.ring(side, at, bytes.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    fn read(&self, side: usize, at: usize, bytes: &mut [u8]) {
        // SAFETY: the bytes are in the mapping, and the counters keep the writer away from them.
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

    fn sleep(&self, expected: u32) {
        platform::sleep_on(self, expected);
    }

    fn wake(&self) {
        platform::wake(self);
    }

    fn fence() {
        fence(Ordering::SeqCst);
    }
}
