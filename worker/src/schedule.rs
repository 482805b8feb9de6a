//! Which rows step when: first the strips, which trade halo rows, and then the sweep.

use std::io;

use crate::halo::Halo;
use crate::kernel::{Border, Kernel, RowBuffer, Sweeper};
use crate::layout::{Layout, RowSize};
use crate::pace::Pace;
use crate::strip::{End, Strip};

/// Takes a band through sweeps.
pub struct Schedule {
    pace: Pace,
    /// North and south, where there is a neighbour.
    strips: [Option<Strip>; 2],
    sweeper: Sweeper,
}

impl Schedule {
    /// How many rows of working memory a band of `rows` rows needs.
    pub fn working_rows(
        pace: Pace,
        rows: usize,
        size: RowSize,
        radius: usize,
        neighbours: [bool; 2],
    ) -> usize {
        let strips = neighbours.into_iter().filter(|&is_there| is_there).count();
        strips * Strip::working_rows(pace, radius) + Sweeper::working_rows(rows, size, radius, pace.sweep)
    }

    /// For a band of `rows` rows. It takes its working rows from `spare`.
    pub fn new(
        spare: &mut RowBuffer,
        pace: Pace,
        rows: usize,
        size: RowSize,
        radius: usize,
        neighbours: [bool; 2],
    ) -> Schedule {
        let mut strip = |end, needed: bool| needed.then(|| Strip::new(spare, end, pace, radius));
        Schedule {
            pace,
            strips: [strip(End::North, neighbours[0]), strip(End::South, neighbours[1])],
            sweeper: Sweeper::new(spare, rows, size, radius, pace.sweep),
        }
    }

    /// Runs one sweep of the `remaining` generations, and returns how many it was.
    pub fn sweep(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        band: &mut RowBuffer,
        halo: &mut dyn Halo,
        remaining: u64,
    ) -> io::Result<u64> {
        let generations = self.pace.next_sweep(remaining);
        self.strips.iter_mut().flatten().for_each(|strip| strip.begin(band, generations));
        // Neither strip waits for the other, or a slow worker would hold up more than its neighbours.
        loop {
            let mut parcels = self.strips.each_mut().map(|strip| strip.as_mut()?.parcel());
            if parcels.iter().all(Option::is_none) {
                break;
            }
            halo.exchange(&mut parcels)?;
            self.strips.iter_mut().flatten().for_each(|strip| strip.advance(kernel, layout));
        }
        let borders = self.strips.each_mut().map(|strip| strip.as_mut().map_or(Border::Dead, Strip::border));
        self.sweeper.sweep(kernel, layout, band, borders, generations);
        Ok(generations as u64)
    }
}
