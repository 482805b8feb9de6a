//! Snapshots: a folder of `time_step_N` files, from which a run can be resumed. Read `folder.rs` first.

mod counts;
mod fingerprint;
mod folder;
mod lock;
mod migration;
mod names;
mod record;
mod recorded_run;

pub use folder::{SnapshotOptions, Snapshots};
pub use names::has_meaning;
pub use recorded_run::RecordedRun;
