//! Two traits that hide from the coordinator whether its workers are processes, threads or MPI ranks.

use std::os::fd::OwnedFd;

use sim_io::output::Check;
use sim_model::{Cancel, Result};
use sim_worker::protocol::{Connection, Reply, Request};

/// Something that can start workers.
pub trait Launcher: Send + Sync {
    /// Starts so many `workers`, which don't know their rule or their bands yet.
    fn launch(&self, workers: usize, cancel: &Cancel) -> Result<Box<dyn ControlChannel>>;

    /// Whether the workers all run on this machine, where they share its memory and can be given open files.
    fn is_local(&self) -> bool;

    /// How many cores so many `workers` have between them.
    fn cores(&self, workers: usize) -> usize;

    /// Tells if so many `workers` have to take turns on this machine's CPUs.
    fn oversubscription(&self, workers: usize) -> Option<Oversubscription>;

    /// The name of the transport by which their halo rows travel.
    fn transport(&self) -> &'static str;
}

/// Carries requests to running workers, and their replies back. Dropping it ends the workers. After an
/// error, that is all that may be done with it.
pub trait ControlChannel: Send {
    /// Says how `worker` reaches its neighbours, and gives the open files that it needs for that. It must be
    /// called once for each worker, in order. Halo messages will have about `message_len` bytes.
    fn connection(&mut self, worker: usize, message_len: usize) -> Result<(Connection, Vec<OwnedFd>)>;

    /// Sends `worker` a request, with some open files and the bytes of `payload`.
    fn send(
        &mut self,
        worker: usize,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &[u8],
    ) -> Result<()>;

    /// Waits for the worker's reply, and leaves its payload in `payload`. Meanwhile `progress` hears how many
    /// generations of a step are done.
    fn receive(
        &mut self,
        worker: usize,
        payload: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply>;

    /// A function that fails once the run is cancelled or a worker has died. The coordinator calls it while it
    /// waits for something else.
    fn check(&self) -> Check;
}

/// The workers on one machine, if they outnumber the CPUs that they may use.
#[derive(Clone, Copy)]
pub struct Oversubscription {
    pub workers: usize,
    pub cpus: usize,
}

impl Oversubscription {
    pub(super) fn of(workers: usize, cpus: usize) -> Option<Oversubscription> {
        if workers > cpus { Some(Oversubscription { workers, cpus }) } else { None }
    }
}
