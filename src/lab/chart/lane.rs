//! What one process did, and the figures that the [timeline](super::timeline) works out from its spans.

use std::time::Duration;

use itertools::Itertools;
use sim_model::wording::count;
use sim_worker::trace::{Activity, Span};

/// What one process did.
pub struct Lane {
    pub name: String,
    /// The spans are in the order of their times.
    pub spans: Vec<Span>,
}

/// Says in words what a reader would otherwise estimate by eye: the waiting, and the load imbalance.
pub fn summary(workers: &[Lane]) -> Option<String> {
    let mut computed = 0.0;
    let mut waited = 0.0;
    let mut slowest: f64 = 0.0;
    for worker in workers {
        let computing = seconds(&worker.spans, Activity::Compute);
        computed += computing;
        slowest = slowest.max(computing);
        waited += seconds(&worker.spans, Activity::HaloWait);
    }
    if workers.len() < 2 || computed == 0.0 {
        return None;
    }
    let imbalance = (slowest * workers.len() as f64 / computed - 1.0).max(0.0);
    Some(format!(
        "{} spent {:.0}% of their stepping in halo waits. The slowest computed {:.0}% longer than the mean.",
        count(workers.len(), "worker"),
        100.0 * waited / (computed + waited),
        100.0 * imbalance
    ))
}

pub fn moves(spans: &[Span]) -> impl Iterator<Item = &Span> {
    spans.iter().filter(|span| span.activity == Activity::Move)
}

/// The seconds that `spans` spent on `activity`.
pub fn seconds(spans: &[Span], activity: Activity) -> f64 {
    spans.iter().map(|span| seconds_in_span(span, activity)).sum()
}

/// A span that stands for many generations holds halo waits too, besides its own activity.
fn seconds_in_span(span: &Span, activity: Activity) -> f64 {
    let mut seconds = 0.0;
    if activity == span.activity {
        seconds += span.end.saturating_sub(span.start).saturating_sub(span.waited).as_secs_f64();
    }
    if activity == Activity::HaloWait {
        seconds += span.waited.as_secs_f64();
    }
    seconds
}

/// The share of the stepping that went on halo waits, if there was any stepping.
pub fn waiting_share(spans: &[Span]) -> Option<f64> {
    let waited = seconds(spans, Activity::HaloWait);
    let stepping = seconds(spans, Activity::Compute) + waited;
    if stepping > 0.0 { Some(waited / stepping) } else { None }
}

/// Gathers neighbouring spans that together last no longer than `column_seconds`. A longer span stands alone.
pub fn columns(spans: &[Span], column_seconds: f64) -> Vec<&[Span]> {
    let mut columns = Vec::new();
    let mut remaining = spans;
    while let Some(first) = remaining.first() {
        let fits = |span: &&Span| span.end.saturating_sub(first.start).as_secs_f64() <= column_seconds;
        let len = remaining.iter().take_while(fits).count().max(1);
        let (column, rest) = remaining.split_at(len);
        columns.push(column);
        remaining = rest;
    }
    columns
}

/// Finds the times at which a wait too short to see follows computing that is long enough to see. Without a
/// mark there, a run that hardly waits would be one plain bar on either schedule.
pub fn brief_exchanges(spans: &[Span], column_seconds: f64) -> Vec<Duration> {
    let mut times = Vec::new();
    for (previous, span) in spans.iter().tuple_windows() {
        let follows_long_computing = seconds_in_span(previous, Activity::Compute) > column_seconds;
        let is_brief_wait = span.activity == Activity::HaloWait
            && seconds_in_span(span, Activity::HaloWait) < column_seconds / 3.0;
        if follows_long_computing && is_brief_wait {
            times.push(span.start);
        }
    }
    times
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// The times are in microseconds.
    pub fn span(activity: Activity, start: u64, end: u64, waited: u64) -> Span {
        let [start, end, waited] = [start, end, waited].map(Duration::from_micros);
        Span { activity, start, end, waited, rows_moved: Default::default() }
    }

    #[test]
    fn merged_waits_count_as_waits() {
        let lane = |spans| Lane { name: String::new(), spans };
        let workers = [
            lane(vec![span(Activity::Compute, 0, 100, 10)]),
            lane(vec![span(Activity::Compute, 0, 30, 0), span(Activity::HaloWait, 30, 100, 0)]),
        ];
        assert_eq!(
            summary(&workers).unwrap(),
            "2 workers spent 40% of their stepping in halo waits. The slowest computed 50% longer than the mean."
        );
    }

    #[test]
    fn only_an_exchange_that_would_vanish_is_marked() {
        let spans = [
            span(Activity::Compute, 0, 100, 0),
            span(Activity::HaloWait, 100, 101, 0),
            // This wait is long enough to see.
            span(Activity::Compute, 101, 200, 0),
            span(Activity::HaloWait, 200, 250, 0),
            // This computing is too short to see.
            span(Activity::Compute, 250, 255, 0),
            span(Activity::HaloWait, 255, 256, 0),
        ];
        assert_eq!(brief_exchanges(&spans, 10e-6), [Duration::from_micros(100)]);
    }
}
