//! What `--report` writes. Scripts depend on these fields: add to them, and never change one.

use serde::{Deserialize, Serialize};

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
}
