//! The coordinator: it plans the bands, launches and supervises the workers, and gathers the result.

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

pub use job::Job;
pub use plan::{MOST_WORKERS, Settings, Transport, even_bands};
pub use processes::{WORKER_COMMAND, serve_as_worker};
pub use snapshots::{SnapshotOptions, steps_in};
