//! One row of an experiment's tables: what the runs of one setting add up to.

use itertools::Itertools;
use serde::Serialize;
use strum::IntoEnumIterator;

use super::experiment::{Experiment, ScaleSetting};
use super::flag::Flag;
use super::pop::PopMetric;
use super::statistics::median_of;
use super::timing::{TimeKind, TimeSplit, Timing, imbalance, speedup};

/// A setting and its figures. The fields are those of a setting in `--json`.
#[derive(Serialize)]
pub struct ScaleRow<'a> {
    #[serde(skip)]
    pub experiment: &'a Experiment,
    #[serde(flatten)]
    pub setting: &'a ScaleSetting,
    /// How many workers really ran.
    pub workers: usize,
    /// How many ran in the setting that its speed-ups are measured from.
    #[serde(skip)]
    pub baseline_workers: usize,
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
    /// The speed-up of the whole run over the user's serial program.
    pub absolute_speedup: Option<f64>,
    /// The median CPU time of all the program's processes.
    pub cpu_seconds: Option<f64>,
    /// That CPU time over the median wall time.
    pub busy_cores: Option<f64>,
    /// This and the next two are POP's metrics. They need a report, and a CPU for each worker.
    pub load_balance: Option<f64>,
    pub communication_efficiency: Option<f64>,
    pub computation_scaling: Option<f64>,
}

impl<'a> ScaleRow<'a> {
    pub fn new(experiment: &'a Experiment, setting: &'a ScaleSetting) -> ScaleRow<'a> {
        let workers = setting.workers();
        let baseline_workers = match experiment.baseline_of(&setting.series) {
            Some(baseline) => baseline.workers(),
            None => workers,
        };
        let ratio = workers as f64 / baseline_workers as f64;
        let whole = Timing::of(TimeKind::WholeRun, experiment, setting, ratio);
        let serial = experiment.serial_setting_for(&setting.series);
        let cpu_seconds = median_of(setting.runs.iter().filter_map(|run| run.cpu_seconds));
        let mut row = ScaleRow {
            experiment,
            setting,
            workers,
            baseline_workers,
            ratio,
            whole,
            stepping: Timing::of(TimeKind::Stepping, experiment, setting, ratio),
            split: TimeSplit::of(setting),
            imbalance: imbalance(setting),
            flags: Vec::new(),
            other_cpus: mean_other_cpus(setting),
            absolute_speedup: serial
                .and_then(|serial| speedup(TimeKind::WholeRun, experiment, setting, serial)),
            cpu_seconds,
            busy_cores: cpu_seconds.zip(whole).map(|(cpu_seconds, timing)| cpu_seconds / timing.median),
            load_balance: None,
            communication_efficiency: None,
            computation_scaling: None,
        };
        row.flags = Flag::iter().filter(|flag| flag.applies_to(&row)).collect();
        // A worker that waits for a CPU would seem to be computing.
        if !row.is(Flag::Oversubscribed) {
            row.load_balance = PopMetric::LoadBalance.of(experiment, setting);
            row.communication_efficiency = PopMetric::CommunicationEfficiency.of(experiment, setting);
            row.computation_scaling = PopMetric::ComputationScaling.of(experiment, setting);
        }
        row
    }

    pub fn pop_metric(&self, metric: PopMetric) -> Option<f64> {
        match metric {
            PopMetric::LoadBalance => self.load_balance,
            PopMetric::CommunicationEfficiency => self.communication_efficiency,
            PopMetric::ComputationScaling => self.computation_scaling,
        }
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
        self.baseline().is_some_and(|baseline| std::ptr::eq(baseline, self.setting))
    }

    pub fn baseline(&self) -> Option<&'a ScaleSetting> {
        self.experiment.baseline_of(&self.setting.series)
    }

    /// The efficiency that people see. With fewer workers than the baseline, a large one would be no praise.
    pub fn shown_efficiency(&self, kind: TimeKind) -> Option<f64> {
        if self.ratio < 1.0 { None } else { self.timing(kind)?.efficiency }
    }

    /// Whether a law may be fitted to it: its time was measured, with a CPU for each worker.
    pub fn is_fitted(&self) -> bool {
        self.whole.is_some() && !self.is(Flag::Oversubscribed) && !self.is(Flag::Predicted)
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
