//! One end of a band, running ahead of a sweep.
//!
//! A sweep takes a band through many generations at once, but its edge rows need the neighbour's in each
//! of them. So the band's outermost rows, the *strip*, go first, one generation at a time, trading halo rows
//! with the neighbour's strip. A strip loses one radius of rows a generation at its inner end, where the
//! band is still behind, so it starts as deep as the sweep is long. The sweep then computes the rest:
//!
//! ```text
//! generation     0   1   2   3
//! halo row       h   h   h         received
//! band row 0     s   s   s   .     sent
//! band row 1     s   s   .   .
//! band row 2     s   .   .   .     `.` is left to the sweep
//! ```
//!
//! Even generations live in the band, and odd ones in the strip's own buffer. Each is shorter than the last
//! that was there, so the innermost rows of all generations remain for the sweep to start from.
//!
//! With a halo depth of `d`, `d` generations' worth of rows travel at once, and the halo shrinks
//! too until the next exchange.

use std::ops::Range;

use sim_kernel::{Border, Kernel, Layout, Populations, RowBuffer, RowPool};

use super::time_blocking::TimeBlocking;
use crate::halo::{HaloMessage, Moved};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    North,
    South,
}

pub struct Strip {
    end: End,
    radius: usize,
    halo_depth: usize,
    /// Like the band's buffer, it has the halo at its outer end.
    odd: RowBuffer,
    /// From the generation that it is in to the last of the sweep.
    ahead: Range<usize>,
    /// Of the message that is under way.
    moved: Moved,
}

impl Strip {
    /// Its buffer.
    pub fn working_rows(blocking: TimeBlocking, radius: usize) -> usize {
        (blocking.sweep + blocking.halo_depth) * radius
    }

    /// It takes its working rows from `pool`.
    pub fn new(pool: &mut RowPool, end: End, blocking: TimeBlocking, radius: usize) -> Strip {
        let odd = pool.take(Strip::working_rows(blocking, radius));
        Strip { end, radius, halo_depth: blocking.halo_depth, odd, ahead: 0..0, moved: Moved::default() }
    }

    /// Starts on a sweep of so many `generations`.
    pub fn begin(&mut self, generations: usize) {
        self.ahead = 0..generations;
    }

    /// The rows of `band` that the next message is sent from and received into, if it is in an even generation.
    pub fn rows_in(&self, band: &RowBuffer) -> Option<[Range<usize>; 2]> {
        (self.ahead.start.is_multiple_of(2) && !self.ahead.is_empty()).then(|| self.message_rows(band))
    }

    /// The rows to trade next, which travel from and to where they lie: `in_band`, if [`Strip::rows_in`] names
    /// any. `None` once the strip is done.
    pub fn message<'a>(&'a mut self, in_band: Option<(&'a [u8], &'a mut [u8])>) -> Option<HaloMessage<'a>> {
        if self.ahead.is_empty() {
            return None;
        }
        let [own, halo] = self.message_rows(&self.odd);
        let (outgoing, incoming) = in_band.unwrap_or_else(|| self.odd.runs(own, halo));
        Some(HaloMessage { outgoing, incoming, moved: &mut self.moved })
    }

    /// Steps as far as the rows of a message that is through allow.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        band: &mut RowBuffer,
        mut populations: Option<&mut Populations>,
    ) {
        self.moved = Moved::default();
        for halo_left in (0..self.generations_a_message()).rev() {
            self.ahead.start += 1;
            let [in_band, in_odd] = [&*band, &self.odd]
                .map(|buffer| [halo_left, 0].map(|halo| self.rows(buffer, self.ahead.len(), halo)));
            let (mut from, mut to) = ((&mut *band, in_band), (&mut self.odd, in_odd));
            if self.ahead.start.is_multiple_of(2) {
                std::mem::swap(&mut from, &mut to);
            }
            let ((from, [rows, _]), (to, [written, own])) = (from, to);
            kernel.step_rows_to(layout, from, rows, to, written.start);
            if let Some(populations) = &mut populations {
                populations.count_rows(kernel, layout, self.ahead.start, to, own);
            }
        }
    }

    pub fn border(&mut self) -> Border<'_> {
        Border::Strip { odd: &mut self.odd, halo: self.halo_depth * self.radius }
    }

    fn generations_a_message(&self) -> usize {
        self.halo_depth.min(self.ahead.len())
    }

    fn message_rows(&self, buffer: &RowBuffer) -> [Range<usize>; 2] {
        let generations = self.generations_a_message();
        [self.rows(buffer, generations, 0), self.rows(buffer, 0, generations)]
    }

    /// The rows of `buffer` within `own` radii of the band's edge on its side, and within `halo` on the other.
    fn rows(&self, buffer: &RowBuffer, own: usize, halo: usize) -> Range<usize> {
        let [outer, inner] = [self.halo_depth - halo, self.halo_depth + own].map(|radii| radii * self.radius);
        match self.end {
            End::North => outer..inner,
            End::South => buffer.rows() - inner..buffer.rows() - outer,
        }
    }
}
