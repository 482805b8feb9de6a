//! A large, busy pattern goes to the workers whole, as a bounded grid with a wide margin.

use sim_kernel::{BitPlanes, Kernel, LINE, Packing, RowBuffer, RowSize};
use sim_model::grid::tile::SIDE;
use sim_model::grid::{Rect, check_sides};
use sim_model::{Result, Topology};

use super::atlas::{Atlas, Placement};
use super::background::Background;
use super::live_cells::LiveCells;
use super::patches::Patch;
use super::sheets::no_memory;
use crate::bands::{Partition, Settings, Workers};

/// One stretch on the workers.
pub struct BandJob {
    patch: Patch,
    pub partition: Partition,
    pub generations: u64,
}

/// A few rows on their way between bit planes and the state numbers that workers take.
struct Slab {
    words: Vec<u64>,
    states: RowBuffer,
    planes: BitPlanes,
}

impl BandJob {
    /// A stretch of the generations that are `left`, if it beats patches that `cost` so many cells a generation.
    pub fn plan(
        LiveCells { pattern, surface, .. }: &LiveCells,
        background: Background,
        (kernel, settings): (&Kernel, &Settings),
        cost: u64,
        left: u64,
    ) -> Option<BandJob> {
        /// Below this, starting workers and fitting grids costs more than they could save.
        const LEAST_COST: u64 = 1 << 21;
        const SHORTEST_MARGIN: usize = 128;
        /// What has a period that divides this comes back unchanged, and so doesn't pass for busy.
        const COMMON_PERIOD: u64 = 60;
        // A cell's way to a worker and back, in generations of stepping it.
        let transit = if kernel.packing() == Packing::Bits { 400.0 } else { 30.0 };
        let pays = |cells: f64, generations: u64| {
            cells * (1.0 / settings.workers as f64 + transit / generations as f64) < cost as f64
        };
        if cost < LEAST_COST || !pays((pattern.tiles().len() * SIDE * SIDE) as f64, left) {
            return None;
        }
        let (bounds, radius) = (pattern.bounds(), kernel.radius());
        let longest = ((bounds.rows.min(bounds.cols) / 8).max(SHORTEST_MARGIN) / radius).max(2) as u64;
        let generations =
            (longest - longest % if longest < COMMON_PERIOD { 2 } else { COMMON_PERIOD }).min(left);
        let mut patch = Patch::around(bounds, generations as usize * radius, *surface);
        let has_wall = surface.has_wall_in(patch.source);
        if background == Background::Dead && (has_wall || surface.holds(patch.source)) {
            // The grid's dead edges are then the truth, and need no margin.
            patch.source = patch.target;
        } else if has_wall {
            return None;
        }
        let Rect { rows, cols, .. } = patch.source;
        // Every worker needs a band.
        if !pays(rows as f64 * cols as f64, generations)
            || rows < settings.workers * radius
            || check_sides(rows, cols).is_err()
        {
            return None;
        }
        // Patches may still fit in memory where the bounding box doesn't.
        let partition = Partition::new(kernel.transition(), (rows, cols), Topology::Dead, settings).ok()?;
        Some(BandJob { patch, partition, generations })
    }

    /// Starts `workers` if there are none yet. `inverts` tells whether the background is alive after so many
    /// generations.
    pub fn run(
        self,
        cells: &mut LiveCells,
        inverts: impl Fn(u64) -> bool,
        kernel: &Kernel,
        (workers, settings): (&mut Option<Workers>, &Settings),
        progress: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let Patch { source, target } = self.patch;
        let workers = match workers {
            Some(workers) => workers.reshape(self.partition).map(|()| workers)?,
            None => workers.insert(Workers::start(kernel.transition(), self.partition, settings)?),
        };
        let mut slab = Slab::new(self.patch.width(), cells.depth())?;
        let rows_from =
            |top: usize, rows: usize| Rect { origin: source.origin.moved(0, top as i64), rows, ..source };

        let mut states = Vec::new();
        for top in (0..source.rows).step_by(SIDE) {
            let rect = rows_from(top, SIDE.min(source.rows - top));
            if slab.fill(cells, rect, inverts(0), kernel) {
                states.clear();
                (0..rect.rows).for_each(|row| states.extend_from_slice(&slab.states.row(row)[..rect.cols]));
                workers.put(top, &states)?;
            }
        }
        workers.step(self.generations, progress)?;
        cells.changed.clear();
        let (mut top, mut filled) = (0, 0);
        workers.stream(|rows| {
            for states in rows.chunks(source.cols) {
                slab.states.row_mut(filled)[..source.cols].copy_from_slice(states);
                filled += 1;
                // A slab ends where the tiles do, so that each is visited once.
                let rect = rows_from(top, filled);
                if rect.end().y % SIDE as i64 == 0 || top + filled == source.rows {
                    let placement = Placement { corner: rect.origin, row: 0 };
                    cells.take(
                        rect.intersection(target),
                        &slab.drain(inverts(self.generations), kernel),
                        placement,
                    )?;
                    (top, filled) = (top + filled, 0);
                }
            }
            Ok(())
        })
    }
}

impl Slab {
    fn new(width: usize, depth: usize) -> Result<Slab> {
        let states = RowBuffer::new(SIDE, RowSize::new(width * LINE, Packing::Bytes, Topology::Dead, 0))
            .map_err(no_memory)?;
        Ok(Slab {
            words: vec![0; width * depth * SIDE],
            states,
            planes: BitPlanes { count: depth, stride: SIDE },
        })
    }

    /// Puts `rect` into `states`, unless it is all dead. Returns whether it did.
    fn fill(&mut self, cells: &LiveCells, rect: Rect, inverts: bool, kernel: &Kernel) -> bool {
        self.words.fill(0);
        let mut atlas = Atlas { words: &mut self.words, rows: SIDE, depth: self.planes.count };
        cells.give(rect, &mut atlas, Placement { corner: rect.origin, row: 0 });
        atlas.invert_if(inverts);
        if atlas.words.iter().all(|&word| word == 0) {
            return false;
        }
        for (line, column) in atlas.columns().enumerate() {
            kernel.interleave(column, self.planes, &mut self.states, 0..rect.rows, line);
        }
        true
    }

    /// `states` as bit planes.
    fn drain(&mut self, inverts: bool, kernel: &Kernel) -> Atlas<'_> {
        let mut atlas = Atlas { words: &mut self.words, rows: SIDE, depth: self.planes.count };
        for (line, column) in atlas.columns().enumerate() {
            kernel.deinterleave(&self.states, 0..SIDE, line, column, self.planes);
        }
        atlas.invert_if(inverts);
        atlas
    }
}
