//! Counts the cells in each state, which is that state's *population*, on a band's own codes.
//!
//! A sweep holds most generations only a tile at a time, so it has each tile counted while that is in the cache.

use std::ops::Range;

use super::buffer::RowBuffer;
use super::counting::{CacheTileCells, CountCacheTile};
use super::layout::Layout;
use crate::kernel::Kernel;
use crate::sweep::block::STREAMED_ROWS;

/// Collects the populations of a band in some of the generations to come. Those generations are *due*.
///
/// Its methods name a generation by how far it is `ahead` of the one that the band was in before its current sweep.
pub struct PopulationCounter {
    /// The code of each state but the background. The background has all the cells that are left.
    live_codes: Vec<u8>,
    /// How many cells the band has.
    cells: u64,
    /// Generations `first`, `first + every` and so on are due.
    first: u64,
    every: u64,
    /// The generation that the band was in before its current sweep.
    generation: u64,
    counts: Vec<u64>,
}

impl PopulationCounter {
    /// Prepares to count a band of so many `cells` in generation `first` from now, and `every` so many after that.
    pub fn new(kernel: &Kernel, cells: u64, first: u64, every: u64) -> PopulationCounter {
        let live_codes = kernel.rule().codes()[1..].to_vec();
        PopulationCounter { live_codes, cells, first, every, generation: 0, counts: Vec::new() }
    }

    /// The population of each state in the first generation that was due, then in the second, and so on.
    pub fn into_counts(self) -> Vec<u64> {
        self.counts
    }

    /// How far ahead the next generation that is due lies, which is at least 1. With an `every` of 0, only the
    /// first is ever due.
    pub fn next_due(&self) -> Option<u64> {
        if self.generation < self.first {
            Some(self.first - self.generation)
        } else if self.every == 0 {
            None
        } else {
            Some(self.every - (self.generation - self.first) % self.every)
        }
    }

    pub(crate) fn is_due(&self, ahead: usize) -> bool {
        self.index_if_due(ahead).is_some()
    }

    pub(crate) fn is_due_within(&self, generations: usize) -> bool {
        self.next_due().is_some_and(|ahead| ahead <= generations as u64)
    }

    /// Notes that the band has so many `cells` from now on. That may change only between sweeps.
    pub fn set_cells(&mut self, cells: u64) {
        self.cells = cells;
    }

    /// Notes that the band has been stepped by so many `generations`.
    pub fn move_on(&mut self, generations: usize) {
        self.generation += generations as u64;
    }

    /// Counts whole `rows` of `cells` that are so many generations `ahead`, if that generation is due.
    pub fn count_rows(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        ahead: usize,
        cells: &RowBuffer,
        rows: Range<usize>,
    ) {
        assert_eq!(layout.size(), cells.size());
        if !self.is_due(ahead) {
            return;
        }
        for top in rows.clone().step_by(STREAMED_ROWS) {
            let tile = cells.padded_rows(top..rows.end.min(top + STREAMED_ROWS));
            self.count_tile(kernel, layout, ahead, tile, 0..layout.size().stepped());
        }
    }

    /// Counts a tile that is so many generations `ahead`, if that generation is due.
    ///
    /// `rows` runs from the start of the tile's first row to at least the last stepped byte of its last. The
    /// tile is the bytes in `columns` of each row, which are whole cache lines.
    pub(crate) fn count_tile(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        ahead: usize,
        rows: &[u8],
        columns: Range<usize>,
    ) {
        let Some(index) = self.index_if_due(ahead) else { return };
        // A generation starts with all its cells in the background, and each live cell that is found leaves that.
        let states = 1 + self.live_codes.len();
        while self.counts.len() <= index * states {
            self.counts.push(self.cells);
            self.counts.resize(self.counts.len() + self.live_codes.len(), 0);
        }
        let (background, live_counts) = self.counts[index * states..][..states].split_at_mut(1);

        let tile = CacheTileCells {
            bytes: &rows[columns.start..],
            cell_mask: &layout.cell_mask()[columns],
            size: layout.size(),
        };
        let live_before: u64 = live_counts.iter().sum();
        kernel.run(CountCacheTile {
            tile,
            packing: layout.packing(),
            codes: &self.live_codes,
            counts: live_counts,
        });
        let live_after: u64 = live_counts.iter().sum();
        background[0] -= live_after - live_before;
    }

    /// If a generation is due, this says how many were due before it.
    fn index_if_due(&self, ahead: usize) -> Option<usize> {
        let since_first = (self.generation + ahead as u64).checked_sub(self.first)?;
        if !since_first.is_multiple_of(self.every) {
            return None;
        }
        Some((since_first / self.every.max(1)) as usize)
    }
}
