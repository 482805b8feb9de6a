//! Steps a band by several generations in one pass over its memory.
//!
//! Even generations live in the band, and odd ones in a small ring of rows. The pass takes a block
//! of rows through all the generations before it moves down. Each generation lags one radius behind
//! the one before, so the rows that it needs are ready, and the rows that it overwrites are spent:
//!
//! ```text
//!                rows ->
//! generation 1   a a a a b b b b c c c c
//! generation 2   a a a b b b b c c c c d
//! generation 3   a a b b b b c c c c d d
//! ```
//!
//! A wide block is cut into tiles in the same way, lagging by a line, so that one generation's
//! output is still in the first-level cache when the next reads it. No cell is computed twice.

use std::ops::Range;

use super::Kernel;
use super::buffer::{RowBuffer, RowPointers};
use super::walk::{Block, LEAD_ROWS, Run, lagging};
use crate::layout::{LINE, Layout, RowSize};

/// The rows just beyond one end of the band, in each generation of a sweep.
pub enum Border<'a> {
    Dead,
    /// One radius of rows for each generation, from north to south.
    Rows(&'a mut RowBuffer),
}

/// The size of a tile.
#[derive(Clone, Copy)]
struct Tiling {
    rows: usize,
    bytes: usize,
}

impl Tiling {
    /// Two generations of a tile fit a first-level cache of 32 KiB.
    fn new(size: RowSize, radius: usize) -> Tiling {
        const TILE_BYTES: usize = 14 << 10;
        /// Rows up to this long gain nothing from being cut.
        const LONGEST_WHOLE_ROW: usize = 20 * LINE;
        if size.stepped <= LONGEST_WHOLE_ROW {
            Tiling { rows: (TILE_BYTES / size.stepped).clamp(12, 96) / 4 * 4, bytes: size.stepped }
        } else {
            // A higher window takes longer to fill, so it gets a taller tile.
            Tiling { rows: 24 * radius, bytes: 8 * LINE / radius }
        }
    }
}

/// The working memory of sweeps.
pub struct Sweeper {
    tiling: Tiling,
    ring: RowBuffer,
    dead_rows: RowBuffer,
    runs: Vec<Run>,
}

impl Sweeper {
    /// How many rows of working memory a band of `rows` rows needs.
    pub fn working_rows(rows: usize, size: RowSize, radius: usize, generations: usize) -> usize {
        Sweeper::ring_rows(rows, size, radius, generations) + radius
    }

    fn ring_rows(rows: usize, size: RowSize, radius: usize, generations: usize) -> usize {
        (Tiling::new(size, radius).rows + (generations + 2) * radius).min(rows)
    }

    /// For sweeps of up to `generations` over `rows` rows. It takes its working rows from `spare`.
    pub fn new(
        spare: &mut RowBuffer,
        rows: usize,
        size: RowSize,
        radius: usize,
        generations: usize,
    ) -> Sweeper {
        Sweeper {
            tiling: Tiling::new(size, radius),
            ring: spare.split_off(Sweeper::ring_rows(rows, size, radius, generations)),
            dead_rows: spare.split_off(radius),
            runs: Vec::new(),
        }
    }

    /// Steps `band` by `generations`, in place, and mends its ghosts.
    pub fn sweep(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        band: &mut RowBuffer,
        borders: [Border; 2],
        generations: usize,
    ) {
        let (rows, radius, size) = (band.rows(), kernel.radius(), layout.size);
        assert!(self.ring.rows() >= Sweeper::ring_rows(rows, size, radius, generations));
        let dead_rows = self.dead_rows.pointers(size);
        let borders = borders.map(|border| match border {
            Border::Dead => (dead_rows, 0),
            Border::Rows(rows) => (rows.pointers(size), radius),
        });
        // The last generation is tidied one radius later still, when its predecessor is spent.
        let lag = (generations + 1) * radius;
        let Tiling { rows: block_rows, bytes: tile_bytes } = self.tiling;
        let tile_lag = if tile_bytes < size.stepped { LINE } else { 0 };
        for top in (0..rows + lag).step_by(block_rows) {
            let lap = top.saturating_sub(lag) / self.ring.rows() * self.ring.rows();
            let homes =
                Homes { radius, band: band.pointers(size), ring: self.ring.pointers(size), lap, borders };
            self.runs.clear();
            for generation in 0..generations {
                let mut rows = lagging(top, block_rows, (generation + 1) * radius, rows);
                while !rows.is_empty() {
                    let run = homes.first_run(generation, rows.clone(), generation * tile_lag);
                    rows.start += run.rows;
                    self.runs.push(run);
                }
            }
            let upcoming = homes.band.memory(lagging(top + block_rows, block_rows, 0, rows));
            // SAFETY: `first_run` cuts each run to rows that its buffers have, `pointers` checked their
            // size against this layout, and successive generations lie in different buffers.
            unsafe { kernel.step(&Block { layout, runs: &self.runs, tile_bytes, upcoming }) };
            for row in lagging(top, block_rows, lag, rows) {
                if generations % 2 == 1 {
                    band.row_mut(row).copy_from_slice(self.ring.row(row % self.ring.rows()));
                }
                layout.mend_ghosts(band.row_mut(row));
            }
        }
    }
}

/// Where the rows around one block are, in every generation.
struct Homes {
    radius: usize,
    band: RowPointers,
    ring: RowPointers,
    /// A row that the ring holds in its first place. The block's rows lie within two laps of it.
    lap: usize,
    /// North and south, each with how many of its rows a generation takes.
    borders: [(RowPointers, usize); 2],
}

impl Homes {
    /// As many of `rows` as lie together, both in `generation` and in the next.
    fn first_run(&self, generation: usize, rows: Range<usize>, lag: usize) -> Run {
        let mut lead = [std::ptr::null_mut(); LEAD_ROWS];
        for (start, place) in lead.iter_mut().zip(rows.start..rows.start + 2 * self.radius) {
            *start = self.find(generation, place).0;
        }
        let (from, readable) = self.find(generation, rows.start + 2 * self.radius);
        let (to, writable) = self.find(generation + 1, rows.start + self.radius);
        Run { lead, from, to, rows: rows.len().min(readable).min(writable), lag }
    }

    /// Where a row is in `generation`, and how many rows follow on there. `place` counts from the
    /// first row of the northern border.
    #[inline(always)]
    fn find(&self, generation: usize, place: usize) -> (*mut u8, usize) {
        let [(north, north_step), (south, south_step)] = self.borders;
        let Some(row) = place.checked_sub(self.radius) else {
            return (north.run(generation * north_step + place).0, 1);
        };
        if row >= self.band.rows {
            (south.run(generation * south_step + row - self.band.rows).0, 1)
        } else if generation.is_multiple_of(2) {
            self.band.run(row)
        } else {
            let slot = row - self.lap;
            let (start, run) = self.ring.run(slot.checked_sub(self.ring.rows).unwrap_or(slot));
            (start, run.min(self.band.rows - row))
        }
    }
}

impl Kernel {
    /// Steps `rows` of `from` by one generation, into the same rows of `to`.
    pub fn step_rows(&self, layout: &Layout, from: &mut RowBuffer, to: &mut RowBuffer, rows: Range<usize>) {
        /// Few enough rows for the processor to follow each as a stream.
        const AT_ONCE: usize = 8;
        let radius = self.radius();
        let (from, to) = (from.pointers(layout.size), to.pointers(layout.size));
        assert!(rows.end + radius <= from.rows && rows.end <= to.rows);
        for top in rows.clone().step_by(AT_ONCE) {
            let run = Run {
                lead: std::array::from_fn(|row| from.run(top - radius + row.min(2 * radius)).0),
                from: from.run(top + radius).0,
                to: to.run(top).0,
                rows: AT_ONCE.min(rows.end - top),
                lag: 0,
            };
            let block =
                Block { layout, runs: &[run], tile_bytes: layout.size.stepped, upcoming: from.memory(0..0) };
            // SAFETY: the rows were checked to lie in the buffers, and two `&mut` buffers can't overlap.
            unsafe { self.step(&block) };
        }
    }
}
