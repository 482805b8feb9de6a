//! A large, busy pattern goes to the workers whole, as a bounded grid with a wide margin, for one long batch.

use sim_kernel::{BitPlanes, Kernel, LINE, Packing, RowBuffer, RowSize};
use sim_model::grid::tile::SIDE;
use sim_model::grid::{Rect, check_sides};
use sim_model::{Result, Topology};

use super::background::{Background, Batch};
use super::bit_grid::{BitGrid, PlaceInGrid};
use super::grid_stepper::no_memory;
use super::live_cells::LiveCells;
use super::patches::Patch;
use super::strips;
use crate::bands::{Partition, Workers};
use crate::settings::Settings;

/// Where patches cost fewer cells a generation than this, starting the workers costs more than they could save.
const LEAST_PATCH_COST: u64 = 1 << 21;
/// The margin around the pattern is an eighth of its shorter side, and at least this.
const NARROWEST_MARGIN: usize = 128;
/// Most oscillators have a period that divides this. They come back unchanged, and so don't pass for busy.
const COMMON_PERIOD: u64 = 60;

/// The plan for one batch on the workers.
pub struct WorkerBatch {
    /// Its source is the workers' grid.
    patch: Patch,
    partition: Partition,
    batch: Batch,
}

impl WorkerBatch {
    /// Plans a batch of some or all generations of the `rest` of the step. Returns `None` unless that is
    /// cheaper than patches, which take `patch_cost` cells a generation.
    pub fn plan(
        cells: &LiveCells,
        kernel: &Kernel,
        settings: &Settings,
        rest: Batch,
        patch_cost: u64,
    ) -> Option<WorkerBatch> {
        let pays = |grid_cells: f64, generations: u64| {
            cost_of_a_generation(grid_cells, generations, kernel, settings.workers) < patch_cost as f64
        };
        // The grid has at least the cells of all tiles, and this test is much quicker than finding its bounds.
        let tile_cells = cells.pattern().tiles().len() * SIDE * SIDE;
        if patch_cost < LEAST_PATCH_COST || !pays(tile_cells as f64, rest.generations) {
            return None;
        }

        let bounds = cells.pattern().bounds();
        let generations = longest_batch(bounds, kernel.radius()).min(rest.generations);
        let patch =
            patch_around(bounds, generations as usize * kernel.radius(), cells.topology(), rest.background)?;
        let Rect { rows, cols, .. } = patch.source;
        let has_a_band_for_each = rows >= settings.workers * kernel.radius();
        if !pays(rows as f64 * cols as f64, generations)
            || !has_a_band_for_each
            || check_sides(rows, cols).is_err()
        {
            return None;
        }
        // This fails if the grid doesn't fit in memory. The patches may still fit.
        let partition = Partition::new(kernel.rule(), rows, cols, Topology::Dead, settings).ok()?;
        Some(WorkerBatch { patch, partition, batch: Batch { generations, ..rest } })
    }

    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    pub fn generations(&self) -> u64 {
        self.batch.generations
    }

    /// Steps `cells` on `workers`, which hold a grid of dead cells that is cut as [`partition`](Self::partition) says.
    pub fn run(
        &self,
        cells: &mut LiveCells,
        kernel: &Kernel,
        workers: &mut Workers,
        progress: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let mut converter = RowConverter::new(self.patch.width_in_words(), cells.depth())?;
        self.send_cells(cells, kernel, &mut converter, workers)?;
        workers.step(self.batch.generations, None, progress)?;
        cells.changed.clear();
        self.fetch_cells(cells, kernel, &mut converter, workers)
    }

    /// Where so many `rows` of the workers' grid lie on the plane, from row `first` on.
    fn rows_on_the_plane(&self, first: usize, rows: usize) -> Rect {
        let grid = self.patch.source;
        Rect { origin: grid.origin.moved(0, first as i64), rows, cols: grid.cols }
    }

    fn send_cells(
        &self,
        cells: &LiveCells,
        kernel: &Kernel,
        converter: &mut RowConverter,
        workers: &mut Workers,
    ) -> Result<()> {
        let Rect { rows, cols, .. } = self.patch.source;
        let mut states = Vec::new();
        for first in (0..rows).step_by(SIDE) {
            let rect = self.rows_on_the_plane(first, SIDE.min(rows - first));
            let mut bits = converter.bits();
            bits.words.fill(0);
            cells.copy_to(rect, &mut bits, PlaceInGrid { corner: rect.origin, row: 0 });
            if self.batch.is_inverted_after(0) {
                bits.invert();
            }
            if bits.words.iter().all(|&word| word == 0) {
                // The workers' cells are dead already.
                continue;
            }
            converter.bits_to_states(kernel, rect.rows);
            states.clear();
            for row in 0..rect.rows {
                states.extend_from_slice(&converter.states.row(row)[..cols]);
            }
            workers.put_rows(first, &states)?;
        }
        Ok(())
    }

    fn fetch_cells(
        &self,
        cells: &mut LiveCells,
        kernel: &Kernel,
        converter: &mut RowConverter,
        workers: &mut Workers,
    ) -> Result<()> {
        let Rect { rows, cols, .. } = self.patch.source;
        // The converter holds `collected` rows of the grid, from row `first` on.
        let mut first = 0;
        let mut collected = 0;
        workers.get_rows(0..rows, &mut |piece| {
            for states in piece.chunks(cols) {
                converter.states.row_mut(collected)[..cols].copy_from_slice(states);
                collected += 1;
                // We collect up to the end of a row of tiles, so that each tile is visited once.
                let rect = self.rows_on_the_plane(first, collected);
                if rect.end().y % SIDE as i64 != 0 && first + collected < rows {
                    continue;
                }
                converter.states_to_bits(kernel);
                let mut bits = converter.bits();
                if self.batch.is_inverted_after(self.batch.generations) {
                    bits.invert();
                }
                let place = PlaceInGrid { corner: rect.origin, row: 0 };
                cells.copy_from(rect.intersection(self.patch.target), &bits, place)?;
                first += collected;
                collected = 0;
            }
            Ok(())
        })
    }
}

/// What a generation costs, in cells, if `workers` step a grid of so many `cells` for so many `generations`.
fn cost_of_a_generation(cells: f64, generations: u64, kernel: &Kernel, workers: usize) -> f64 {
    /// It takes about this long to send a cell to a worker and back.
    const ROUND_TRIP_NANOSECONDS: f64 = 2.0;
    /// The patches have threads too, so the workers must gain a good deal even under a slow rule.
    const LEAST_ROUND_TRIP: f64 = 30.0;
    let round_trip = (ROUND_TRIP_NANOSECONDS / kernel.rule().nanoseconds_a_cell()).max(LEAST_ROUND_TRIP);
    cells * (1.0 / workers as f64 + round_trip / generations as f64)
}

/// The most generations in one batch for a pattern with these `bounds`. More would need too wide a margin.
fn longest_batch(bounds: Rect, radius: usize) -> u64 {
    let margin = (bounds.rows.min(bounds.cols) / 8).max(NARROWEST_MARGIN);
    let generations = (margin / radius).max(2) as u64;
    let period = if generations < COMMON_PERIOD { 2 } else { COMMON_PERIOD };
    generations - generations % period
}

/// The patch for a pattern with these `bounds`, or `None` if no grid with dead edges can stand for it.
fn patch_around(bounds: Rect, reach: usize, topology: Topology, background: Background) -> Option<Patch> {
    let patch = Patch::around(bounds, reach, topology);
    let crosses_dead_edge = strips::crosses_dead_edge(topology, patch.source);
    let crosses_seam = !crosses_dead_edge && !strips::holds(topology, patch.source);
    if background == Background::Dead && !crosses_seam {
        // All that lies beyond the target really is dead, so the grid's own dead edges need no margin.
        Some(Patch { target: patch.target, source: patch.target })
    } else if crosses_dead_edge {
        None
    } else {
        Some(patch)
    }
}

/// Converts up to 64 rows between bit planes, as the tiles have them, and a byte a cell, as workers take them.
struct RowConverter {
    words: Vec<u64>,
    depth: usize,
    states: RowBuffer,
}

impl RowConverter {
    fn new(width_in_words: usize, depth: usize) -> Result<RowConverter> {
        let row_size = RowSize::new(width_in_words * LINE, Packing::Bytes, Topology::Dead, 0);
        let states = RowBuffer::new(SIDE, row_size).map_err(no_memory)?;
        Ok(RowConverter { words: vec![0; width_in_words * depth * SIDE], depth, states })
    }

    fn bits(&mut self) -> BitGrid<'_> {
        BitGrid { words: &mut self.words, rows: SIDE, depth: self.depth }
    }

    /// Converts the first so many `rows`.
    fn bits_to_states(&mut self, kernel: &Kernel, rows: usize) {
        let planes = BitPlanes { count: self.depth, stride: SIDE };
        for (line, words) in self.words.chunks(self.depth * SIDE).enumerate() {
            kernel.interleave(words, planes, &mut self.states, 0..rows, line);
        }
    }

    fn states_to_bits(&mut self, kernel: &Kernel) {
        let planes = BitPlanes { count: self.depth, stride: SIDE };
        for (line, words) in self.words.chunks_mut(self.depth * SIDE).enumerate() {
            kernel.deinterleave(&self.states, 0..SIDE, line, words, planes);
        }
    }
}
