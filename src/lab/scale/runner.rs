//! Runs the settings of an experiment, and lets a time count only if its result is right.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use sim_io::format::{Metadata, ReadOptions, Source};
use sim_model::wording::path_name;
use sim_model::{Error, Result, refuse};
use sim_os::machine::LoadMeter;
use sim_os::system;

use super::experiment::{Run, Series, Setting};
use super::grids::Grids;
use crate::check::{AnyGrid, Verdict};
use crate::program::{self, Outcome, Task, Template};
use crate::workdir::Workdir;

/// An input, and the result that the baseline gets from it.
#[derive(Clone)]
pub struct Workload {
    pub input: PathBuf,
    pub rows: usize,
    pub cols: usize,
    /// We wrote the input, so the main job is told its size: not every format says it.
    is_written: bool,
    reference: PathBuf,
    fingerprint: u128,
}

pub struct Runner<'a> {
    pub metadata: &'a Metadata,
    /// What the main job needs to hear to read the input as `metadata`.
    pub read_arguments: Vec<OsString>,
    pub generations: u64,
    pub baseline: usize,
    pub pin: bool,
    pub template: Option<&'a Template>,
    pub timeout: Duration,
    pub workdir: &'a Workdir,
}

fn fingerprint(path: &Path) -> Option<u128> {
    sim_io::output::checksum(&fs::File::open(path).ok()?).ok()
}

impl Runner<'_> {
    /// Runs the grid that has `times` the rows on the baseline's workers. Returns that run too.
    pub fn workload(&self, grids: &Grids, times: usize) -> Result<(Workload, Run)> {
        let (original, rows, cols) = (grids.original(times), grids.rows * times, grids.cols);
        let mut workload = Workload {
            input: original.map_or_else(|| grids.write(times, self.workdir), |path| Ok(path.into()))?,
            rows,
            cols,
            is_written: original.is_none(),
            reference: self.workdir.vacant(&format!("reference-{rows}x{cols}.txt")),
            fingerprint: 0,
        };
        let task = self.task(&workload, &workload.reference, self.baseline);
        let run = self
            .run_sim(&Series::default(), &workload, &task)?
            .map_err(|how| Error::failed(format!("the run on {} {how}", self.baseline_workers())))?;
        workload.fingerprint = fingerprint(&workload.reference)
            .ok_or_else(|| Error::failed(format!("can't read {}", path_name(&workload.reference))))?;
        if self.template.is_some() && self.has_the_right_cells(&workload.input, &workload)? {
            refuse!("{} comes back unchanged, so a program that only copies it would pass", grids.name;
                help: "give another input, or another number of generations with -g");
        }
        Ok((workload, run))
    }

    /// The inner error says why the run doesn't count.
    pub fn measure(
        &self,
        setting: &Setting,
        workload: &Workload,
    ) -> Result<std::result::Result<Run, Rejection>> {
        let output = self.workdir.vacant("output.txt");
        let task = self.task(workload, &output, setting.processes);
        let template = self.template.filter(|_| setting.series.is_command());
        let meter = LoadMeter::start();
        let run =
            match template.map(|template| template.run(&task, self.timeout, self.workdir)).transpose()? {
                Some(Outcome::Finished(took)) => {
                    Run { seconds: took.as_secs_f64(), report: None, other_cpus: None }
                }
                Some(Outcome::Failed(how)) => return Ok(Err(Rejection::Wrong(format!("the program {how}")))),
                None => match self.run_sim(&setting.series, workload, &task)? {
                    Ok(run) => run,
                    Err(how) => return Ok(Err(Rejection::Broken(format!("sim {how}")))),
                },
            };
        let run = Run { other_cpus: meter.and_then(|meter| meter.other_cpus()), ..run };
        let is_right = fingerprint(&output) == Some(workload.fingerprint)
            || template.is_some() && self.has_the_right_cells(&output, workload)?;
        Ok(match output.exists() {
            _ if is_right => Ok(run),
            true => Err(Rejection::Wrong(format!(
                "its result is wrong: it differs from sim's on {}; `sim check` can say why",
                self.baseline_workers()
            ))),
            false => Err(Rejection::Wrong("it wrote no output".into())),
        })
    }

    fn baseline_workers(&self) -> String {
        if self.baseline == 1 { "one worker".into() } else { format!("{} workers", self.baseline) }
    }

    fn task<'a>(&self, workload: &'a Workload, output: &'a Path, workers: usize) -> Task<'a> {
        Task { input: &workload.input, output, workers, generations: self.generations }
    }

    /// Another program may lay the same cells out in other bytes.
    fn has_the_right_cells(&self, output: &Path, workload: &Workload) -> Result<bool> {
        let like = ReadOptions::like(self.metadata, Some(self.metadata.format));
        let options = ReadOptions { rows: Some(workload.rows), cols: Some(workload.cols), ..like };
        let expected = Source::open(&workload.reference)?.read(&options)?;
        let expected = AnyGrid::Dense(expected.cells.into());
        Ok(matches!(Verdict::of(self.metadata, &expected, output)?, Verdict::Right))
    }

    fn run_sim(
        &self,
        series: &Series,
        workload: &Workload,
        task: &Task,
    ) -> Result<std::result::Result<Run, String>> {
        let report = self.workdir.vacant("report.json");
        let mut command =
            Command::new(system::this_program().map_err(|error| Error::reading("this program", error))?);
        command.arg0("sim").arg("-q").args(&self.read_arguments);
        for (flag, path) in [("--input=", task.input), ("--output=", task.output), ("--report=", &report)] {
            command.arg([flag.as_ref(), path.as_os_str()].into_iter().collect::<OsString>());
        }
        command
            .args([format!("--processes={}", task.workers), format!("--generations={}", task.generations)]);
        command.args(series.transport.iter().map(|transport| format!("--transport={transport}")));
        command.args(series.halo_depth.map(|depth| format!("--halo-depth={depth}")));
        command.args(series.kernel.iter().map(|kernel| format!("--kernel={kernel}")));
        command.args(series.schedule.iter().map(|schedule| format!("--schedule={schedule}")));
        command.args(self.pin.then_some("--pin"));
        if workload.is_written {
            command.args([format!("--rows={}", workload.rows), format!("--cols={}", workload.cols)]);
        }
        Ok(match program::run(command, self.timeout, self.workdir)? {
            Outcome::Failed(how) => Err(how),
            Outcome::Finished(took) => {
                match fs::read(&report).ok().and_then(|report| serde_json::from_slice(&report).ok()) {
                    Some(report) => {
                        Ok(Run { seconds: took.as_secs_f64(), report: Some(report), other_cpus: None })
                    }
                    None => Err("left no report".into()),
                }
            }
        })
    }
}

/// Why a run doesn't count.
pub enum Rejection {
    /// It gave a wrong result or, being the user's program, none.
    Wrong(String),
    /// Our own run failed.
    Broken(String),
}
