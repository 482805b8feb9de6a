//! Runs the settings of an experiment, and lets a time count only if its result is right.

use std::ffi::OsString;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::grids::Grids;
use super::{Run, Series, Setting};
use crate::error::{Error, Result};
use crate::format::{ReadOptions, Scene, Source};
use crate::study::check::Verdict;
use crate::study::program::{self, Outcome, Task, Template};
use crate::study::workdir::Workdir;
use crate::system::linux;
use crate::wording::path_name;

/// An input, and the result that one worker gets from it.
#[derive(Clone)]
pub struct Workload {
    pub input: PathBuf,
    pub rows: usize,
    pub cols: usize,
    reference: PathBuf,
    fingerprint: u128,
}

pub struct Runner<'a> {
    pub scene: &'a Scene,
    /// What the main job needs to hear to read the input as `scene`.
    pub read_arguments: Vec<OsString>,
    pub generations: u64,
    pub template: Option<&'a Template>,
    pub timeout: Duration,
    pub workdir: &'a Workdir,
}

fn fingerprint(path: &Path) -> Option<u128> {
    Source::open(path).ok()?.fingerprint().ok()
}

impl Runner<'_> {
    /// Runs the grid that has `times` the rows on one worker. Returns that run too.
    pub fn workload(&self, grids: &Grids, times: usize) -> Result<(Workload, Run)> {
        let (input, rows, cols) = (grids.file(times, self.workdir)?, grids.rows * times, grids.cols);
        let reference = self.workdir.vacant(&format!("reference-{rows}.txt"));
        let series = Series { program: "sim", transport: None, halo_depth: None, kernel: None };
        let task = Task { input: &input, output: &reference, workers: 1, generations: self.generations };
        let run = self
            .run_sim(&series, &task)?
            .map_err(|how| Error::Failed(format!("the run on one worker {how}")))?;
        let fingerprint = fingerprint(&reference)
            .ok_or_else(|| Error::Failed(format!("can't read {}", path_name(&reference))))?;
        Ok((Workload { input, rows, cols, reference, fingerprint }, run))
    }

    /// The inner error says why the run doesn't count.
    pub fn measure(
        &self,
        setting: &Setting,
        workload: &Workload,
    ) -> Result<std::result::Result<Run, Rejection>> {
        let output = self.workdir.vacant("output.txt");
        let task = Task {
            input: &workload.input,
            output: &output,
            workers: setting.processes,
            generations: self.generations,
        };
        let template = self.template.filter(|_| setting.series.transport.is_none());
        let run =
            match template.map(|template| template.run(&task, self.timeout, self.workdir)).transpose()? {
                Some(Outcome::Finished(took)) => Run { seconds: took.as_secs_f64(), report: None },
                Some(Outcome::Failed(how)) => return Ok(Err(Rejection::Wrong(format!("the program {how}")))),
                None => match self.run_sim(&setting.series, &task)? {
                    Ok(run) => run,
                    Err(how) => return Ok(Err(Rejection::Broken(format!("sim {how}")))),
                },
            };
        let is_right = fingerprint(&output) == Some(workload.fingerprint)
            || template.is_some() && {
                let expected = Source::open(&workload.reference)?
                    .read(&ReadOptions::like(self.scene, Some(self.scene.format)))?;
                matches!(Verdict::of(self.scene, &expected.cells, &output)?, Verdict::Right)
            };
        Ok(match output.exists() {
            _ if is_right => Ok(run),
            true => Err(Rejection::Wrong(
                "its result is wrong: it differs from one worker's; `sim check` can say why".into(),
            )),
            false => Err(Rejection::Wrong("it wrote no output".into())),
        })
    }

    fn run_sim(&self, series: &Series, task: &Task) -> Result<std::result::Result<Run, String>> {
        let report = self.workdir.vacant("report.json");
        let mut command = Command::new(linux::THIS_PROGRAM);
        command.arg0("sim").arg("-q").args(&self.read_arguments);
        for (flag, path) in [("--input=", task.input), ("--output=", task.output), ("--report=", &report)] {
            command.arg([flag.as_ref(), path.as_os_str()].into_iter().collect::<OsString>());
        }
        command
            .args([format!("--processes={}", task.workers), format!("--generations={}", task.generations)]);
        command.args(series.transport.map(|transport| format!("--transport={transport}")));
        command.args(series.halo_depth.map(|depth| format!("--halo-depth={depth}")));
        command.args(series.kernel.map(|kernel| format!("--kernel={kernel}")));
        Ok(match program::run(command, self.timeout, self.workdir)? {
            Outcome::Failed(how) => Err(how),
            Outcome::Finished(took) => {
                match fs::read(&report).ok().and_then(|report| serde_json::from_slice(&report).ok()) {
                    Some(report) => Ok(Run { seconds: took.as_secs_f64(), report: Some(report) }),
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
