//! Steps the plane, a *stretch* of generations at a time.
//!
//! Nothing travels faster than the rule's radius a generation, which makes a stretch's *reach*. If all
//! within reach of a cell ended the last stretch as it began it, the cell will do so in the next. So only
//! the surroundings of what has just changed are stepped, and still lifes and most oscillators sleep.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use sim_io::format::{self, Cells, Format, Metadata};
use sim_kernel::{Isa, Kernel};
use sim_model::grid::{FARTHEST, Grid, Rect, Sparse};
use sim_model::{Error, Result, Topology, refuse};
use sim_worker::protocol::Totals;

use super::background::Background;
use super::band_job::BandJob;
use super::live_cells::LiveCells;
use super::patch_job::PatchJob;
use super::sheets::Sheets;
use super::stretch::Stretch;
use super::surface::Surface;
use crate::bands::{Partition, Settings, Statistics, Workers};

pub struct Plane {
    cells: LiveCells,
    background: Background,
    /// The absolute one, whose parity a background may follow.
    generation: u64,
    /// The generations over which `cells.changed` changed. `None` if that says nothing of the next stretch.
    last_stretch: Option<u64>,
    stretch: Stretch,
    patch_job: PatchJob,
    sheets: Sheets,
    /// From the first stretch that needs them.
    workers: Option<Workers>,
    settings: Settings,
    /// Spent on stepping.
    time: Duration,
    /// A step that failed or was cancelled leaves cells of no known generation.
    is_lost: bool,
    notes: Vec<String>,
}

impl Plane {
    /// `cells` are those of `generation` generations after the metadata's start.
    pub fn start(metadata: &Metadata, cells: Cells, generation: u64, settings: &Settings) -> Result<Plane> {
        let (transition, surface) = (&metadata.rule.transition, Surface::of(metadata.topology));
        let (background, pattern) = (Background::of(&metadata.rule)?, cells.into_sparse()?);
        if !surface.holds(pattern.bounds()) {
            refuse!("the pattern doesn't fit between the edges of its {}", metadata.topology.name());
        }
        let isa = settings.isa.unwrap_or_else(Isa::fastest);
        let Some(kernel) = Kernel::new(transition.clone(), isa) else {
            refuse!("this CPU lacks {}", isa.name())
        };
        let stretch = Stretch::new(&kernel);
        Ok(Plane {
            cells: LiveCells::new(pattern, surface, transition.states()),
            background,
            generation: metadata.generation.wrapping_add(generation),
            last_stretch: None,
            sheets: Sheets::new(kernel, settings.schedule, stretch.longest() as usize),
            stretch,
            patch_job: PatchJob::default(),
            workers: None,
            settings: settings.clone(),
            time: Duration::ZERO,
            is_lost: false,
            notes: Vec::new(),
        })
    }

    /// Tells `progress` now and then how many of the generations are done.
    pub fn step(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
        self.pattern()?;
        self.is_lost = true;
        let (started, divisor) = (Instant::now(), self.stretch.dividing(generations));
        let (mut done, mut told) = (0, started);
        while done < generations {
            self.settings.cancel.check()?;
            let left = generations - done;
            let stretch = divisor.unwrap_or(self.stretch.usual()).min(left);
            let stepped = self.advance(stretch, left, &mut |stepped| progress(done + stepped))?;
            (done, self.generation) = (done + stepped, self.generation.wrapping_add(stepped));
            if told.elapsed() > PROGRESS_INTERVAL {
                told = Instant::now();
                if let Some(workers) = &mut self.workers {
                    workers.check()?()?;
                }
                progress(done);
            }
        }
        (self.time, self.is_lost) = (self.time + started.elapsed(), false);
        Ok(())
    }

    /// Steps by `stretch`, or by more of the generations that are `left`, and returns by how many.
    fn advance(&mut self, stretch: u64, left: u64, progress: &mut dyn FnMut(u64)) -> Result<u64> {
        // What changed over the workers' long stretch is a fair guess at how busy a short one would be.
        if self.last_stretch.is_some_and(|last| last > self.stretch.longest())
            && let (_, Some(job)) = self.plan(stretch, left)
        {
            return self.step_on_workers(job, progress);
        }
        if !self.last_stretch.is_some_and(|last| stretch.is_multiple_of(last)) {
            self.cells.wake();
        }
        if self.cells.changed.is_empty() {
            // The whole pattern repeats.
            return Ok(left - left % stretch);
        }
        let (cells, job) = self.plan(stretch, left);
        if let Some(job) = job {
            return self.step_on_workers(job, progress);
        }
        if stretch == self.stretch.usual() && self.last_stretch == Some(stretch) {
            self.stretch.learn(cells, self.cells.pattern.tiles().len(), left);
        }
        let inverts = self.inverts();
        self.patch_job.run(
            &mut self.cells,
            &mut self.sheets,
            stretch as usize,
            inverts,
            &self.settings.cancel,
        )?;
        self.finish(stretch)
    }

    /// Plans the patches of a `stretch`. Returns their cells, and a job for the workers if that is cheaper.
    fn plan(&mut self, stretch: u64, left: u64) -> (u64, Option<BandJob>) {
        let kernel = &self.sheets.kernel;
        let cells = self.patch_job.plan(&mut self.cells, stretch as usize * kernel.radius());
        let cost = self.stretch.cost(cells);
        (cells, BandJob::plan(&self.cells, self.background, (kernel, &self.settings), cost, left))
    }

    fn step_on_workers(&mut self, job: BandJob, progress: &mut dyn FnMut(u64)) -> Result<u64> {
        let (generations, inverts) = (job.generations, self.inverts());
        self.notes.clone_from(&job.partition.notes);
        job.run(
            &mut self.cells,
            inverts,
            &self.sheets.kernel,
            (&mut self.workers, &self.settings),
            progress,
        )?;
        self.finish(generations)
    }

    /// Whether the background is alive, so many generations from now.
    fn inverts(&self) -> impl Fn(u64) -> bool + use<> {
        let (background, now) = (self.background, self.generation);
        move |later| background.is_alive(now.wrapping_add(later))
    }

    fn finish(&mut self, stretch: u64) -> Result<u64> {
        self.last_stretch = self.background.repeats_after(stretch).then_some(stretch);
        if let Some(changed) = Rect::around(&self.cells.changed) {
            let (near, far) = (changed.origin, changed.end().moved(-1, -1));
            if near.x.min(near.y) < -FARTHEST || far.x.max(far.y) > FARTHEST {
                refuse!("the pattern moves past the limit of 2^61 from the origin");
            }
        }
        Ok(stretch)
    }

    /// The live cells. Under a B0 rule, they are those that differ from the background.
    pub fn pattern(&mut self) -> Result<&Sparse> {
        match self.is_lost {
            true => Err(Error::failed("the simulation was cancelled or has failed, and its grid is gone")),
            false => Ok(&self.cells.pattern),
        }
    }

    /// The live cells' bounding box.
    pub fn grid(&mut self) -> Result<Grid> {
        self.pattern()?.to_grid()
    }

    /// By state, with 0 for the background.
    pub fn populations(&mut self) -> Result<Vec<u64>> {
        self.pattern()?;
        Ok(self.cells.populations(self.sheets.kernel.transition().states()).to_vec())
    }

    pub fn write(
        &mut self,
        out: &mut dyn Write,
        format: Format,
        metadata: &Metadata,
        generation: u64,
    ) -> io::Result<()> {
        format::write_sparse(out, format, metadata, self.pattern()?, generation)
    }

    /// The workers' statistics. If none were needed, this thread counts as one, on the live cells' bounding box.
    pub fn statistics(&mut self) -> Result<Statistics> {
        if let Some(workers) = &mut self.workers {
            return workers.statistics();
        }
        let (kernel, Rect { rows, cols, .. }) = (&self.sheets.kernel, self.cells.pattern.bounds());
        let alone =
            Settings { workers: 1, halo_depth: 1, schedule: self.sheets.schedule(), ..self.settings.clone() };
        let partition = Partition::new(kernel.transition(), (1, 1), Topology::Dead, &alone)?;
        Ok(Statistics {
            partition: Partition { rows, cols, bands: std::iter::once(0..rows).collect(), ..partition },
            isa: kernel.isa(),
            method: kernel.method().into(),
            totals: vec![Totals { compute: self.time, ..Totals::default() }],
            parallel_time: Duration::ZERO,
        })
    }

    /// What the user has yet to hear.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}
