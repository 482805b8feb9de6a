//! How halo rows travel between neighbouring workers: through shared memory, pipes or MPI.
//!
//! `transport.rs` has what a band calls, and what the three transports have in common.

#[cfg(feature = "mpi")]
pub mod mpi;
pub mod pipe;
pub mod shm;
mod side;
mod transport;
mod wait;

pub use side::{BySide, Side};
pub(crate) use transport::Neighbours;
pub use transport::{Alone, BytesMoved, HaloMessage, HaloMessages, Transport};
pub use wait::CpuShare;
