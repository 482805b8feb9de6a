//! The seam between the coordinator and its workers, wherever they run.

use sim_worker::protocol::{Order, Reply};

use crate::error::Result;

/// Running workers. Dropping the crew ends them, and the death of one ends the whole job.
pub trait Crew {
    fn send(&mut self, worker: usize, order: Order, cargo: &[u8]) -> Result<()>;

    /// Waits for the worker's reply, and leaves its cargo in `cargo`.
    fn receive(&mut self, worker: usize, cargo: &mut Vec<u8>, progress: &mut dyn FnMut(u64))
    -> Result<Reply>;
}
