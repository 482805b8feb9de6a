//! Temporal blocking: the band goes through many generations in one pass over its memory, a *sweep*.
//!
//! Halo rows still travel every generation. The strips at the band's two ends run ahead and exchange
//! them, and the sweep computes what they leave.

use std::io;

use sim_kernel::{Border, Kernel, Layout, Populations, RowBuffer, RowPool, RowSize, Sweeper};

use super::shape::Shape;
use super::strip::{End, Strip};
use super::time_blocking::TimeBlocking;
use crate::halo::{HaloMessage, Transport};

pub struct Blocked {
    /// With a halo at each end that has a neighbour.
    pub cells: RowBuffer,
    /// The first row that is the band's own.
    pub first: usize,
    blocking: TimeBlocking,
    /// North and south, where there is a neighbour.
    strips: [Option<Strip>; 2],
    sweeper: Sweeper,
}

impl Blocked {
    /// The band's rows and its working rows.
    pub fn rows_needed(shape: Shape, size: RowSize, radius: usize) -> usize {
        let strips = shape.neighbours.into_iter().filter(|&is_there| is_there).count();
        shape.rows
            + strips * (shape.blocking.halo_depth * radius + Strip::working_rows(shape.blocking, radius))
            + Sweeper::working_rows(shape.rows, size, radius, shape.blocking.sweep)
    }

    pub fn new(shape: Shape, size: RowSize, radius: usize) -> io::Result<Blocked> {
        /// The band's, one for each strip, and the sweeper's two.
        const BUFFERS: usize = 5;
        let Shape { rows, neighbours, blocking, .. } = shape;
        let pool = &mut RowPool::new(Blocked::rows_needed(shape, size, radius), BUFFERS, size)?;
        assert!(neighbours == [false; 2] || blocking.sweep <= TimeBlocking::longest_sweep(rows, radius));
        let [first, below] = neighbours.map(|is_there| usize::from(is_there) * blocking.halo_depth * radius);
        let cells = pool.take(first + rows + below);
        let mut strip = |end, needed: bool| needed.then(|| Strip::new(pool, end, blocking, radius));
        let strips = [strip(End::North, neighbours[0]), strip(End::South, neighbours[1])];
        Ok(Blocked {
            cells,
            first,
            blocking,
            strips,
            sweeper: Sweeper::new(pool, rows, size, radius, blocking.sweep),
        })
    }

    /// Runs one sweep of the `remaining` generations, and returns how many it was.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        transport: &mut dyn Transport,
        remaining: u64,
        mut populations: Option<&mut Populations>,
    ) -> io::Result<u64> {
        let generations = self.blocking.next_sweep(remaining);
        self.strips.iter_mut().flatten().for_each(|strip| strip.begin(generations));
        // Neither strip waits for the other, or a slow worker would hold up more than its neighbours.
        loop {
            let rows = self.strips.each_ref().map(|strip| strip.as_ref()?.rows_in(&self.cells));
            let [first_rows, last_rows] = self.cells.pairs_of_runs(rows);
            let [north, south] = &mut self.strips;
            let mut messages =
                [(north, first_rows), (south, last_rows)].map(|(strip, rows)| strip.as_mut()?.message(rows));
            if messages.iter().all(Option::is_none) {
                break;
            }
            transport.exchange(&mut messages)?;
            let through =
                messages.each_ref().map(|message| message.as_ref().is_some_and(HaloMessage::is_through));
            for (strip, is_through) in self.strips.iter_mut().zip(through) {
                if let Some(strip) = strip.as_mut().filter(|_| is_through) {
                    strip.advance(kernel, layout, &mut self.cells, populations.as_deref_mut());
                }
            }
        }
        let borders = self.strips.each_mut().map(|strip| strip.as_mut().map_or(Border::Dead, Strip::border));
        self.sweeper.sweep_counting(kernel, layout, &mut self.cells, borders, generations, populations);
        Ok(generations as u64)
    }
}
