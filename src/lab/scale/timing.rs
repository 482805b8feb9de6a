//! The figures that come from the times of one setting: its speed-up, and where its time goes.

use serde::Serialize;
use sim_engine::report::{Phases, Report};

use super::experiment::{Experiment, ScaleSetting, TimedRun};
use super::statistics::{karp_flatt, longest, mean, median_of, shortest, standard_deviation};

/// Below this many seconds, a time is mostly that of starting processes.
pub const SHORT_SECONDS: f64 = 0.1;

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
    pub cell_updates_per_second: Option<f64>,
    /// The relative speed-up, which is measured from the same series at the baseline.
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
        let median = median_of(seconds.iter().copied())?;
        let baseline = experiment.baseline_of(&setting.series);
        let speedup = baseline.and_then(|baseline| speedup(kind, experiment, setting, baseline));
        Some(Timing {
            median,
            min: shortest(&seconds),
            max: longest(&seconds),
            stddev: standard_deviation(&seconds),
            cell_updates_per_second: cell_updates(experiment, setting).map(|updates| updates / median),
            speedup,
            efficiency: speedup.map(|speedup| speedup / ratio),
            karp_flatt: speedup.and_then(|speedup| karp_flatt(ratio, speedup)),
        })
    }

    /// Whether it is too short to mean much.
    pub fn is_short(self) -> bool {
        self.median < SHORT_SECONDS
    }

    /// The standard deviation as a share of the median.
    pub fn spread(self) -> Option<f64> {
        Some(self.stddev? / self.median)
    }
}

fn cell_updates(experiment: &Experiment, setting: &ScaleSetting) -> Option<f64> {
    Some(setting.rows? as f64 * setting.cols? as f64 * experiment.generations? as f64)
}

/// The median time of `reference` divided by that of `setting`. In a weak experiment, it is scaled by the growth of the
/// job. `None` if either has no time.
pub fn speedup(
    kind: TimeKind,
    experiment: &Experiment,
    setting: &ScaleSetting,
    reference: &ScaleSetting,
) -> Option<f64> {
    let ratio = median_of(kind.seconds(reference))? / median_of(kind.seconds(setting))?;
    Some(ratio * experiment.growth(setting, reference))
}

/// The five parts into which the time of a run is split, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum RunPart {
    StartUp,
    Reading,
    Computing,
    Waiting,
    Writing,
}

impl RunPart {
    pub fn is_stepping(self) -> bool {
        matches!(self, RunPart::Computing | RunPart::Waiting)
    }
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
        let splits: Vec<TimeSplit> = setting.runs.iter().filter_map(TimeSplit::of_run).collect();
        let median_seconds = |part| median_of(splits.iter().map(|split| split.seconds(part)));
        Some(TimeSplit {
            startup: median_seconds(RunPart::StartUp)?,
            read: median_seconds(RunPart::Reading)?,
            compute: median_seconds(RunPart::Computing)?,
            wait: median_seconds(RunPart::Waiting)?,
            write: median_seconds(RunPart::Writing)?,
        })
    }

    pub fn of_run(run: &TimedRun) -> Option<TimeSplit> {
        let report = run.report.as_ref()?;
        let phases = &report.seconds;
        let compute = mean(&compute_seconds(report));
        Some(TimeSplit {
            startup: startup_seconds(run.seconds, phases),
            read: phases.read,
            compute,
            wait: phases.step - compute,
            write: phases.write,
        })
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

/// What is left of a run's `whole_seconds` without its reading, stepping and writing.
pub fn startup_seconds(whole_seconds: f64, phases: &Phases) -> f64 {
    whole_seconds - phases.read - phases.step - phases.write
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
    median_of(imbalances)
}

/// How long each worker computed.
pub fn compute_seconds(report: &Report) -> Vec<f64> {
    report.workers.iter().map(|worker| worker.compute_seconds).collect()
}
