//! The main job, from the input file to the output file.

use std::io::{self, Write};

use sim::internal::coordinator::Settings;
use sim::internal::format::{self, Cells, Input, Metadata, ReadOptions, Source, Target};
use sim::internal::os::{Output, Outputs, memory};
use sim::internal::render::picture::PictureOptions;
use sim::internal::simulation::populations::Populations;
use sim::internal::simulation::report::Report;
use sim::internal::simulation::snapshots::{SnapshotOptions, Snapshots};
use sim::internal::simulation::{Animation, Observer, run_to};
use sim::internal::wording::count;
use sim::{Result, Simulation};

use crate::console::{self, Console};

pub struct Job {
    pub read: ReadOptions,
    /// `None` keeps the input's format.
    pub target: Option<Target>,
    /// `None` leaves it to the input, and else takes the usual number.
    pub generations: Option<u64>,
    /// Generations between the frames of a GIF, and between counts of the populations.
    pub every: u64,
    pub snapshots: Option<SnapshotOptions>,
    pub picture: PictureOptions,
    pub settings: Settings,
    pub console: Console,
}

/// The files that a job fills.
pub struct Files {
    pub output: Output,
    pub populations: Option<Output>,
    pub trace: Option<Output>,
    /// The guard that created them.
    pub guard: Outputs,
}

impl Job {
    /// Runs the job, and commits its files.
    pub fn run(
        &self,
        source: &Source,
        Files { mut output, populations, trace, guard }: Files,
    ) -> Result<Report> {
        if source.file.metadata().is_ok_and(|input| output.replaces(&input)) {
            output = output.synced();
        }
        let mut simulation =
            Simulation::read(source, &self.read, self.settings.clone(), &mut |input| self.vet(input))?;
        guard.spare(&simulation.metadata().rule.file)?;
        let target = self.target(simulation.metadata());
        console::spare_terminal(&output, target, simulation.metadata())?;
        let generations = self.generations(simulation.metadata());
        simulation.check_target(target)?;
        if let Some(warning) = target.misnamed(&output.path).filter(|_| self.target.is_none()) {
            self.console.warn(warning);
        }
        self.console.tell(&simulation.take_remarks());
        simulation.supervise(&mut output)?;
        if let Target::Text(format) = target {
            simulation.reserve(&mut output, format)?;
        }
        let start = |options| Snapshots::start(options, &mut simulation, source, generations);
        let mut snapshots = self.snapshots.as_ref().map(start).transpose()?;
        self.console.tell(&simulation.take_remarks());

        let resumed_from = simulation.generation();
        if let Some(file) = populations.as_ref().filter(|_| resumed_from > 0) {
            self.console.warn(format_args!(
                "{} will start at generation {resumed_from}, where the run resumes; to keep earlier counts, \
                 give each run its own file",
                file.name
            ));
        }
        let Metadata { rule, topology, .. } = simulation.metadata().clone();
        let mut census = populations
            .as_ref()
            .map(|_| Populations::new(self.every, rule.transition.states(), topology.is_bounded()));
        let mut observers =
            Vec::from_iter(snapshots.as_mut().map(|snapshots| snapshots as &mut dyn Observer));
        observers.extend(census.as_mut().map(|census| census as &mut dyn Observer));
        match target {
            Target::Text(format) => {
                self.step(&mut simulation, observers, None)?;
                simulation.write(&mut output, format, true)?;
            }
            Target::Png => {
                self.step(&mut simulation, observers, None)?;
                simulation.write_as(&mut output, target, self.picture)?;
            }
            Target::Gif => {
                let name = output.name.clone();
                output.write(|out| {
                    let mut gif =
                        Animation::start(out, &name, &mut simulation, generations, self.every, self.picture)?;
                    self.step(&mut simulation, observers, Some(&mut gif))?;
                    gif.finish(&mut simulation)
                })?;
            }
        }
        self.console.tell(&simulation.take_remarks());
        let (report, spans) = Report::close(simulation, resumed_from, || output.commit())?;

        let title = format!("{}, {}", report.grid_and_rule(), count(report.generations, "generation"));
        if let Some((file, census)) = populations.zip(census) {
            save_chart_or_data(file, || census.svg(&title, &rule), |out| census.write_csv(out))?;
        }
        if let Some(file) = trace {
            let title = format!("{title}, {} schedule, {}", report.schedule, report.transport);
            save_chart_or_data(file, || spans.svg(&title), |out| spans.write_json(out))?;
        }
        Ok(report)
    }

    fn target(&self, metadata: &Metadata) -> Target {
        self.target.unwrap_or(Target::Text(metadata.format))
    }

    fn generations(&self, metadata: &Metadata) -> u64 {
        metadata.generations_to_run(self.generations)
    }

    /// Refuses what could only fail after the run.
    fn vet(&self, input: &Input<Cells>) -> Result<()> {
        input.metadata.check_generations(0, self.generations(&input.metadata))?;
        let (rows, cols) = input.cells.size();
        match self.target(&input.metadata) {
            Target::Text(format) => format::check_output(format, &input.metadata).map(drop),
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

/// A name that ends in `.svg` asks for the chart.
fn save_chart_or_data(
    file: Output,
    chart: impl FnOnce() -> io::Result<String>,
    data: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match format::extension(&file.path) == "svg" {
        true => file.save(|out| out.write_all(chart()?.as_bytes())),
        false => file.save(data),
    }
}
