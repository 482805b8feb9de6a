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

use sim_model::transition::Transition;

use crate::buffer::{RowBuffer, RowPool};
use crate::homes::{Border, Homes};
use crate::isa::Isa;
use crate::layout::{LINE, Layout, RowSize};
use crate::populations::Populations;
use crate::prefetch::Prefetch;
use crate::prepared::Kernel;
use crate::running_sums::RunningSums;
use crate::walk::{Block, Run, lagging};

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
        if size.stepped() <= LONGEST_WHOLE_ROW {
            Tiling { rows: (TILE_BYTES / size.stepped()).clamp(12, 96) / 4 * 4, bytes: size.stepped() }
        } else {
            // A 5x5 window takes so long a cell that the second-level cache keeps up with a wider tile.
            Tiling { rows: 24, bytes: 8 * LINE * radius }
        }
    }

    /// Processors without AVX-512 mostly have a first-level cache of only 32 KiB, and there a 3x3 window is
    /// faster on a tile of half the height. This is no part of `new`, because the coordinator works out a
    /// band's memory before it knows the worker's processor.
    fn for_isa(self, isa: Isa, size: RowSize, radius: usize) -> Tiling {
        let is_halved = isa == Isa::Avx2 && radius == 1 && self.bytes < size.stepped();
        Tiling { rows: if is_halved { self.rows / 2 } else { self.rows }, ..self }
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
    pub fn working_rows(rows: usize, size: RowSize, radius: usize, generations: usize) -> usize {
        Sweeper::ring_rows(rows, size, radius, generations) + radius
    }

    fn ring_rows(rows: usize, size: RowSize, radius: usize, generations: usize) -> usize {
        (Tiling::new(size, radius).rows + (generations + 2) * radius).min(rows)
    }

    /// For sweeps of up to `generations` over `rows` rows. It takes its working rows from `pool`.
    pub fn new(pool: &mut RowPool, rows: usize, size: RowSize, radius: usize, generations: usize) -> Sweeper {
        Sweeper {
            tiling: Tiling::new(size, radius),
            ring: pool.take(Sweeper::ring_rows(rows, size, radius, generations)),
            dead_rows: pool.take(radius),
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
        self.sweep_counting(kernel, layout, band, borders, generations, None);
    }

    /// Likewise, and counts the generations that are due on the way.
    pub fn sweep_counting(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        band: &mut RowBuffer,
        borders: [Border; 2],
        generations: usize,
        populations: Option<&mut Populations>,
    ) {
        let mut populations = populations.filter(|populations| populations.is_due_within(generations));
        let (radius, size) = (kernel.radius(), layout.size());
        let mut homes = Homes::new(band, &mut self.ring, &mut self.dead_rows, borders, size, generations);
        let (first, rows) = (homes.own().start, homes.own().len());
        assert!(self.ring.rows() >= Sweeper::ring_rows(rows, size, radius, generations));
        assert_eq!(self.dead_rows.rows(), radius);
        // The last generation is tidied one radius later still, when its predecessor is spent.
        let lag = (generations + 1) * radius;
        let Tiling { rows: block_rows, bytes: tile_bytes } = self.tiling.for_isa(kernel.isa(), size, radius);
        let tile_lag = if tile_bytes < size.stepped() { LINE } else { 0 };
        let mut runs = Vec::with_capacity(3 * generations);
        for top in (0..rows + lag).step_by(block_rows) {
            homes.move_to(top.saturating_sub(lag), band, &mut self.ring);
            runs.clear();
            for generation in 0..generations {
                let mut rows = homes
                    .left_to_sweep(generation + 1, lagging(top, block_rows, (generation + 1) * radius, rows));
                while !rows.is_empty() {
                    let run = homes.first_run(generation, rows.clone(), generation * tile_lag);
                    rows.start += run.rows;
                    runs.push(run);
                }
            }
            let upcoming = homes.memory(lagging(top + block_rows, block_rows, 0, rows));
            let lefts = 0..size.stepped() + runs.last().map_or(0, |run| run.lag);
            let block = Block { layout, runs: &runs, tile_bytes, lefts, upcoming };
            // SAFETY: `first_run` cuts each run to rows that its buffers have, `Homes` checked their
            // size against this layout, and successive generations lie in different buffers.
            unsafe {
                match &mut populations {
                    Some(populations) => kernel.step_counting(&block, populations),
                    None => kernel.step(&block),
                }
            }
            for row in lagging(top, block_rows, lag, rows) {
                if generations % 2 == 1 {
                    band.row_mut(first + row).copy_from_slice(self.ring.row(row % self.ring.rows()));
                }
                layout.mend_ghosts(band.row_mut(first + row));
            }
        }
    }
}

impl Kernel {
    /// Steps `block` a tile at a time, and stops to count each tile of a generation that is due.
    ///
    /// # Safety
    /// As for [`Kernel::step`].
    unsafe fn step_counting(&self, block: &Block, populations: &mut Populations) {
        let Block { layout, tile_bytes, .. } = *block;
        let is_due = |run: &Run| populations.is_due(run.ahead);
        let groups: Vec<&[Run]> = block.runs.split_inclusive(is_due).collect();
        let (size, lefts) = (layout.size(), block.lefts.clone().step_by(tile_bytes));
        let mut upcoming = Prefetch::new(block.upcoming.clone(), lefts.len() * groups.len());
        for left in lefts {
            for &runs in &groups {
                let (last, upcoming) = (runs[runs.len() - 1], upcoming.next_share());
                // SAFETY: this is a part of the block, in its order. A run's rows lie in one buffer.
                let written = unsafe {
                    self.step(&Block { layout, runs, tile_bytes, lefts: left..left + 1, upcoming });
                    std::slice::from_raw_parts(last.to, (last.rows - 1) * size.stride() + size.stepped())
                };
                let bytes = lagging(left, tile_bytes, last.lag, size.stepped());
                populations.count_tile(self, layout, last.ahead, written, bytes);
            }
        }
    }

    /// Steps `rows` of `from` by one generation, into the same rows of `to`.
    pub fn step_rows(&self, layout: &Layout, from: &mut RowBuffer, to: &mut RowBuffer, rows: Range<usize>) {
        if let Transition::Range(rule) = self.transition() {
            return self.cpu.run(RunningSums { rule, body: layout.body(), from, to, rows });
        }
        self.step_rows_to(layout, from, rows.clone(), to, rows.start);
    }

    /// Likewise, into the rows of `to` from `first` on. The rule must not count over a range.
    pub fn step_rows_to(
        &self,
        layout: &Layout,
        from: &mut RowBuffer,
        rows: Range<usize>,
        to: &mut RowBuffer,
        first: usize,
    ) {
        /// Few enough rows for the processor to follow each as a stream from memory.
        const AT_ONCE: usize = 8;
        let radius = self.radius();
        let (from, to) = (from.pointers(layout.size()), to.pointers(layout.size()));
        assert!(first + rows.len() <= to.rows() && rows.end + radius <= from.rows());
        for top in rows.clone().step_by(AT_ONCE) {
            let run = Run {
                lead: std::array::from_fn(|row| from.run(top - radius + row.min(2 * radius)).0),
                from: from.run(top + radius).0,
                to: to.run(first + top - rows.start).0,
                rows: AT_ONCE.min(rows.end - top),
                lag: 0,
                ahead: 1,
            };
            let block = Block {
                layout,
                runs: &[run],
                tile_bytes: layout.size().stepped(),
                upcoming: from.memory(0..0),
                lefts: 0..layout.size().stepped(),
            };
            // SAFETY: the rows were checked to lie in the buffers, and two `&mut` buffers can't overlap.
            unsafe { self.step(&block) };
        }
    }
}
