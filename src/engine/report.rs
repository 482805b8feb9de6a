//! What `--report` writes. Scripts depend on these fields: add to them, and never change one.

use serde::{Deserialize, Serialize};
use sim_model::Result;
use sim_worker::trace::Span;

use crate::bands::Statistics;
use crate::simulation::Simulation;
use crate::stopwatch::Phase;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: String,
    /// On the plane, of the grid of the last stretch.
    pub rows: usize,
    pub cols: usize,
    pub generations: u64,
    /// The generation of the snapshot that the run carried on from, or 0.
    pub resumed_from: u64,
    pub rule: String,
    /// `dead`, `wrap` or `unbounded`.
    pub edges: String,
    /// The instruction set.
    pub kernel: String,
    /// How the kernel steps this rule. For people: the names may change.
    pub method: String,
    pub transport: String,
    pub halo_depth: usize,
    pub seconds: Phases,
    pub workers: Vec<WorkerReport>,
    /// `blocked` or `lockstep`.
    #[serde(default = "blocked")]
    pub schedule: String,
}

/// The only schedule of the reports that name none.
fn blocked() -> String {
    sim_worker::band::Schedule::Blocked.name().into()
}

/// As in "100 x 100, dead edges, rule ox".
pub fn grid_and_rule((rows, cols): (usize, usize), edges: &str, rule: &str) -> String {
    match edges {
        "unbounded" => format!("infinite plane, rule {rule}"),
        "strip" | "tube" => format!("infinite {edges}, rule {rule}"),
        _ => format!("{rows} x {cols}, {edges} edges, rule {rule}"),
    }
}

impl Report {
    pub fn grid_and_rule(&self) -> String {
        grid_and_rule((self.rows, self.cols), &self.edges, &self.rule)
    }

    /// Takes the workers' totals and ends them. Then it calls `finish`, whose time counts as writing.
    pub fn close<T>(
        mut simulation: Simulation,
        resumed_from: u64,
        finish: impl FnOnce() -> Result<T>,
    ) -> Result<(Report, Spans, T)> {
        let Statistics { partition, isa, method, totals, parallel_time } = simulation.statistics()?;
        let workers = partition.bands.iter().zip(&totals).map(|(band, totals)| WorkerReport {
            first_row: band.start,
            rows: band.len(),
            compute_seconds: totals.compute.as_secs_f64(),
            wait_seconds: totals.wait.as_secs_f64(),
            messages: totals.messages_sent,
            bytes_sent: totals.bytes_sent,
            cpu: totals.cpu,
        });
        let mut report = Report {
            version: env!("CARGO_PKG_VERSION").into(),
            rows: partition.rows,
            cols: partition.cols,
            generations: simulation.generation(),
            resumed_from,
            rule: simulation.metadata().rule.name.clone(),
            edges: simulation.metadata().topology.name().into(),
            kernel: isa.name().into(),
            method,
            transport: simulation.settings.launcher.transport().into(),
            halo_depth: partition.blocking.halo_depth,
            seconds: Phases::default(),
            workers: workers.collect(),
            schedule: partition.blocking.schedule.name().into(),
        };
        let mut stopwatch = simulation.into_stopwatch();
        let finished = finish()?;
        stopwatch.charge(Phase::Write);
        let total = stopwatch.last - stopwatch.started;
        report.seconds = Phases {
            start: stopwatch.seconds(Phase::Start),
            read: stopwatch.seconds(Phase::Read),
            step: stopwatch.seconds(Phase::Step),
            snapshots: stopwatch.seconds(Phase::Snapshots),
            write: stopwatch.seconds(Phase::Write),
            total: total.as_secs_f64(),
            serial: total.saturating_sub(parallel_time).as_secs_f64(),
        };
        let spans = totals.into_iter().map(|totals| totals.spans).collect();
        Ok((
            report,
            Spans { start: stopwatch.started, coordinator: stopwatch.recorder.spans, workers: spans },
            finished,
        ))
    }
}

/// What the coordinator and each worker did and when, for a trace.
pub struct Spans {
    /// When the run started, on the clock of the spans.
    pub start: std::time::Duration,
    pub coordinator: Vec<Span>,
    pub workers: Vec<Vec<Span>>,
}

/// Wall-clock time in the coordinator.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Phases {
    pub start: f64,
    pub read: f64,
    pub step: f64,
    pub snapshots: f64,
    pub write: f64,
    pub total: f64,
    /// The part of the total in which the workers were not all at work.
    pub serial: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkerReport {
    pub first_row: usize,
    pub rows: usize,
    pub compute_seconds: f64,
    /// In halo exchanges.
    pub wait_seconds: f64,
    /// Halo messages sent.
    pub messages: u64,
    pub bytes_sent: u64,
    /// The CPU that `--pin` gave it.
    pub cpu: Option<usize>,
}
