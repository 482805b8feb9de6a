//! The seam between the coordinator and its workers, be they processes, threads or MPI ranks.

use std::os::fd::OwnedFd;

use sim_io::output::Check;
use sim_model::{Cancel, Result};
use sim_worker::protocol::{Connection, Reply, Request};

/// A source of workers.
pub trait Launcher: Send + Sync {
    /// Gets workers whose halo messages will have about `message_len` bytes.
    fn launch(&self, workers: usize, message_len: usize, cancel: &Cancel) -> Result<Box<dyn ControlChannel>>;

    /// Whether they all run on this machine, where they share its memory and can be given open files.
    fn is_local(&self) -> bool;

    /// The name of the way in which their halo rows travel.
    fn transport(&self) -> &'static str;
}

/// Running workers. Dropping the channel ends them, and after an error nothing else may be done with it.
pub trait ControlChannel: Send {
    /// How `worker` reaches its neighbours, and the descriptors for that. It is asked once for each, in order.
    fn connection(&mut self, worker: usize) -> Result<(Connection, Vec<OwnedFd>)>;

    fn send(
        &mut self,
        worker: usize,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &[u8],
    ) -> Result<()>;

    /// Waits for the worker's reply, and leaves its payload in `payload`.
    fn receive(
        &mut self,
        worker: usize,
        payload: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply>;

    /// For the coordinator to call while it waits for something else.
    fn check(&self) -> Check;
}
