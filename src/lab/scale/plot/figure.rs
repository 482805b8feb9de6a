//! The figure's heading, its legends, and the places of its panels. Lengths are in pixels.

use std::collections::BTreeSet;

use sim_model::wording::either;
use strum::{EnumCount, IntoEnumIterator};

use super::curve::{BUSY_COLOR, Curve, IDEAL_STROKE, Quantity, fit_stroke, stepping_stroke};
use super::{panels, split};
use crate::chart::canvas::{Canvas, GREY, LegendKey, MARGIN, PixelRect, WHITE};
use crate::scale::experiment::{Experiment, ScaleSeries};
use crate::scale::flag::Flag;
use crate::scale::summary::{SeriesFigures, Summary};

const WIDTH: f64 = 1240.0;
const PANEL_HEIGHT: f64 = 400.0;
/// The room between two panels, and above them.
const PANEL_GAP: f64 = 24.0;
/// The room under each legend.
const LEGEND_GAP: f64 = 6.0;
/// With more series than this, all their lines in every panel would hide the measurements.
const MOST_SERIES_IN_DETAIL: usize = 2;

/// Draws the figure of `--plot`.
pub fn svg(summary: &Summary) -> String {
    let all_series = summary.series();
    let is_detailed = all_series.len() <= MOST_SERIES_IN_DETAIL;
    let mut curves = Vec::new();
    for (index, series) in all_series.into_iter().enumerate() {
        curves.push(Curve { series, index, is_detailed });
    }

    // Each part is drawn from `y` down, and returns where it ends.
    let (mut canvas, mut y) = Canvas::new(WIDTH, &summary.title(), &notes(summary));
    y = canvas.legend(y, curves.iter().map(|curve| (curve.legend_key(), curve.legend_name())));
    y = canvas.legend(y + LEGEND_GAP, shared_legend(summary, &curves));
    y = draw_panels(&mut canvas, y + PANEL_GAP + LEGEND_GAP, &curves);
    y = split::draw(&mut canvas, y, &curves);
    canvas.finish(y)
}

/// Draws a panel for each quantity, side by side. Returns where they end.
fn draw_panels(canvas: &mut Canvas, top: f64, curves: &[Curve]) -> f64 {
    let bottom = top + PANEL_HEIGHT;
    let width_with_gap = (WIDTH - 2.0 * MARGIN + PANEL_GAP) / Quantity::COUNT as f64;
    for (index, quantity) in Quantity::iter().enumerate() {
        let left = MARGIN + width_with_gap * index as f64;
        let right = left + width_with_gap - PANEL_GAP;
        panels::draw(canvas, PixelRect { left, top, right, bottom }, curves, quantity);
    }
    bottom
}

/// The lines under the title: where each experiment ran, what failed, and how to read the points.
fn notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    for experiment in summary.experiments() {
        notes.push(experiment_note(experiment, &summary.title()));
    }
    for series in summary.series() {
        if let Some(note) = failure_note(series) {
            notes.push(note);
        }
    }
    notes.push(
        "Points are medians of the whole run, and their bars reach from the fastest run to the slowest."
            .into(),
    );
    notes
}

/// One line on an experiment: its title if the figure has another, its machine, and its command or input.
fn experiment_note(experiment: &Experiment, figure_title: &str) -> String {
    let mut parts = Vec::new();
    if experiment.title() != figure_title {
        parts.push(experiment.title());
    }
    parts.push(experiment.machine());
    if !experiment.complete {
        parts.push("interrupted".into());
    }
    match &experiment.command {
        Some(command) => parts.push(command.clone()),
        None => parts.push(experiment.input.clone()),
    }
    match &experiment.name {
        Some(name) => format!("{name}: {}", parts.join("; ")),
        None => parts.join("; "),
    }
}

/// Says which settings of `series` failed, if any did.
fn failure_note(series: SeriesFigures) -> Option<String> {
    let failed_rows = series.rows.iter().filter(|row| row.is(Flag::Failed));
    let failed_counts: Vec<usize> = failed_rows.map(|row| row.setting.processes).collect();
    if failed_counts.is_empty() {
        return None;
    }
    let mut label = series.label();
    if label.is_empty() {
        label = ScaleSeries::SIM.into();
    }
    Some(format!("{label} has no time at -p {}: it failed.", either(&failed_counts)))
}

/// The legend of the lines and marks that mean the same for every series. It has only those that occur.
fn shared_legend(summary: &Summary, curves: &[Curve]) -> Vec<(LegendKey, String)> {
    let mut entries = vec![(LegendKey::Line(IDEAL_STROKE), "ideal".to_owned())];

    let fitted_curves = curves.iter().filter(|curve| curve.serial_fraction().is_some());
    let laws: BTreeSet<_> = fitted_curves.map(|curve| curve.series.fit.model).collect();
    if !laws.is_empty() {
        entries
            .push((LegendKey::Line(fit_stroke(GREY)), format!("{}'s law, serial fraction f", either(&laws))));
    }
    if curves.iter().any(Curve::shows_stepping) {
        entries.push((LegendKey::Line(stepping_stroke(GREY)), "stepping alone".into()));
    }
    if summary.rows().any(|row| row.is(Flag::Oversubscribed)) {
        let hollow_marker = LegendKey::Marker { shape: 0, color: GREY, fill: WHITE };
        entries.push((hollow_marker, "more workers than CPUs".into()));
    }
    if summary.rows().any(|row| row.is(Flag::Busy)) {
        entries.push((LegendKey::Ring(BUSY_COLOR), "machine busy with other work".into()));
    }
    entries
}
