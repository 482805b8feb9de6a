//! `--trace`: what the coordinator and each worker did, on one clock.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;
use sim_engine::report::Spans;
use sim_worker::trace::Activity;

use crate::chart::timeline::{self, Lane};

pub struct Trace {
    lanes: Vec<Lane>,
}

impl Trace {
    /// Times then count from the start of the run.
    pub fn new(spans: Spans) -> Trace {
        let Spans { start, mut coordinator, workers } = spans;
        // While the workers compute, the coordinator only waits.
        if workers.iter().any(|spans| !spans.is_empty()) {
            coordinator.retain(|span| span.activity != Activity::Compute);
        }
        let workers = workers.into_iter().enumerate().filter(|(_, spans)| !spans.is_empty());
        let workers = workers.map(|(worker, spans)| Lane { name: format!("worker {worker}"), spans });
        let mut lanes = Vec::from_iter(
            [Lane { name: "coordinator".into(), spans: coordinator }].into_iter().chain(workers),
        );
        for span in lanes.iter_mut().flat_map(|lane| &mut lane.spans) {
            (span.start, span.end) = (span.start.saturating_sub(start), span.end.saturating_sub(start));
        }
        Trace { lanes }
    }

    /// In Chrome's trace-event format, which Perfetto opens. The lanes are threads of one process there:
    /// it keeps threads in the order of their numbers, but would shuffle processes and fold them away.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
        let label = |kind, id, name| json!({ "ph": "M", "name": kind, "pid": 1, "tid": id, "args": { "name": name } });
        writeln!(out, r#"{{"displayTimeUnit":"ms","traceEvents":["#)?;
        write!(out, "{}", label("process_name", 1, "sim"))?;
        for (lane, id) in self.lanes.iter().zip(1..) {
            write!(out, ",\n{}", label("thread_name", id, &lane.name))?;
            for span in &lane.spans {
                let (name, start, len) =
                    (span.activity.name(), microseconds(span.start), microseconds(span.end - span.start));
                let mut event =
                    json!({ "ph": "X", "name": name, "pid": 1, "tid": id, "ts": start, "dur": len });
                if !span.waited.is_zero() {
                    event["args"] = json!({ "halo_wait_us": microseconds(span.waited) });
                }
                write!(out, ",\n{event}")?;
            }
        }
        writeln!(out, "\n]}}")
    }

    pub fn svg(&self, title: &str) -> io::Result<String> {
        timeline::svg(title, &self.lanes)
    }
}
