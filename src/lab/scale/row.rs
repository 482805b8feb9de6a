//! One row of an experiment's tables: what the runs of one setting add up to.

use itertools::Itertools;
use serde::Serialize;
use strum::IntoEnumIterator;

use super::experiment::{Experiment, ScaleSetting};
use super::flag::Flag;
use super::timing::{TimeKind, TimeSplit, Timing, imbalance};

/// A setting and its figures. The fields are those of a setting in `--json`.
#[derive(Serialize)]
pub struct ScaleRow<'a> {
    #[serde(skip)]
    pub experiment: &'a Experiment,
    #[serde(flatten)]
    pub setting: &'a ScaleSetting,
    /// How many workers really ran.
    pub workers: usize,
    /// The workers as a multiple of the baseline's. It takes the place of the textbook's `p` in every
    /// formula.
    #[serde(skip)]
    pub ratio: f64,
    /// The figures of the whole run. A setting that failed, or has not run yet, has none.
    pub whole: Option<Timing>,
    /// The figures of the stepping alone. The user's program has none.
    pub stepping: Option<Timing>,
    pub split: Option<TimeSplit>,
    /// How much longer the slowest worker computed than the mean, as a share.
    pub imbalance: Option<f64>,
    pub flags: Vec<Flag>,
    /// How many CPUs other work kept busy, on average.
    pub other_cpus: Option<f64>,
}

impl<'a> ScaleRow<'a> {
    pub fn new(experiment: &'a Experiment, setting: &'a ScaleSetting) -> ScaleRow<'a> {
        let workers = setting.workers();
        let baseline_workers = match experiment.baseline_of(&setting.series) {
            Some(baseline) => baseline.workers(),
            None => experiment.baseline,
        };
        let ratio = workers as f64 / baseline_workers as f64;
        let mut row = ScaleRow {
            experiment,
            setting,
            workers,
            ratio,
            whole: Timing::of(TimeKind::WholeRun, experiment, setting, ratio),
            stepping: Timing::of(TimeKind::Stepping, experiment, setting, ratio),
            split: TimeSplit::of(setting),
            imbalance: imbalance(setting),
            flags: Vec::new(),
            other_cpus: mean_other_cpus(setting),
        };
        row.flags = Flag::iter().filter(|flag| flag.applies_to(&row)).collect();
        row
    }

    pub fn timing(&self, kind: TimeKind) -> Option<Timing> {
        match kind {
            TimeKind::WholeRun => self.whole,
            TimeKind::Stepping => self.stepping,
        }
    }

    /// The name of the row's series. It is empty if there is only one series.
    pub fn label(&self) -> String {
        self.experiment.label(&self.setting.series)
    }

    pub fn is_baseline(&self) -> bool {
        self.setting.processes == self.experiment.baseline
    }

    pub fn is(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    /// The flags as text, such as `short noisy`.
    pub fn flag_names(&self) -> String {
        self.flags.iter().join(" ")
    }
}

/// How many CPUs other work kept busy, with each run weighted by its time. `None` unless every run measured
/// it.
fn mean_other_cpus(setting: &ScaleSetting) -> Option<f64> {
    if setting.runs.is_empty() {
        return None;
    }
    let mut cpu_seconds = 0.0;
    for run in &setting.runs {
        cpu_seconds += run.other_cpus? * run.seconds;
    }
    Some((cpu_seconds / setting.total_seconds()).max(0.0))
}
