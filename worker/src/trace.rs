//! What a process did, and when.

use std::time::Duration;

use nix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Start,
    Read,
    Compute,
    HaloWait,
    Snapshot,
    Write,
}

impl Activity {
    pub fn name(self) -> &'static str {
        match self {
            Activity::Start => "start",
            Activity::Read => "read",
            Activity::Compute => "compute",
            Activity::HaloWait => "halo wait",
            Activity::Snapshot => "snapshot",
            Activity::Write => "write",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub activity: Activity,
    pub start: Duration,
    pub end: Duration,
    /// If it stands for many short stretches of computing, the halo waits between them.
    pub waited: Duration,
}

/// The time on a clock that all processes of one machine share.
pub fn now() -> Duration {
    clock_gettime(ClockId::CLOCK_MONOTONIC).map_or(Duration::ZERO, Duration::from)
}

/// One process's spans, in order. However long the run, there are never more than `limit`.
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    pub spans: Vec<Span>,
    /// 0 records nothing.
    limit: usize,
}

impl Recorder {
    pub fn new(limit: usize) -> Recorder {
        Recorder { spans: Vec::new(), limit }
    }

    pub fn record(&mut self, activity: Activity, start: Duration, end: Duration) {
        if self.limit == 0 {
            return;
        } else if self.spans.len() == self.limit {
            self.coarsen();
        }
        self.spans.push(Span { activity, start, end, waited: Duration::ZERO });
    }

    /// Cuts the time so far into equal slices, and leaves one span for each activity in a slice.
    fn coarsen(&mut self) {
        let (first, last) = (self.spans[0].start, self.spans[self.spans.len() - 1].start);
        let slice_len = (last - first).as_nanos() / (self.limit / 8).max(1) as u128 + 1;
        let slice = |span: &Span| (span.start - first).as_nanos() / slice_len;
        self.spans = self.spans.chunk_by(|a, b| slice(a) == slice(b)).flat_map(add_up).collect();
    }
}

fn add_up(spans: &[Span]) -> Vec<Span> {
    let (mut totals, zero): (Vec<Span>, _) = (Vec::new(), Duration::ZERO);
    for span in spans {
        let (len, is_wait) = (span.end - span.start, span.activity == Activity::HaloWait);
        let activity = if is_wait { Activity::Compute } else { span.activity };
        let at = totals.iter().position(|total| total.activity == activity).unwrap_or(totals.len());
        if at == totals.len() {
            totals.push(Span { activity, start: zero, end: zero, waited: zero });
        }
        totals[at].end += len;
        totals[at].waited += if is_wait { len } else { span.waited };
    }
    let mut start = spans[0].start;
    for total in &mut totals {
        (total.start, total.end) = (start, start + total.end);
        start = total.end;
    }
    totals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_totals_within_the_limit() {
        let (mut recorder, at) = (Recorder::new(200), Duration::from_micros);
        for start in (0..100_000).map(|generation| 10 * generation) {
            recorder.record(Activity::Compute, at(start), at(start + 6));
            recorder.record(Activity::HaloWait, at(start + 6), at(start + 7));
            recorder.record(Activity::Write, at(start + 7), at(start + 9));
        }
        let spans = &recorder.spans;
        assert!(spans.len() <= 200 && spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let total = |activity| -> Duration {
            spans.iter().filter(|span| span.activity == activity).map(|span| span.end - span.start).sum()
        };
        let waited: Duration = spans.iter().map(|span| span.waited).sum();
        assert_eq!(
            [total(Activity::Compute) - waited, total(Activity::HaloWait) + waited, total(Activity::Write)],
            [600_000, 100_000, 200_000].map(at)
        );
    }
}
