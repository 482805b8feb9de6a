//! What each process did and when: a lane each, and its totals beside it.

use std::io;
use std::time::Duration;

use sim_io::palette::Color;
use sim_model::wording::count;
use sim_worker::trace::{Activity, Span};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, FAINT, Font, Key, LINE, MARGIN, Rect, WHITE};
use super::panel::{FOOT, draw_x_axis};

const WIDTH: f64 = 1100.0;
const TOTALS_WIDTH: f64 = 130.0;
/// For a lane's share of halo waits, as a number.
const SHARE_WIDTH: f64 = 56.0;
/// Shared among the lanes, which bounds the file's size.
const MOST_COLUMNS: f64 = 5000.0;

/// In the order in which they are stacked.
const ACTIVITIES: [Activity; 6] = [
    Activity::Start,
    Activity::Read,
    Activity::Compute,
    Activity::HaloWait,
    Activity::Snapshot,
    Activity::Write,
];

/// From Okabe and Ito's palette. Work is dark and waiting is light, so they differ in grey too.
pub const fn color(activity: Activity) -> Color {
    match activity {
        Activity::Start => [0x99, 0x99, 0x99],
        Activity::Read => [0x56, 0xb4, 0xe9],
        Activity::Compute => [0x00, 0x72, 0xb2],
        Activity::HaloWait => [0xe6, 0x9f, 0x00],
        Activity::Snapshot => [0xcc, 0x79, 0xa7],
        Activity::Write => [0x00, 0x9e, 0x73],
    }
}

pub struct Lane {
    pub name: String,
    /// In order.
    pub spans: Vec<Span>,
}

/// The seconds that `spans` spent on `activity`.
fn seconds(spans: &[Span], activity: Activity) -> f64 {
    let part = |span: &Span| {
        let own = span.end.saturating_sub(span.start).saturating_sub(span.waited);
        let parts = [(span.activity, own), (Activity::HaloWait, span.waited)];
        parts.into_iter().filter(|part| part.0 == activity).map(|part| part.1.as_secs_f64()).sum::<f64>()
    };
    spans.iter().map(part).sum()
}

/// The share of the stepping that went on halo waits.
fn waiting(spans: &[Span]) -> Option<f64> {
    let [computed, waited] = [Activity::Compute, Activity::HaloWait].map(|activity| seconds(spans, activity));
    (computed + waited > 0.0).then(|| waited / (computed + waited))
}

/// Gathers neighbours that together last no longer than `resolution` seconds.
fn columns(mut spans: &[Span], resolution: f64) -> impl Iterator<Item = &[Span]> {
    std::iter::from_fn(move || {
        let start = spans.first()?.start;
        let is_near = |span: &&Span| span.end.saturating_sub(start).as_secs_f64() <= resolution;
        spans.split_off(..spans.iter().take_while(is_near).count().max(1))
    })
}

/// When a wait too short to see follows computing that is long enough to. Without a mark there, a run that
/// hardly waits would be one plain bar on either schedule.
fn brief_exchanges(spans: &[Span], resolution: f64) -> impl Iterator<Item = Duration> {
    let is_brief = move |pair: &&[Span]| {
        seconds(&pair[..1], Activity::Compute) > resolution
            && pair[1].activity == Activity::HaloWait
            && seconds(&pair[1..], Activity::HaloWait) < resolution / 3.0
    };
    spans.windows(2).filter(is_brief).map(|pair| pair[1].start)
}

/// What a reader would otherwise estimate by eye.
fn findings(workers: &[Lane]) -> Option<String> {
    let times = |activity| workers.iter().map(move |lane| seconds(&lane.spans, activity));
    let (computed, waited): (f64, f64) = (times(Activity::Compute).sum(), times(Activity::HaloWait).sum());
    let slowest = times(Activity::Compute).fold(0.0, f64::max);
    (workers.len() > 1 && computed > 0.0).then(|| {
        format!(
            "{} spent {:.0}% of their stepping in halo waits. The slowest computed {:.0}% longer than the mean.",
            count(workers.len(), "worker"),
            100.0 * waited / (computed + waited),
            100.0 * (slowest * workers.len() as f64 / computed - 1.0).max(0.0)
        )
    })
}

/// The first lane is the coordinator's. Time counts from the earliest span.
pub fn svg(title: &str, lanes: &[Lane]) -> io::Result<String> {
    let all = || lanes.iter().flat_map(|lane| &lane.spans);
    let origin = all().map(|span| span.start).min().unwrap_or_default();
    let length = all().map(|span| (span.end.saturating_sub(origin)).as_secs_f64()).fold(1e-6, f64::max);

    let notes = [
        findings(lanes.get(1..).unwrap_or_default()),
        Some(
            "A white line is a brief halo exchange. Stretches too short to draw share a lane's height by their times."
                .into(),
        ),
    ];
    let (mut canvas, top) = Canvas::new(WIDTH, title, &Vec::from_iter(notes.into_iter().flatten()));
    let occurs = |activity: &Activity| lanes.iter().any(|lane| seconds(&lane.spans, *activity) > 0.0);
    let keys = ACTIVITIES.into_iter().filter(occurs).map(|it| (Key::Area(color(it)), it.name().into()));
    let top = canvas.legend(top, keys) + LINE;

    let pitch = (720.0 / lanes.len() as f64).clamp(3.0, 52.0).floor();
    let first_pitch = pitch.max(LINE);
    let names = lanes.iter().map(|lane| Font::LABEL.width(&lane.name)).fold(0.0, f64::max).min(200.0);
    let totals_left = WIDTH - MARGIN - SHARE_WIDTH - TOTALS_WIDTH;
    let bottom = top + first_pitch + pitch * lanes.len().saturating_sub(1) as f64;
    let area = Rect { left: MARGIN + names + 10.0, top, right: totals_left - 24.0, bottom };
    let (unit, per_second) = if length < 2.0 { ("Milliseconds", 1e3) } else { ("Seconds", 1.0) };
    draw_x_axis(&mut canvas, area, &Axis::linear(unit, (0.0, length * per_second), 10, 1e-3));
    canvas.text((totals_left, top - 8.0), Anchor::Start, Font::NOTE, "in total");
    canvas.text((WIDTH - MARGIN, top - 8.0), Anchor::End, Font::NOTE, "waiting");

    let pixels = (area.right - area.left) / length;
    let x = |time: Duration| area.left + time.saturating_sub(origin).as_secs_f64() * pixels;
    let resolution = (length * lanes.len() as f64 / MOST_COLUMNS).max(3.0 / pixels);
    let label_every = (16.0 / pitch).ceil() as usize;
    for (number, lane) in lanes.iter().enumerate() {
        let (height, end) =
            (if number == 0 { first_pitch } else { pitch }, top + first_pitch + pitch * number as f64);
        let strip = Rect { top: end - height, bottom: end - (0.16 * height).floor(), ..area };
        let resolution = if number == 0 { 1.0 / pixels } else { resolution };
        draw_spans(&mut canvas, strip, columns(&lane.spans, resolution), x);
        let mark = |at| Rect { left: x(at) - 0.5, right: x(at) + 0.5, ..strip };
        canvas.fill(brief_exchanges(&lane.spans, resolution).map(mark), WHITE);
        draw_totals(
            &mut canvas,
            Rect { left: totals_left, right: totals_left + TOTALS_WIDTH, ..strip },
            lane,
            length,
        );
        if number.saturating_sub(1) % label_every == 0 {
            let y = (strip.top + strip.bottom) / 2.0;
            canvas.text((area.left - 10.0, y), Anchor::End, Font::LABEL, &Font::LABEL.fit(&lane.name, names));
            if let Some(share) = waiting(&lane.spans).filter(|_| number > 0) {
                canvas.text((WIDTH - MARGIN, y), Anchor::End, Font::LABEL, &format!("{:.0}%", 100.0 * share));
            }
        }
    }
    Ok(canvas.finish(bottom + FOOT))
}

/// In each column, the activities are stacked by their shares of its time.
fn draw_spans<'a>(
    canvas: &mut Canvas,
    strip: Rect,
    columns: impl Iterator<Item = &'a [Span]>,
    x: impl Fn(Duration) -> f64,
) {
    let mut rects = ACTIVITIES.map(|_| Vec::new());
    for spans in columns {
        let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
        let pixels = (strip.bottom - strip.top) / end.saturating_sub(start).as_secs_f64().max(1e-9);
        let mut bottom = strip.bottom;
        for (rects, activity) in rects.iter_mut().zip(ACTIVITIES) {
            let top = (bottom - pixels * seconds(spans, activity)).max(strip.top);
            rects.push(Rect { left: x(start), top, right: x(end), bottom });
            bottom = top;
        }
    }
    for (rects, activity) in rects.into_iter().zip(ACTIVITIES) {
        canvas.fill(rects, color(activity));
    }
}

/// The lane's time, sorted by activity. The whole `bar` stands for `length` seconds.
fn draw_totals(canvas: &mut Canvas, bar: Rect, lane: &Lane, length: f64) {
    canvas.fill([bar], FAINT);
    let mut left = bar.left;
    // Computing comes first, so that its bars can be compared from one edge.
    for activity in ACTIVITIES.into_iter().cycle().skip(2).take(ACTIVITIES.len()) {
        let right = (left + (bar.right - bar.left) * seconds(&lane.spans, activity) / length).min(bar.right);
        canvas.fill([Rect { left, right, ..bar }], color(activity));
        left = right;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(activity: Activity, start: u64, end: u64, waited: u64) -> Span {
        let [start, end, waited] = [start, end, waited].map(Duration::from_micros);
        Span { activity, start, end, waited }
    }

    #[test]
    fn merged_waits_count_as_waits() {
        let lane = |spans| Lane { name: String::new(), spans };
        let workers = [
            lane(vec![span(Activity::Compute, 0, 100, 10)]),
            lane(vec![span(Activity::Compute, 0, 30, 0), span(Activity::HaloWait, 30, 100, 0)]),
        ];
        assert_eq!(
            findings(&workers).unwrap(),
            "2 workers spent 40% of their stepping in halo waits. The slowest computed 50% longer than the mean."
        );
    }

    #[test]
    fn only_an_exchange_that_would_vanish_is_marked() {
        let ends = [100, 101, 200, 250, 255, 256];
        let activities = [Activity::Compute, Activity::HaloWait].into_iter().cycle();
        let times = [0].into_iter().chain(ends).zip(ends);
        let spans = Vec::from_iter(activities.zip(times).map(|(it, (start, end))| span(it, start, end, 0)));
        assert_eq!(Vec::from_iter(brief_exchanges(&spans, 10e-6)), [Duration::from_micros(100)]);
    }

    #[test]
    fn many_lanes_of_many_spans_make_a_modest_file() {
        let generation = |worker: u64, at: u64| {
            let turn = at + 30 + (worker + at / 100 * 7) % 60;
            [span(Activity::Compute, at, turn, 0), span(Activity::HaloWait, turn, at + 100, 0)]
        };
        let lane = |worker| Lane {
            name: format!("worker {worker}"),
            spans: (0..2000).flat_map(|number| generation(worker, 100 * number)).collect(),
        };
        let svg = svg("", &Vec::from_iter((0..65).map(lane))).unwrap();
        assert!((50_000..500_000).contains(&svg.len()), "{}", svg.len());
    }
}
