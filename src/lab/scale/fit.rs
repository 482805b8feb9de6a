//! Fits Amdahl's or Gustafson's law to the times of one series, and judges whether the times bear that fit.

use itertools::Itertools;
use serde::Serialize;

use super::conclusion::conclusion;
use super::flag::Flag;
use super::row::ScaleRow;
use super::series::ScaleSeries;
use super::statistics::{MeasuredSpeedup, amdahl_fraction, gustafson_fraction};
use super::timing::{TimeKind, Timing};
use crate::table::significant;

/// A law that misses a measured speed-up by more than this share doesn't describe the series. Nor can times with
/// a larger spread bear a fit.
const LARGEST_MISS: f64 = 0.15;
/// A smaller speed-up is none.
const LEAST_SPEEDUP: f64 = 1.1;

/// A law that gives the speed-up from the number of workers and the serial fraction of the work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    /// The law of strong scaling, in which the job stays the same.
    Amdahl,
    /// The law of weak scaling, in which the job grows with the workers.
    Gustafson,
}

impl Law {
    /// The speed-up that the law predicts on `ratio` times the baseline's workers.
    pub fn speedup(self, serial_fraction: f64, ratio: f64) -> f64 {
        match self {
            Law::Amdahl => 1.0 / (serial_fraction + (1.0 - serial_fraction) / ratio),
            Law::Gustafson => ratio - serial_fraction * (ratio - 1.0),
        }
    }

    /// The serial fraction that best explains the speed-ups of `rows`, in one `kind` of time.
    fn fit(self, rows: &[&ScaleRow], kind: TimeKind) -> Option<f64> {
        let points: Vec<MeasuredSpeedup> =
            rows.iter().filter_map(|row| measured_speedup(row, kind)).collect();
        match self {
            Law::Amdahl => amdahl_fraction(&points),
            Law::Gustafson => gustafson_fraction(&points),
        }
    }

    /// That serial fraction, if the times bear it. If they don't, the error says why, in a sentence.
    fn supported_fit(self, rows: &[&ScaleRow], kind: TimeKind) -> Result<f64, String> {
        let baseline = rows.iter().find(|row| row.is_baseline()).and_then(|row| row.timing(kind));
        let distinct_counts = rows.iter().map(|row| row.workers).unique().count();
        // A law with one unknown passes through the baseline and any one other point.
        let (Some(baseline), Some(fraction), 3..) = (baseline, self.fit(rows, kind), distinct_counts) else {
            return Err("There is no fit: it takes three counts, with no more workers than CPUs.".into());
        };
        if baseline.is_short() {
            return Err("There is no fit: the runs are too short.".into());
        }
        if rows.iter().any(|row| row.is(Flag::NotParallel)) {
            return Err("There is no fit: it hardly ran in parallel.".into());
        }
        let timings: Vec<Timing> = rows.iter().filter_map(|row| row.timing(kind)).collect();
        if timings.iter().any(|timing| timing.spread().is_some_and(|spread| spread > LARGEST_MISS)) {
            return Err("There is no fit: the times are too noisy.".into());
        }
        // The fewest workers come first, and they may be fewer than the baseline's.
        let speedups: Vec<f64> = timings.iter().filter_map(|timing| timing.speedup).collect();
        if speedups.iter().all(|speedup| speedup / speedups[0] < LEAST_SPEEDUP) {
            return Err(format!(
                "More workers made it hardly any faster, so {self}'s law has nothing to fit."
            ));
        }
        let is_near_ideal =
            |timing: &Timing| timing.efficiency.is_some_and(|share| share > 1.0 - LARGEST_MISS);
        if fraction < 0.0 && timings.iter().all(is_near_ideal) {
            return Err("It scaled about ideally or better, so no serial fraction shows.".into());
        }
        if !(0.0..=1.0).contains(&fraction) {
            return Err(format!("The times don't follow {self}'s law: no serial fraction fits them."));
        }
        for row in rows.iter().rev() {
            let Some(MeasuredSpeedup { ratio, speedup }) = measured_speedup(row, kind) else { continue };
            let fitted_speedup = self.speedup(fraction, ratio);
            if (fitted_speedup / speedup - 1.0).abs() > LARGEST_MISS {
                return Err(format!(
                    "The times don't follow {self}'s law: its best fit, a serial fraction of {fraction:.3}, gives a \
                     speed-up of {fitted_speedup:.2} at -p {}, and not {speedup:.2}.",
                    row.workers
                ));
            }
        }
        Ok(fraction)
    }

    /// A sentence on a serial `fraction`, which is a share of the time on the baseline's workers.
    fn describe_fit(self, fraction: f64, stepping_fraction: Option<f64>, baseline_workers: usize) -> String {
        let mut sentence = format!("{self}'s law fits a serial fraction of {fraction:.3}");
        if let Some(stepping) = stepping_fraction {
            sentence += &format!(" ({stepping:.3} for stepping alone)");
        }
        if baseline_workers > 1 {
            sentence += &format!(" of the time on {baseline_workers} workers");
            if self == Law::Amdahl {
                // On one worker, the parallel part would take so many times as long.
                let on_one_worker = fraction / (fraction + baseline_workers as f64 * (1.0 - fraction));
                sentence += &format!(", which would be {} of the time on one", significant(on_one_worker, 2));
            }
        }
        sentence + "."
    }
}

fn measured_speedup(row: &ScaleRow, kind: TimeKind) -> Option<MeasuredSpeedup> {
    Some(MeasuredSpeedup { ratio: row.ratio, speedup: row.timing(kind)?.speedup? })
}

/// A law, fitted to one series. The fields are those of a fit in `--json`.
#[derive(Serialize)]
pub struct Fit<'a> {
    #[serde(flatten)]
    series: &'a ScaleSeries,
    pub model: Law,
    /// The share of the baseline's time that more workers don't shorten, by least squares.
    serial_fraction: Option<f64>,
    /// The same share, for the stepping alone.
    stepping_serial_fraction: Option<f64>,
    /// Whether the times bear `serial_fraction`. People are shown it only then.
    supported: bool,
    /// Some sentences on the fit, and on what limits the series. There may be none.
    pub conclusion: String,
}

impl<'a> Fit<'a> {
    /// Fits the `rows` of one series, of which there is at least one.
    pub fn new(rows: &[ScaleRow<'a>]) -> Fit<'a> {
        let ScaleRow { experiment, setting, .. } = rows[0];
        let fitted_rows: Vec<&ScaleRow> = rows.iter().filter(|row| row.is_fitted()).collect();
        let model = if experiment.weak { Law::Gustafson } else { Law::Amdahl };
        let supported_fit = model.supported_fit(&fitted_rows, TimeKind::WholeRun);

        let fit_in_words = match &supported_fit {
            Ok(fraction) => {
                let stepping_fraction = model.supported_fit(&fitted_rows, TimeKind::Stepping).ok();
                model.describe_fit(*fraction, stepping_fraction, rows[0].baseline_workers)
            }
            Err(reason) => reason.clone(),
        };
        Fit {
            series: &setting.series,
            model,
            serial_fraction: model.fit(&fitted_rows, TimeKind::WholeRun),
            stepping_serial_fraction: model.fit(&fitted_rows, TimeKind::Stepping),
            supported: supported_fit.is_ok(),
            conclusion: conclusion(rows, fit_in_words),
        }
    }

    /// The serial fraction, if the times bear it.
    pub fn supported_fraction(&self) -> Option<f64> {
        if self.supported { self.serial_fraction } else { None }
    }
}
