//! The figure's heading, its legends, and the places of its panels. Lengths are in pixels.

use std::collections::BTreeSet;

use sim_model::wording::either;
use strum::IntoEnumIterator;

use super::curve::{BUSY_COLOR, Curve, IDEAL_STROKE, fit_stroke, stepping_stroke};
use super::notes::notes;
use super::quantity::Quantity;
use super::{panels, split};
use crate::chart::canvas::{Canvas, GREY, LegendKey, MARGIN, PixelRect, WHITE};
use crate::scale::flag::Flag;
use crate::scale::summary::Summary;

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
        if series.rows.iter().any(|row| row.whole.is_some()) {
            curves.push(Curve { series, index, is_detailed });
        }
    }

    // Each part is drawn from `y` down, and returns where it ends.
    let (mut canvas, mut y) = Canvas::new(WIDTH, &summary.title(), &notes(summary));
    let quantities: Vec<Quantity> =
        Quantity::iter().filter(|quantity| quantity.is_shown_for(summary)).collect();
    if quantities.is_empty() {
        return canvas.finish(y);
    }
    y = canvas.legend(y, curves.iter().map(|curve| (curve.legend_key(), curve.legend_name())));
    y = canvas.legend(y + LEGEND_GAP, shared_legend(summary, &curves));
    y = draw_panels(&mut canvas, y + LEGEND_GAP, &curves, &quantities);
    y = split::draw(&mut canvas, y, &curves);
    canvas.finish(y)
}

/// Draws a panel for each of the `quantities`, in one row or two. Returns where they end.
fn draw_panels(canvas: &mut Canvas, mut y: f64, curves: &[Curve], quantities: &[Quantity]) -> f64 {
    let panels_a_row = if matches!(quantities.len(), 3 | 5) { 3 } else { 2 };
    for row in quantities.chunks(panels_a_row) {
        let width_with_gap = (WIDTH - 2.0 * MARGIN + PANEL_GAP) / row.len().max(2) as f64;
        let top = y + PANEL_GAP;
        y = top + PANEL_HEIGHT;
        for (index, &quantity) in row.iter().enumerate() {
            let left = MARGIN + width_with_gap * index as f64;
            let right = left + width_with_gap - PANEL_GAP;
            panels::draw(canvas, PixelRect { left, top, right, bottom: y }, curves, quantity);
        }
    }
    y
}

/// The legend of the lines and marks that mean the same for every series. It has only those that occur.
fn shared_legend(summary: &Summary, curves: &[Curve]) -> Vec<(LegendKey, String)> {
    let mut entries = Vec::new();
    if summary.has_relative_speedups() {
        entries.push((LegendKey::Line(IDEAL_STROKE), "ideal".to_owned()));
    }

    let fitted_curves = curves.iter().filter(|curve| curve.serial_fraction().is_some());
    let laws: BTreeSet<_> = fitted_curves.map(|curve| curve.series.fit.model).collect();
    if !laws.is_empty() {
        entries
            .push((LegendKey::Line(fit_stroke(GREY)), format!("{}'s law, serial fraction f", either(&laws))));
    }
    if curves.iter().any(Curve::shows_stepping) {
        entries.push((LegendKey::Line(stepping_stroke(GREY)), "stepping alone".into()));
    }
    if summary.has_flag(Flag::Oversubscribed) {
        let hollow_marker = LegendKey::Marker { shape: 0, color: GREY, fill: WHITE };
        entries.push((hollow_marker, "more workers than CPUs".into()));
    }
    if summary.has_flag(Flag::Predicted) {
        entries.push((LegendKey::Cross(GREY), "predicted".into()));
    }
    if summary.has_flag(Flag::Busy) {
        entries.push((LegendKey::Ring(BUSY_COLOR), "machine busy with other work".into()));
    }
    entries
}
