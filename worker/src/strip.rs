//! One end of a band, running ahead of a sweep.
//!
//! A sweep takes a band through many generations at once, so it must know the neighbours' edge rows
//! in each of those generations beforehand. So a copy of the band's outermost rows, the *strip*, is
//! stepped one generation at a time, trading halo rows with the neighbour's strip as it goes. A strip
//! loses one radius of rows a generation at its inner end, where it has no neighbours, so it starts
//! as deep as the sweep is long:
//!
//! ```text
//! generation     0   1   2
//! halo row       h   h   h     received, and kept as the sweep's border
//! band row 0     s   s   s     sent
//! band row 1     s   s
//! band row 2     s
//! ```
//!
//! With a halo depth of `d`, `d` generations' worth of rows travel at once, and the halo shrinks
//! too until the next exchange.

use std::ops::Range;

use crate::halo::{Moved, Parcel};
use crate::kernel::{Border, Kernel, RowBuffer};
use crate::layout::Layout;
use crate::pace::Pace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    North,
    South,
}

pub struct Strip {
    end: End,
    radius: usize,
    halo_depth: usize,
    /// This generation and the next.
    buffers: [RowBuffer; 2],
    /// The first row of the buffers that is south of the line between the two bands.
    line: usize,
    border: RowBuffer,
    /// The generations of the sweep that it has yet to go through.
    ahead: Range<usize>,
    /// Of the parcel that is under way.
    moved: Moved,
}

impl Strip {
    /// Two buffers and the border.
    pub fn working_rows(pace: Pace, radius: usize) -> usize {
        (2 * (pace.sweep + pace.halo_depth) + pace.sweep) * radius
    }

    /// It takes its working rows from `spare`.
    pub fn new(spare: &mut RowBuffer, end: End, pace: Pace, radius: usize) -> Strip {
        let (own, halo) = (pace.sweep * radius, pace.halo_depth * radius);
        Strip {
            end,
            radius,
            halo_depth: pace.halo_depth,
            buffers: [spare.split_off(own + halo), spare.split_off(own + halo)],
            line: if end == End::North { halo } else { own },
            border: spare.split_off(own),
            ahead: 0..0,
            moved: Moved::default(),
        }
    }

    /// Copies its end of `band`, for a sweep of so many `generations`.
    pub fn begin(&mut self, band: &RowBuffer, generations: usize) {
        let count = generations * self.radius;
        // Only a torus of one row is thinner than a strip, and it repeats.
        let first = if self.end == End::North { 0 } else { band.rows().saturating_sub(count) };
        for (row, source) in self.rows(count, 0).zip((first..band.rows()).cycle()) {
            self.buffers[0].row_mut(row).copy_from_slice(band.row(source));
        }
        self.ahead = 0..generations;
    }

    /// The rows to trade next, which travel from and to where they lie. `None` once the border is whole.
    pub fn parcel(&mut self) -> Option<Parcel<'_>> {
        let count = self.generations_a_parcel() * self.radius;
        let (own, halo) = (self.rows(count, 0), self.rows(0, count));
        (count > 0).then(|| {
            let (outgoing, incoming) = self.buffers[0].runs(own, halo);
            Parcel { outgoing, incoming, moved: &mut self.moved }
        })
    }

    /// If its parcel is through, steps as far as the rows received allow.
    pub fn advance(&mut self, kernel: &Kernel, layout: &Layout) {
        if !self.parcel().is_some_and(|parcel| parcel.is_through()) {
            return;
        }
        self.moved = Moved::default();
        for halo_left in (0..self.generations_a_parcel()).rev() {
            for (row, kept) in self.rows(0, self.radius).zip(self.ahead.start * self.radius..) {
                self.border.row_mut(kept).copy_from_slice(self.buffers[0].row(row));
            }
            self.ahead.start += 1;
            let rows = self.rows(self.ahead.len() * self.radius, halo_left * self.radius);
            let [now, next] = &mut self.buffers;
            kernel.step_rows(layout, now, next, rows);
            self.buffers.swap(0, 1);
        }
    }

    pub fn border(&mut self) -> Border<'_> {
        Border::Rows(&mut self.border)
    }

    fn generations_a_parcel(&self) -> usize {
        self.halo_depth.min(self.ahead.len())
    }

    /// The rows within `own` of the line on this band's side, and within `halo` on the other.
    fn rows(&self, own: usize, halo: usize) -> Range<usize> {
        match self.end {
            End::North => self.line - halo..self.line + own,
            End::South => self.line - own..self.line + halo,
        }
    }
}
