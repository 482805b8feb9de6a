//! The engine for bounded grids, which is the coordinator's side of the workers.
//!
//! It cuts the grid into horizontal bands (`partition`), starts a worker for each (`local` or `mpi`), and then
//! sends them requests (`workers`). The cells stay in the workers from start to end. Read `engine.rs` first.

mod channel;
mod children;
mod engine;
mod in_process;
mod local;
#[cfg(feature = "mpi")]
mod mpi;
mod partition;
mod pieces;
pub mod ranks;
mod remote_output;
mod row_file;
mod statistics;
mod streaming;
mod workers;

pub use channel::{Launcher, Oversubscription};
pub use children::{Child, Children, explain_lost_contact};
pub use engine::Bands;
pub use local::{Host, LocalLauncher, LocalTransport, WORKER_COMMAND, worker_main};
pub use partition::{Partition, even_bands, worker_count};
pub(crate) use workers::Workers;
