//! The shipped handshake under loom, which tries the interleavings and the reorderings that the
//! memory model allows, and fails on a deadlock or a data race.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering;

use loom::cell::UnsafeCell;
use loom::sync::atomic::{AtomicU32, fence};
use loom::sync::{Arc, Condvar, Mutex};

use super::{Endpoint, HaloMessage, Mailbox, Word};
use crate::halo::Moved;

/// A futex: comparing the word and falling asleep are one step to a waker.
struct ModelWord {
    value: AtomicU32,
    queue: Mutex<()>,
    sleepers: Condvar,
}

impl ModelWord {
    fn new(value: u32) -> Self {
        ModelWord { value: AtomicU32::new(value), queue: Mutex::new(()), sleepers: Condvar::new() }
    }
}

impl Word for ModelWord {
    fn load(&self, order: Ordering) -> u32 {
        self.value.load(order)
    }

    fn store(&self, value: u32, order: Ordering) {
        self.value.store(value, order);
    }

    fn swap(&self, value: u32, order: Ordering) -> u32 {
        self.value.swap(value, order)
    }

    fn fence() {
        fence(Ordering::SeqCst);
    }
}

struct ModelMailbox {
    futex_word: ModelWord,
    written: [ModelWord; 2],
    taken: [ModelWord; 2],
    rings: [Vec<UnsafeCell<u8>>; 2],
}

impl ModelMailbox {
    fn new(capacity: usize) -> Self {
        // The counters overflow during every test.
        let counters = || [0, 1].map(|_| ModelWord::new(u32::MAX));
        let rings = [0, 1].map(|_| (0..capacity).map(|_| UnsafeCell::new(0)).collect());
        ModelMailbox { futex_word: ModelWord::new(0), written: counters(), taken: counters(), rings }
    }
}

impl Mailbox for ModelMailbox {
    type Word = ModelWord;

    fn futex_word(&self) -> &ModelWord {
        &self.futex_word
    }

    fn sleep(&self, expected: u32) {
        let queue = self.futex_word.queue.lock().unwrap();
        if self.futex_word.load(Ordering::Relaxed) == expected {
            drop(self.futex_word.sleepers.wait(queue).unwrap());
        }
    }

    fn wake(&self, _side: usize) {
        let _queue = self.futex_word.queue.lock().unwrap();
        self.futex_word.sleepers.notify_one();
    }

    fn written(&self, side: usize) -> &ModelWord {
        &self.written[side]
    }

    fn taken(&self, side: usize) -> &ModelWord {
        &self.taken[side]
    }

    fn capacity(&self) -> usize {
        self.rings[0].len()
    }

    unsafe fn write(&self, side: usize, at: usize, bytes: &[u8]) {
        for (cell, &byte) in self.rings[side][at..].iter().zip(bytes) {
            // SAFETY: loom runs one thread at a time, and fails the test if this access races.
            cell.with_mut(|cell| unsafe { *cell = byte });
        }
    }

    unsafe fn read(&self, side: usize, at: usize, bytes: &mut [u8]) {
        for (cell, byte) in self.rings[side][at..].iter().zip(bytes) {
            // SAFETY: as in `write`.
            *byte = cell.with(|cell| unsafe { *cell });
        }
    }
}

#[derive(Clone, Copy)]
struct Scenario {
    workers: usize,
    torus: bool,
    capacity: usize,
    row_len: usize,
    exchanges: usize,
    preemptions: usize,
}

impl Scenario {
    fn row(self, worker: usize, side: usize, exchange: usize) -> Vec<u8> {
        (0..self.row_len).map(|at| (1 + worker * 64 + side * 32 + exchange * 8 + at) as u8).collect()
    }

    fn work(self, mailboxes: &[ModelMailbox], worker: usize) {
        let others = [(worker + self.workers - 1) % self.workers, (worker + 1) % self.workers];
        let present = [self.torus || worker > 0, self.torus || worker + 1 < self.workers];
        let (neighbours, known_taken) =
            (others.map(|other| &mailboxes[other]), &[u32::MAX; 2].map(Into::into));
        let endpoint = Endpoint { own: &mailboxes[worker], neighbours, known_taken };
        // As with strips, each side goes on to its next exchange without waiting for the other.
        let (mut done, mut moved) = ([0; 2], [Moved::default(); 2]);
        let mut incoming = [0, 1].map(|_| vec![0; self.row_len]);
        while (0..2).any(|side| present[side] && done[side] < self.exchanges) {
            let outgoing = [0, 1].map(|side| self.row(worker, side, done[side]));
            let mut messages = [None, None];
            for (side, (incoming, moved)) in incoming.iter_mut().zip(&mut moved).enumerate() {
                if present[side] && done[side] < self.exchanges {
                    messages[side] = Some(HaloMessage { outgoing: &outgoing[side], incoming, moved });
                }
            }
            endpoint.exchange(&mut messages, |_| false);
            for (side, message) in messages.into_iter().enumerate() {
                let Some(message) = message.filter(HaloMessage::is_through) else { continue };
                assert_eq!(message.incoming, self.row(others[side], 1 - side, done[side]));
                *message.moved = Moved::default();
                done[side] += 1;
            }
        }
    }

    fn check(self) {
        let mut model = loom::model::Builder::new();
        model.preemption_bound = Some(self.preemptions);
        model.check(move || {
            let mailboxes: Arc<Vec<_>> =
                Arc::new((0..self.workers).map(|_| ModelMailbox::new(self.capacity)).collect());
            let spawn = |worker| {
                let mailboxes = mailboxes.clone();
                loom::thread::spawn(move || self.work(&mailboxes, worker))
            };
            let others: Vec<_> = (1..self.workers).map(spawn).collect();
            self.work(&mailboxes, 0);
            others.into_iter().for_each(|other| other.join().unwrap());
        });
    }
}

const PAIR: Scenario =
    Scenario { workers: 2, torus: false, capacity: 1, row_len: 1, exchanges: 1, preemptions: 2 };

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
    Scenario { torus: true, ..PAIR }.check();
}

#[test]
fn a_worker_between_two_others_is_woken_by_either() {
    Scenario { workers: 3, ..PAIR }.check();
}
