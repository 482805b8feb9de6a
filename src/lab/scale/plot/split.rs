//! Where the time goes: a stacked bar a setting. The user's program has no split, and so no bar.

use sim_worker::trace::Activity;

use super::curves::Curve;
use crate::chart::axis::Axis;
use crate::chart::canvas::{Anchor, Canvas, Font, Key, MARGIN, Rect};
use crate::chart::panel::{FOOT, Panel};
use crate::chart::timeline;
use crate::scale::row::{Row, Split};

const HEIGHT: f64 = 250.0;
const WIDEST_BAR: f64 = 110.0;
/// The parts of a [`Split`] have the timeline's colours.
const ACTIVITIES: [Activity; 5] =
    [Activity::Start, Activity::Read, Activity::Compute, Activity::HaloWait, Activity::Write];

/// Draws from `top` down, and returns where it ends.
pub fn draw(canvas: &mut Canvas, top: f64, curves: &[Curve]) -> f64 {
    let bars = |curve: &Curve<'_>| curve.rows.iter().filter(|row| row.split.is_some()).count();
    let groups: Vec<&Curve> = curves.iter().filter(|curve| bars(curve) > 0).collect();
    if groups.is_empty() {
        return top;
    }
    let keys = ACTIVITIES
        .into_iter()
        .zip(Split::NAMES)
        .map(|(it, name)| (Key::Area(timeline::color(it)), name.into()));
    let top = canvas.legend(top + 14.0, keys) + 18.0;
    let frame = Rect { left: MARGIN, top, right: canvas.width - MARGIN, bottom: top + HEIGHT };
    let panel = Panel::draw(
        canvas,
        frame,
        Axis::of_counts("", &[]),
        Axis::linear("Share of sim's time (%)", (0.0, 100.0), 5, 1.0),
    );

    canvas.text((MARGIN, panel.area.bottom + 22.0), Anchor::Start, Font::LABEL, "Workers");

    // Each group has half a bar's room on either side.
    let places: usize = groups.iter().map(|curve| bars(curve) + 1).sum();
    let pitch = (panel.area.right - panel.area.left) / places as f64;
    let (mut left, mut bottom) = (panel.area.left, frame.bottom);
    for curve in groups {
        let width = pitch * (bars(curve) + 1) as f64;
        for (row, place) in curve.rows.iter().filter(|row| row.split.is_some()).zip(1..) {
            draw_bar(canvas, &panel, left + pitch * f64::from(place), pitch, row);
        }
        let label = curve.rows[0].label();
        for (line, number) in Font::LABEL.wrap(&label, width - 8.0).into_iter().zip(0..) {
            let y = panel.area.bottom + FOOT - 5.0 + 18.0 * f64::from(number);
            canvas.text((left + width / 2.0, y), Anchor::Middle, Font::LABEL, &line);
            bottom = bottom.max(y + 9.0);
        }
        left += width;
    }
    bottom
}

fn draw_bar(canvas: &mut Canvas, panel: &Panel, middle: f64, pitch: f64, row: &Row) {
    let parts = row.split.map(Split::parts).unwrap_or_default().map(|seconds| seconds.max(0.0));
    let pixels = (panel.area.bottom - panel.area.top) / parts.iter().sum::<f64>();
    let (reach, mut bottom) = ((0.8 * pitch).min(WIDEST_BAR) / 2.0, panel.area.bottom);
    for (seconds, activity) in parts.into_iter().zip(ACTIVITIES) {
        let top = bottom - pixels * seconds;
        canvas.fill(
            [Rect { left: middle - reach, top, right: middle + reach, bottom }],
            timeline::color(activity),
        );
        bottom = top;
    }
    let workers = row.workers.to_string();
    let font = Font::LABEL.shrunk_to(&workers, pitch - 6.0, 8.0);
    canvas.text((middle, panel.area.bottom + 22.0), Anchor::Middle, font, &workers);
}
