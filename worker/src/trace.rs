//! A record of what a process did, and when. `--trace` draws its timeline from these.

use std::ops::AddAssign;
use std::time::Duration;

use nix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// What a process spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Activity {
    Start,
    Read,
    Compute,
    #[strum(serialize = "halo wait")]
    HaloWait,
    /// A boundary of its band moves.
    #[strum(serialize = "move rows")]
    Move,
    Snapshot,
    Write,
}

impl Activity {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A period of time spent on one activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub activity: Activity,
    pub start: Duration,
    pub end: Duration,
    /// If it stands for many short spans of computing, this is the sum of the halo waits between them.
    pub waited: Duration,
    /// Only a move has any.
    pub rows_moved: RowsMoved,
}

/// How many rows a worker has given to its neighbours, and how many it has taken from them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowsMoved {
    pub given: usize,
    pub taken: usize,
}

impl AddAssign for RowsMoved {
    fn add_assign(&mut self, more: RowsMoved) {
        self.given += more.given;
        self.taken += more.taken;
    }
}

/// The time on a clock that all processes of one machine share.
pub fn now() -> Duration {
    match clock_gettime(ClockId::CLOCK_MONOTONIC) {
        Ok(time) => time.into(),
        Err(_) => Duration::ZERO,
    }
}

/// One process's spans, in order. However long the run, there are never more than a limit.
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    pub spans: Vec<Span>,
    /// With a limit of 0, nothing is recorded.
    limit: usize,
}

impl Recorder {
    pub fn new(limit: usize) -> Recorder {
        Recorder { spans: Vec::new(), limit }
    }

    pub fn record(&mut self, activity: Activity, start: Duration, end: Duration) {
        self.push(Span { activity, start, end, waited: Duration::ZERO, rows_moved: RowsMoved::default() });
    }

    pub fn record_move(&mut self, rows_moved: RowsMoved, start: Duration, end: Duration) {
        self.push(Span { activity: Activity::Move, start, end, waited: Duration::ZERO, rows_moved });
    }

    fn push(&mut self, span: Span) {
        if self.limit == 0 {
            return;
        }
        if self.spans.len() == self.limit {
            self.coarsen();
        }
        self.spans.push(span);
    }

    /// Makes room: it cuts the time so far into equal slices, and leaves one span for each activity in a slice.
    fn coarsen(&mut self) {
        /// This is more than there are activities, so that the spans that are left don't reach the limit.
        const ROOM_PER_SLICE: usize = 8;
        let slices = (self.limit / ROOM_PER_SLICE).max(1);
        let first_start = self.spans[0].start;
        let last_start = self.spans[self.spans.len() - 1].start;
        let slice_nanos = (last_start - first_start).as_nanos() / slices as u128 + 1;
        let slice_of = |span: &Span| (span.start - first_start).as_nanos() / slice_nanos;

        let mut merged = Vec::new();
        for slice in self.spans.chunk_by(|earlier, later| slice_of(earlier) == slice_of(later)) {
            merged.extend(merge_by_activity(slice));
        }
        self.spans = merged;
    }
}

/// All the time that some spans give to one activity.
struct ActivityTotal {
    activity: Activity,
    time: Duration,
    waited: Duration,
    rows_moved: RowsMoved,
}

/// Replaces `spans` by one for each activity, laid end to end. Halo waits become a part of the computing.
fn merge_by_activity(spans: &[Span]) -> Vec<Span> {
    let mut totals: Vec<ActivityTotal> = Vec::new();
    for span in spans {
        let Span { activity, start, end, waited, rows_moved } = *span;
        let mut part = ActivityTotal { activity, time: end - start, waited, rows_moved };
        if span.activity == Activity::HaloWait {
            part.activity = Activity::Compute;
            part.waited = part.time;
        }
        if let Some(total) = totals.iter_mut().find(|total| total.activity == part.activity) {
            total.time += part.time;
            total.waited += part.waited;
            total.rows_moved += part.rows_moved;
        } else {
            totals.push(part);
        }
    }

    let mut merged = Vec::new();
    let mut start = spans[0].start;
    for ActivityTotal { activity, time, waited, rows_moved } in totals {
        merged.push(Span { activity, start, end: start + time, waited, rows_moved });
        start += time;
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_totals_within_the_limit() {
        let micros = Duration::from_micros;
        let mut recorder = Recorder::new(200);
        for generation in 0..100_000 {
            let start = 10 * generation;
            recorder.record(Activity::Compute, micros(start), micros(start + 6));
            recorder.record(Activity::HaloWait, micros(start + 6), micros(start + 7));
            recorder.record(Activity::Write, micros(start + 7), micros(start + 9));
        }

        let spans = &recorder.spans;
        assert!(spans.len() <= 200);
        assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let total = |activity| -> Duration {
            spans.iter().filter(|span| span.activity == activity).map(|span| span.end - span.start).sum()
        };
        let waited: Duration = spans.iter().map(|span| span.waited).sum();
        assert_eq!(total(Activity::Compute) - waited, micros(600_000));
        assert_eq!(total(Activity::HaloWait) + waited, micros(100_000));
        assert_eq!(total(Activity::Write), micros(200_000));
    }
}
