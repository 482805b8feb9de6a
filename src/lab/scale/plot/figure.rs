//! The figure's heading, its legend, and the places of its panels.

use sim_model::wording::either;

use super::curves::{self, BUSY, Curve, IDEAL, Quantity};
use super::split;
use crate::chart::canvas::{Canvas, GREY, Key, MARGIN, Rect, WHITE};
use crate::scale::row::Flag;
use crate::scale::summary::Summary;

const WIDTH: f64 = 1240.0;
const CURVES_HEIGHT: f64 = 400.0;
const GAP: f64 = 24.0;
/// With more series than this, all their lines in every panel would hide the measurements.
const MOST_IN_DETAIL: usize = 2;

pub fn svg(summary: &Summary) -> String {
    let is_detailed = summary.series().count() <= MOST_IN_DETAIL;
    let curve = |(number, (rows, fit))| Curve { number, rows, fit, is_detailed };
    let curves: Vec<Curve> = summary.series().enumerate().map(curve).collect();

    let (mut canvas, top) = Canvas::new(WIDTH, &summary.title(), &notes(summary));
    let top = canvas.legend(top, curves.iter().map(|curve| (curve.key(), curve.name())));
    let top = canvas.legend(top + 6.0, signs(summary, &curves)) + GAP + 6.0;
    let pitch = (WIDTH - 2.0 * MARGIN + GAP) / 3.0;
    for (place, quantity) in [Quantity::Time, Quantity::Speedup, Quantity::Efficiency].into_iter().enumerate()
    {
        let left = MARGIN + pitch * place as f64;
        let frame = Rect { left, top, right: left + pitch - GAP, bottom: top + CURVES_HEIGHT };
        curves::draw(&mut canvas, frame, &curves, quantity);
    }
    let bottom = split::draw(&mut canvas, top + CURVES_HEIGHT, &curves);
    canvas.finish(bottom)
}

fn notes(summary: &Summary) -> Vec<String> {
    let sources = summary.experiments().map(|experiment| {
        let parts = [
            Some(experiment.title()).filter(|title| *title != summary.title()),
            Some(experiment.machine()),
            (!experiment.complete).then(|| "interrupted".into()),
            Some(experiment.command.as_ref().unwrap_or(&experiment.input).clone()),
        ];
        let name = experiment.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        name + &Vec::from_iter(parts.into_iter().flatten()).join("; ")
    });
    let failures = summary.series().filter_map(|(rows, _)| {
        let counts =
            Vec::from_iter(rows.iter().filter(|row| row.is(Flag::Failed)).map(|row| row.setting.processes));
        let label = Some(rows[0].label()).filter(|label| !label.is_empty()).unwrap_or("sim".into());
        (!counts.is_empty()).then(|| format!("{label} has no time at -p {}: it failed.", either(&counts)))
    });
    let method =
        "Points are medians of the whole run, and their bars reach from the fastest run to the slowest.";
    sources.chain(failures).chain([method.into()]).collect()
}

/// What the lines and marks mean that are the same for every series.
fn signs(summary: &Summary, curves: &[Curve]) -> Vec<(Key, String)> {
    let mut laws: Vec<&str> = curves
        .iter()
        .filter(|curve| curve.serial_fraction().is_some())
        .map(|curve| curve.fit.model.name())
        .collect();
    laws.sort();
    laws.dedup();
    let any = |flag| summary.rows().any(|row| row.is(flag));
    let signs = [
        (true, Key::Line(IDEAL), "ideal".into()),
        (
            !laws.is_empty(),
            Key::Line(curves::fitted(GREY)),
            format!("{}'s law, serial fraction f", either(&laws)),
        ),
        (
            curves
                .iter()
                .any(|curve| curve.is_detailed && curve.rows.iter().any(|row| row.stepping.is_some())),
            Key::Line(curves::stepping(GREY)),
            "stepping alone".into(),
        ),
        (
            any(Flag::Oversubscribed),
            Key::Marker { shape: 0, color: GREY, fill: WHITE },
            "more workers than CPUs".into(),
        ),
        (any(Flag::Busy), Key::Ring(BUSY), "machine busy with other work".into()),
    ];
    signs.into_iter().filter_map(|(is_used, key, name)| is_used.then_some((key, name))).collect()
}
