//! The panel that shows where the time goes, as a stacked bar for each setting. Lengths are in pixels.

use sim_io::palette::Color;
use sim_worker::trace::Activity;
use strum::IntoEnumIterator;

use super::curve::Curve;
use crate::chart::axis::Axis;
use crate::chart::canvas::{Anchor, Canvas, Font, LegendKey, MARGIN, PixelRect};
use crate::chart::panel::{FOOT, Panel};
use crate::chart::timeline;
use crate::scale::flag::Flag;
use crate::scale::timing::{RunPart, TimeSplit};

/// Workers that take turns on the CPUs can't tell computing from waiting, so their stepping has this one colour.
const OVERSUBSCRIBED_COLOR: Color = [0xc9, 0xbf, 0xd9];
const HEIGHT: f64 = 250.0;
const ROOM_ABOVE_LEGEND: f64 = 14.0;
const ROOM_UNDER_LEGEND: f64 = 18.0;
/// A bar fills this share of its slot, up to the widest that looks right.
const BAR_SHARE_OF_SLOT: f64 = 0.8;
const WIDEST_BAR: f64 = 110.0;
/// How far under the bars their numbers of workers stand.
const COUNT_DROP: f64 = 22.0;
const COUNT_PADDING: f64 = 6.0;
const SMALLEST_COUNT_FONT: f64 = 8.0;
/// How far under the bars the label of their series starts.
const LABEL_DROP: f64 = FOOT - 5.0;
const LABEL_PADDING: f64 = 8.0;
const LABEL_LINE_HEIGHT: f64 = 18.0;

/// The bars of one series, which stand together.
struct BarGroup {
    label: String,
    bars: Vec<SplitBar>,
}

/// The bar of one setting.
struct SplitBar {
    workers: usize,
    split: TimeSplit,
    is_oversubscribed: bool,
}

impl BarGroup {
    /// How many slots the group takes: one for each bar, and half a slot of room on either side.
    fn slots(&self) -> usize {
        self.bars.len() + 1
    }
}

/// Draws the legend and the panel from `top` down, and returns where they end.
pub fn draw(canvas: &mut Canvas, top: f64, curves: &[Curve]) -> f64 {
    let groups = bar_groups(curves);
    if groups.is_empty() {
        return top;
    }
    let mut legend: Vec<_> =
        RunPart::iter().map(|part| (LegendKey::Area(color(part)), part.to_string())).collect();
    if groups.iter().flat_map(|group| &group.bars).any(|bar| bar.is_oversubscribed) {
        legend.push((LegendKey::Area(OVERSUBSCRIBED_COLOR), "stepping, in turns on too few CPUs".into()));
    }
    let top = canvas.legend(top + ROOM_ABOVE_LEGEND, legend) + ROOM_UNDER_LEGEND;
    let frame = PixelRect { left: MARGIN, top, right: canvas.width - MARGIN, bottom: top + HEIGHT };
    let x_axis = Axis::of_counts("", &[]);
    let y_axis = Axis::linear("Share of sim's time (%)", (0.0, 100.0), 5, 1.0);
    let area = Panel::draw(canvas, frame, x_axis, y_axis).area;
    canvas.text((MARGIN, area.bottom + COUNT_DROP), Anchor::Start, Font::LABEL, "Workers");

    let slots: usize = groups.iter().map(BarGroup::slots).sum();
    let slot_width = (area.right - area.left) / slots as f64;
    let mut left = area.left;
    let mut bottom = frame.bottom;
    for group in groups {
        for (index, bar) in group.bars.iter().enumerate() {
            let middle = left + slot_width * (index + 1) as f64;
            draw_bar(canvas, area, middle, slot_width, bar);
        }
        let width = slot_width * group.slots() as f64;
        let mut y = area.bottom + LABEL_DROP;
        for line in Font::LABEL.wrap(&group.label, width - LABEL_PADDING) {
            canvas.text((left + width / 2.0, y), Anchor::Middle, Font::LABEL, &line);
            bottom = bottom.max(y + LABEL_LINE_HEIGHT / 2.0);
            y += LABEL_LINE_HEIGHT;
        }
        left += width;
    }
    bottom
}

/// A group for each series that has bars. The user's program has none, since its time isn't split.
fn bar_groups(curves: &[Curve]) -> Vec<BarGroup> {
    let mut groups = Vec::new();
    for curve in curves {
        let mut bars = Vec::new();
        for row in curve.series.rows {
            if let Some(split) = row.split {
                bars.push(SplitBar {
                    workers: row.workers,
                    split,
                    is_oversubscribed: row.is(Flag::Oversubscribed),
                });
            }
        }
        if !bars.is_empty() {
            groups.push(BarGroup { label: curve.series.label(), bars });
        }
    }
    groups
}

/// Stacks the parts of `bar` over the whole height of `area`, and writes its number of workers underneath.
fn draw_bar(canvas: &mut Canvas, area: PixelRect, middle: f64, slot_width: f64, bar: &SplitBar) {
    // Some parts are differences of measured times, and may come out a little below zero.
    let seconds = |part| bar.split.seconds(part).max(0.0);
    let total_seconds: f64 = RunPart::iter().map(seconds).sum();
    let pixels_per_second = (area.bottom - area.top) / total_seconds;
    let half_width = (BAR_SHARE_OF_SLOT * slot_width).min(WIDEST_BAR) / 2.0;

    let mut bottom = area.bottom;
    for part in RunPart::iter() {
        let top = bottom - pixels_per_second * seconds(part);
        let color =
            if bar.is_oversubscribed && part.is_stepping() { OVERSUBSCRIBED_COLOR } else { color(part) };
        canvas
            .fill([PixelRect { left: middle - half_width, top, right: middle + half_width, bottom }], color);
        bottom = top;
    }
    let workers = bar.workers.to_string();
    let font = Font::LABEL.shrunk_to(&workers, slot_width - COUNT_PADDING, SMALLEST_COUNT_FONT);
    canvas.text((middle, area.bottom + COUNT_DROP), Anchor::Middle, font, &workers);
}

/// The parts of a run have the same colours as in the timeline of `--trace`.
fn color(part: RunPart) -> Color {
    let activity = match part {
        RunPart::StartUp => Activity::Start,
        RunPart::Reading => Activity::Read,
        RunPart::Computing => Activity::Compute,
        RunPart::Waiting => Activity::HaloWait,
        RunPart::Writing => Activity::Write,
    };
    timeline::color(activity)
}
