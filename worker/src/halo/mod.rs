//! How halo rows travel between neighbouring workers.

#[cfg(feature = "mpi")]
pub mod mpi;
pub mod pipe;
mod ring;
pub mod shm;
mod transport;
mod wait;

pub use transport::{Alone, HaloMessage, HaloMessages, Moved, Transport};
pub use wait::WaitPolicy;
