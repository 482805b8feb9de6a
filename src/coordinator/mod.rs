//! The coordinator: it plans the bands, launches and supervises the workers, and gathers the result.

mod batch;
mod children;
mod crew;
mod job;
pub mod launch;
#[cfg(feature = "mpi")]
mod mpi;
mod plan;
mod processes;
pub mod report;
mod simulation;
mod snapshots;
mod team;

pub use batch::{WORKER_COMMAND, serve_as_worker};
pub use job::Job;
pub use plan::{MOST_WORKERS, Settings, Transport, even_bands};
pub use snapshots::{SnapshotOptions, steps_in};
