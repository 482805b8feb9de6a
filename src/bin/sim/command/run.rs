//! The main job: `sim -i IN -o OUT -p N`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::value_parser;
use sim_engine::bands::ranks::{self, Rank, World};
use sim_engine::bands::{Host, Launcher, LocalLauncher, LocalTransport, Settings};
use sim_engine::report::Report;
use sim_engine::snapshots::{self, SnapshotOptions};
use sim_io::format::{Format, Separator, Source, Target, misnamed_data};
use sim_io::output::Outputs;
use sim_io::picture::PictureOptions;
use sim_model::wording::{count, path_name};
use sim_model::{Cancel, Error, ErrorKind, Result, refuse};
use sim_os::machine;
use sim_worker::band::Schedule;

use super::arguments::{self, InputArguments, KernelChoice, Transport, named};
use super::ranks::{as_workers, leaves_refusal_to_first_rank};
use crate::console::Console;
use crate::job::{Files, Job, OutputChoice};
use crate::no_effect;
use crate::status::Status;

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
    /// How many generations; 0 converts between formats [default: 100]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<u64>,
    #[command(flatten)]
    console: Console,

    #[command(flatten, next_help_heading = "Rule and formats")]
    read: InputArguments,
    /// The output's format: one of those, png or gif
    #[arg(long, value_name = "F", ignore_case = true, hide_possible_values = true, value_parser = arguments::target())]
    to: Option<Target>,
    /// What stands between a matrix's cells in the output [default: none, or as .csv and .tsv say]
    #[arg(long, value_name = "S", ignore_case = true, value_parser = arguments::separator())]
    separator: Option<Separator>,

    /// How halo rows travel: shm, pipe or mpi
    #[arg(
        long,
        value_name = "T",
        default_value = "shm",
        hide_possible_values = true,
        help_heading = "Parallelism"
    )]
    transport: Transport,
    /// blocked (temporal blocking), or the textbook's lockstep
    #[arg(long, value_name = "S", default_value = "blocked", value_parser = named(Schedule::ALL, Schedule::name), hide_possible_values = true, help_heading = "Parallelism")]
    schedule: Schedule,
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
    /// Keep each worker on a core of its own
    #[arg(long, help_heading = "Parallelism")]
    pin: bool,

    /// Write sizes and times as JSON
    #[arg(long, value_name = "FILE", help_heading = "Measurements")]
    report: Option<PathBuf>,
    /// Write what each process did and when, as JSON or .svg
    #[arg(long, value_name = "FILE", help_heading = "Measurements")]
    trace: Option<PathBuf>,
    /// Write the number of live cells over time, as CSV or .svg
    #[arg(long, value_name = "FILE", help_heading = "Measurements")]
    populations: Option<PathBuf>,

    /// Also write time_step_N.dat files into DIR
    #[arg(long, value_name = "DIR", help_heading = "Snapshots and pictures")]
    snapshots: Option<PathBuf>,
    /// Generations between snapshots, GIF frames or populations [default: 1]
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
    /// Milliseconds a GIF frame [default: 100]
    #[arg(long, value_name = "MS", help_heading = "Snapshots and pictures")]
    delay: Option<u32>,
}

/// A folder that we have made. It goes again if the run leaves it empty.
struct NewFolder<'a>(&'a Path);

impl<'a> NewFolder<'a> {
    fn unless_it_exists(path: &'a Path) -> Result<Option<NewFolder<'a>>> {
        let made = (!path.is_dir()).then(|| std::fs::create_dir_all(path).map(|()| NewFolder(path)));
        made.transpose().map_err(|error| {
            Error::from_io(
                ErrorKind::Refused,
                format_args!("can't keep snapshots in {}", path_name(path)),
                error,
            )
        })
    }
}

impl Drop for NewFolder<'_> {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir(self.0);
    }
}

impl Arguments {
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        let transport =
            if self.transport == Transport::Pipe { LocalTransport::Pipe } else { LocalTransport::Shm };
        let outcome = match Rank::from_environment() {
            _ if self.transport == Transport::Mpi => {
                ranks::join(cancel, |world| self.coordinate(as_workers(world, self.processes)?, cancel))
            }
            Some(rank) => Err(rank.would_repeat_the_job()),
            None => {
                let launcher = Arc::new(LocalLauncher { host: Host::Processes, transport });
                self.coordinate((launcher, self.processes.unwrap_or(1)), cancel)
            }
        };
        match outcome {
            Err(error) if error.kind() == ErrorKind::Refused && leaves_refusal_to_first_rank() => {
                Ok(Status::Refused)
            }
            outcome => outcome.map(|()| Status::Done),
        }
    }

    fn coordinate(&self, world: World, cancel: &Cancel) -> Result<()> {
        let (Some(input), Some(output)) = (&self.input, &self.output) else { refuse!("give both -i and -o") };
        let job = self.job(output, world, cancel)?;
        let source = Source::open(input)?;
        let mut outputs = Outputs::new(cancel);
        // The outputs may lie in it.
        let _folder = self.snapshots.as_deref().map(NewFolder::unless_it_exists).transpose()?;
        if let Some(folder) = &self.snapshots {
            outputs.protect_folder(folder, snapshots::has_meaning);
            let would_be_pruned = |path: PathBuf| {
                path.parent() == folder.canonicalize().ok().as_deref()
                    && path.file_name().and_then(|name| name.to_str()).is_some_and(snapshots::has_meaning)
            };
            if self.keep.is_some() && input.canonicalize().is_ok_and(would_be_pruned) {
                refuse!("{} would be taken for a snapshot", source.name; help: "keep it outside the snapshot folder");
            }
        }
        // The result may replace the input, and nothing else may.
        let output = outputs.create(output)?;
        outputs.protect([input]);
        let [report, trace, populations] =
            outputs.create_all([&self.report, &self.trace, &self.populations])?;
        for (path, option, formats) in [
            (&self.report, "--report", &["json"][..]),
            (&self.trace, "--trace", &["json", "svg"]),
            (&self.populations, "--populations", &["csv", "svg"]),
        ] {
            path.iter()
                .filter_map(|path| misnamed_data(path, option, formats))
                .for_each(|it| self.console.warn(it));
        }
        let report = job.run(&source, Files { output, populations, trace, report, guard: outputs })?;
        self.tell(&report);
        Ok(())
    }

    fn job(&self, output: &Path, (launcher, workers): World, cancel: &Cancel) -> Result<Job> {
        let (target, every) = (self.to.or(Target::of(output)), self.every.unwrap_or(1));
        let is_gif = target == Some(Target::Gif);
        if target.and_then(Target::format) == Some(Format::Life105) {
            self.console.note("Life 1.05 is only read; writing Life 1.06");
        }
        if self.cell_size.is_some() && !is_gif && target != Some(Target::Png) {
            self.console.warn(no_effect::warning("--cell-size", "the output is not a PNG or a GIF"));
        }
        if self.delay.is_some() && !is_gif {
            self.console.warn(no_effect::warning("--delay", "the output is not a GIF"));
        }
        if self.every.is_some() && self.snapshots.is_none() && self.populations.is_none() && !is_gif {
            refuse!("--every spaces snapshots, populations or the frames of a GIF, and there are none"; help: "add --snapshots DIR or --populations FILE");
        } else if self.resume && is_gif {
            refuse!("a GIF shows the whole run, so it can't be resumed");
        }
        Ok(Job {
            read: self.read.options(self.input.as_ref())?,
            output: OutputChoice { path: output.into(), to: self.to, separator: self.separator },
            generations: self.generations,
            every,
            snapshots: self.snapshots.clone().map(|folder| SnapshotOptions {
                folder,
                every,
                resume: self.resume,
                keep: self.keep,
                keeps_counts: self.populations.is_some(),
            }),
            picture: PictureOptions { cell_size: self.cell_size, delay_ms: self.delay.unwrap_or(100) },
            settings: Settings {
                workers,
                cpus: self.cpus(&*launcher)?,
                traces: self.trace.is_some(),
                launcher,
                schedule: self.schedule,
                halo_depth: self.halo_depth,
                isa: self.kernel.isa()?,
                cancel: cancel.clone(),
            },
            console: self.console,
        })
    }

    fn tell(&self, report: &Report) {
        let (Report { kernel, method, transport, halo_depth, schedule, seconds, .. }, console) =
            (report, self.console);
        console.detail(format_args!(
            "kernel {kernel} ({method}), transport {transport}, halo depth {halo_depth}, schedule {schedule}"
        ));
        for (index, worker) in report.workers.iter().enumerate() {
            let (rows, messages) = (count(worker.rows, "row"), count(worker.messages, "message"));
            let (first, compute, wait) = (worker.first_row, worker.compute_seconds, worker.wait_seconds);
            let cpu = worker.cpu.map(|cpu| format!(", on CPU {cpu}")).unwrap_or_default();
            console.detail(format_args!(
                "worker {index}: {rows} from row {first}, computed {compute:.4} s, waited {wait:.4} s, sent {messages}{cpu}"
            ));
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
        console.closing_line(format_args!(
            "{}, {generations}, {workers}, {:.3} s",
            report.grid_and_rule(),
            seconds.total
        ));
    }

    /// The CPUs for `--pin`.
    fn cpus(&self, launcher: &dyn Launcher) -> Result<Vec<usize>> {
        match self.pin.then(machine::pinning_order) {
            None => Ok(Vec::new()),
            Some(_) if !launcher.is_local() => {
                refuse!("--pin is for workers that sim starts"; help: "pin ranks with `mpirun --bind-to core` or `srun --cpu-bind=cores`")
            }
            Some(cpus) => {
                if cpus.is_none() {
                    self.console.warn("this system can't pin a process to a CPU, so --pin does nothing");
                }
                Ok(cpus.unwrap_or_default())
            }
        }
    }
}
