//! The main job: `sim -i IN -o OUT -p N`.

use std::path::PathBuf;

use clap::value_parser;

use super::arguments::{self, InputArguments, KernelChoice};
use crate::console::Console;
use crate::coordinator::report::Report;
use crate::coordinator::{Job, MOST_WORKERS, Settings, SnapshotOptions, Transport, launch};
use crate::error::{Result, refuse};
use crate::format::{Format, Output, Source, Space, Target};
use crate::system::interrupts::Interrupts;
use crate::view::picture::PictureOptions;
use crate::wording::{count, path_name};

#[derive(clap::Args)]
pub struct Arguments {
    /// The starting grid, or - for standard input
    #[arg(short, long, value_name = "IN", required = true)]
    input: Option<PathBuf>,
    /// Where the result goes, or - for standard output
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Option<PathBuf>,
    /// Worker processes, or auto for one a CPU [default: 1]
    #[arg(short, long, short_alias = 't', value_name = "N", value_parser = arguments::workers, allow_negative_numbers = true)]
    processes: Option<usize>,
    /// How many generations; 0 converts between formats
    #[arg(short, long, value_name = "N", default_value_t = 100, allow_negative_numbers = true)]
    generations: u64,
    /// Write sizes and times as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    console: Console,

    #[command(flatten, next_help_heading = "Rule and formats")]
    read: InputArguments,
    /// The output's format: one of those, png or gif
    #[arg(long, value_name = "F", ignore_case = true, hide_possible_values = true)]
    to: Option<Target>,

    /// How halo rows travel: shm, pipe or mpi
    #[arg(
        long,
        value_name = "T",
        default_value = "shm",
        hide_possible_values = true,
        help_heading = "Parallelism"
    )]
    transport: Transport,
    /// Exchange K generations' worth of rows every K generations
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = arguments::side(), help_heading = "Parallelism")]
    halo_depth: usize,
    /// auto, scalar, avx2, avx512 or neon
    #[arg(
        long,
        value_name = "K",
        default_value = "auto",
        hide_possible_values = true,
        help_heading = "Parallelism"
    )]
    kernel: KernelChoice,

    /// Also write time_step_N.dat files into DIR
    #[arg(long, value_name = "DIR", help_heading = "Snapshots and pictures")]
    snapshots: Option<PathBuf>,
    /// Generations between snapshots, or GIF frames [default: 1]
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..), help_heading = "Snapshots and pictures")]
    every: Option<u64>,
    /// Carry on from the newest snapshot
    #[arg(long, requires = "snapshots", help_heading = "Snapshots and pictures")]
    resume: bool,
    /// Keep only the newest N snapshots
    #[arg(long, value_name = "N", requires = "snapshots", value_parser = arguments::side(), help_heading = "Snapshots and pictures")]
    keep: Option<usize>,
    /// Pixels a cell
    #[arg(long, value_name = "PX", value_parser = arguments::side(), help_heading = "Snapshots and pictures")]
    cell_size: Option<usize>,
    /// Milliseconds a GIF frame
    #[arg(long, value_name = "MS", default_value_t = 100, help_heading = "Snapshots and pictures")]
    delay: u32,
}

impl Arguments {
    pub fn run(&self, interrupts: &Interrupts) -> Result<()> {
        launch::in_coordinator(self.transport, |ranks| self.coordinate(ranks, interrupts))
    }

    fn coordinate(&self, ranks: Option<usize>, interrupts: &Interrupts) -> Result<()> {
        let (Some(input), Some(output)) = (&self.input, &self.output) else { refuse!("give both -i and -o") };
        let job = self.job(self.to.or(Target::of(output)), ranks, interrupts)?;
        let source = Source::open(input)?;
        let output = Output::shared(output, job.settings.sharing(), interrupts)?;
        let rule_file = self.read.rule.file();
        output.spare(&Vec::from_iter(&rule_file))?;
        let [report_file] =
            Output::create_all([&self.report], &Vec::from_iter(rule_file.iter().chain([input])), interrupts)?;
        if report_file.as_ref().is_some_and(|report| report.collides_with(&output)) {
            return Err(output.named_twice());
        } else if output.is_terminal() && matches!(job.target, Some(Target::Png | Target::Gif)) {
            refuse!("a picture would garble the terminal\nhelp: give -o a file, or see `sim watch`");
        }
        if let Some(snapshots) = &job.snapshots {
            let pruned_input = input.canonicalize().ok().filter(|_| self.keep.is_some());
            let paths = [
                output.destination(),
                report_file.as_ref().and_then(Output::destination),
                pruned_input.as_deref(),
            ];
            if let Some(path) = paths.into_iter().flatten().find(|path| snapshots.would_mistake(path)) {
                refuse!(
                    "{} would be taken for a snapshot\nhelp: keep it outside the snapshot folder",
                    path_name(path)
                );
            }
        }
        let report = job.run(&source, output)?;
        self.tell(&report);
        report_file.map_or(Ok(()), |file| file.save_json(&report))
    }

    fn job<'a>(
        &self,
        target: Option<Target>,
        ranks: Option<usize>,
        interrupts: &'a Interrupts,
    ) -> Result<Job<'a>> {
        let is_gif = target == Some(Target::Gif);
        if target == Some(Target::Text(Format::Life105)) {
            self.console.note("Life 1.05 is only read; writing Life 1.06");
        }
        if self.every.is_some() && self.snapshots.is_none() && !is_gif {
            refuse!(
                "--every spaces snapshots or the frames of a GIF, and there are neither\nhelp: add --snapshots DIR"
            );
        } else if self.resume && is_gif {
            refuse!("a GIF shows the whole run, so it can't be resumed");
        }
        let workers = match (ranks, self.processes) {
            (Some(ranks), Some(asked)) if asked != ranks => {
                refuse!("-p {asked} disagrees with {} of MPI\nhelp: leave -p out", count(ranks, "rank"))
            }
            (Some(ranks), _) if ranks > MOST_WORKERS => {
                refuse!("{ranks} ranks are past the limit of {MOST_WORKERS} workers")
            }
            (ranks, asked) => ranks.or(asked).unwrap_or(1),
        };
        Ok(Job {
            read: self.read.options()?,
            target,
            generations: self.generations,
            every: self.every.unwrap_or(1),
            snapshots: self.snapshots.clone().map(|folder| SnapshotOptions {
                folder,
                resume: self.resume,
                keep: self.keep,
            }),
            picture: PictureOptions { cell_size: self.cell_size, delay_ms: self.delay },
            settings: Settings {
                workers,
                transport: self.transport,
                halo_depth: self.halo_depth,
                isa: self.kernel.isa()?,
            },
            console: self.console,
            interrupts,
        })
    }

    fn tell(&self, report: &Report) {
        let (Report { rows, cols, rule, edges, kernel, method, transport, halo_depth, seconds, .. }, console) =
            (report, self.console);
        console.detail(format_args!(
            "kernel {kernel} ({method}), transport {transport}, halo depth {halo_depth}"
        ));
        for (index, worker) in report.workers.iter().enumerate() {
            let (rows, messages) = (count(worker.rows, "row"), count(worker.messages, "message"));
            let (first, compute, wait) = (worker.first_row, worker.compute_seconds, worker.wait_seconds);
            console.detail(format_args!("worker {index}: {rows} from row {first}, computed {compute:.4} s, waited {wait:.4} s, sent {messages}"));
        }
        let phases = [
            ("start", seconds.start),
            ("read", seconds.read),
            ("step", seconds.step),
            ("snapshots", seconds.snapshots),
            ("write", seconds.write),
        ];
        console.detail(phases.map(|(phase, seconds)| format!("{phase} {seconds:.4} s")).join(", "));
        let (generations, workers) =
            (count(report.generations, "generation"), count(report.workers.len(), "worker"));
        let grid = if edges == Space::Plane.name() {
            "infinite plane".to_owned()
        } else {
            format!("{rows} x {cols}, {edges} edges")
        };
        console.closing_line(format_args!(
            "{grid}, rule {rule}, {generations}, {workers}, {:.3} s",
            seconds.total
        ));
    }
}
