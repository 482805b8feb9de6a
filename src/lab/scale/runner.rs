//! Makes one run of an experiment, and lets its time count only if its result is right.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use sim_engine::report::Report;
use sim_io::format::{Metadata, ReadOptions, Source};
use sim_model::wording::path_name;
use sim_model::{Error, Result, refuse};
use sim_os::machine::LoadMeter;
use sim_os::system;

use super::experiment::{ScaleSeries, ScaleSetting, TimedRun};
use super::input::InputGrid;
use crate::check::{AnyGrid, Verdict};
use crate::program::{self, ProgramOutcome, Sampling, Task, Template};
use crate::workdir::Workdir;

/// An input file, and the result that `sim` gets from it on the baseline's workers.
#[derive(Clone)]
pub struct Workload {
    input: PathBuf,
    pub rows: usize,
    pub cols: usize,
    /// Whether we wrote the input. Then `sim` is told its size, since not every format states it.
    is_written_by_us: bool,
    /// The file that holds the right result.
    reference: PathBuf,
    reference_checksum: u128,
    /// How long the run that wrote the reference stepped.
    pub stepping_seconds: f64,
}

/// A run whose result has been checked.
pub enum JudgedRun {
    Right(Box<TimedRun>),
    /// The run gave a wrong result or none, or the user's program failed. The text says which.
    Wrong(String),
    /// Our own program failed. The text says how.
    SimFailed(String),
}

/// A run of our own program, before its result is checked.
enum SimRun {
    Finished {
        seconds: f64,
        report: Box<Report>,
    },
    /// The text says how it ended, as in "left no report".
    Failed(String),
}

/// What all the runs of an experiment have in common.
pub struct Runner<'a> {
    pub metadata: &'a Metadata,
    /// The options that `sim` needs to read the input as `metadata` describes it.
    pub read_arguments: Vec<OsString>,
    pub generations: u64,
    /// The number of workers on which the right results are computed.
    pub baseline: usize,
    pub pin: bool,
    /// The user's own program.
    pub template: Option<&'a Template>,
    pub timeout: Duration,
    pub workdir: &'a Workdir,
}

impl Runner<'_> {
    /// Provides an input with `row_factor` times the rows of `grid`, and runs it once to get the right
    /// result.
    pub fn prepare_workload(&self, grid: &InputGrid, row_factor: usize) -> Result<Workload> {
        let users_file = grid.users_file(row_factor);
        let input = match users_file {
            Some(path) => path.to_owned(),
            None => grid.write(row_factor, self.workdir)?,
        };
        let rows = grid.size.rows * row_factor;
        let cols = grid.size.cols;
        let mut workload = Workload {
            input,
            rows,
            cols,
            is_written_by_us: users_file.is_none(),
            reference: self.workdir.vacant(&format!("reference-{rows}x{cols}.txt")),
            reference_checksum: 0,
            stepping_seconds: 0.0,
        };
        self.write_reference(&mut workload)?;
        if self.template.is_some() && self.has_the_right_cells(&workload.input, &workload)? {
            refuse!("{} comes back unchanged, so a program that only copies it would pass", grid.name;
                help: "give another input, or another number of generations with -g");
        }
        Ok(workload)
    }

    /// Runs `sim` with its default settings, and fills in the workload's checksum and stepping time.
    fn write_reference(&self, workload: &mut Workload) -> Result<()> {
        let task = self.task(workload, &workload.reference, self.baseline);
        match self.run_sim(&ScaleSeries::default(), workload, &task)? {
            SimRun::Finished { report, .. } => workload.stepping_seconds = report.seconds.step,
            SimRun::Failed(how) => {
                return Err(Error::failed(format!("the run on {} {how}", self.baseline_in_words())));
            }
        }
        let Some(checksum) = checksum_of(&workload.reference) else {
            return Err(Error::failed(format!("can't read {}", path_name(&workload.reference))));
        };
        workload.reference_checksum = checksum;
        Ok(())
    }

    /// Runs `setting` once, and checks its result. An error, such as Ctrl-C, ends the whole experiment.
    pub fn measure(&self, setting: &ScaleSetting, workload: &Workload) -> Result<JudgedRun> {
        let output = self.workdir.vacant("output.txt");
        let task = self.task(workload, &output, setting.processes);
        let users_program = if setting.series.is_command() { self.template } else { None };

        let load_meter = LoadMeter::start();
        let (seconds, report) = match users_program {
            Some(template) => match template.run(&task, self.timeout, self.workdir, Sampling::Off)?.outcome {
                ProgramOutcome::Finished(usage) => (usage.wall_time.as_secs_f64(), None),
                ProgramOutcome::Failed(how) => return Ok(JudgedRun::Wrong(format!("the program {how}"))),
            },
            None => match self.run_sim(&setting.series, workload, &task)? {
                SimRun::Finished { seconds, report } => (seconds, Some(*report)),
                SimRun::Failed(how) => return Ok(JudgedRun::SimFailed(format!("sim {how}"))),
            },
        };
        let other_cpus = load_meter.and_then(|meter| meter.other_cpus());

        // Another program may lay the same cells out in other bytes.
        let has_same_bytes = checksum_of(&output) == Some(workload.reference_checksum);
        if has_same_bytes || (users_program.is_some() && self.has_the_right_cells(&output, workload)?) {
            Ok(JudgedRun::Right(Box::new(TimedRun { seconds, report, other_cpus })))
        } else if output.exists() {
            Ok(JudgedRun::Wrong(format!(
                "its result is wrong: it differs from sim's on {}; `sim check` can say why",
                self.baseline_in_words()
            )))
        } else {
            Ok(JudgedRun::Wrong("it wrote no output".into()))
        }
    }

    fn baseline_in_words(&self) -> String {
        if self.baseline == 1 { "one worker".into() } else { format!("{} workers", self.baseline) }
    }

    fn task<'a>(&self, workload: &'a Workload, output: &'a Path, workers: usize) -> Task<'a> {
        Task {
            input: &workload.input,
            output,
            workers,
            generations: self.generations,
            rows: workload.rows,
            cols: workload.cols,
        }
    }

    /// Whether the file at `path` has the same cells as the workload's right result.
    fn has_the_right_cells(&self, path: &Path, workload: &Workload) -> Result<bool> {
        let options = ReadOptions {
            rows: Some(workload.rows),
            cols: Some(workload.cols),
            ..ReadOptions::like(self.metadata, Some(self.metadata.format))
        };
        let reference = Source::open(&workload.reference)?.read(&options)?;
        let expected = AnyGrid::Dense(reference.cells.into());
        Ok(matches!(Verdict::of(self.metadata, &expected, path)?, Verdict::Right))
    }

    /// Runs our own program in a new process, as a user would, so that its start is timed too.
    fn run_sim(&self, series: &ScaleSeries, workload: &Workload, task: &Task) -> Result<SimRun> {
        let report_path = self.workdir.vacant("report.json");
        let command = self.sim_command(series, workload, task, &report_path)?;
        let time = match program::run(command, self.timeout, self.workdir, Sampling::Off)? {
            ProgramOutcome::Finished(usage) => usage.wall_time,
            ProgramOutcome::Failed(how) => return Ok(SimRun::Failed(how)),
        };
        match read_report(&report_path) {
            Some(report) => Ok(SimRun::Finished { seconds: time.as_secs_f64(), report: Box::new(report) }),
            None => Ok(SimRun::Failed("left no report".into())),
        }
    }

    /// The command line that runs `task` with the options of `series`.
    fn sim_command(
        &self,
        series: &ScaleSeries,
        workload: &Workload,
        task: &Task,
        report_path: &Path,
    ) -> Result<Command> {
        let program = system::this_program().map_err(|error| Error::reading("this program", error))?;
        let mut command = Command::new(program);
        command.arg0("sim").arg("-q").args(&self.read_arguments);
        command.arg(path_option("--input=", task.input));
        command.arg(path_option("--output=", task.output));
        command.arg(path_option("--report=", report_path));
        command.arg(format!("--processes={}", task.workers));
        command.arg(format!("--generations={}", task.generations));
        if let Some(transport) = &series.transport {
            command.arg(format!("--transport={transport}"));
        }
        if let Some(depth) = series.halo_depth {
            command.arg(format!("--halo-depth={depth}"));
        }
        if let Some(kernel) = &series.kernel {
            command.arg(format!("--kernel={kernel}"));
        }
        if let Some(schedule) = &series.schedule {
            command.arg(format!("--schedule={schedule}"));
        }
        if self.pin {
            command.arg("--pin");
        }
        if workload.is_written_by_us {
            command.arg(format!("--rows={}", workload.rows));
            command.arg(format!("--cols={}", workload.cols));
        }
        Ok(command)
    }
}

/// Joins an option and a path into one word, so that a path that starts with `-` is not taken for an option.
fn path_option(option: &str, path: &Path) -> OsString {
    let mut word = OsString::from(option);
    word.push(path);
    word
}

/// The checksum of a file's bytes, or `None` if it can't be read.
fn checksum_of(path: &Path) -> Option<u128> {
    let file = fs::File::open(path).ok()?;
    sim_io::output::checksum(&file).ok()
}

fn read_report(path: &Path) -> Option<Report> {
    let json = fs::read(path).ok()?;
    serde_json::from_slice(&json).ok()
}
