//! The panels that show one quantity against the workers, for every series.

use itertools::Itertools;
use sim_model::wording::count;

use super::curve::{Curve, IDEAL_STROKE, ScalingPoint, draw_line};
use super::quantity::Quantity;
use crate::chart::axis::Axis;
use crate::chart::canvas::{Anchor, Canvas, Font, GREY, PixelRect, Stroke};
use crate::chart::panel::Panel;
use crate::scale::fit::Law;
use crate::scale::flag::Flag;
use crate::scale::row::ScaleRow;
use crate::scale::timing::TimeKind;

/// A linear axis reaches this far beyond its highest value, to leave room for a marker.
const HEADROOM: f64 = 1.08;
const MOST_LINEAR_STEPS: usize = 8;

/// Draws the panel of `quantity` within `frame`.
pub fn draw(canvas: &mut Canvas, frame: PixelRect, curves: &[Curve], quantity: Quantity) {
    let all_rows = curves.iter().flat_map(|curve| curve.series.rows);
    let rows: Vec<&ScaleRow> =
        all_rows.filter(|row| quantity.in_row(row, TimeKind::WholeRun).is_some()).collect();
    // Series often have the same ideal, and it is drawn only once for a run of them.
    let ideal_lines: Vec<Vec<ScalingPoint>> =
        curves.iter().filter_map(|curve| curve.ideal_line(quantity)).dedup().collect();

    let worker_counts: Vec<usize> = rows.iter().map(|row| row.workers).sorted().dedup().collect();
    let x_axis = Axis::of_counts("Workers", &worker_counts);
    let y_axis = y_axis(quantity, curves, &ideal_lines);
    let panel = Panel::draw(canvas, frame, x_axis, y_axis);

    mark_last_core(canvas, &panel, &rows);
    for line in &ideal_lines {
        draw_line(canvas, &panel, line, IDEAL_STROKE);
    }
    // The points come after all the lines, so that no line hides one.
    for curve in curves {
        curve.draw_lines(canvas, &panel, quantity);
    }
    let mut taken = Vec::new();
    for curve in curves {
        curve.draw_points(canvas, &panel, quantity, &mut taken);
    }
}

/// An axis for `quantity` that holds all the rows' values and the ideal lines.
fn y_axis(quantity: Quantity, curves: &[Curve], ideal_lines: &[Vec<ScalingPoint>]) -> Axis {
    let mut values: Vec<f64> = ideal_lines.iter().flatten().map(|point| point.value).collect();
    for curve in curves {
        values.extend(curve.values(quantity));
    }
    let low = values.iter().copied().reduce(f64::min).unwrap_or(1.0);
    let high = values.iter().copied().reduce(f64::max).unwrap_or(1.0);

    let is_weak = curves.iter().all(|curve| curve.series.fit.model == Law::Gustafson);
    let speedup = if is_weak { "Scaled speed-up" } else { "Speed-up" };
    let has_serial = curves.iter().any(Curve::is_serial);
    // A narrower axis would blow noise up to the height of the panel.
    let range = (low, high.max(2.0 * low));
    match quantity {
        Quantity::Time => Axis::logarithmic("Seconds", range),
        Quantity::Speedup if has_serial => {
            Axis::logarithmic(&format!("{speedup}, relative: over itself"), range)
        }
        Quantity::Speedup => Axis::logarithmic(speedup, range),
        Quantity::AbsoluteSpeedup => Axis::logarithmic(&format!("{speedup}, absolute: over serial"), range),
        Quantity::Efficiency => {
            let name = if has_serial { "Relative efficiency (%)" } else { "Efficiency (%)" };
            Axis::linear(name, (0.0, HEADROOM * high.max(100.0)), MOST_LINEAR_STEPS, 1.0)
        }
        Quantity::BusyCores => Axis::linear("Busy cores", (0.0, HEADROOM * high), MOST_LINEAR_STEPS, 0.5),
    }
}

/// Marks where the workers begin to share physical cores, if that is the same place for every series.
fn mark_last_core(canvas: &mut Canvas, panel: &Panel, rows: &[&ScaleRow]) {
    if !rows.iter().any(|row| row.is(Flag::SharedCores)) {
        return;
    }
    let Ok(Some(cores)) = rows.iter().map(|row| row.experiment.physical_cores).all_equal_value() else {
        return;
    };
    let (x, top) = panel.at((cores as f64, panel.y.high));
    canvas.line([(x, top), (x, panel.area.bottom)], Stroke::solid(GREY, 1.0));
    let label_y = top - 9.0;
    canvas.text((x, label_y), Anchor::Middle, Font::NOTE, &count(cores, "core"));
}
