//! Tests of the real handshake under the model checker loom. It tries the interleavings and the reorderings
//! that the memory model allows, and fails on a deadlock or a data race.
//!
//! Run them with `cargo test -p sim-worker --lib --features model-check`.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering;

use loom::cell::UnsafeCell;
use loom::sync::atomic::{AtomicU32, fence};
use loom::sync::{Arc, Condvar, Mutex};

use super::{AtomicWord, Endpoint, Mailbox, WANTS_NOTHING};
use crate::halo::{BySide, BytesMoved, HaloMessage, Side};

/// The counters start here, so that they overflow during every test.
const FIRST_COUNT: u32 = u32::MAX;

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
        fence(Ordering::SeqCst);
    }
}

/// A mailbox in memory that loom watches.
struct ModelMailbox {
    futex_word: AtomicU32,
    /// With this lock, comparing the futex word and falling asleep are one step to a waker, as in a real futex.
    futex_lock: Mutex<()>,
    sleepers: Condvar,
    written: BySide<AtomicU32>,
    taken: BySide<AtomicU32>,
    rings: BySide<Vec<UnsafeCell<u8>>>,
}

impl ModelMailbox {
    fn new(ring_capacity: usize) -> Self {
        ModelMailbox {
            futex_word: AtomicU32::new(WANTS_NOTHING),
            futex_lock: Mutex::new(()),
            sleepers: Condvar::new(),
            written: Side::BOTH.map(|_| AtomicU32::new(FIRST_COUNT)),
            taken: Side::BOTH.map(|_| AtomicU32::new(FIRST_COUNT)),
            rings: Side::BOTH.map(|_| (0..ring_capacity).map(|_| UnsafeCell::new(0)).collect()),
        }
    }
}

impl Mailbox for ModelMailbox {
    type Word = AtomicU32;

    fn futex_word(&self) -> &AtomicU32 {
        &self.futex_word
    }

    fn sleep(&self, expected: u32) {
        let guard = self.futex_lock.lock().unwrap();
        if self.futex_word.load(Ordering::Relaxed) == expected {
            drop(self.sleepers.wait(guard).unwrap());
        }
    }

    fn wake(&self, _side: Side) {
        let _guard = self.futex_lock.lock().unwrap();
        self.sleepers.notify_one();
    }

    fn written(&self, ring: Side) -> &AtomicU32 {
        &self.written[ring]
    }

    fn taken(&self, ring: Side) -> &AtomicU32 {
        &self.taken[ring]
    }

    fn ring_capacity(&self) -> usize {
        self.rings[Side::North].len()
    }

    unsafe fn write(&self, ring: Side, position: usize, bytes: &[u8]) {
        for (slot, &byte) in self.rings[ring][position..].iter().zip(bytes) {
            // SAFETY: loom runs one thread at a time, and fails the test if this access races.
            slot.with_mut(|slot| unsafe { *slot = byte });
        }
    }

    unsafe fn read(&self, ring: Side, position: usize, bytes: &mut [u8]) {
        for (slot, byte) in self.rings[ring][position..].iter().zip(bytes) {
            // SAFETY: loom runs one thread at a time, and fails the test if this access races.
            *byte = slot.with(|slot| unsafe { *slot });
        }
    }
}

/// One worker's exchanges with one neighbour.
struct Conversation {
    exchanges_left: usize,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
    moved: BytesMoved,
}

impl Conversation {
    fn message(&mut self) -> Option<HaloMessage<'_>> {
        if self.exchanges_left == 0 {
            return None;
        }
        Some(HaloMessage { outgoing: &self.outgoing, incoming: &mut self.incoming, moved: &mut self.moved })
    }
}

/// A few workers that exchange a few very short rows, which is all that loom can explore.
#[derive(Clone, Copy)]
struct Scenario {
    workers: usize,
    is_torus: bool,
    ring_capacity: usize,
    row_len: usize,
    exchanges: usize,
}

impl Scenario {
    /// The row that `worker` sends to `side`. No byte occurs twice in a scenario.
    fn row(self, worker: usize, side: Side, exchanges_left: usize) -> Vec<u8> {
        let first_byte = worker * 64 + side as usize * 32 + exchanges_left * 8;
        (first_byte..first_byte + self.row_len).map(|byte| byte as u8).collect()
    }

    /// Does all the exchanges of one `worker`, and checks the rows that it receives.
    fn work(self, mailboxes: &[ModelMailbox], worker: usize) {
        let neighbours = [(worker + self.workers - 1) % self.workers, (worker + 1) % self.workers];
        let is_present = [self.is_torus || worker > 0, self.is_torus || worker + 1 < self.workers];
        let mut endpoint = Endpoint {
            mailbox: &mailboxes[worker],
            neighbours: neighbours.map(|neighbour| &mailboxes[neighbour]),
            last_seen_taken: &mut [FIRST_COUNT; 2],
        };
        let conversation = |side: Side, exchanges_left: usize| Conversation {
            exchanges_left,
            outgoing: self.row(worker, side, exchanges_left),
            incoming: vec![0; self.row_len],
            moved: BytesMoved::default(),
        };
        let mut conversations =
            Side::BOTH.map(|side| conversation(side, if is_present[side] { self.exchanges } else { 0 }));

        // As with strips, each side goes on to its next exchange without waiting for the other.
        while conversations.iter().any(|conversation| conversation.exchanges_left > 0) {
            let never_linger = |_| false;
            endpoint.exchange(&mut conversations.each_mut().map(Conversation::message), never_linger);
            for side in Side::BOTH {
                let exchanges_left = conversations[side].exchanges_left;
                if let Some(message) = conversations[side].message()
                    && message.is_complete()
                {
                    assert_eq!(message.incoming, self.row(neighbours[side], side.opposite(), exchanges_left));
                    conversations[side] = conversation(side, exchanges_left - 1);
                }
            }
        }
    }

    /// Runs the workers in every order that takes up to two preemptions.
    fn check(self) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(2);
        model.check(move || {
            let mailboxes: Vec<_> =
                (0..self.workers).map(|_| ModelMailbox::new(self.ring_capacity)).collect();
            let mailboxes = Arc::new(mailboxes);
            let mut threads = Vec::new();
            for worker in 1..self.workers {
                let mailboxes = mailboxes.clone();
                threads.push(loom::thread::spawn(move || self.work(&mailboxes, worker)));
            }
            self.work(&mailboxes, 0);
            for thread in threads {
                thread.join().unwrap();
            }
        });
    }
}

const PAIR: Scenario = Scenario { workers: 2, is_torus: false, ring_capacity: 1, row_len: 1, exchanges: 1 };

#[test]
fn a_worker_may_run_an_exchange_ahead() {
    Scenario { exchanges: 2, ..PAIR }.check();
}

#[test]
fn rows_longer_than_the_ring_pass() {
    Scenario { row_len: 2, ..PAIR }.check();
}

#[test]
fn two_workers_on_a_torus_meet_on_both_sides() {
    Scenario { is_torus: true, ..PAIR }.check();
}

#[test]
fn a_worker_between_two_others_is_woken_by_either() {
    Scenario { workers: 3, ..PAIR }.check();
}
