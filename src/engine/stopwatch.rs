//! Where the coordinator's time goes.

use std::time::Duration;

use sim_worker::trace::{self, Activity, Recorder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Start,
    Read,
    Step,
    Snapshots,
    Write,
}

pub struct Stopwatch {
    /// By [`trace::now`], as is `last`.
    pub started: Duration,
    pub last: Duration,
    pub recorder: Recorder,
    seconds: [f64; 5],
}

impl Stopwatch {
    /// It keeps up to `most_spans` for a trace.
    pub fn start(most_spans: usize) -> Stopwatch {
        let started = trace::now();
        Stopwatch { started, last: started, recorder: Recorder::new(most_spans), seconds: [0.0; 5] }
    }

    /// Adds the time since the last charge to `phase`.
    pub fn charge(&mut self, phase: Phase) {
        let since = std::mem::replace(&mut self.last, trace::now());
        self.seconds[phase as usize] += (self.last - since).as_secs_f64();
        let activity = match phase {
            Phase::Start => Activity::Start,
            Phase::Read => Activity::Read,
            Phase::Step => Activity::Compute,
            Phase::Snapshots => Activity::Snapshot,
            Phase::Write => Activity::Write,
        };
        self.recorder.record(activity, since, self.last);
    }

    pub fn seconds(&self, phase: Phase) -> f64 {
        self.seconds[phase as usize]
    }
}
