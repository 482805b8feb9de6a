//! What the runs of an experiment add up to.

use serde::Serialize;

use super::statistics::{amdahl_fraction, deviation, gustafson_fraction, karp_flatt, mean, median};
use super::{Experiment, Run, Series, Setting};
use crate::coordinator::report::Report;

/// Below this many seconds, a time is mostly that of starting processes.
const SHORT: f64 = 0.1;
/// The share of the median beyond which a standard deviation hides the differences that matter.
const NOISY: f64 = 0.1;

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
    #[serde(flatten)]
    pub setting: &'a Setting,
    /// Those that really ran.
    pub workers: usize,
    pub whole: Option<Timing>,
    pub stepping: Option<Timing>,
    pub split: Option<Split>,
    /// How much longer the slowest worker computed than the mean, as a share.
    pub imbalance: Option<f64>,
    pub flags: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Fit<'a> {
    #[serde(flatten)]
    pub series: &'a Series,
    /// `amdahl`, or `gustafson` in a weak experiment.
    pub model: &'static str,
    pub serial_fraction: Option<f64>,
    pub stepping_serial_fraction: Option<f64>,
    pub conclusion: String,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    pub experiment: &'a Experiment,
    pub settings: Vec<Row<'a>>,
    pub fits: Vec<Fit<'a>>,
}

impl Setting {
    /// The median of `measure` over the runs that have a report.
    fn median_of(&self, measure: impl Fn(&Run, &Report) -> f64) -> Option<f64> {
        let values: Vec<f64> =
            self.runs.iter().filter_map(|run| Some(measure(run, run.report.as_ref()?))).collect();
        (!values.is_empty()).then(|| median(&values))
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

impl Experiment {
    pub fn summary(&self) -> Summary<'_> {
        let settings: Vec<Row> = self.settings.iter().map(|setting| self.row(setting)).collect();
        let fits = self.series().into_iter().map(|series| self.fit(series, &settings)).collect();
        Summary { experiment: self, settings, fits }
    }

    fn row<'a>(&self, setting: &'a Setting) -> Row<'a> {
        let workers = setting
            .runs
            .iter()
            .find_map(|run| run.report.as_ref())
            .map_or(setting.processes, |report| report.workers.len());
        let whole = self.timing(setting, workers, |run| Some(run.seconds));
        let stepping = self.timing(setting, workers, |run| Some(run.report.as_ref()?.seconds.step));
        let imbalance = setting.median_of(|_, report| {
            let times = compute_times(report);
            (times.iter().copied().fold(0.0, f64::max) / mean(&times) - 1.0).max(0.0)
        });
        let any = |holds: fn(&Timing) -> bool| whole.iter().chain(&stepping).any(holds);
        let flags = [
            ("failed", setting.failure.is_some()),
            ("oversubscribed", workers > self.cores),
            ("short", any(|timing| timing.median < SHORT)),
            ("noisy", any(|timing| timing.stddev.is_some_and(|stddev| stddev > NOISY * timing.median))),
            ("single-run", setting.runs.len() == 1),
            ("superlinear", any(|timing| timing.efficiency.is_some_and(|efficiency| efficiency > 1.0))),
        ];
        let flags = flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect();
        Row { setting, workers, whole, stepping, split: setting.split(), imbalance, flags }
    }

    fn timing(&self, setting: &Setting, workers: usize, seconds: fn(&Run) -> Option<f64>) -> Option<Timing> {
        let times = |setting: &Setting| {
            Some(setting.runs.iter().filter_map(seconds).collect::<Vec<f64>>())
                .filter(|times| !times.is_empty())
        };
        let (own, baseline) =
            (times(setting)?, self.settings.iter().find(|other| other.series == setting.series)?);
        let growth = setting.rows as f64 / baseline.rows.max(1) as f64;
        let speedup = times(baseline)
            .map(|baseline| median(&baseline) / median(&own) * if self.weak { growth } else { 1.0 });
        Some(Timing {
            median: median(&own),
            min: own.iter().copied().fold(f64::INFINITY, f64::min),
            max: own.iter().copied().fold(0.0, f64::max),
            stddev: deviation(&own),
            cell_updates_per_second: (setting.rows * setting.cols) as f64 * self.generations as f64
                / median(&own),
            speedup,
            efficiency: speedup.map(|speedup| speedup / workers as f64),
            karp_flatt: speedup.and_then(|speedup| karp_flatt(workers, speedup)),
        })
    }

    fn fit<'a>(&self, series: &'a Series, rows: &[Row]) -> Fit<'a> {
        let rows: Vec<&Row> = rows
            .iter()
            .filter(|row| row.setting.series == *series && row.workers <= self.cores && row.whole.is_some())
            .collect();
        let model = if self.weak { "gustafson" } else { "amdahl" };
        let fit = if self.weak { gustafson_fraction } else { amdahl_fraction };
        let fraction = |timing: for<'r> fn(&'r Row) -> &'r Option<Timing>| {
            fit(&rows
                .iter()
                .filter_map(|row| Some((row.workers, timing(row).as_ref()?.speedup?)))
                .collect::<Vec<_>>())
        };
        let conclusion = match rows[..] {
            [first, .., last] if first.workers == 1 && last.workers > 1 => self.conclusion(first, last),
            _ => "There is no fit: it takes -p 1 and a larger count that is within the CPUs.".into(),
        };
        Fit {
            series,
            model,
            serial_fraction: fraction(|row| &row.whole),
            stepping_serial_fraction: fraction(|row| &row.stepping),
            conclusion,
        }
    }

    /// Names the part of the run that is furthest from its ideal time.
    fn conclusion(&self, alone: &Row, most: &Row) -> String {
        const LIMITS: [&str; 5] = [
            "starting and ending the processes",
            "reading the input",
            "slower computing (shared caches, memory or cores)",
            "waiting for halos and for the slowest worker",
            "writing the output",
        ];
        let efficiency = most.whole.as_ref().and_then(|whole| whole.efficiency).unwrap_or_default();
        let opening = format!("At {} workers the efficiency is {:.0}%", most.workers, 100.0 * efficiency);
        let doubt =
            if [alone, most].iter().any(|row| row.flags.contains(&"short") || row.flags.contains(&"noisy")) {
                " These runs are too short or too noisy to be sure."
            } else {
                ""
            };
        let share = if self.weak { 1.0 } else { most.workers as f64 };
        let losses = alone.split.zip(most.split).map(|(alone, most)| {
            most.parts().into_iter().zip(alone.parts()).map(move |(now, before)| now - before / share)
        });
        let limit = match losses.and_then(|losses| losses.zip(LIMITS).max_by(|a, b| a.0.total_cmp(&b.0))) {
            _ if efficiency > 1.0 => "superlinear, as when smaller bands fit the caches better".into(),
            Some((loss, limit)) => format!("the largest loss, {loss:.3} s, is {limit}"),
            None => "only the program itself can tell where the rest goes".to_owned(),
        };
        format!("{opening}: {limit}.{doubt}")
    }
}
