//! What the runs of one setting add up to.

use serde::Serialize;
use sim_engine::report::Report;

use super::experiment::{Experiment, Run, Setting};
use super::statistics::{deviation, karp_flatt, mean, median};

/// Below this many seconds, a time is mostly that of starting processes.
const SHORT: f64 = 0.1;
/// The share of the median beyond which a standard deviation hides the differences that matter.
const NOISY: f64 = 0.1;
/// The CPUs that other work may take, beyond half of those that the workers leave free.
const QUIET: f64 = 0.25;
/// The seconds by which one reading of one CPU's busy time may be off.
const LOAD_ERROR: f64 = 0.02;

/// A reason to read a row with care.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Flag {
    Failed,
    Oversubscribed,
    Short,
    Noisy,
    SingleRun,
    Superlinear,
    SharedCores,
    Busy,
}

impl From<Flag> for &str {
    fn from(flag: Flag) -> &'static str {
        match flag {
            Flag::Failed => "failed",
            Flag::Oversubscribed => "oversubscribed",
            Flag::Short => "short",
            Flag::Noisy => "noisy",
            Flag::SingleRun => "single-run",
            Flag::Superlinear => "superlinear",
            Flag::SharedCores => "shared-cores",
            Flag::Busy => "busy",
        }
    }
}

/// The figures for one kind of time: that of the whole run, or of the stepping alone.
#[derive(Clone, Serialize)]
pub struct Timing {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    pub stddev: Option<f64>,
    pub cell_updates_per_second: f64,
    /// In a weak experiment, scaled by the size of the job.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    pub karp_flatt: Option<f64>,
}

/// Median seconds in each part of a run.
#[derive(Clone, Copy, Serialize)]
pub struct Split {
    pub startup: f64,
    pub read: f64,
    pub compute: f64,
    pub wait: f64,
    pub write: f64,
}

impl Split {
    pub const NAMES: [&str; 5] = ["start-up", "reading", "computing", "waiting", "writing"];

    pub fn parts(self) -> [f64; 5] {
        [self.startup, self.read, self.compute, self.wait, self.write]
    }
}

#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(skip)]
    pub experiment: &'a Experiment,
    #[serde(flatten)]
    pub setting: &'a Setting,
    /// Those that really ran.
    pub workers: usize,
    /// As a multiple of the baseline's. It takes the place of the workers in every formula.
    #[serde(skip)]
    pub ratio: f64,
    pub whole: Option<Timing>,
    pub stepping: Option<Timing>,
    pub split: Option<Split>,
    /// How much longer the slowest worker computed than the mean, as a share.
    pub imbalance: Option<f64>,
    pub flags: Vec<Flag>,
    /// How many CPUs other work kept busy, on average.
    pub other_cpus: Option<f64>,
}

impl Setting {
    /// The median of `measure` over the runs that have a report.
    fn median_of(&self, measure: impl Fn(&Run, &Report) -> f64) -> Option<f64> {
        let values: Vec<f64> =
            self.runs.iter().filter_map(|run| Some(measure(run, run.report.as_ref()?))).collect();
        (!values.is_empty()).then(|| median(&values))
    }

    fn total_seconds(&self) -> f64 {
        self.runs.iter().map(|run| run.seconds).sum()
    }

    fn other_cpus(&self) -> Option<f64> {
        let seconds: Option<f64> = self.runs.iter().map(|run| Some(run.other_cpus? * run.seconds)).sum();
        seconds.filter(|_| !self.runs.is_empty()).map(|seconds| (seconds / self.total_seconds()).max(0.0))
    }

    fn split(&self) -> Option<Split> {
        Some(Split {
            startup: self.median_of(|run, Report { seconds, .. }| {
                run.seconds - seconds.read - seconds.step - seconds.write
            })?,
            read: self.median_of(|_, report| report.seconds.read)?,
            compute: self.median_of(|_, report| mean(&compute_times(report)))?,
            wait: self.median_of(|_, report| report.seconds.step - mean(&compute_times(report)))?,
            write: self.median_of(|_, report| report.seconds.write)?,
        })
    }
}

fn compute_times(report: &Report) -> Vec<f64> {
    report.workers.iter().map(|worker| worker.compute_seconds).collect()
}

impl<'a> Row<'a> {
    pub fn new(experiment: &'a Experiment, setting: &'a Setting) -> Row<'a> {
        let (workers, baseline) = (setting.workers(), experiment.baseline_of(&setting.series));
        let mut row = Row {
            experiment,
            setting,
            workers,
            ratio: workers as f64 / baseline.map_or(experiment.baseline, Setting::workers) as f64,
            whole: None,
            stepping: None,
            split: setting.split(),
            imbalance: setting.median_of(|_, report| {
                let times = compute_times(report);
                (times.iter().copied().fold(0.0, f64::max) / mean(&times) - 1.0).max(0.0)
            }),
            flags: Vec::new(),
            other_cpus: setting.other_cpus(),
        };
        row.whole = row.timing(baseline, |run| Some(run.seconds));
        row.stepping = row.timing(baseline, |run| Some(run.report.as_ref()?.seconds.step));
        row.flags = row.find_flags();
        row
    }

    pub fn label(&self) -> String {
        self.experiment.label(&self.setting.series)
    }

    pub fn is(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    pub fn flag_names(&self) -> String {
        self.flags.iter().map(|&flag| flag.into()).collect::<Vec<&str>>().join(" ")
    }

    fn timing(&self, baseline: Option<&Setting>, seconds: fn(&Run) -> Option<f64>) -> Option<Timing> {
        let Row { experiment, setting, ratio, .. } = *self;
        let times = |setting: &Setting| {
            Some(setting.runs.iter().filter_map(seconds).collect::<Vec<f64>>()).filter(|it| !it.is_empty())
        };
        let own = times(setting)?;
        let speedup = baseline.and_then(|baseline| {
            let growth = if experiment.weak { setting.rows as f64 / baseline.rows as f64 } else { 1.0 };
            Some(median(&times(baseline)?) / median(&own) * growth)
        });
        let updates = setting.rows as f64 * setting.cols as f64 * experiment.generations as f64;
        Some(Timing {
            median: median(&own),
            min: own.iter().copied().fold(f64::INFINITY, f64::min),
            max: own.iter().copied().fold(0.0, f64::max),
            stddev: deviation(&own),
            cell_updates_per_second: updates / median(&own),
            speedup,
            efficiency: speedup.map(|speedup| speedup / ratio),
            karp_flatt: speedup.and_then(|speedup| karp_flatt(ratio, speedup)),
        })
    }

    fn find_flags(&self) -> Vec<Flag> {
        let Row { experiment, setting, workers, .. } = *self;
        let any = |holds: fn(&Timing) -> bool| self.whole.iter().chain(&self.stepping).any(holds);
        let is_local = !experiment.is_placed_by_launcher(&setting.series);
        let shares_cores = experiment.physical_cores.is_some_and(|cores| workers > cores);
        let flags = [
            (Flag::Failed, setting.failure.is_some()),
            (Flag::Oversubscribed, is_local && workers > experiment.cores),
            (Flag::Short, any(|timing| timing.median < SHORT)),
            (Flag::Noisy, any(|timing| timing.stddev.is_some_and(|stddev| stddev > NOISY * timing.median))),
            (Flag::SingleRun, setting.runs.len() == 1),
            (
                Flag::Superlinear,
                self.ratio > 1.0 && any(|timing| timing.efficiency.is_some_and(|share| share > 1.0)),
            ),
            (Flag::SharedCores, is_local && shares_cores && workers <= experiment.cores),
            (Flag::Busy, is_local && self.was_disturbed()),
        ];
        flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect()
    }

    /// Whether other work took enough to be in the workers' way, and more than the readings' error.
    fn was_disturbed(&self) -> bool {
        let threads = self.experiment.hardware_threads.unwrap_or(self.experiment.cores);
        let harmless = QUIET + threads.saturating_sub(self.workers) as f64 / 2.0;
        let error = LOAD_ERROR * (threads as f64 * self.setting.runs.len() as f64).sqrt();
        self.other_cpus.is_some_and(|cpus| cpus > harmless && cpus * self.setting.total_seconds() > error)
    }
}
