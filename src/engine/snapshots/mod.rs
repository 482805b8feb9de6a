//! A folder of `time_step_N` files, and the record that ties it to one run.

mod counts;
mod folder;
mod lock;
mod names;
mod old_fingerprint;
mod record;

pub use folder::{SnapshotOptions, Snapshots};
pub use names::has_meaning;
pub use record::RecordedRun;
