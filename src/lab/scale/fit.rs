//! Fits Amdahl's or Gustafson's law to the times of one job at several numbers of workers, and says what limits
//! the speed-up.

use serde::Serialize;
use strum::IntoEnumIterator;

use super::experiment::ScaleSeries;
use super::flag::Flag;
use super::row::ScaleRow;
use super::statistics::{MeasuredSpeedup, amdahl_fraction, gustafson_fraction};
use super::timing::{RunPart, TimeKind};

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
        let mut points = Vec::new();
        for row in rows {
            if let Some(timing) = row.timing(kind)
                && let Some(speedup) = timing.speedup
            {
                points.push(MeasuredSpeedup { ratio: row.ratio, speedup });
            }
        }
        match self {
            Law::Amdahl => amdahl_fraction(&points),
            Law::Gustafson => gustafson_fraction(&points),
        }
    }
}

/// A law, fitted to one series. The fields are those of a fit in `--json`.
#[derive(Serialize)]
pub struct Fit<'a> {
    #[serde(flatten)]
    series: &'a ScaleSeries,
    pub model: Law,
    /// The share of the baseline's time that more workers don't shorten.
    pub serial_fraction: Option<f64>,
    /// The same share, for the stepping alone.
    stepping_serial_fraction: Option<f64>,
    /// A sentence on what limits the series.
    conclusion: String,
}

impl<'a> Fit<'a> {
    /// Fits the `rows` of one series, of which there is at least one.
    pub fn new(rows: &[ScaleRow<'a>]) -> Fit<'a> {
        let ScaleRow { experiment, setting, .. } = rows[0];
        let usable_rows: Vec<&ScaleRow> =
            rows.iter().filter(|row| row.whole.is_some() && !row.is(Flag::Oversubscribed)).collect();
        let model = if experiment.weak { Law::Gustafson } else { Law::Amdahl };
        let serial_fraction = model.fit(&usable_rows, TimeKind::WholeRun);
        let stepping_serial_fraction = model.fit(&usable_rows, TimeKind::Stepping);

        let conclusion = if let Some(baseline) = usable_rows.iter().find(|row| row.is_baseline())
            && let Some(largest) = usable_rows.last()
            && largest.ratio > 1.0
        {
            conclusion(baseline, largest)
        } else if serial_fraction.is_some() {
            "No count within the CPUs is above the baseline.".into()
        } else {
            let baseline = experiment.baseline;
            format!("There is no fit: it takes -p {baseline} and a larger count that is within the CPUs.")
        };
        Fit { series: &setting.series, model, serial_fraction, stepping_serial_fraction, conclusion }
    }

    /// The fit in words: its serial fraction, if it has one, and then its conclusion.
    pub fn describe(&self) -> String {
        let Fit { model, conclusion, .. } = self;
        let Some(fraction) = self.serial_fraction else { return conclusion.clone() };
        if fraction > 1.0 {
            return format!(
                "More workers made it slower, which no serial fraction in {model}'s law explains. {conclusion}"
            );
        }
        let stepping = match self.stepping_serial_fraction {
            Some(stepping) if stepping <= 1.0 => format!(" ({stepping:.3} for stepping alone)"),
            _ => String::new(),
        };
        format!("{model}'s law fits a serial fraction of {fraction:.3}{stepping}. {conclusion}")
    }
}

/// The seconds by which one part of a run took longer than it would under ideal scaling.
struct TimeLoss {
    part: RunPart,
    seconds: f64,
}

/// Gives the efficiency at the `largest` number of workers, and says what limits it.
fn conclusion(baseline: &ScaleRow, largest: &ScaleRow) -> String {
    let efficiency = largest.whole.and_then(|timing| timing.efficiency).unwrap_or(0.0);
    let limit = if efficiency > 1.0 {
        "superlinear, as when smaller bands fit the caches better".to_owned()
    } else if let Some(loss) = largest_loss(baseline, largest) {
        format!("the largest loss, {:.3} s, is {}", loss.seconds, cause_of_loss(loss.part))
    } else {
        "only the program itself can tell where the rest goes".to_owned()
    };

    let either_is = |flag| baseline.is(flag) || largest.is(flag);
    let doubt = if either_is(Flag::Busy) {
        " The machine was busy with other work, which may be the real cause."
    } else if either_is(Flag::Short) || either_is(Flag::Noisy) {
        " These runs are too short or too noisy to be sure."
    } else {
        ""
    };
    format!("At {} workers the efficiency is {:.0}%: {limit}.{doubt}", largest.workers, 100.0 * efficiency)
}

/// Finds the part of the run that is furthest from its ideal time. `None` if the times aren't split into
/// parts.
fn largest_loss(baseline: &ScaleRow, row: &ScaleRow) -> Option<TimeLoss> {
    let baseline_split = baseline.split?;
    let split = row.split?;
    // Ideally, strong scaling divides each time by the workers, and weak scaling leaves it as it is.
    let ideal_divisor = if row.experiment.weak { 1.0 } else { row.ratio };
    let mut losses = Vec::new();
    for part in RunPart::iter() {
        let ideal_seconds = baseline_split.seconds(part) / ideal_divisor;
        losses.push(TimeLoss { part, seconds: split.seconds(part) - ideal_seconds });
    }
    losses.into_iter().max_by(|left, right| left.seconds.total_cmp(&right.seconds))
}

fn cause_of_loss(part: RunPart) -> &'static str {
    match part {
        RunPart::StartUp => "starting and ending the processes",
        RunPart::Reading => "reading the input",
        RunPart::Computing => "slower computing (shared caches, memory or cores)",
        RunPart::Waiting => "waiting for halos and for the slowest worker",
        RunPart::Writing => "writing the output",
    }
}
