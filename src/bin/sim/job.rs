//! The main job, from the input file to the output file.

use std::path::PathBuf;

use sim_engine::bands::Settings;
use sim_engine::report::{self, Report};
use sim_engine::snapshots::{SnapshotOptions, Snapshots};
use sim_engine::{Animation, Observer, Simulation, run_to};
use sim_io::format::{self, Cells, Input, Metadata, ReadOptions, Separator, Source, Target};
use sim_io::output::{Output, Outputs, publish_all};
use sim_io::picture::PictureOptions;
use sim_lab::populations::Populations;
use sim_model::wording::count;
use sim_model::{Result, memory};

use crate::console::{self, Console};
use crate::no_effect;

pub struct Job {
    pub read: ReadOptions,
    pub output: OutputChoice,
    /// `None` leaves it to the input, and else takes the usual number.
    pub generations: Option<u64>,
    /// Generations between the frames of a GIF, and between counts of the populations.
    pub every: u64,
    pub snapshots: Option<SnapshotOptions>,
    pub picture: PictureOptions,
    pub settings: Settings,
    pub console: Console,
}

/// What the user has said of the output's format.
pub struct OutputChoice {
    pub path: PathBuf,
    pub to: Option<Target>,
    pub separator: Option<Separator>,
}

/// The files that a job fills.
pub struct Files {
    pub output: Output,
    pub populations: Option<Output>,
    pub trace: Option<Output>,
    pub report: Option<Output>,
    /// The guard that created them.
    pub guard: Outputs,
}

impl Job {
    /// Runs the job. Its files replace older ones only when all of them are whole.
    pub fn run(&self, source: &Source, files: Files) -> Result<Report> {
        let Files { mut output, mut populations, trace, report: report_file, guard } = files;
        if source.file.metadata().is_ok_and(|input| output.replaces(&input)) {
            output = output.synced();
        }
        if populations.is_some() || trace.is_some() || report_file.is_some() || self.snapshots.is_some() {
            output = output.outliving_its_reader();
        }
        let mut simulation =
            Simulation::read(source, &self.read, self.settings.clone(), &mut |input| self.vet(input))?;
        guard.spare(&simulation.metadata().rule.file)?;
        self.prepare(&mut simulation, &mut output)?;
        let generations = self.generations(simulation.metadata());
        let start = |options| Snapshots::start(options, &mut simulation, source, generations);
        let mut snapshots = self.snapshots.as_ref().map(start).transpose()?;
        self.console.tell(&simulation.take_notices());

        let resumed_from = simulation.generation();
        let title = title(&simulation, generations);
        match &mut populations {
            Some(file) => self.run_counting(&mut simulation, &mut output, snapshots.as_mut(), file)?,
            None => {
                let observers = snapshots.iter_mut().map(|snapshots| snapshots as &mut dyn Observer);
                self.step_and_write(&mut simulation, &mut output, observers.collect())?;
            }
        }
        self.console.tell(&simulation.take_notices());
        let (report, spans, result) = Report::close(simulation, resumed_from, || output.finish())?;

        let mut finished = Vec::from_iter(populations.map(Output::finish).transpose()?);
        if let Some(file) = trace {
            let spans = sim_lab::trace::Trace::new(spans);
            let title = format!("{title}, {} schedule, {}", report.schedule, report.transport);
            finished.push(if is_chart(&file) {
                file.finish_with(|out| out.write_all(spans.svg(&title)?.as_bytes()))?
            } else {
                file.finish_with(|out| spans.write_json(out))?
            });
        }
        if let Some(file) = report_file {
            finished.push(file.finish_with_json(&report)?);
        }
        finished.push(result);
        publish_all(finished)?;
        Ok(report)
    }

    /// Refuses an output that can't take the result, and says what it will lose.
    fn prepare(&self, simulation: &mut Simulation, output: &mut Output) -> Result<()> {
        let target = self.target(simulation.metadata());
        console::spare_terminal(output, target, simulation.metadata())?;
        simulation.check_target(target)?;
        if let Some(warning) = target.misnamed(&output.path).filter(|_| self.output.to.is_none()) {
            self.console.warn(warning);
        }
        let metadata = simulation.metadata();
        let mut unused = no_effect::in_reading(&self.read, metadata, Some(target));
        unused.extend(no_effect::of_separator(self.output.separator, target));
        if self.generations(metadata) == 0 && self.snapshots.is_none() {
            unused.extend(no_effect::of_edges(self.read.topology, target));
        }
        self.console.warn_all(unused);
        self.console.tell(&simulation.take_notices());
        simulation.supervise(output)?;
        simulation.reserve(output, target)
    }

    /// As `step_and_write`, while the populations go to `file`. Those of earlier runs come first.
    fn run_counting(
        &self,
        simulation: &mut Simulation,
        output: &mut Output,
        snapshots: Option<&mut Snapshots>,
        file: &mut Output,
    ) -> Result<()> {
        let (name, is_chart) = (file.name.clone(), is_chart(file));
        let generations = self.generations(simulation.metadata());
        simulation.supervise(file)?;
        file.write(|out| {
            let mut populations = if is_chart {
                Populations::chart(out, &name, simulation.metadata(), self.every, generations)
            } else {
                Populations::csv(out, &name, simulation.metadata(), self.every)?
            };
            let mut observers: Vec<&mut dyn Observer> = Vec::new();
            if let Some(snapshots) = snapshots {
                snapshots.replay_counts(simulation.generation(), &mut populations)?;
                observers.push(snapshots);
            }
            observers.push(&mut populations);
            self.step_and_write(simulation, output, observers)?;
            populations.finish(&title(simulation, generations))
        })
    }

    fn step_and_write(
        &self,
        simulation: &mut Simulation,
        output: &mut Output,
        observers: Vec<&mut dyn Observer>,
    ) -> Result<()> {
        match self.target(simulation.metadata()) {
            Target::Grid(format, separator) => {
                self.step(simulation, observers, None)?;
                simulation.write(output, format, separator, true)
            }
            Target::Png => {
                self.step(simulation, observers, None)?;
                simulation.write_as(output, Target::Png, self.picture)
            }
            Target::Gif => {
                let (name, generations) = (output.name.clone(), self.generations(simulation.metadata()));
                output.write(|out| {
                    let mut gif =
                        Animation::start(out, &name, simulation, generations, self.every, self.picture)?;
                    self.step(simulation, observers, Some(&mut gif))?;
                    gif.finish(simulation)
                })
            }
        }
    }

    fn target(&self, metadata: &Metadata) -> Target {
        Target::choose(&self.output.path, self.output.to, self.output.separator, metadata.format)
    }

    fn generations(&self, metadata: &Metadata) -> u64 {
        metadata.generations_to_run(self.generations)
    }

    /// Refuses what could only fail after the run.
    fn vet(&self, input: &Input<Cells>) -> Result<()> {
        input.metadata.check_generations(0, self.generations(&input.metadata))?;
        let (rows, cols) = input.cells.size();
        match self.target(&input.metadata) {
            Target::Grid(format, _) => format::check_output(format, &input.metadata).map(drop),
            Target::Png | Target::Gif if input.metadata.topology.is_bounded() => {
                let cells = rows as u128 * cols as u128;
                memory::check(format_args!("a picture of {rows} x {cols} cells"), cells, cells)?;
                self.picture.check(rows, cols)
            }
            Target::Png | Target::Gif => self.picture.check(rows, cols),
        }
    }

    fn step(
        &self,
        simulation: &mut Simulation,
        observers: Vec<&mut dyn Observer>,
        gif: Option<&mut dyn Observer>,
    ) -> Result<()> {
        let generations = self.generations(simulation.metadata());
        let mut progress = self.console.progress(simulation.generation(), generations, "generations");
        let mut all: Vec<&mut dyn Observer> = vec![&mut progress];
        all.extend(observers.into_iter().map(|observer| observer as &mut dyn Observer));
        all.extend(gif.map(|gif| gif as &mut dyn Observer));
        run_to(simulation, generations, &mut all)
    }
}

/// A name that ends in `.svg` asks for a chart, in place of the data.
fn is_chart(file: &Output) -> bool {
    format::extension(&file.path) == "svg"
}

/// What a chart says of the run.
fn title(simulation: &Simulation, generations: u64) -> String {
    let Metadata { rule, topology, .. } = simulation.metadata();
    let grid = report::grid_and_rule(simulation.size().unwrap_or_default(), topology.name(), &rule.name);
    format!("{grid}, {}", count(generations, "generation"))
}
