//! Which rows step when.
//!
//! A sweep takes a band through many generations at once, so it must know the neighbours' edge rows
//! in each of those generations beforehand. Each end of the band therefore runs ahead: a copy of its
//! outermost rows, the *strip*, is stepped one generation at a time, trading halo rows with the
//! neighbour's strip as it goes. A strip loses one radius of rows a generation at its inner end,
//! where it has no neighbours, so it starts as deep as the sweep is long:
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

use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::halo::{Halo, Parcel};
use crate::kernel::{Border, Kernel, RowBuffer, Sweeper, packing};
use crate::layout::{LINE, Layout, RowSize};
use crate::table::{Edges, Table};

/// What all the workers of a run must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    /// Generations between exchanges.
    pub halo_depth: usize,
    /// Generations a sweep: a multiple of the halo depth.
    pub sweep: usize,
}

impl Pace {
    /// The pace for bands of at least `rows` rows. It lowers a `halo_depth` that they can't supply.
    pub fn choose(table: &Table, rows: usize, cols: usize, has_neighbours: bool, halo_depth: usize) -> Pace {
        /// Both ghosts of a row together then fill one line.
        const LONGEST_REACH: usize = 32;
        /// A shorter sweep runs at the speed of memory.
        const SHORTEST_REACH: usize = 4;
        /// Strips repeat `reach` rows of work a generation, which this keeps to a small share.
        const ROWS_FOR_EACH_REPEATED: usize = 40;
        /// Below this many bytes, setting a sweep up costs more than the repeated rows.
        const SHORT_ROW: usize = 256;
        /// What the rows in flight may take, so that they stay in the outer caches.
        const REACH_BYTES: usize = 400 << 10;
        let radius = table.window().radius();
        let row_bytes = cols.div_ceil(packing(table).cells_a_byte());
        let mut reach = (REACH_BYTES / row_bytes).clamp(8, LONGEST_REACH);
        if row_bytes <= LINE - 16 {
            // A narrow row and its ghosts then share one line.
            reach = reach.min((LINE - row_bytes) / 2);
        }
        if !has_neighbours {
            return Pace { halo_depth, sweep: reach / radius / 2 * 2 };
        }
        let rows_for_each_repeated = if row_bytes < SHORT_ROW { 2 } else { ROWS_FOR_EACH_REPEATED };
        reach = reach.min(rows / rows_for_each_repeated).max(SHORTEST_REACH);
        let halo_depth = halo_depth.min(rows / radius).max(1);
        let sweep = (reach / radius / 2 * 2).min(rows / radius);
        Pace { halo_depth, sweep: (sweep / halo_depth).max(1) * halo_depth }
    }

    /// How many cells a change can travel in one sweep.
    pub fn reach(self, table: &Table) -> usize {
        self.sweep * table.window().radius()
    }

    pub fn row_size(self, table: &Table, cols: usize, edges: Edges) -> RowSize {
        RowSize::new(cols, packing(table), edges, self.reach(table))
    }

    /// The bytes that a band of `rows` rows needs, with its working memory.
    pub fn memory(self, table: &Table, rows: usize, cols: usize, edges: Edges, has_neighbours: bool) -> u128 {
        let (size, radius) = (self.row_size(table, cols, edges), table.window().radius());
        let strip = if has_neighbours { Strip::rows_of_memory(self, radius) } else { 0 };
        let rows = rows + 2 * strip + Sweeper::ring_rows(rows, size, radius, self.sweep) + 2;
        rows as u128 * size.stride as u128
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    North,
    South,
}

/// One end of a band, running ahead of the sweep.
struct Strip {
    end: End,
    /// This generation and the next.
    buffers: [RowBuffer; 2],
    /// The first row of the buffers that is south of the line between the two bands.
    line: usize,
    border: RowBuffer,
    outgoing: Vec<u8>,
    incoming: Vec<u8>,
}

impl Strip {
    /// Two buffers, the border, and a parcel each way.
    fn rows_of_memory(pace: Pace, radius: usize) -> usize {
        (2 * (pace.sweep + pace.halo_depth) + pace.sweep + 2 * pace.halo_depth) * radius
    }

    fn new(end: End, pace: Pace, radius: usize, size: RowSize) -> io::Result<Strip> {
        let (own, halo) = (pace.sweep * radius, pace.halo_depth * radius);
        Ok(Strip {
            end,
            buffers: [RowBuffer::new(own + halo, size)?, RowBuffer::new(own + halo, size)?],
            line: if end == End::North { halo } else { own },
            border: RowBuffer::new(own, size)?,
            outgoing: Vec::new(),
            incoming: Vec::new(),
        })
    }

    /// The rows within `own` of the line on this band's side, and within `halo` on the other.
    fn rows(&self, own: usize, halo: usize) -> Range<usize> {
        match self.end {
            End::North => self.line - halo..self.line + own,
            End::South => self.line - own..self.line + halo,
        }
    }

    fn copy_from(&mut self, band: &RowBuffer, count: usize) {
        // Only a torus of one row is thinner than a strip, and it repeats.
        let first = if self.end == End::North { 0 } else { band.rows().saturating_sub(count) };
        for (row, source) in self.rows(count, 0).zip((first..band.rows()).cycle()) {
            self.buffers[0].row_mut(row).copy_from_slice(band.row(source));
        }
    }

    fn pack(&mut self, count: usize) -> Parcel<'_> {
        self.outgoing.clear();
        for row in self.rows(count, 0) {
            self.outgoing.extend_from_slice(self.buffers[0].row(row));
        }
        self.incoming.resize(self.outgoing.len(), 0);
        Parcel { outgoing: &self.outgoing, incoming: &mut self.incoming }
    }

    fn unpack(&mut self, count: usize) {
        for (row, bytes) in self.rows(0, count).zip(self.incoming.chunks(self.incoming.len() / count)) {
            self.buffers[0].row_mut(row).copy_from_slice(bytes);
        }
    }

    fn keep_border(&mut self, generation: usize, radius: usize) {
        for (row, kept) in self.rows(0, radius).zip(generation * radius..) {
            self.border.row_mut(kept).copy_from_slice(self.buffers[0].row(row));
        }
    }

    fn step(&mut self, kernel: &Kernel, layout: &Layout, own: usize, halo: usize) {
        let rows = self.rows(own, halo);
        let [now, next] = &mut self.buffers;
        kernel.step_rows(layout, now, next, rows);
        self.buffers.swap(0, 1);
    }
}

/// Takes a band through sweeps.
pub struct Schedule {
    pace: Pace,
    /// North and south, where there is a neighbour.
    strips: [Option<Strip>; 2],
    sweeper: Sweeper,
}

impl Schedule {
    pub fn new(
        pace: Pace,
        rows: usize,
        size: RowSize,
        radius: usize,
        neighbours: [bool; 2],
    ) -> io::Result<Schedule> {
        let strip = |end, needed: bool| needed.then(|| Strip::new(end, pace, radius, size)).transpose();
        Ok(Schedule {
            pace,
            strips: [strip(End::North, neighbours[0])?, strip(End::South, neighbours[1])?],
            sweeper: Sweeper::new(rows, size, radius, pace.sweep)?,
        })
    }

    /// Runs one sweep, of at most `wanted` generations, and returns how many it was.
    pub fn sweep(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        band: &mut RowBuffer,
        halo: &mut dyn Halo,
        wanted: u64,
    ) -> io::Result<u64> {
        let generations = wanted.min(self.pace.sweep as u64) as usize;
        if self.strips.iter().any(Option::is_some) {
            self.run_strips(kernel, layout, band, halo, generations)?;
        }
        let borders = self.strips.each_mut().map(|strip| match strip {
            Some(strip) => Border::Rows(&mut strip.border),
            None => Border::Dead,
        });
        self.sweeper.sweep(kernel, layout, band, borders, generations);
        Ok(generations as u64)
    }

    fn run_strips(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        band: &RowBuffer,
        halo: &mut dyn Halo,
        generations: usize,
    ) -> io::Result<()> {
        let radius = kernel.radius();
        for strip in self.strips.iter_mut().flatten() {
            strip.copy_from(band, generations * radius);
        }
        let mut halo_rows = 0;
        for generation in 0..generations {
            let remaining = generations - generation;
            if halo_rows == 0 {
                halo_rows = self.pace.halo_depth.min(remaining) * radius;
                halo.exchange(
                    self.strips.each_mut().map(|strip| strip.as_mut().map(|strip| strip.pack(halo_rows))),
                )?;
                self.strips.iter_mut().flatten().for_each(|strip| strip.unpack(halo_rows));
            }
            halo_rows -= radius;
            for strip in self.strips.iter_mut().flatten() {
                strip.keep_border(generation, radius);
                strip.step(kernel, layout, (remaining - 1) * radius, halo_rows);
            }
        }
        Ok(())
    }
}
