//! The chart of what each process did and when, which a textbook calls a *Gantt chart*.
//!
//! ```text
//!                                                  in total   waiting
//! coordinator  SS                          WW      [==    ]
//!    worker 0    RR CCCCCC h CCCCCC h CCCC WW      [===== ]       4%
//!    worker 1    RR CCC hhhh CCC hhhh CC   WW      [===== ]      48%
//!              0         10        20        30
//!                        Milliseconds
//! ```
//!
//! Each process has a *lane*. Spans that are too short to see are gathered into *columns*, in which their
//! activities share the lane's height.

use std::time::Duration;

use sim_io::palette::Color;
use sim_worker::trace::{Activity, Span};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, FAINT, Font, LINE, LegendKey, MARGIN, PixelRect, WHITE};
use super::lane::{Lane, brief_exchanges, columns, moves, seconds, summary, waiting_share};
use super::panel::{FOOT, draw_x_axis};

const WIDTH: f64 = 1100.0;
/// The width of a lane's share of halo waits, which is written as a percentage at the far right.
const WAITING_WIDTH: f64 = 56.0;
/// The width of the bar with a lane's totals.
const TOTALS_WIDTH: f64 = 130.0;
const TOTALS_LEFT: f64 = WIDTH - MARGIN - WAITING_WIDTH - TOTALS_WIDTH;
/// The gap between a lane's name and its spans.
const NAME_GAP: f64 = 10.0;
/// All lanes together have at most this many columns, which bounds the file's size.
const MOST_COLUMNS: f64 = 5000.0;

const HOW_TO_READ: &str = "A white line is a brief halo exchange. Stretches too short to draw share a lane's height by their times.";

const HOW_TO_READ_MOVES: &str =
    "At a black line a boundary moved. The number is the rows that the band gained or lost.";

/// The activities in the order in which they are stacked in a column.
const ACTIVITIES: [Activity; 7] = [
    Activity::Start,
    Activity::Read,
    Activity::Compute,
    Activity::HaloWait,
    Activity::Move,
    Activity::Snapshot,
    Activity::Write,
];

/// In a lane's totals, computing comes first, so that its bars can be compared from one edge.
const ACTIVITIES_IN_TOTALS: [Activity; 7] = [
    Activity::Compute,
    Activity::HaloWait,
    Activity::Move,
    Activity::Snapshot,
    Activity::Write,
    Activity::Start,
    Activity::Read,
];

/// The colours are from Okabe and Ito's palette. Work is dark and waiting is light, so they differ in grey too.
pub const fn color(activity: Activity) -> Color {
    match activity {
        Activity::Start => [0x99, 0x99, 0x99],
        Activity::Read => [0x56, 0xb4, 0xe9],
        Activity::Compute => [0x00, 0x72, 0xb2],
        Activity::HaloWait => [0xe6, 0x9f, 0x00],
        Activity::Move => [0x00, 0x00, 0x00],
        Activity::Snapshot => [0xcc, 0x79, 0xa7],
        Activity::Write => [0x00, 0x9e, 0x73],
    }
}

/// Draws the chart, and returns its SVG file. The first lane is the coordinator's. With a `warning` that the times
/// can't be taken at face value, it draws no conclusion from them.
pub fn svg(title: &str, lanes: &[Lane], warning: Option<&str>) -> String {
    let workers = lanes.get(1..).unwrap_or_default();
    let mut notes = Vec::new();
    if warning.is_none()
        && let Some(summary) = summary(workers)
    {
        notes.push(summary);
    }
    notes.push(HOW_TO_READ.to_owned());
    if workers.iter().any(|worker| moves(&worker.spans).next().is_some()) {
        notes.push(HOW_TO_READ_MOVES.to_owned());
    }

    let (mut canvas, mut top) = Canvas::new(WIDTH, title, &notes);
    if let Some(warning) = warning {
        canvas.text((MARGIN, top), Anchor::Start, Font::WARNING, warning);
        top += LINE;
    }
    let top = canvas.legend(top, legend_entries(lanes)) + LINE;
    let timeline = Timeline::lay_out(lanes, top);
    timeline.draw_axis_and_headings(&mut canvas);
    for (number, lane) in lanes.iter().enumerate() {
        timeline.draw_lane(&mut canvas, number, lane);
    }
    canvas.finish(timeline.area.bottom + FOOT)
}

/// The legend names only the activities that occur.
fn legend_entries(lanes: &[Lane]) -> Vec<(LegendKey, String)> {
    let mut entries = Vec::new();
    for activity in ACTIVITIES {
        if lanes.iter().any(|lane| seconds(&lane.spans, activity) > 0.0) {
            entries.push((LegendKey::Area(color(activity)), activity.name().to_owned()));
        }
    }
    entries
}

/// Where the lanes and the times lie on the canvas.
struct Timeline {
    /// The rectangle of all lanes' spans.
    area: PixelRect,
    lane_count: usize,
    coordinator_height: f64,
    worker_height: f64,
    name_width: f64,
    /// The time at the left edge, which is the start of the earliest span.
    start: Duration,
    /// The seconds from the left edge to the right one.
    total_seconds: f64,
}

impl Timeline {
    fn lay_out(lanes: &[Lane], top: f64) -> Timeline {
        const HEIGHT_OF_ALL_LANES: f64 = 720.0;
        const LOWEST_LANE: f64 = 3.0;
        const TALLEST_LANE: f64 = 52.0;
        const WIDEST_NAME: f64 = 200.0;
        const GAP_BEFORE_TOTALS: f64 = 24.0;
        const SHORTEST_RUN_SECONDS: f64 = 1e-6;

        let spans = lanes.iter().flat_map(|lane| &lane.spans);
        let start = spans.clone().map(|span| span.start).min().unwrap_or_default();
        let end = spans.map(|span| span.end).max().unwrap_or_default();
        let total_seconds = end.saturating_sub(start).as_secs_f64().max(SHORTEST_RUN_SECONDS);

        let mut name_width: f64 = 0.0;
        for lane in lanes {
            name_width = name_width.max(Font::LABEL.width(&lane.name));
        }
        let name_width = name_width.min(WIDEST_NAME);

        let worker_height =
            (HEIGHT_OF_ALL_LANES / lanes.len() as f64).clamp(LOWEST_LANE, TALLEST_LANE).floor();
        // The coordinator's lane always has room for its name.
        let coordinator_height = worker_height.max(LINE);
        let workers = lanes.len().saturating_sub(1);
        let area = PixelRect {
            left: MARGIN + name_width + NAME_GAP,
            top,
            right: TOTALS_LEFT - GAP_BEFORE_TOTALS,
            bottom: top + coordinator_height + worker_height * workers as f64,
        };
        Timeline {
            area,
            lane_count: lanes.len(),
            coordinator_height,
            worker_height,
            name_width,
            start,
            total_seconds,
        }
    }

    fn pixels_per_second(&self) -> f64 {
        self.area.width() / self.total_seconds
    }

    /// Where `time` lies across the canvas.
    fn x(&self, time: Duration) -> f64 {
        self.area.left + time.saturating_sub(self.start).as_secs_f64() * self.pixels_per_second()
    }

    /// The rectangle for the spans of lane `number`.
    fn lane_area(&self, number: usize) -> PixelRect {
        /// This share of a lane's height stays blank, to set it off from the next lane.
        const GAP: f64 = 0.16;
        let height = if number == 0 { self.coordinator_height } else { self.worker_height };
        let end = self.area.top + self.coordinator_height + self.worker_height * number as f64;
        PixelRect { top: end - height, bottom: end - (GAP * height).floor(), ..self.area }
    }

    /// The most seconds that a column of several spans may last in lane `number`.
    fn column_seconds(&self, number: usize) -> f64 {
        const NARROWEST_WORKER_COLUMN: f64 = 3.0;
        if number == 0 {
            // The coordinator has few spans, so its columns are one pixel wide.
            return 1.0 / self.pixels_per_second();
        }
        let seconds_for_a_small_file = self.total_seconds * self.lane_count as f64 / MOST_COLUMNS;
        seconds_for_a_small_file.max(NARROWEST_WORKER_COLUMN / self.pixels_per_second())
    }

    fn draw_axis_and_headings(&self, canvas: &mut Canvas) {
        const MOST_STEPS: usize = 10;
        const LEAST_STEP: f64 = 1e-3;
        const HEADING_DISTANCE: f64 = 8.0;
        let axis = if self.total_seconds < 2.0 {
            Axis::linear("Milliseconds", (0.0, self.total_seconds * 1e3), MOST_STEPS, LEAST_STEP)
        } else {
            Axis::linear("Seconds", (0.0, self.total_seconds), MOST_STEPS, LEAST_STEP)
        };
        draw_x_axis(canvas, self.area, &axis);

        let y = self.area.top - HEADING_DISTANCE;
        canvas.text((TOTALS_LEFT, y), Anchor::Start, Font::NOTE, "in total");
        canvas.text((WIDTH - MARGIN, y), Anchor::End, Font::NOTE, "waiting");
    }

    fn draw_lane(&self, canvas: &mut Canvas, number: usize, lane: &Lane) {
        let area = self.lane_area(number);
        let column_seconds = self.column_seconds(number);
        self.draw_columns(canvas, area, &columns(&lane.spans, column_seconds));
        self.draw_lines(canvas, area, &brief_exchanges(&lane.spans, column_seconds), WHITE);
        self.draw_moves(canvas, area, &lane.spans);
        self.draw_totals(canvas, area, lane);
        if !self.has_room_for_text(number) {
            return;
        }
        let y = area.middle_y();
        canvas.text(
            (area.left - NAME_GAP, y),
            Anchor::End,
            Font::LABEL,
            &Font::LABEL.fit(&lane.name, self.name_width),
        );
        let is_worker = number > 0;
        if is_worker && let Some(share) = waiting_share(&lane.spans) {
            canvas.text((WIDTH - MARGIN, y), Anchor::End, Font::LABEL, &format!("{:.0}%", 100.0 * share));
        }
    }

    /// Where lanes are lower than a line of text, only every so many workers have their name and their share.
    fn has_room_for_text(&self, number: usize) -> bool {
        const TEXT_HEIGHT: f64 = 16.0;
        let lanes_per_text = (TEXT_HEIGHT / self.worker_height).ceil() as usize;
        number == 0 || (number - 1).is_multiple_of(lanes_per_text)
    }

    /// In each column, the activities are stacked from the bottom up, by their shares of its time.
    fn draw_columns(&self, canvas: &mut Canvas, area: PixelRect, columns: &[&[Span]]) {
        const SHORTEST_COLUMN_SECONDS: f64 = 1e-9;
        let mut rects_by_activity = vec![Vec::new(); ACTIVITIES.len()];
        for &spans in columns {
            let start = spans[0].start;
            let end = spans[spans.len() - 1].end;
            let duration = end.saturating_sub(start).as_secs_f64().max(SHORTEST_COLUMN_SECONDS);
            let height_per_second = area.height() / duration;
            let mut bottom = area.bottom;
            for (rects, activity) in rects_by_activity.iter_mut().zip(ACTIVITIES) {
                let top = (bottom - height_per_second * seconds(spans, activity)).max(area.top);
                rects.push(PixelRect { left: self.x(start), top, right: self.x(end), bottom });
                bottom = top;
            }
        }
        for (rects, activity) in rects_by_activity.into_iter().zip(ACTIVITIES) {
            canvas.fill(rects, color(activity));
        }
    }

    /// Draws a line, one pixel wide, across a lane at each of `times`.
    fn draw_lines(&self, canvas: &mut Canvas, area: PixelRect, times: &[Duration], color: Color) {
        let lines = times.iter().map(|&time| PixelRect {
            left: self.x(time) - 0.5,
            right: self.x(time) + 0.5,
            ..area
        });
        canvas.fill(lines, color);
    }

    /// Marks each move with a line, and writes its rows beside that where there is room.
    fn draw_moves(&self, canvas: &mut Canvas, area: PixelRect, spans: &[Span]) {
        const PADDING: f64 = 3.0;
        let times: Vec<Duration> = moves(spans).map(|span| span.start).collect();
        self.draw_lines(canvas, area, &times, color(Activity::Move));
        if area.height() < LINE {
            return;
        }
        let mut free_from = area.left;
        for span in moves(spans) {
            let text = format!("{:+}", span.rows_moved.taken as i64 - span.rows_moved.given as i64);
            let left = self.x(span.end) + 1.0;
            let right = left + Font::NOTE.width(&text) + 2.0 * PADDING;
            if left >= free_from && right <= area.right {
                let label = PixelRect { left, right, bottom: area.top + LINE, ..area };
                canvas.fill([label], WHITE);
                canvas.text((left + PADDING, label.middle_y()), Anchor::Start, Font::NOTE, &text);
                free_from = right;
            }
        }
    }

    /// Draws the lane's time, sorted by activity, in a bar that stands for the whole run.
    fn draw_totals(&self, canvas: &mut Canvas, lane_area: PixelRect, lane: &Lane) {
        let bar = PixelRect { left: TOTALS_LEFT, right: TOTALS_LEFT + TOTALS_WIDTH, ..lane_area };
        canvas.fill([bar], FAINT);
        let mut left = bar.left;
        for activity in ACTIVITIES_IN_TOTALS {
            let width = bar.width() * seconds(&lane.spans, activity) / self.total_seconds;
            let right = (left + width).min(bar.right);
            canvas.fill([PixelRect { left, right, ..bar }], color(activity));
            left = right;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::lane::tests::span;

    #[test]
    fn many_lanes_of_many_spans_make_a_modest_file() {
        let mut lanes = Vec::new();
        for worker in 0..65 {
            let mut spans = Vec::new();
            for generation in 0..2000 {
                let start = 100 * generation;
                let wait_start = start + 30 + (worker + generation * 7) % 60;
                spans.push(span(Activity::Compute, start, wait_start, 0));
                spans.push(span(Activity::HaloWait, wait_start, start + 100, 0));
            }
            lanes.push(Lane { name: format!("worker {worker}"), spans });
        }
        let svg = svg("", &lanes, None);
        assert!((50_000..500_000).contains(&svg.len()), "{}", svg.len());
    }
}
