//! The tiles as an [`Engine`]: it decides how long each batch of generations is, and who steps it.
//!
//! No effect travels further in a generation than the rule's radius. The radius times the generations of a
//! batch is the batch's *reach*. If all cells within reach of a cell ended the last batch as they began it, that
//! cell will do so in the next batch too. So only the surroundings of what has just changed are stepped, and
//! still lifes and most oscillators *sleep*.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use sim_io::format::{self, Cells, Metadata, Source};
use sim_io::output::Output;
use sim_kernel::{CodeChoice, CompiledRule, Kernel, Workload};
use sim_model::grid::{FARTHEST, Grid, Rect, Sparse};
use sim_model::{Error, Result, Topology, refuse};

use super::background::{Background, Batch};
use super::batch_length::BatchLength;
use super::live_cells::LiveCells;
use super::patch_stepper::PatchStepper;
use super::strips;
use super::worker_batch::WorkerBatch;
use crate::bands::{Partition, Workers};
use crate::compilation::Compilation;
use crate::engine::{Engine, Statistics, WriteRequest, grid_is_gone};
use crate::settings::Settings;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Patches have no one width, so the rule is compiled as for rows of this length.
const COLS_OF_A_ROW: usize = 4096;

/// A pattern on a grid that has no end in at least one direction.
pub struct Tiles {
    cells: LiveCells,
    kernel: Kernel,
    compilation: Compilation,
    background: Background,
    /// The number that the input file gives its generation.
    first_generation: u64,
    /// The number of the present generation. A background that flashes depends on whether it is odd.
    generation: u64,
    /// The length of the batch in which `cells.changed` changed. It is `None` if those changes say nothing
    /// about the next batch.
    last_batch: Option<u64>,
    batch_length: BatchLength,
    patch_stepper: PatchStepper,
    /// They are started for the first batch that needs them.
    workers: Option<Workers>,
    settings: Settings,
    /// Whether a step has failed or was cancelled, which leaves cells of no known generation.
    is_lost: bool,
    notes: Vec<String>,
}

impl Tiles {
    /// Starts on empty space.
    pub fn start(metadata: &Metadata, settings: &Settings) -> Result<Tiles> {
        let transition = &metadata.rule.transition;
        let background = Background::of(&metadata.rule)?;
        let workload = Workload {
            cells: 0,
            cols: COLS_OF_A_ROW,
            row_updates: 0.0,
            cores: 1,
            codes: CodeChoice::StateNumbers,
        };
        let (compilation, rule) = Compilation::start(transition, workload, settings)?;
        let kernel = new_kernel(rule, settings)?;
        let batch_length = BatchLength::new(&kernel);
        Ok(Tiles {
            cells: LiveCells::new(metadata.topology, transition.states()),
            background,
            first_generation: metadata.generation,
            generation: metadata.generation,
            last_batch: None,
            patch_stepper: PatchStepper::new(&kernel, settings, batch_length.longest() as usize),
            kernel,
            compilation,
            batch_length,
            workers: None,
            settings: settings.clone(),
            is_lost: false,
            notes: Vec::new(),
        })
    }

    fn check_not_lost(&self) -> Result<()> {
        if self.is_lost {
            return Err(grid_is_gone());
        }
        Ok(())
    }

    fn pattern(&self) -> Result<&Sparse> {
        self.check_not_lost()?;
        Ok(self.cells.pattern())
    }

    /// Takes `pattern` as the present generation, of whose past nothing is known.
    fn set_pattern(&mut self, pattern: Sparse) -> Result<()> {
        let topology = self.cells.topology();
        if !strips::holds(topology, pattern.bounds()) {
            refuse!("the pattern doesn't fit between the edges of its {}", topology.name());
        }
        self.cells.replace_pattern(pattern);
        self.last_batch = None;
        self.is_lost = false;
        Ok(())
    }

    /// Steps one batch, and returns how many generations it had. That is `length`, unless it pays to take more
    /// of the generations that are `left`, or 0 if the kernel has changed and the batch must be planned anew.
    fn step_batch(&mut self, length: u64, left: u64, progress: &mut dyn FnMut(u64)) -> Result<u64> {
        // What changed in a long batch on the workers is a fair guess at how busy a short one would be.
        let was_on_workers = self.last_batch.is_some_and(|last| last > self.batch_length.longest());
        if was_on_workers {
            let patch_cells = self.plan_patches(length);
            if let Some(batch) = self.plan_for_workers(patch_cells, left) {
                return self.step_on_workers(batch, progress);
            }
        }

        // What came back unchanged after 6 generations will do so after 12 too, but maybe not after 8.
        let sleepers_stay_asleep = self.last_batch.is_some_and(|last| length.is_multiple_of(last));
        if !sleepers_stay_asleep {
            self.cells.wake_all();
        }
        if self.cells.changed.is_empty() {
            // The whole pattern repeats, so all further batches of this length can be skipped.
            return Ok(left - left % length);
        }

        let patch_cells = self.plan_patches(length);
        if let Some(batch) = self.plan_for_workers(patch_cells, left) {
            return self.step_on_workers(batch, progress);
        }
        if self.recompile_if_worthwhile(patch_cells, length)? {
            return Ok(0);
        }
        if length == self.batch_length.current() && self.last_batch == Some(length) {
            self.batch_length.learn(patch_cells, self.cells.pattern().tiles().len(), left);
        }
        let batch = self.next_batch(length);
        self.patch_stepper.step(&mut self.cells, &self.kernel, batch, &self.settings.cancel)?;
        self.finish_batch(length)?;
        Ok(length)
    }

    /// Changes to a faster kernel, if stepping so many `cells` by so many `generations` makes that worth it.
    /// Returns whether it has.
    fn recompile_if_worthwhile(&mut self, cells: u64, generations: u64) -> Result<bool> {
        let row_updates = cells as f64 * generations as f64 / COLS_OF_A_ROW as f64;
        let Some(rule) = self.compilation.add_work(row_updates, self.kernel.rule(), &self.settings)? else {
            return Ok(false);
        };
        self.kernel = new_kernel(rule, &self.settings)?;
        self.batch_length = BatchLength::new(&self.kernel);
        self.patch_stepper =
            PatchStepper::new(&self.kernel, &self.settings, self.batch_length.longest() as usize);
        self.last_batch = None;
        if let Some(workers) = &mut self.workers {
            // Their cells are needed no more, and a grid of one column is quick to convert. The old kernel only
            // holds that grid, and never steps it.
            let rule = self.kernel.rule();
            let partition =
                Partition::new(rule, workers.partition().rows, 1, Topology::Dead, &self.settings)?;
            workers.reshape(partition.clone())?;
            workers.recompile(rule, partition, &self.settings)?;
        }
        Ok(true)
    }

    fn next_batch(&self, generations: u64) -> Batch {
        Batch { start: self.generation, generations, background: self.background }
    }

    /// Chooses the patches for a batch of this `length`, and returns how many cells they cost.
    fn plan_patches(&mut self, length: u64) -> u64 {
        let reach = length as usize * self.kernel.radius();
        self.patch_stepper.plan(&mut self.cells, reach)
    }

    /// A batch for the workers, if that is cheaper than stepping so many `patch_cells`.
    fn plan_for_workers(&self, patch_cells: u64, left: u64) -> Option<WorkerBatch> {
        let patch_cost = self.batch_length.cost_of_a_generation(patch_cells);
        WorkerBatch::plan(&self.cells, &self.kernel, &self.settings, self.next_batch(left), patch_cost)
    }

    fn step_on_workers(&mut self, batch: WorkerBatch, progress: &mut dyn FnMut(u64)) -> Result<u64> {
        let partition = batch.partition().clone();
        if self.recompile_if_worthwhile(partition.rows as u64 * partition.cols as u64, batch.generations())? {
            return Ok(0);
        }
        self.notes = partition.notes.clone();
        let workers = match &mut self.workers {
            Some(workers) => {
                workers.reshape(partition)?;
                workers
            }
            None => {
                let channel = self.settings.launcher.launch(partition.bands.len(), &self.settings.cancel)?;
                self.workers.insert(Workers::new(channel, self.kernel.rule(), partition, &self.settings))
            }
        };
        batch.run(&mut self.cells, &self.kernel, workers, progress)?;
        self.finish_batch(batch.generations())?;
        Ok(batch.generations())
    }

    /// Notes a batch of this `length` as done, and refuses a pattern that has moved too far.
    fn finish_batch(&mut self, length: u64) -> Result<()> {
        self.last_batch = if self.background.repeats_after(length) { Some(length) } else { None };
        if let Some(changed) = Rect::around(&self.cells.changed) {
            let first = changed.origin;
            let last = changed.end().moved(-1, -1);
            if first.x.min(first.y) < -FARTHEST || last.x.max(last.y) > FARTHEST {
                refuse!("the pattern moves past the limit of 2^61 from the origin");
            }
        }
        Ok(())
    }

    /// Fails if a worker has died while it had nothing to do.
    fn check_workers(&mut self) -> Result<()> {
        if let Some(workers) = &mut self.workers {
            let check = workers.health_check()?;
            check()?;
        }
        Ok(())
    }
}

fn new_kernel(rule: CompiledRule, settings: &Settings) -> Result<Kernel> {
    let isa = settings.isa_here();
    Kernel::new(rule, isa).ok_or_else(|| Error::refused(format!("this CPU lacks {}", isa.name())))
}

impl Engine for Tiles {
    fn name(&self) -> &'static str {
        "tiles"
    }

    fn load(&mut self, cells: Cells, _source: Option<&Source>, elapsed: u64) -> Result<bool> {
        self.set_pattern(cells.into_sparse()?)?;
        self.generation = self.first_generation.wrapping_add(elapsed);
        Ok(true)
    }

    fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        self.check_not_lost()?;
        // Any early return leaves this set.
        self.is_lost = true;
        let mut even_length = self.batch_length.dividing(generations);
        let mut last_progress = Instant::now();
        let mut done = 0;
        while done < generations {
            self.settings.cancel.check()?;
            let left = generations - done;
            let length = even_length.unwrap_or(self.batch_length.current()).min(left);
            let stepped =
                self.step_batch(length, left, &mut |more| progress(done + more)).map_err(Error::midway)?;
            if stepped == 0 {
                even_length = self.batch_length.dividing(left);
            }
            done += stepped;
            self.generation = self.generation.wrapping_add(stepped);
            if last_progress.elapsed() > PROGRESS_INTERVAL {
                last_progress = Instant::now();
                self.check_workers()?;
                progress(done);
            }
        }
        self.is_lost = false;
        Ok(())
    }

    fn populations(&mut self) -> Result<Vec<u64>> {
        self.check_not_lost()?;
        Ok(self.cells.populations().to_vec())
    }

    fn bounds(&mut self) -> Result<Rect> {
        Ok(self.pattern()?.bounds())
    }

    fn read_window(&mut self, window: Rect) -> Result<Grid> {
        self.pattern()?.window(window.origin, window.rows, window.cols)
    }

    fn write_window(&mut self, window: Rect, cells: &[u8]) -> Result<()> {
        let mut pattern = self.pattern()?.clone();
        for row in 0..window.rows {
            let states = &cells[row * window.cols..(row + 1) * window.cols];
            pattern.set_row(window.origin.moved(0, row as i64), states)?;
        }
        self.set_pattern(pattern)
    }

    fn live_cells(&mut self) -> Result<Cow<'_, Sparse>> {
        Ok(Cow::Borrowed(self.pattern()?))
    }

    fn write(&mut self, output: &mut Output, request: &WriteRequest) -> Result<()> {
        let pattern = self.pattern()?;
        output.write(|out| {
            format::write_sparse(out, request.format, request.metadata, pattern, request.elapsed)
        })
    }

    fn statistics(&mut self) -> Result<Statistics> {
        if let Some(workers) = &mut self.workers {
            return workers.statistics();
        }
        let bounds = self.cells.pattern().bounds();
        Ok(Statistics {
            rows: bounds.rows,
            cols: bounds.cols,
            isa: self.kernel.isa(),
            method: self.kernel.method(),
            schedule: self.patch_stepper.schedule(),
            halo_depth: 1,
            workers: Vec::new(),
            parallel_time: Duration::ZERO,
        })
    }

    fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}
