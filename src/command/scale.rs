//! `sim scale`: run a process-count scaling experiment.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::arguments::{self, KernelChoice, RuleArguments};
use crate::console::{self, Console};
use crate::coordinator::{MOST_WORKERS, Transport};
use crate::error::{Error, Result, refuse};
use crate::format::{Format, Output, ReadOptions};
use crate::study::program::Template;
use crate::study::scale::grids::Grids;
use crate::study::scale::runner::{Rejection, Runner, Workload};
use crate::study::scale::{Experiment, Series, Setting};
use crate::study::workdir::Workdir;
use crate::system::interrupts::Interrupts;
use crate::system::{self, linux};
use crate::view::plot;

/// The grid of a bare `sim scale`, and of one with a `--command`, which may be a thousand times slower.
const USUAL_SIDE: usize = 6000;
const USUAL_SIDE_FOR_COMMAND: usize = 200;
const USUAL_SECONDS: f64 = 2.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// The starting grid [default: a random one]
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["rows", "cols", "seed"])]
    input: Option<PathBuf>,
    /// Rows of the random grid
    #[arg(long, value_name = "N", requires = "cols", value_parser = arguments::side())]
    rows: Option<usize>,
    /// Columns of the random grid
    #[arg(long, value_name = "N", requires = "rows", value_parser = arguments::side())]
    cols: Option<usize>,
    /// Seed of the random grid
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many generations [default: 100; with no grid given, about two seconds' worth]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    #[command(flatten)]
    rule: RuleArguments,
    /// The input's format
    #[arg(long, value_name = "F", ignore_case = true, requires = "input")]
    from: Option<Format>,
    #[command(flatten)]
    console: Console,

    /// Process counts, such as 1,2,4,8 [default: powers of two up to the CPUs]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = arguments::workers, help_heading = "Settings")]
    processes: Vec<usize>,
    /// Let the rows grow with the workers
    #[arg(long, help_heading = "Settings")]
    weak: bool,
    /// Transports to compare: shm, pipe
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "shm",
        hide_possible_values = true,
        help_heading = "Settings"
    )]
    transport: Vec<Transport>,
    /// Halo depths to compare
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "1", value_parser = arguments::side(), help_heading = "Settings")]
    halo_depth: Vec<usize>,
    /// Kernels to compare
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "auto",
        help_heading = "Settings"
    )]
    kernel: Vec<KernelChoice>,
    /// Also measure your own program, with {input}, {output}, {p} and {generations}
    #[arg(long, value_name = "CMD", help_heading = "Settings")]
    command: Option<String>,

    /// Timed runs of each setting
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = arguments::side(), help_heading = "Method")]
    runs: usize,
    /// Untimed runs of each setting before those
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Method")]
    warmup: u32,
    /// Seconds that one run may take
    #[arg(long, value_name = "S", default_value = "600", value_parser = arguments::seconds, help_heading = "Method")]
    timeout: Duration,
    /// Where its files go; choose a local disk [default: the temporary folder]
    #[arg(long, value_name = "DIR", help_heading = "Method")]
    workdir: Option<PathBuf>,

    /// Write one row a setting as CSV
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    csv: Option<PathBuf>,
    /// Write every run as JSON
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    json: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    markdown: Option<PathBuf>,
    /// Draw speed-up, efficiency and the time split as SVG
    #[arg(long, value_name = "FILE.svg", help_heading = "Results")]
    plot: Option<PathBuf>,
}

/// The measurements so far, and the files that wait for them. A signal publishes them too.
struct Results {
    experiment: Experiment,
    files: [Option<Output>; 4],
}

impl Results {
    fn publish(&mut self) -> Result<()> {
        let summary = self.experiment.summary();
        let is_stdout_free = !self.files.iter().flatten().any(Output::is_stdout);
        let [csv, json, markdown, plot] = std::mem::take(&mut self.files);
        let saved = [
            csv.map(|file| file.save(|out| summary.csv().write_csv(out))),
            json.map(|file| file.save_json(&summary)),
            markdown.map(|file| file.save(|out| out.write_all(summary.markdown().as_bytes()))),
            plot.map(|file| file.save(|out| out.write_all(plot::svg(&summary)?.as_bytes()))),
            is_stdout_free.then(|| console::print(summary.text())),
        ];
        saved.into_iter().flatten().collect()
    }
}

impl Arguments {
    pub fn run(&self, interrupts: &Interrupts) -> Result<()> {
        let (series, counts) = (self.series()?, self.counts());
        let template = self.command.as_deref().map(Template::parse).transpose()?;
        if self
            .plot
            .as_ref()
            .and_then(|path| path.extension())
            .is_some_and(|extension| !extension.eq_ignore_ascii_case("svg"))
        {
            refuse!("--plot draws SVG\nhelp: give it a name that ends in .svg");
        }
        // On a signal these files are finished rather than removed, so they get no clean-up actions.
        let paths = [&self.csv, &self.json, &self.markdown, &self.plot];
        let files = Output::create_all(
            paths,
            &Vec::from_iter(self.input.iter().chain(&self.rule.file())),
            &Interrupts::default(),
        )?;
        let workdir = Workdir::create(self.workdir.as_deref(), interrupts)?;
        let grids = self.grids()?;
        let mut runner = Runner {
            scene: &grids.scene,
            read_arguments: self.read_arguments(grids.scene.format),
            generations: self.generations.unwrap_or(100),
            template: template.as_ref(),
            timeout: self.timeout,
            workdir: &workdir,
        };
        let workloads = self.workloads(&grids, &mut runner, &counts)?;

        let setting = |series: &Series, (&processes, workload): (&usize, &Workload)| Setting {
            series: series.clone(),
            processes,
            rows: workload.rows,
            cols: workload.cols,
            runs: Vec::new(),
            failure: None,
        };
        let experiment = Experiment {
            version: env!("CARGO_PKG_VERSION"),
            cpu: linux::cpu_name(),
            cores: system::cpus(),
            input: grids.name.clone(),
            rule: grids.scene.rule.name.clone(),
            edges: grids.scene.space.name(),
            generations: runner.generations,
            weak: self.weak,
            warmup: self.warmup as usize,
            command: template.as_ref().map(|template| template.text.clone()),
            complete: false,
            settings: series
                .iter()
                .flat_map(|series| counts.iter().zip(&workloads).map(move |count| setting(series, count)))
                .collect(),
        };
        let results = Arc::new(Mutex::new(Results { experiment, files }));
        let so_far = results.clone();
        let on_signal = interrupts.on_signal(move || {
            if let Err(error) = so_far.lock().unwrap_or_else(PoisonError::into_inner).publish() {
                console::error(error);
            }
        });
        let measured = self.measure(&runner, &workloads, &results);
        drop(on_signal);
        let published = results.lock().unwrap_or_else(PoisonError::into_inner).publish();
        measured.and(published)
    }

    /// Takes the settings in turn, round after round, so that drift in the machine hits all alike.
    fn measure(&self, runner: &Runner, workloads: &[Workload], results: &Mutex<Results>) -> Result<()> {
        let lock = || results.lock().unwrap_or_else(PoisonError::into_inner);
        let (settings, rounds) = (lock().experiment.settings.len(), self.warmup as usize + self.runs);
        let mut progress = self.console.progress(0, (settings * rounds) as u64, "runs");
        let mut verdict = Ok(());
        for turn in 0..settings * rounds {
            progress.set(turn as u64);
            let (round, index) = (turn / settings, turn % settings);
            let setting = lock().experiment.settings[index].clone();
            if setting.failure.is_some() {
                continue;
            }
            let outcome = runner.measure(&setting, &workloads[index % workloads.len()])?;
            let setting = &mut lock().experiment.settings[index];
            match outcome {
                Ok(run) => setting.runs.extend((round >= self.warmup as usize).then_some(run)),
                Err(Rejection::Wrong(why)) => {
                    (verdict, setting.failure, setting.runs) =
                        (Err(Error::WrongResult), Some(why), Vec::new())
                }
                Err(Rejection::Broken(why)) => {
                    verdict = verdict.and(Err(Error::Failed(format!("at -p {}, {why}", setting.processes))));
                    (setting.failure, setting.runs) = (Some(why), Vec::new());
                }
            }
        }
        lock().experiment.complete = true;
        verdict
    }

    fn counts(&self) -> Vec<usize> {
        let usual =
            (0..).map(|power| 1 << power).take_while(|&count| count <= system::cpus().min(MOST_WORKERS));
        let mut counts = if self.processes.is_empty() { usual.collect() } else { self.processes.clone() };
        counts.push(1);
        counts.sort();
        counts.dedup();
        counts
    }

    fn series(&self) -> Result<Vec<Series>> {
        if self.transport.contains(&Transport::Mpi) {
            refuse!(
                "MPI ranks are started by mpirun\nhelp: use --command 'mpirun -n {{p}} sim -i {{input}} -o {{output}} -g {{generations}} --transport mpi'"
            );
        }
        let mut all = Vec::from_iter(self.command.as_ref().map(|_| Series {
            program: "command",
            transport: None,
            halo_depth: None,
            kernel: None,
        }));
        for transport in &self.transport {
            for &depth in &self.halo_depth {
                for kernel in &self.kernel {
                    let kernel = kernel.isa()?.map_or("auto", |isa| isa.name());
                    let series = Series {
                        program: "sim",
                        transport: Some(transport.name()),
                        halo_depth: Some(depth),
                        kernel: Some(kernel),
                    };
                    if !all.contains(&series) {
                        all.push(series);
                    }
                }
            }
        }
        Ok(all)
    }

    fn grids(&self) -> Result<Grids> {
        let options = ReadOptions { format: self.from, ..self.rule.options()? };
        let side = if self.command.is_some() { USUAL_SIDE_FOR_COMMAND } else { USUAL_SIDE };
        match &self.input {
            Some(path) => Grids::from_file(path, &options, self.console),
            None => {
                Ok(Grids::random(&options, self.rows.unwrap_or(side), self.cols.unwrap_or(side), self.seed))
            }
        }
    }

    fn read_arguments(&self, format: Format) -> Vec<OsString> {
        // A generated grid is ox, even if by chance it has only the symbols of another rule.
        let rule = self
            .rule
            .rule
            .as_deref()
            .or(self.input.is_none().then_some("ox"))
            .map(|rule| format!("--rule={rule}"));
        let edges = self.rule.edges.map(|edges| format!("--edges={}", edges.name()));
        [Some(format!("--from={}", format.name())), rule, edges]
            .into_iter()
            .flatten()
            .map(OsString::from)
            .collect()
    }

    /// One for each of `counts`. For a bare experiment it also sets the runner's generations.
    fn workloads(&self, grids: &Grids, runner: &mut Runner, counts: &[usize]) -> Result<Vec<Workload>> {
        let (mut first, trial) = runner.workload(grids, 1)?;
        let is_bare = self.input.is_none()
            && self.rows.is_none()
            && self.generations.is_none()
            && self.command.is_none();
        if let Some(report) = trial.report.filter(|_| is_bare) {
            runner.generations *= ((USUAL_SECONDS / report.seconds.step).round() as u64).max(1);
            first = runner.workload(grids, 1)?.0;
        }
        let workload = |&count: &usize| {
            if self.weak && count > 1 { Ok(runner.workload(grids, count)?.0) } else { Ok(first.clone()) }
        };
        counts.iter().map(workload).collect()
    }
}
