//! Measures one `Step` request: the time spent computing and waiting, the messages sent, and the progress made.

use std::io;
use std::time::Duration;

use crate::protocol::Totals;
use crate::trace::{self, Activity, Recorder, RowsMoved};

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(100);

/// A function that is told now and then how many generations of a step are done. It ends the step by
/// returning an error, which is how a run is cancelled.
pub type Heartbeat<'a> = dyn FnMut(u64) -> io::Result<()> + 'a;

/// A stopwatch for a step. At any moment, the worker is computing, waiting for its neighbours, or moving rows.
pub struct Meter<'a> {
    totals: &'a mut Totals,
    recorder: &'a mut Recorder,
    heartbeat: &'a mut Heartbeat<'a>,
    last_heartbeat: Duration,
    /// When the worker last changed from computing to waiting, or back.
    last_change: Duration,
    generations_done: u64,
}

impl<'a> Meter<'a> {
    /// Starts the stopwatch, with the worker computing.
    pub fn start(
        totals: &'a mut Totals,
        recorder: &'a mut Recorder,
        heartbeat: &'a mut Heartbeat<'a>,
    ) -> Self {
        let now = trace::now();
        Meter { totals, recorder, heartbeat, last_heartbeat: now, last_change: now, generations_done: 0 }
    }

    pub(crate) fn start_waiting(&mut self) {
        self.charge_computing();
    }

    /// Goes back to computing. It fails if the heartbeat does.
    pub(crate) fn stop_waiting(&mut self) -> io::Result<()> {
        let waited = self.end_span(Activity::HaloWait);
        self.totals.wait += waited;
        self.beat_if_due(self.last_change)
    }

    /// Goes back to computing, after a wait in which these `rows` have changed hands.
    pub(crate) fn stop_moving(&mut self, rows: RowsMoved) {
        let start = self.last_change;
        self.last_change = trace::now();
        self.recorder.record_move(rows, start, self.last_change);
        self.totals.moves += 1;
        self.totals.rows_moved += rows;
    }

    /// How long the worker has computed in all. It must be computing now.
    pub(crate) fn time_computed(&self) -> Duration {
        self.totals.compute + (trace::now() - self.last_change)
    }

    /// Lets the heartbeat go on during a long wait. It fails if the heartbeat does.
    pub(crate) fn keep_beating(&mut self) -> io::Result<()> {
        self.beat_if_due(trace::now())
    }

    pub(crate) fn count_message(&mut self, bytes: usize) {
        self.totals.messages_sent += 1;
        self.totals.bytes_sent += bytes as u64;
    }

    /// Notes that so many more `generations` are done. It fails if the heartbeat does.
    pub(crate) fn count_generations(&mut self, generations: u64) -> io::Result<()> {
        self.generations_done += generations;
        self.keep_beating()
    }

    /// Stops the stopwatch at the end of the step.
    pub(crate) fn finish(mut self) {
        self.charge_computing();
    }

    fn charge_computing(&mut self) {
        let computed = self.end_span(Activity::Compute);
        self.totals.compute += computed;
    }

    /// Records the time since the last change as `activity`, and returns how long that was.
    fn end_span(&mut self, activity: Activity) -> Duration {
        let start = self.last_change;
        self.last_change = trace::now();
        self.recorder.record(activity, start, self.last_change);
        self.last_change - start
    }

    fn beat_if_due(&mut self, now: Duration) -> io::Result<()> {
        if now - self.last_heartbeat < HEARTBEAT_INTERVAL {
            return Ok(());
        }
        self.last_heartbeat = now;
        (self.heartbeat)(self.generations_done)
    }
}
