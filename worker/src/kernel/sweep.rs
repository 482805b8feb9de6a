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
use super::walk::Tile;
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
    dead_row: RowBuffer,
    /// The starts of the rows around the current block, in even and in odd generations.
    starts: [Vec<*mut u8>; 2],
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
            dead_row: RowBuffer::new(1, size)?,
            starts: Default::default(),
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
        let (rows, radius, stepped) = (band.rows(), kernel.radius(), layout.size.stepped);
        assert!(self.ring.rows() >= (self.tiling.rows + (generations + 2) * radius).min(rows));
        let borders = borders.map(|border| match border {
            Border::Dead => None,
            Border::Rows(rows) => Some(rows.pointers(stepped)),
        });
        // The last generation is tidied one radius later still, when its predecessor is spent.
        let lag = (generations + 1) * radius;
        for top in (0..rows + lag).step_by(self.tiling.rows) {
            let mut block = Block {
                kernel,
                layout,
                tiling: self.tiling,
                top,
                generations,
                band: band.pointers(stepped),
                dead_row: self.dead_row.pointers(stepped).at(0),
                borders,
                first_row: top.saturating_sub(lag),
                starts: &mut self.starts,
            };
            block.find_rows(self.ring.pointers(stepped));
            block.step();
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
    dead_row: *mut u8,
    borders: [Option<RowPointers>; 2],
    /// `starts` has one radius of places for a border, the rows from this one on, and another border.
    first_row: usize,
    starts: &'a mut [Vec<*mut u8>; 2],
}

impl Block<'_> {
    fn find_rows(&mut self, ring: RowPointers) {
        let rows = self.first_row..(self.top + self.tiling.rows).min(self.band.rows);
        let border = std::iter::repeat_n(self.dead_row, self.kernel.radius());
        let slots = (self.first_row % ring.rows..ring.rows).chain(0..ring.rows).take(rows.len());
        let [even, odd] = &mut *self.starts;
        even.clear();
        even.extend(border.clone().chain(rows.map(|row| self.band.at(row))).chain(border.clone()));
        odd.clear();
        odd.extend(border.clone().chain(slots.map(|slot| ring.at(slot))).chain(border));
    }

    fn step(&mut self) {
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
    fn step_tile(&mut self, generation: usize, bytes: Range<usize>) {
        let radius = self.kernel.radius();
        let rows = lagging(self.top, self.tiling.rows, (generation + 1) * radius, self.band.rows);
        if rows.is_empty() || bytes.is_empty() {
            return;
        }
        let [even, odd] = &mut *self.starts;
        let (from, to) = if generation.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        for (border, place) in self.borders.iter().zip([0, from.len() - radius]) {
            if let Some(border) = border {
                for row in 0..radius {
                    from[place + row] = border.at(generation * radius + row);
                }
            }
        }
        let first = rows.start - self.first_row;
        let tile = Tile {
            from: &from[first..][..rows.len() + 2 * radius],
            to: &to[first + radius..][..rows.len()],
            bytes,
            layout: self.layout,
        };
        // SAFETY: every pointer comes from `RowBuffer::pointers` for the layout's stepped bytes, and
        // `from` and `to` lie in different buffers.
        unsafe { self.kernel.step(&tile) };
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
                prefetch(band.at(row).wrapping_add(byte));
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
        const WIDEST_RADIUS: usize = 2;
        let (radius, stepped) = (self.radius(), layout.size.stepped);
        let (from, to) = (from.pointers(stepped), to.pointers(stepped));
        let mut sources = [std::ptr::null_mut(); AT_ONCE + 2 * WIDEST_RADIUS];
        let mut targets = [std::ptr::null_mut(); AT_ONCE];
        for top in rows.clone().step_by(AT_ONCE) {
            let count = AT_ONCE.min(rows.end - top);
            let (sources, targets) = (&mut sources[..count + 2 * radius], &mut targets[..count]);
            sources.iter_mut().zip(top - radius..).for_each(|(start, row)| *start = from.at(row));
            targets.iter_mut().zip(top..).for_each(|(start, row)| *start = to.at(row));
            // SAFETY: every pointer comes from `RowBuffer::pointers` for the layout's stepped bytes,
            // and two `&mut` buffers can't overlap.
            unsafe { self.step(&Tile { from: sources, to: targets, bytes: 0..stepped, layout }) };
        }
    }
}
