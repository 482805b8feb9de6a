//! The figures that come from the times of one setting: its speed-up, and where its time goes.

use serde::Serialize;
use sim_engine::report::Report;

use super::experiment::{Experiment, ScaleSetting};
use super::statistics::{karp_flatt, longest, mean, median, shortest, standard_deviation};

/// Which time of a run is meant.
#[derive(Clone, Copy)]
pub enum TimeKind {
    /// The time of the whole process, with its start and its files.
    WholeRun,
    /// The time of the generations alone. Only our own runs report it.
    Stepping,
}

impl TimeKind {
    /// This time, in seconds, for each run of `setting` that has it.
    fn seconds(self, setting: &ScaleSetting) -> Vec<f64> {
        match self {
            TimeKind::WholeRun => setting.runs.iter().map(|run| run.seconds).collect(),
            TimeKind::Stepping => setting.reports().map(|report| report.seconds.step).collect(),
        }
    }
}

/// The figures for one kind of time. The times are in seconds.
#[derive(Clone, Copy, Serialize)]
pub struct Timing {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    pub stddev: Option<f64>,
    pub cell_updates_per_second: f64,
    /// The baseline's median divided by this one. In a weak experiment, it is scaled by the growth of the
    /// job.
    pub speedup: Option<f64>,
    /// The speed-up as a share of the ideal one.
    pub efficiency: Option<f64>,
    pub karp_flatt: Option<f64>,
}

impl Timing {
    /// The figures of `setting`, which has `ratio` times the baseline's workers. `None` if no run has this
    /// time.
    pub fn of(kind: TimeKind, experiment: &Experiment, setting: &ScaleSetting, ratio: f64) -> Option<Timing> {
        let seconds = kind.seconds(setting);
        if seconds.is_empty() {
            return None;
        }
        let median = median(&seconds);
        let speedup = speedup(kind, experiment, setting, median);
        let cell_updates = setting.rows as f64 * setting.cols as f64 * experiment.generations as f64;
        Some(Timing {
            median,
            min: shortest(&seconds),
            max: longest(&seconds),
            stddev: standard_deviation(&seconds),
            cell_updates_per_second: cell_updates / median,
            speedup,
            efficiency: speedup.map(|speedup| speedup / ratio),
            karp_flatt: speedup.and_then(|speedup| karp_flatt(ratio, speedup)),
        })
    }
}

/// The speed-up of `setting`, whose median time is `seconds`. `None` if its baseline has no time.
fn speedup(kind: TimeKind, experiment: &Experiment, setting: &ScaleSetting, seconds: f64) -> Option<f64> {
    let baseline = experiment.baseline_of(&setting.series)?;
    let baseline_seconds = kind.seconds(baseline);
    if baseline_seconds.is_empty() {
        return None;
    }
    let growth = if experiment.weak { setting.rows as f64 / baseline.rows as f64 } else { 1.0 };
    Some(median(&baseline_seconds) / seconds * growth)
}

/// The five parts into which the time of a run is split, in the order in which they are shown.
#[derive(Clone, Copy, strum::Display, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum RunPart {
    StartUp,
    Reading,
    Computing,
    Waiting,
    Writing,
}

/// The median seconds in each part of a run.
#[derive(Clone, Copy, Serialize)]
pub struct TimeSplit {
    /// All that is not reading, stepping or writing: mostly starting and ending the processes.
    pub startup: f64,
    pub read: f64,
    /// The mean time that a worker computed.
    pub compute: f64,
    /// The rest of the stepping, in which a worker waited for halos or for slower workers.
    pub wait: f64,
    pub write: f64,
}

impl TimeSplit {
    /// The split of `setting`. `None` if no run has a report, as with the user's program.
    pub fn of(setting: &ScaleSetting) -> Option<TimeSplit> {
        let mut splits = Vec::new();
        for run in &setting.runs {
            if let Some(report) = &run.report {
                splits.push(TimeSplit::of_run(run.seconds, report));
            }
        }
        if splits.is_empty() {
            return None;
        }
        Some(TimeSplit {
            startup: median_seconds(&splits, RunPart::StartUp),
            read: median_seconds(&splits, RunPart::Reading),
            compute: median_seconds(&splits, RunPart::Computing),
            wait: median_seconds(&splits, RunPart::Waiting),
            write: median_seconds(&splits, RunPart::Writing),
        })
    }

    fn of_run(whole_seconds: f64, report: &Report) -> TimeSplit {
        let phases = &report.seconds;
        let compute = mean(&compute_seconds(report));
        TimeSplit {
            startup: whole_seconds - phases.read - phases.step - phases.write,
            read: phases.read,
            compute,
            wait: phases.step - compute,
            write: phases.write,
        }
    }

    pub fn seconds(self, part: RunPart) -> f64 {
        match part {
            RunPart::StartUp => self.startup,
            RunPart::Reading => self.read,
            RunPart::Computing => self.compute,
            RunPart::Waiting => self.wait,
            RunPart::Writing => self.write,
        }
    }
}

fn median_seconds(splits: &[TimeSplit], part: RunPart) -> f64 {
    let seconds: Vec<f64> = splits.iter().map(|split| split.seconds(part)).collect();
    median(&seconds)
}

/// The load imbalance: how much longer the slowest worker computed than the mean, so that 0.1 is 10% longer.
/// It is the median over the runs, and `None` if none of them has a report.
pub fn imbalance(setting: &ScaleSetting) -> Option<f64> {
    let mut imbalances = Vec::new();
    for report in setting.reports() {
        let seconds = compute_seconds(report);
        let excess = longest(&seconds) / mean(&seconds) - 1.0;
        imbalances.push(excess.max(0.0));
    }
    if imbalances.is_empty() { None } else { Some(median(&imbalances)) }
}

/// How long each worker computed.
fn compute_seconds(report: &Report) -> Vec<f64> {
    report.workers.iter().map(|worker| worker.compute_seconds).collect()
}
