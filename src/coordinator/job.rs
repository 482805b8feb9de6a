//! The main job, from the input file to the output file.

use std::path::Path;
use std::time::Instant;

use super::plan::Settings;
use super::report::{Phases, Report, WorkerReport};
use super::simulation::Simulation;
use super::snapshots::{SnapshotOptions, Snapshots};
use crate::console::Console;
use crate::error::{Error, Result, refuse};
use crate::format::{self, Cells, Input, Output, ReadOptions, Scene, Source, Space, Target};
use crate::system::interrupts::Interrupts;
use crate::system::memory;
use crate::view::picture::{self, Film, PictureOptions};
use crate::wording::path_name;

pub struct Job<'a> {
    pub read: ReadOptions,
    /// `None` keeps the input's format.
    pub target: Option<Target>,
    pub generations: u64,
    /// Generations between snapshots, and between the frames of a GIF.
    pub every: u64,
    pub snapshots: Option<SnapshotOptions>,
    pub picture: PictureOptions,
    pub settings: Settings,
    pub console: Console,
    pub interrupts: &'a Interrupts,
}

/// Adds the time since its last use to a phase.
struct Stopwatch(Instant);

impl Stopwatch {
    fn charge(&mut self, phase: &mut f64) {
        *phase += std::mem::replace(&mut self.0, Instant::now()).elapsed().as_secs_f64();
    }
}

/// A job under way.
struct Execution<'a> {
    job: &'a Job<'a>,
    watch: Stopwatch,
    seconds: Phases,
}

impl Job<'_> {
    /// Runs the job, and commits `output`.
    pub fn run(&self, source: &Source, mut output: Output) -> Result<Report> {
        let started = Instant::now();
        let mut run = Execution { job: self, watch: Stopwatch(started), seconds: Phases::default() };
        if output.replaces(source.file.metadata()) {
            output = output.synced();
        }
        let (mut simulation, fingerprint) = run.load(source)?;
        if let Target::Text(format) = self.target(&simulation.scene) {
            simulation.reserve(&output, format)?;
        }
        let snapshots = self
            .snapshots
            .as_ref()
            .map(|options| Snapshots::lock(options, self.settings.sharing(), self.interrupts))
            .transpose()?;
        if let Some(snapshots) = &snapshots {
            let fingerprint = fingerprint.map_or_else(|| source.fingerprint(), Ok);
            let fingerprint =
                fingerprint.map_err(|error| Error::Failed(format!("can't read {}: {error}", source.name)))?;
            match snapshots.claim(&simulation, fingerprint, self.generations)? {
                Some((generation, path)) => {
                    self.resume(&mut simulation, generation, &path)?;
                    snapshots.prune(&simulation)?;
                }
                None => snapshots.save(&mut simulation)?,
            }
            run.watch.charge(&mut run.seconds.snapshots);
        }
        let resumed_from = simulation.elapsed;
        run.produce(&mut simulation, snapshots.as_ref(), &output)?;

        // On the plane, only now is there a plan that was really used.
        if simulation.scene.space == Space::Plane && self.generations > 0 {
            simulation.team.plan.notes(self.settings).iter().for_each(|note| self.console.note(note));
        }

        let parallel_time = simulation.team.parallel_time;
        let mut report = self.report(simulation, resumed_from)?;
        output.commit()?;
        run.watch.charge(&mut run.seconds.write);
        let total = started.elapsed();
        report.seconds = Phases {
            total: total.as_secs_f64(),
            serial: total.saturating_sub(parallel_time).as_secs_f64(),
            ..run.seconds
        };
        Ok(report)
    }

    fn target(&self, scene: &Scene) -> Target {
        self.target.unwrap_or(Target::Text(scene.format))
    }

    /// Refuses what could only fail after the run. Returns warnings.
    fn check(&self, input: &Input<Cells>) -> Result<Vec<String>> {
        let scene = &input.scene;
        if scene.generation.checked_add(self.generations).is_none() {
            refuse!(
                "generation {} and {} more is past the limit of 2^64 - 1",
                scene.generation,
                self.generations
            );
        }
        match self.target(scene) {
            Target::Text(format) => Ok(format::check_output(format, scene)?.into_iter().collect()),
            Target::Png | Target::Gif => {
                let (rows, cols) = input.cells.size();
                let cells = (rows * cols) as u128;
                memory::check(format_args!("a picture of {rows} x {cols} cells"), cells, cells)?;
                self.picture.check(rows, cols).map(|()| Vec::new())
            }
        }
    }

    fn resume(&self, simulation: &mut Simulation, generation: u64, path: &Path) -> Result<()> {
        let (scene, plan) = (&simulation.scene, &simulation.team.plan);
        let size = (scene.space != Space::Plane).then_some((plan.rows, plan.cols));
        let (source, options) =
            (Source::open(path)?, ReadOptions::like(scene, Some(Snapshots::format(scene))));
        let mut load = |cells: Cells| match size {
            Some((rows, cols)) if cells.size() != (rows, cols) => {
                refuse!(
                    "{} is not a grid of {rows} x {cols}\nhelp: remove it, to resume from the snapshot before",
                    source.name
                )
            }
            _ => simulation.load(&source, cells),
        };
        if !source.probe(&options).map_or(Ok(false), |input| load(input.cells))? {
            load(Cells::Grid(source.read(&options)?.cells))?;
        }
        simulation.elapsed = generation;
        self.console.note(format_args!("resuming from generation {generation} in {}", path_name(path)));
        Ok(())
    }

    /// Takes the workers' totals, and ends them. The times are left to the caller.
    fn report(&self, mut simulation: Simulation, resumed_from: u64) -> Result<Report> {
        let totals = simulation.team.totals()?;
        let (scene, team) = (&simulation.scene, &simulation.team);
        let workers = team.plan.bands.iter().zip(totals).map(|(band, totals)| WorkerReport {
            first_row: band.start,
            rows: band.len(),
            compute_seconds: totals.compute.as_secs_f64(),
            wait_seconds: totals.wait.as_secs_f64(),
            messages: totals.messages_sent,
            bytes_sent: totals.bytes_sent,
        });
        Ok(Report {
            version: env!("CARGO_PKG_VERSION").into(),
            rows: team.plan.rows,
            cols: team.plan.cols,
            generations: self.generations,
            resumed_from,
            rule: scene.rule.name.clone(),
            edges: scene.space.name().into(),
            kernel: team.isa.name().into(),
            method: team.method.clone(),
            transport: self.settings.transport.name().into(),
            halo_depth: team.plan.pace.halo_depth,
            seconds: Phases::default(),
            workers: workers.collect(),
        })
    }
}

impl Execution<'_> {
    /// Gets the input into the workers. Returns its fingerprint too, if that came for free.
    fn load(&mut self, source: &Source) -> Result<(Simulation, Option<u128>)> {
        let job = self.job;
        let mut guess = source.probe(&job.read);
        loop {
            let input = match guess.take() {
                Some(input) => input,
                None => source.read(&job.read)?.into(),
            };
            let warnings = job.check(&input)?;
            self.watch.charge(&mut self.seconds.read);
            let mut simulation =
                Simulation::start(input.scene, input.cells.size(), job.settings, job.interrupts)?;
            self.watch.charge(&mut self.seconds.start);
            if simulation.load(source, input.cells)? {
                self.watch.charge(&mut self.seconds.read);
                input.remarks.tell(job.console);
                warnings.iter().for_each(|warning| job.console.warn(warning));
                if simulation.scene.space != Space::Plane {
                    simulation.team.plan.notes(job.settings).iter().for_each(|note| job.console.note(note));
                }
                return Ok((simulation, input.fingerprint));
            }
        }
    }

    /// Steps to the last generation, and fills `output`.
    fn produce(
        &mut self,
        simulation: &mut Simulation,
        snapshots: Option<&Snapshots>,
        output: &Output,
    ) -> Result<()> {
        let (job, scene) = (self.job, simulation.scene.clone());
        match job.target(&scene) {
            Target::Text(format) => {
                self.step(simulation, snapshots, None)?;
                simulation.write_last(output, format)
            }
            Target::Png => {
                self.step(simulation, snapshots, None)?;
                let grid = simulation.grid()?;
                output.write(|out| picture::write_png(out, &output.name, &scene.rule, &grid, job.picture))
            }
            Target::Gif => output.write(|out| {
                let mut film = Film::start(
                    out,
                    &output.name,
                    &scene,
                    &*simulation.grid()?,
                    job.generations,
                    job.picture,
                )?;
                self.step(simulation, snapshots, Some(&mut film))?;
                film.finish(job.console)
            }),
        }
    }

    fn step(
        &mut self,
        simulation: &mut Simulation,
        snapshots: Option<&Snapshots>,
        mut film: Option<&mut Film>,
    ) -> Result<()> {
        let Job { generations, every, console, .. } = *self.job;
        let every = if snapshots.is_some() || film.is_some() { every } else { u64::MAX };
        let mut progress = console.progress(simulation.elapsed, generations, "generations");
        while simulation.elapsed < generations {
            let stop = (simulation.elapsed / every + 1).saturating_mul(every).min(generations);
            simulation.advance_to(stop, &mut |done| progress.set(done))?;
            self.watch.charge(&mut self.seconds.step);
            if let Some(snapshots) = snapshots {
                snapshots.save(simulation)?;
                self.watch.charge(&mut self.seconds.snapshots);
            }
            if let Some(film) = &mut film {
                film.add(&*simulation.grid()?)?;
                self.watch.charge(&mut self.seconds.write);
            }
        }
        Ok(())
    }
}
