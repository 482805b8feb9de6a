//! The coordinator's side of the workers: it cuts the grid into bands, gets a worker for each, and
//! supervises them.

pub(crate) mod bounded;
mod channel;
mod children;
mod in_process;
mod local;
#[cfg(feature = "mpi")]
mod mpi;
mod pages;
mod partition;
pub mod ranks;
mod settings;
mod workers;

pub use channel::Launcher;
pub use local::{Host, LocalLauncher, LocalTransport, WORKER_COMMAND, worker_main};
pub use partition::{Partition, even_bands};
pub use settings::{MOST_WORKERS, Settings};
pub use workers::{RowsInFile, Statistics, Workers};
