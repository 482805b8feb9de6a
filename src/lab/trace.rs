//! `--trace`: what the coordinator and each worker did, on one clock.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use sim_engine::bands::Oversubscription;
use sim_engine::report::Spans;
use sim_model::wording::count;
use sim_worker::trace::{Activity, Span};

use crate::chart::lane::Lane;
use crate::chart::timeline;

/// In the JSON file, all lanes are threads of the process with this number. Perfetto keeps threads in the order
/// of their numbers, but would shuffle processes and fold them away.
const PROCESS_ID: usize = 1;

/// The spans of a run, with times that count from its start.
pub struct Trace {
    /// The coordinator's lane comes first.
    lanes: Vec<Lane>,
    /// What a reader must know so as not to misread the spans.
    warning: Option<String>,
}

impl Trace {
    pub fn new(spans: Spans) -> Trace {
        let Spans { start, mut coordinator, workers, oversubscription } = spans;
        // While the workers compute, the coordinator only waits.
        if workers.iter().any(|spans| !spans.is_empty()) {
            coordinator.retain(|span| span.activity != Activity::Compute);
        }
        let mut lanes = vec![Lane { name: "coordinator".into(), spans: coordinator }];
        for (worker, spans) in workers.into_iter().enumerate() {
            if !spans.is_empty() {
                lanes.push(Lane { name: format!("worker {worker}"), spans });
            }
        }
        for lane in &mut lanes {
            for span in &mut lane.spans {
                span.start = span.start.saturating_sub(start);
                span.end = span.end.saturating_sub(start);
            }
        }
        Trace { lanes, warning: oversubscription.map(warning_of) }
    }

    /// Writes the trace in Chrome's trace-event format, which Perfetto opens. Each event has a line.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, r#"{{"displayTimeUnit":"ms","traceEvents":["#)?;
        let process_name = match &self.warning {
            Some(warning) => format!("sim: {warning}"),
            None => "sim".to_owned(),
        };
        write!(out, "{}", naming_event("process_name", PROCESS_ID, &process_name))?;
        for (index, lane) in self.lanes.iter().enumerate() {
            let thread_id = index + 1;
            write!(out, ",\n{}", naming_event("thread_name", thread_id, &lane.name))?;
            for span in &lane.spans {
                write!(out, ",\n{}", span_event(span, thread_id))?;
            }
        }
        writeln!(out, "\n]}}")
    }

    /// Draws the trace as a timeline.
    pub fn svg(&self, title: &str) -> String {
        timeline::svg(title, &self.lanes, self.warning.as_deref())
    }
}

fn warning_of(Oversubscription { workers, cpus }: Oversubscription) -> String {
    format!(
        "{workers} workers took turns on {}, so computing and waiting include waiting for a CPU.",
        count(cpus, "CPU")
    )
}

/// An event of phase `M`, for metadata, which gives a process or a thread its name.
fn naming_event(kind: &str, thread_id: usize, name: &str) -> Value {
    json!({ "ph": "M", "name": kind, "pid": PROCESS_ID, "tid": thread_id, "args": { "name": name } })
}

/// An event of phase `X`, which has a start and a duration.
fn span_event(span: &Span, thread_id: usize) -> Value {
    let mut event = json!({
        "ph": "X",
        "name": span.activity.name(),
        "pid": PROCESS_ID,
        "tid": thread_id,
        "ts": microseconds(span.start),
        "dur": microseconds(span.end - span.start),
    });
    if !span.waited.is_zero() {
        event["args"] = json!({ "halo_wait_us": microseconds(span.waited) });
    }
    if span.activity == Activity::Move {
        event["args"] = json!({ "rows_given": span.rows_moved.given, "rows_taken": span.rows_moved.taken });
    }
    event
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
