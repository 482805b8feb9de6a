//! Reading the JSON of `--trace`, which is in the trace event format of Chrome and Perfetto.

use std::collections::BTreeMap;

use serde_json::Value;

/// A rank's clock is known only to within a round trip. This is in microseconds, as all times here are.
const CLOCK_ERROR: f64 = 20_000.0;
/// The times in the file are rounded.
const ROUNDING: f64 = 0.01;

/// A time that a process spent on one activity.
pub struct TraceSpan {
    activity: String,
    start: f64,
    end: f64,
}

impl TraceSpan {
    fn from_event(event: &Value) -> TraceSpan {
        let start = event["ts"].as_f64().unwrap();
        let end = start + event["dur"].as_f64().unwrap();
        TraceSpan { activity: event["name"].as_str().unwrap().to_owned(), start, end }
    }

    /// Whether both are the same activity at the same time, as far as two clocks can tell.
    fn coincides_with(&self, other: &TraceSpan) -> bool {
        self.activity == other.activity
            && self.start < other.end + CLOCK_ERROR
            && other.start < self.end + CLOCK_ERROR
    }
}

/// The spans of each process, by the name of its lane.
pub fn lanes(trace: &Value) -> BTreeMap<String, Vec<TraceSpan>> {
    let events = trace["traceEvents"].as_array().unwrap();
    assert!(events.iter().all(|event| event["pid"] == 1), "Perfetto shuffles lanes that are processes");
    let mut lanes = BTreeMap::new();
    let mut lane_numbers = Vec::new();
    for lane in events.iter().filter(|event| event["name"] == "thread_name") {
        let spans = events.iter().filter(|event| event["ph"] == "X" && event["tid"] == lane["tid"]);
        let name = lane["args"]["name"].as_str().unwrap();
        lanes.insert(name.to_owned(), spans.map(TraceSpan::from_event).collect());
        lane_numbers.push(lane["tid"].as_u64().unwrap());
    }
    assert!(lane_numbers.is_sorted_by(|earlier, later| earlier < later));
    lanes
}

/// Asserts that the trace of a run with snapshots on so many `workers` has every activity, in order,
/// on one clock.
pub fn assert_is_a_whole_trace(trace: &Value, workers: usize) {
    let lanes = lanes(trace);
    assert_eq!(lanes.len(), 1 + workers);
    for (name, spans) in &lanes {
        assert!(
            spans.windows(2).all(|pair| pair[0].end <= pair[1].start + ROUNDING),
            "{name} overlaps itself"
        );
        let mut activities = vec!["start", "read", "snapshot", "write"];
        if name != "coordinator" {
            activities.extend(["compute", "halo wait"]);
        }
        for activity in activities {
            assert!(spans.iter().any(|span| span.activity == activity), "{name} has no {activity}");
        }
        for span in spans {
            if span.activity == "snapshot" || span.activity == "write" {
                let is_shared = lanes["coordinator"].iter().any(|other| other.coincides_with(span));
                assert!(
                    is_shared,
                    "{name}'s {} at {} is outside the coordinator's",
                    span.activity, span.start
                );
            }
        }
    }
}
