//! Collects what the workers have measured, for the report and the trace.

use std::time::Duration;

use sim_model::Result;
use sim_worker::protocol::{Reply, Request};
use sim_worker::trace::{self, Activity, Span};

use super::partition::even_bands;
use super::workers::{Workers, totals_in};
use crate::engine::{Statistics, WorkerStatistics};

/// How often a worker on another machine is asked for the time.
const CLOCK_ROUND_TRIPS: usize = 8;

/// One instant, as our clock and as a worker's clock show it.
#[derive(Default)]
struct ClockReading {
    ours: Duration,
    theirs: Duration,
}

impl Workers {
    /// Makes the trace show the time in which the workers write or send rows from now on as `activity`.
    pub fn trace_writes_as(&mut self, activity: Activity) -> Result<()> {
        if self.traces {
            self.ask_all("trace", &|_| Request::Label(activity))?;
        }
        Ok(())
    }

    /// What the workers have done so far. Their spans are given on this machine's clock.
    pub fn statistics(&mut self) -> Result<Statistics> {
        let parallel_time = self.parallel_time;
        let all_totals = match self.final_totals.take() {
            Some(totals) => totals,
            None => totals_in(self.ask_all("report", &|_| Request::Statistics)?),
        };
        let first_bands: Vec<_> = even_bands(self.partition().rows, all_totals.len()).collect();
        let mut workers = Vec::new();
        for (worker, mut totals) in all_totals.into_iter().enumerate() {
            if self.traces && !self.is_local {
                self.move_to_our_clock(worker, &mut totals.spans)?;
            }
            workers.push(WorkerStatistics { rows: first_bands[worker].clone(), totals });
        }
        let partition = self.partition();
        Ok(Statistics {
            rows: partition.rows,
            cols: partition.cols,
            isa: self.isa,
            method: self.method.clone(),
            schedule: partition.blocking.schedule,
            halo_depth: partition.blocking.halo_depth,
            workers,
            parallel_time,
        })
    }

    fn move_to_our_clock(&mut self, worker: usize, spans: &mut [Span]) -> Result<()> {
        let ClockReading { ours, theirs } = self.compare_clocks(worker)?;
        for span in spans {
            span.start = (span.start + ours).saturating_sub(theirs);
            span.end = (span.end + ours).saturating_sub(theirs);
        }
        Ok(())
    }

    /// This is Cristian's algorithm: the worker has read its clock in about the middle of a round trip, and the
    /// quickest trip leaves the least doubt.
    fn compare_clocks(&mut self, worker: usize) -> Result<ClockReading> {
        let mut quickest_trip = Duration::MAX;
        let mut reading = ClockReading::default();
        for _ in 0..CLOCK_ROUND_TRIPS {
            let sent = trace::now();
            self.send(worker, Request::Clock, &[])?;
            let reply = self.receive(worker, "tell the time", &mut Vec::new())?;
            let trip = trace::now() - sent;
            if let Reply::Clock(theirs) = reply
                && trip < quickest_trip
            {
                quickest_trip = trip;
                reading = ClockReading { ours: sent + trip / 2, theirs };
            }
        }
        Ok(reading)
    }
}
