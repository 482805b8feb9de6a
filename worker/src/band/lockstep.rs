//! The textbook schedule: exchange halo rows, step the whole band, repeat.
//!
//! A cell's next state depends on the rows above and below it, and for the band's first and last row
//! those belong to the neighbouring workers. So the band keeps a copy of them, its *halo*, and
//! refreshes it before each generation:
//!
//! ```text
//! h h h h h    halo: the northern neighbour's last row
//! a a a a a    sent north
//! b b b b b
//! c c c c c    sent south
//! h h h h h    halo: the southern neighbour's first row
//! ```
//!
//! Beyond a dead edge there is no neighbour, and the halo stays dead. With a halo depth of `k`, the halo
//! holds `k` generations' worth of rows. It is then stepped too, and shrinks until the next exchange.

use std::io;
use std::ops::Range;

use sim_kernel::{Kernel, Layout, RowBuffer, RowSize};

use super::shape::Shape;
use crate::halo::{HaloMessage, Moved, Transport};

pub struct Lockstep {
    /// This generation, halos included.
    pub now: RowBuffer,
    next: RowBuffer,
    /// The rows of the buffers that are the band's own.
    pub own: Range<usize>,
    shape: Shape,
}

impl Lockstep {
    /// Two buffers, each with a halo at both ends, and two messages each way.
    pub fn rows_needed(shape: Shape, radius: usize) -> usize {
        let halo = shape.blocking.sweep * radius;
        2 * (halo + shape.rows + halo) + 4 * halo
    }

    pub fn new(shape: Shape, size: RowSize, radius: usize) -> io::Result<Lockstep> {
        let halo = shape.blocking.sweep * radius;
        let buffer = || RowBuffer::new(halo + shape.rows + halo, size);
        Ok(Lockstep { now: buffer()?, next: buffer()?, own: halo..halo + shape.rows, shape })
    }

    /// Exchanges once, steps as many of the `remaining` generations as that allows, and returns how many.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        transport: &mut dyn Transport,
        remaining: u64,
    ) -> io::Result<u64> {
        let generations = remaining.min(self.shape.blocking.sweep as u64) as usize;
        self.exchange(transport, generations * kernel.radius())?;
        for generations_left in (0..generations).rev() {
            let halo_left = generations_left * kernel.radius();
            let [north, south] = self.shape.neighbours.map(|is_there| if is_there { halo_left } else { 0 });
            self.step(kernel, layout, self.own.start - north..self.own.end + south);
        }
        Ok(generations as u64)
    }

    /// Steps `rows` by one generation, into the other buffer, which then becomes this generation's.
    pub fn step(&mut self, kernel: &Kernel, layout: &Layout, rows: Range<usize>) {
        kernel.step_rows(layout, &mut self.now, &mut self.next, rows.clone());
        rows.for_each(|row| layout.mend_ghosts(self.next.row_mut(row)));
        std::mem::swap(&mut self.now, &mut self.next);
    }

    /// Sends the `count` rows at each end to the neighbour there, and takes theirs into the halo.
    pub fn exchange(&mut self, transport: &mut dyn Transport, count: usize) -> io::Result<()> {
        // A torus can be thinner than its halo, and then its rows repeat.
        let first_rows = self.own.clone().cycle().take(count);
        let last_rows =
            self.own.clone().cycle().skip(count.next_multiple_of(self.own.len()) - count).take(count);
        let outgoing = [self.copy_of(first_rows), self.copy_of(last_rows)];
        let (mut incoming, mut moved) = (outgoing.clone(), [Moved::default(); 2]);

        loop {
            let mut messages = [None, None];
            for (side, (incoming, moved)) in incoming.iter_mut().zip(&mut moved).enumerate() {
                let message = HaloMessage { outgoing: &outgoing[side], incoming, moved };
                messages[side] = (self.shape.neighbours[side] && !message.is_through()).then_some(message);
            }
            if messages.iter().all(Option::is_none) {
                break;
            }
            transport.exchange(&mut messages)?;
        }

        let halos = [self.own.start - count..self.own.start, self.own.end..self.own.end + count];
        for (side, halo) in halos.into_iter().enumerate().filter(|&(side, _)| self.shape.neighbours[side]) {
            for (row, cells) in halo.zip(incoming[side].chunks(incoming[side].len() / count)) {
                self.now.row_mut(row).copy_from_slice(cells);
            }
        }
        Ok(())
    }

    fn copy_of(&self, rows: impl Iterator<Item = usize>) -> Vec<u8> {
        rows.map(|row| self.now.row(row)).collect::<Vec<_>>().concat()
    }
}
