//! `sim scale`: run a process-count scaling experiment.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use sim_engine::bands::MOST_WORKERS;
use sim_io::format::{Format, ReadOptions, Symbols};
use sim_io::output::{Output, Outputs};
use sim_lab::program::Template;
use sim_lab::scale::experiment::{Experiment, Series};
use sim_lab::scale::grids::Grids;
use sim_lab::scale::plan::Plan;
use sim_lab::scale::summary::Summary;
use sim_lab::scale::{load, plot};
use sim_lab::workdir::Workdir;
use sim_model::grid::LONGEST_SIDE;
use sim_model::{Cancel, Result, refuse};
use sim_os::machine;
use sim_worker::band::Schedule;

use super::arguments::{self, KernelChoice, RuleArguments, Transport};
use crate::console::{self, Console};
use crate::no_effect;
use crate::status::Status;

/// The grid of a bare `sim scale`, and of one with a `--command`, which may be a thousand times slower.
const USUAL_SIDE: usize = 6000;
const USUAL_SIDE_FOR_COMMAND: usize = 200;
const USUAL_TIME: Duration = Duration::from_secs(2);

/// The arguments that `--load` would have to ignore.
#[rustfmt::skip]
const MEASURING: [&str; 23] = [
    "input", "rows", "cols", "seed", "generations", "rule", "edges", "rules_dir", "from", "processes", "sizes",
    "weak", "schedule", "transport", "halo_depth", "kernel", "command", "pin", "runs", "warmup", "timeout",
    "workdir", "symbols",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The starting grid [default: a random one]
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["seed", "sizes"])]
    input: Option<PathBuf>,
    /// Rows of the random grid, or of the grid in which the input is placed
    #[arg(long, value_name = "N", requires = "cols", value_parser = arguments::side())]
    rows: Option<usize>,
    /// Columns of that grid
    #[arg(long, value_name = "N", requires = "rows", value_parser = arguments::side())]
    cols: Option<usize>,
    /// Seed of the random grid
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many generations [default: the input's own number, or 100; with no grid given, about two seconds' worth]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    #[command(flatten)]
    rule: RuleArguments,
    /// The input's format
    #[arg(long, value_name = "F", ignore_case = true, value_parser = arguments::format(), requires = "input")]
    from: Option<Format>,
    #[command(flatten)]
    console: Console,

    /// Process counts, such as 1,2,4,8 [default: powers of two up to the CPUs]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = arguments::workers, help_heading = "Settings")]
    processes: Vec<usize>,
    /// The count that speed-ups are measured from [default: 1]
    #[arg(long, value_name = "N", value_parser = arguments::workers, help_heading = "Settings")]
    baseline: Option<usize>,
    /// Sizes of random grids to compare, such as 1000,2000x500 (rows by columns)
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = size, conflicts_with_all = ["rows", "cols"], help_heading = "Settings")]
    sizes: Vec<(usize, usize)>,
    /// Let the rows grow with the workers
    #[arg(long, help_heading = "Settings")]
    weak: bool,
    /// Schedules to compare: blocked, lockstep
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "blocked", value_parser = arguments::schedule(), hide_possible_values = true, help_heading = "Settings")]
    schedule: Vec<Schedule>,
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

    /// Keep each of sim's workers on a core of its own
    #[arg(long, help_heading = "Method")]
    pin: bool,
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

    /// Measure nothing: compare the experiments in these earlier --json files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = MEASURING, help_heading = "Results")]
    load: Vec<PathBuf>,
    /// Write one row a setting as CSV
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    csv: Option<PathBuf>,
    /// Write every run as JSON
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    json: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    markdown: Option<PathBuf>,
    /// Draw time, speed-up, efficiency and the time split as SVG
    #[arg(long, value_name = "FILE.svg", help_heading = "Results")]
    plot: Option<PathBuf>,
}

/// `1000`, or `2000x500`.
fn size(text: &str) -> std::result::Result<(usize, usize), String> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let remedy =
        || format!("give a side such as 1000, or rows by columns such as 2000x500, from 1 to {LONGEST_SIDE}");
    side(rows).zip(side(cols)).ok_or_else(remedy)
}

/// In their first order, without repeats.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

/// Writes the files and prints the tables, even after a signal.
fn publish(experiments: &[Experiment], files: [Option<Output>; 4]) -> Result<()> {
    let summary = Summary::new(experiments);
    let is_stdout_free = !files.iter().flatten().any(Output::is_stdout);
    let [csv, json, markdown, plot] = files.map(|file| file.map(Output::despite_cancel));
    let finished = [
        csv.map(|file| file.finish_with(|out| summary.csv().write_csv(out))),
        json.map(|file| file.finish_with_json(&summary)),
        markdown.map(|file| file.finish_with(|out| out.write_all(summary.markdown().as_bytes()))),
        plot.map(|file| file.finish_with(|out| out.write_all(plot::svg(&summary).as_bytes()))),
    ];
    let printed = if is_stdout_free { console::print_if_read(summary.text()) } else { Ok(()) };
    sim_io::output::publish_or_salvage(finished.into_iter().flatten().collect(), printed)
}

impl Arguments {
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        let extension = self.plot.as_ref().and_then(|path| path.extension());
        if extension.is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
            refuse!("--plot draws SVG"; help: "give it a name that ends in .svg");
        }
        let create_files = |inputs: Vec<&PathBuf>| {
            let mut outputs = Outputs::new(cancel);
            outputs.protect(inputs);
            outputs.create_all([&self.csv, &self.json, &self.markdown, &self.plot])
        };
        if !self.load.is_empty() {
            publish(&load::load(&self.load, self.baseline)?, create_files(self.load.iter().collect())?)?;
            return Ok(Status::Done);
        }
        let mut plan = self.plan()?;
        let program_files = plan.template.as_ref().map(Template::files).unwrap_or_default();
        let inputs = self.input.iter().chain(&plan.grids[0].metadata.rule.file).chain(&program_files);
        let files = create_files(inputs.collect())?;
        let workdir = Workdir::create(self.workdir.as_deref(), cancel)?;
        if let Some(template) = &mut plan.template
            && let Some(note) = template.copy_user_files(self.input.as_slice(), &workdir)?
        {
            self.console.note(note);
        }
        let mut session = plan.prepare(&workdir)?;
        let mut progress = self.console.progress(0, session.total_runs() as u64, "runs");
        let all_right = session.measure(move |done| progress.set(done as u64));
        let published = publish(&[session.experiment], files);
        let status = if all_right? { Status::Done } else { Status::WrongResult };
        published.map(|()| status)
    }

    fn plan(&self) -> Result<Plan> {
        if self.pin && machine::pinning_order().is_none() {
            refuse!("this system can't keep a process on one CPU"; help: "leave --pin out");
        }
        let has_grid = self.input.is_some() || self.rows.is_some() || !self.sizes.is_empty();
        let is_bare = !has_grid && self.generations.is_none() && self.command.is_none();
        let baseline = self.baseline.unwrap_or(1);
        let usual = (0..)
            .map(|power| baseline << power)
            .take_while(|&count| count <= sim_os::cpus().min(MOST_WORKERS));
        Ok(Plan {
            series: self.series()?,
            template: self.command.as_deref().map(Template::parse).transpose()?,
            grids: self.grids()?,
            read_arguments: self.read_arguments(),
            generations: self.generations,
            stretch_to: is_bare.then_some(USUAL_TIME),
            counts: if self.processes.is_empty() { usual.collect() } else { self.processes.clone() },
            baseline,
            weak: self.weak,
            pin: self.pin,
            runs: self.runs,
            warmup: self.warmup as usize,
            timeout: self.timeout,
        })
    }

    fn series(&self) -> Result<Vec<Series>> {
        if self.transport.contains(&Transport::Mpi) {
            refuse!("MPI ranks are started by mpirun"; help: "use --command 'mpirun -n {{p}} sim -i {{input}} -o {{output}} -g {{generations}} --transport mpi'");
        }
        let command =
            self.command.as_ref().map(|_| Series { program: Series::COMMAND.into(), ..Series::default() });
        let mut all = Vec::from_iter(command);
        for schedule in &self.schedule {
            for transport in &self.transport {
                for &depth in &self.halo_depth {
                    for kernel in &self.kernel {
                        all.push(Series {
                            program: Series::SIM.into(),
                            transport: Some(transport.to_string()),
                            halo_depth: Some(depth),
                            kernel: Some(kernel.isa()?.map_or("auto", |isa| isa.name()).into()),
                            schedule: Some(schedule.name().into()),
                            size: None,
                        });
                    }
                }
            }
        }
        Ok(distinct(all))
    }

    fn grids(&self) -> Result<Vec<Grids>> {
        let options = ReadOptions {
            format: self.from,
            rows: self.rows,
            cols: self.cols,
            ..self.rule.options(self.input.as_ref())?
        };
        if let Some(path) = &self.input {
            let (grids, notices) = Grids::from_file(path, &options)?;
            self.console.tell(&notices);
            self.console.warn_all(no_effect::in_reading(&options, &grids.metadata, None));
            return Ok(vec![grids]);
        }
        let side = if self.command.is_some() { USUAL_SIDE_FOR_COMMAND } else { USUAL_SIDE };
        let only = [self.rows.zip(self.cols).unwrap_or((side, side))];
        let sizes = distinct(if self.sizes.is_empty() { &only } else { &self.sizes[..] });
        sizes.into_iter().map(|&(rows, cols)| Grids::random(&options, rows, cols, self.seed)).collect()
    }

    fn read_arguments(&self) -> Vec<OsString> {
        // A generated grid is ox, even if by chance it has only the symbols of another rule.
        let rule = self
            .rule
            .rule
            .as_deref()
            .or((self.input.is_none() && self.rule.symbols.is_none()).then_some("ox"));
        let rule = rule.map(|rule| format!("--rule={rule}"));
        let edges = self.rule.edges.map(|edges| format!("--edges={}", edges.name()));
        let symbols = self.rule.symbols.as_ref().and_then(Symbols::characters);
        let symbols = symbols.map(|symbols| format!("--symbols={}", String::from_iter(symbols)));
        rule.into_iter().chain(edges).chain(symbols).map(OsString::from).collect()
    }
}
