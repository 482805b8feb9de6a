//! Where each row is in each generation of a sweep: in the band, in the ring, in a strip, or beyond a dead edge.

use std::ops::Range;

use crate::buffer::{RowBuffer, RowPointers};
use crate::layout::RowSize;
use crate::walk::{LEAD_ROWS, Run};

/// What lies at one end of a band.
pub enum Border<'a> {
    Dead,
    /// The rows within one radius of the end for each generation yet to go have been stepped already. Their
    /// even generations are in the band, and the others in `odd`. Both have `halo` rows more at that end.
    Strip {
        odd: &'a mut RowBuffer,
        halo: usize,
    },
}

/// Rows are counted from the band's first own one. A *place* counts from one radius before that.
pub struct Homes {
    radius: usize,
    generations: usize,
    size: RowSize,
    band: RowPointers,
    own: Range<usize>,
    ring: RowPointers,
    /// A row that the ring holds in its first place. A block's rows lie within two laps of it.
    lap: usize,
    dead_rows: RowPointers,
    /// North and south.
    strips: [Option<RowPointers>; 2],
}

impl Homes {
    /// For a sweep of so many `generations`. There is one radius of `dead_rows`.
    pub fn new(
        band: &mut RowBuffer,
        ring: &mut RowBuffer,
        dead_rows: &mut RowBuffer,
        borders: [Border; 2],
        size: RowSize,
        generations: usize,
    ) -> Homes {
        let [(north, above), (south, below)] = borders.map(|border| match border {
            Border::Dead => (None, 0),
            Border::Strip { odd, halo } => (Some(odd.pointers(size)), halo),
        });
        Homes {
            radius: dead_rows.rows(),
            generations,
            size,
            own: above..band.rows() - below,
            band: band.pointers(size),
            ring: ring.pointers(size),
            lap: 0,
            dead_rows: dead_rows.pointers(size),
            strips: [north, south],
        }
    }

    /// The rows of the band's buffer that aren't halo.
    pub fn own(&self) -> Range<usize> {
        self.own.clone()
    }

    /// Gets ready for a block that reaches back to `row`. Using a buffer voids its pointers, so it takes new ones.
    pub fn move_to(&mut self, row: usize, band: &mut RowBuffer, ring: &mut RowBuffer) {
        (self.band, self.ring) = (band.pointers(self.size), ring.pointers(self.size));
        self.lap = row / ring.rows() * ring.rows();
    }

    pub fn memory(&self, rows: Range<usize>) -> Range<*const u8> {
        self.band.memory(self.own.start + rows.start..self.own.start + rows.end)
    }

    /// Those of `rows` that no strip has stepped to `generation`.
    #[inline(always)]
    pub fn left_to_sweep(&self, generation: usize, rows: Range<usize>) -> Range<usize> {
        let depth = (self.generations - generation) * self.radius;
        let [north, south] = self.strips.map(|strip| if strip.is_some() { depth } else { 0 });
        rows.start.max(north)..rows.end.min(self.own.len() - south)
    }

    /// As many of `rows` as lie together, both in `generation` and in the next.
    #[inline(always)]
    pub fn first_run(&self, generation: usize, rows: Range<usize>, lag: usize) -> Run {
        let mut lead = [std::ptr::null_mut(); LEAD_ROWS];
        let (mut from, mut readable) = self.find(generation, rows.start);
        for (start, next) in lead.iter_mut().zip(rows.start + 1..rows.start + 1 + 2 * self.radius) {
            *start = from;
            (from, readable) = match readable {
                1 => self.find(generation, next),
                _ => (from.wrapping_add(self.size.stride()), readable - 1),
            };
        }
        let (to, writable) = self.find(generation + 1, rows.start + self.radius);
        Run { lead, from, to, rows: rows.len().min(readable).min(writable), lag, ahead: generation + 1 }
    }

    /// Where the row at `place` is in `generation`, and how many rows follow on there.
    #[inline(always)]
    fn find(&self, generation: usize, place: usize) -> (*mut u8, usize) {
        let (swept, in_band) = (self.left_to_sweep(generation, 0..self.own.len()), self.own.start + place);
        let [start, end] = [swept.start, swept.end].map(|row| row + self.radius);
        let is_even = generation.is_multiple_of(2);
        match self.strips {
            [None, _] if place < start => (self.dead_rows.run(0).0, 1),
            [_, None] if place >= end => (self.dead_rows.run(0).0, 1),
            _ if is_even => self.band.run(in_band - self.radius),
            [Some(north), _] if place < start => {
                let (row, run) = north.run(in_band - self.radius);
                (row, run.min(start - place))
            }
            [_, Some(south)] if place >= end => {
                south.run(in_band + south.rows() - self.band.rows() - self.radius)
            }
            _ => {
                let slot = place - self.radius - self.lap;
                let (row, run) = self.ring.run(slot.checked_sub(self.ring.rows()).unwrap_or(slot));
                (row, run.min(end - place))
            }
        }
    }
}
