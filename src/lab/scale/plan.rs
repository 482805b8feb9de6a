//! What is to be measured, and the measuring of it.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use sim_model::{Error, Result, refuse};

use super::experiment::{Experiment, Series, Setting};
use super::grids::Grids;
use super::runner::{Rejection, Runner, Workload};
use crate::program::Template;
use crate::workdir::Workdir;

pub struct Plan {
    /// One for each size. They have the same metadata.
    pub grids: Vec<Grids>,
    /// What the main job needs to hear to read the input as we did, beside its format and its rule's folder.
    pub read_arguments: Vec<OsString>,
    /// If not given, the input's own or the usual number.
    pub generations: Option<u64>,
    /// Multiplies the generations until the baseline steps for about this long.
    pub stretch_to: Option<Duration>,
    /// Without their sizes: each is run at every size.
    pub series: Vec<Series>,
    /// The baseline is measured too.
    pub counts: Vec<usize>,
    pub baseline: usize,
    pub weak: bool,
    pub pin: bool,
    pub template: Option<Template>,
    pub runs: usize,
    pub warmup: usize,
    pub timeout: Duration,
}

/// An experiment whose inputs and right results are ready.
pub struct Session<'a> {
    /// What has been measured so far.
    pub experiment: Experiment,
    runner: Runner<'a>,
    /// One for each setting.
    workloads: Vec<Workload>,
    rounds: usize,
}

impl Plan {
    pub fn prepare<'a>(&'a self, workdir: &'a Workdir) -> Result<Session<'a>> {
        let Grids { name, metadata, .. } = &self.grids[0];
        let mut runner = Runner {
            metadata,
            read_arguments: self.all_read_arguments(),
            generations: metadata.generations_to_run(self.generations),
            baseline: self.baseline,
            pin: self.pin,
            template: self.template.as_ref(),
            timeout: self.timeout,
            workdir,
        };
        if runner.generations == 0 {
            refuse!("{name} asks for 0 generations, which leaves nothing to measure"; help: "give -g");
        }
        if let Some(wanted) = self.stretch_to
            && let Some(trial) = runner.workload(&self.grids[0], self.times(self.baseline))?.1.report
        {
            runner.generations *= ((wanted.as_secs_f64() / trial.seconds.step).round() as u64).max(1);
        }
        let (settings, workloads) = self.settings(&runner)?.into_iter().unzip();
        let experiment = Experiment {
            input: name.clone(),
            rule: metadata.rule.name.clone(),
            edges: metadata.topology.name().into(),
            generations: runner.generations,
            weak: self.weak,
            warmup: self.warmup,
            command: self.template.as_ref().map(|template| template.text.clone()),
            baseline: self.baseline,
            pin: self.pin,
            settings,
            ..Experiment::here()
        };
        Ok(Session { experiment, runner, workloads, rounds: self.warmup + self.runs })
    }

    /// The rule's folder is named outright: it may be the input's own, which a copy in the workdir has left.
    fn all_read_arguments(&self) -> Vec<OsString> {
        let metadata = &self.grids[0].metadata;
        let folder =
            metadata.rule.file.as_deref().and_then(Path::parent).map(|folder| Path::new(".").join(folder));
        let folder = folder.map(|folder| OsString::from_iter(["--rules-dir=".as_ref(), folder.as_os_str()]));
        let format = format!("--from={}", metadata.format.name()).into();
        self.read_arguments.iter().cloned().chain(folder).chain([format]).collect()
    }

    /// How many times the grid's rows a run on `workers` gets.
    fn times(&self, workers: usize) -> usize {
        if self.weak { workers } else { 1 }
    }

    fn settings(&self, runner: &Runner) -> Result<Vec<(Setting, Workload)>> {
        let mut counts = [&self.counts[..], &[self.baseline]].concat();
        counts.sort();
        counts.dedup();
        let mut settings = Vec::new();
        for grids in &self.grids {
            let mut workloads = Vec::new();
            for alike in counts.chunk_by(|&a, &b| self.times(a) == self.times(b)) {
                workloads.extend(vec![runner.workload(grids, self.times(alike[0]))?.0; alike.len()]);
            }
            for series in &self.series {
                let series = Series { size: Some((grids.rows, grids.cols)), ..series.clone() };
                for (&processes, workload) in counts.iter().zip(&workloads) {
                    let (series, rows, cols) = (series.clone(), workload.rows, workload.cols);
                    let setting = Setting { series, processes, rows, cols, runs: Vec::new(), failure: None };
                    settings.push((setting, workload.clone()));
                }
            }
        }
        Ok(settings)
    }
}

impl Session<'_> {
    pub fn total_runs(&self) -> usize {
        self.rounds * self.workloads.len()
    }

    /// Takes the settings in turn, round after round, so that drift in the machine hits all alike.
    /// `progress` hears how many runs are done. Returns whether every result was right.
    pub fn measure(&mut self, mut progress: impl FnMut(usize)) -> Result<bool> {
        let mut verdict = Ok(true);
        for turn in 0..self.total_runs() {
            progress(turn);
            let (round, index) = (turn / self.workloads.len(), turn % self.workloads.len());
            let setting = &mut self.experiment.settings[index];
            if setting.failure.is_some() {
                continue;
            }
            let why = match self.runner.measure(setting, &self.workloads[index])? {
                Ok(run) => {
                    setting.runs.extend((round >= self.experiment.warmup).then_some(run));
                    continue;
                }
                Err(Rejection::Wrong(why)) => {
                    verdict = Ok(false);
                    why
                }
                Err(Rejection::Broken(why)) => {
                    if matches!(verdict, Ok(true)) {
                        verdict = Err(Error::failed(format!("at -p {}, {why}", setting.processes)));
                    }
                    why
                }
            };
            (setting.failure, setting.runs) = (Some(why), Vec::new());
        }
        self.experiment.complete = true;
        verdict
    }
}
