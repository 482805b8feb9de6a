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

use std::io;
use std::ops::Range;

use super::Kernel;
use super::buffer::{RowBuffer, RowPointers};
use super::walk::{LEAD_ROWS, Tile};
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

fn tune(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

impl Tiling {
    /// Two generations of a tile fit a first-level cache of 32 KiB.
    fn new(size: RowSize) -> Tiling {
        const TILE_BYTES: usize = 14 << 10;
        if size.stepped <= tune("SIM_W", 20) * LINE {
            Tiling {
                rows: tune("SIM_R", (TILE_BYTES / size.stepped).clamp(12, 64) / 4 * 4),
                bytes: size.stepped,
            }
        } else {
            Tiling { rows: tune("SIM_R", 16), bytes: tune("SIM_T", 12) * LINE }
        }
    }
}

/// The working memory of sweeps.
pub struct Sweeper {
    tiling: Tiling,
    ring: RowBuffer,
    dead_rows: RowBuffer,
}

impl Sweeper {
    /// How many rows of working memory a band of `rows` rows needs.
    pub fn ring_rows(rows: usize, size: RowSize, radius: usize, generations: usize) -> usize {
        (Tiling::new(size).rows + (generations + 2) * radius).min(rows)
    }

    /// For sweeps of up to `generations` over `rows` rows.
    pub fn new(rows: usize, size: RowSize, radius: usize, generations: usize) -> io::Result<Sweeper> {
        Ok(Sweeper {
            tiling: Tiling::new(size),
            ring: RowBuffer::new(Sweeper::ring_rows(rows, size, radius, generations), size)?,
            dead_rows: RowBuffer::new(radius, size)?,
        })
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
        assert!(self.ring.rows() >= (self.tiling.rows + (generations + 2) * radius).min(rows));
        let dead_rows = self.dead_rows.pointers(size);
        let borders = borders.map(|border| match border {
            Border::Dead => (dead_rows, 0),
            Border::Rows(rows) => (rows.pointers(size), radius),
        });
        // The last generation is tidied one radius later still, when its predecessor is spent.
        let lag = (generations + 1) * radius;
        for top in (0..rows + lag).step_by(self.tiling.rows) {
            let lap = top.saturating_sub(lag) / self.ring.rows() * self.ring.rows();
            let (cells, ring) = (band.pointers(size), self.ring.pointers(size));
            Block { kernel, layout, tiling: self.tiling, top, generations, band: cells, ring, lap, borders }
                .step();
            for row in lagging(top, self.tiling.rows, lag, rows) {
                if generations % 2 == 1 {
                    band.row_mut(row).copy_from_slice(self.ring.row(row % self.ring.rows()));
                }
                layout.mend_ghosts(band.row_mut(row));
            }
        }
    }
}

/// The `len` places from `start`, moved back by `lag` and cut to `0..end`.
fn lagging(start: usize, len: usize, lag: usize, end: usize) -> Range<usize> {
    start.saturating_sub(lag).min(end)..(start + len).saturating_sub(lag).min(end)
}

/// One block of rows on its way through all the generations of a sweep.
struct Block<'a> {
    kernel: &'a Kernel,
    layout: &'a Layout,
    tiling: Tiling,
    top: usize,
    generations: usize,
    band: RowPointers,
    ring: RowPointers,
    /// A row that the ring holds in its first place. The block's rows lie within two laps of it.
    lap: usize,
    /// North and south, each with how many of its rows a generation takes.
    borders: [(RowPointers, usize); 2],
}

impl Block<'_> {
    fn step(&self) {
        let stepped = self.layout.size.stepped;
        let lag = if self.tiling.bytes < stepped { LINE } else { 0 };
        for left in (0..stepped + (self.generations - 1) * lag).step_by(self.tiling.bytes) {
            let mut upcoming = self.tile_after(left);
            for generation in 0..self.generations {
                upcoming.fetch(self.band);
                self.step_tile(generation, lagging(left, self.tiling.bytes, generation * lag, stepped));
            }
        }
    }

    /// Takes the given bytes of this block from `generation` to the next.
    fn step_tile(&self, generation: usize, bytes: Range<usize>) {
        let radius = self.kernel.radius();
        let mut rows = lagging(self.top, self.tiling.rows, (generation + 1) * radius, self.band.rows);
        while !rows.is_empty() && !bytes.is_empty() {
            let mut lead = [std::ptr::null_mut(); LEAD_ROWS];
            for (start, place) in lead.iter_mut().zip(rows.start..rows.start + 2 * radius) {
                *start = self.find(generation, place).0;
            }
            let (from, readable) = self.find(generation, rows.start + 2 * radius);
            let (to, writable) = self.find(generation + 1, rows.start + radius);
            let count = rows.len().min(readable).min(writable);
            let tile = Tile { lead, from, to, rows: count, bytes: bytes.clone(), layout: self.layout };
            // SAFETY: all the rows are within runs of `RowBuffer::pointers` for this layout, and
            // successive generations lie in different buffers.
            unsafe { self.kernel.step(&tile) };
            rows.start += count;
        }
    }

    /// Where a row is in `generation`, and how many rows follow on there. `place` counts from the
    /// first row of the northern border.
    #[inline(always)]
    fn find(&self, generation: usize, place: usize) -> (*mut u8, usize) {
        let [(north, north_step), (south, south_step)] = self.borders;
        let Some(row) = place.checked_sub(self.kernel.radius()) else {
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

    /// The part of the band that is read from memory next, after the tile at `left`.
    fn tile_after(&self, left: usize) -> Prefetch {
        let Tiling { rows, bytes } = self.tiling;
        let stepped = self.layout.size.stepped;
        let (top, left) = match left + bytes {
            next if next < stepped => (self.top, next),
            next => (self.top + rows, (next - stepped) / bytes * bytes),
        };
        Prefetch {
            rows: lagging(top, rows, 0, self.band.rows),
            bytes: lagging(left, bytes, 0, stepped),
            rows_a_turn: rows.div_ceil(self.generations),
        }
    }
}

/// Asks for a tile's memory a few rows at a time, so that it arrives while the kernel works.
struct Prefetch {
    rows: Range<usize>,
    bytes: Range<usize>,
    rows_a_turn: usize,
}

impl Prefetch {
    fn fetch(&mut self, band: RowPointers) {
        for row in self.rows.by_ref().take(self.rows_a_turn) {
            for byte in self.bytes.clone().step_by(LINE) {
                prefetch(band.run(row).0.wrapping_add(byte));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn prefetch(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: *const u8) {}

impl Kernel {
    /// Steps `rows` of `from` by one generation, into the same rows of `to`.
    pub fn step_rows(&self, layout: &Layout, from: &mut RowBuffer, to: &mut RowBuffer, rows: Range<usize>) {
        /// Few enough rows for the processor to follow each as a stream.
        const AT_ONCE: usize = 8;
        let radius = self.radius();
        let (from, to) = (from.pointers(layout.size), to.pointers(layout.size));
        assert!(rows.end + radius <= from.rows && rows.end <= to.rows);
        for top in rows.clone().step_by(AT_ONCE) {
            let tile = Tile {
                lead: std::array::from_fn(|row| from.run(top - radius + row.min(2 * radius)).0),
                from: from.run(top + radius).0,
                to: to.run(top).0,
                rows: AT_ONCE.min(rows.end - top),
                bytes: 0..layout.size.stepped,
                layout,
            };
            // SAFETY: the rows were checked to lie in the buffers, and two `&mut` buffers can't overlap.
            unsafe { self.step(&tile) };
        }
    }
}
