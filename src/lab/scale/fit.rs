//! The law that fits a series, and what holds the series back.

use serde::Serialize;

use super::experiment::Series;
use super::row::{Flag, Row, Timing};
use super::statistics::{amdahl_fraction, gustafson_fraction};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    Amdahl,
    /// For a weak experiment.
    Gustafson,
}

impl Law {
    pub fn name(self) -> &'static str {
        match self {
            Law::Amdahl => "Amdahl",
            Law::Gustafson => "Gustafson",
        }
    }

    /// On `ratio` times the baseline's workers.
    pub fn speedup(self, serial_fraction: f64, ratio: f64) -> f64 {
        match self {
            Law::Amdahl => 1.0 / (serial_fraction + (1.0 - serial_fraction) / ratio),
            Law::Gustafson => ratio - serial_fraction * (ratio - 1.0),
        }
    }
}

#[derive(Serialize)]
pub struct Fit<'a> {
    #[serde(flatten)]
    pub series: &'a Series,
    pub model: Law,
    /// Of the baseline's time.
    pub serial_fraction: Option<f64>,
    pub stepping_serial_fraction: Option<f64>,
    pub conclusion: String,
}

impl<'a> Fit<'a> {
    /// `rows` are those of one series.
    pub fn new(rows: &[Row<'a>]) -> Fit<'a> {
        let Row { experiment, setting, .. } = rows[0];
        let rows: Vec<&Row> =
            rows.iter().filter(|row| !row.is(Flag::Oversubscribed) && row.whole.is_some()).collect();
        let model = if experiment.weak { Law::Gustafson } else { Law::Amdahl };
        let fit = if experiment.weak { gustafson_fraction } else { amdahl_fraction };
        let fraction = |timing: for<'r> fn(&'r Row) -> &'r Option<Timing>| {
            fit(&Vec::from_iter(
                rows.iter().filter_map(|row| Some((row.ratio, timing(row).as_ref()?.speedup?))),
            ))
        };
        let serial_fraction = fraction(|row| &row.whole);
        let baseline = rows.iter().find(|row| row.setting.processes == experiment.baseline);
        let conclusion = match baseline.zip(rows.last()) {
            Some((baseline, most)) if most.ratio > 1.0 => conclusion(baseline, most),
            _ if serial_fraction.is_some() => "No count within the CPUs is above the baseline.".into(),
            _ => format!(
                "There is no fit: it takes -p {} and a larger count that is within the CPUs.",
                experiment.baseline
            ),
        };
        let stepping_serial_fraction = fraction(|row| &row.stepping);
        Fit { series: &setting.series, model, serial_fraction, stepping_serial_fraction, conclusion }
    }

    /// A sentence on the serial fraction, to stand before the conclusion.
    pub fn finding(&self) -> String {
        let law = self.model.name();
        let stepping = self.stepping_serial_fraction.filter(|&fraction| fraction <= 1.0);
        let stepping =
            stepping.map(|fraction| format!(" ({fraction:.3} for stepping alone)")).unwrap_or_default();
        match self.serial_fraction {
            Some(fraction) if fraction > 1.0 => {
                format!("More workers made it slower, which no serial fraction in {law}'s law explains. ")
            }
            Some(fraction) => format!("{law}'s law fits a serial fraction of {fraction:.3}{stepping}. "),
            None => String::new(),
        }
    }
}

/// Names the part of the run that is furthest from its ideal time.
fn conclusion(baseline: &Row, most: &Row) -> String {
    const LIMITS: [&str; 5] = [
        "starting and ending the processes",
        "reading the input",
        "slower computing (shared caches, memory or cores)",
        "waiting for halos and for the slowest worker",
        "writing the output",
    ];
    let efficiency = most.whole.as_ref().and_then(|whole| whole.efficiency).unwrap_or_default();
    let opening = format!("At {} workers the efficiency is {:.0}%", most.workers, 100.0 * efficiency);
    let either_is = |flag| baseline.is(flag) || most.is(flag);
    let doubt = if either_is(Flag::Busy) {
        " The machine was busy with other work, which may be the real cause."
    } else if either_is(Flag::Short) || either_is(Flag::Noisy) {
        " These runs are too short or too noisy to be sure."
    } else {
        ""
    };
    let share = if most.experiment.weak { 1.0 } else { most.ratio };
    let losses = baseline.split.zip(most.split).map(|(baseline, most)| {
        most.parts().into_iter().zip(baseline.parts()).map(move |(now, before)| now - before / share)
    });
    let limit = match losses.and_then(|losses| losses.zip(LIMITS).max_by(|a, b| a.0.total_cmp(&b.0))) {
        _ if efficiency > 1.0 => "superlinear, as when smaller bands fit the caches better".into(),
        Some((loss, limit)) => format!("the largest loss, {loss:.3} s, is {limit}"),
        None => "only the program itself can tell where the rest goes".to_owned(),
    };
    format!("{opening}: {limit}.{doubt}")
}
