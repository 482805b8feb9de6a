//! Workers as processes on this machine, each with a socket to the coordinator.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use sim_worker::halo::pipe::Chain;
use sim_worker::halo::shm;
use sim_worker::protocol::{self, Order, Reply};

use super::batch::{self, Batch};
use super::children::Children;
use super::crew::Crew;
use super::plan::{Plan, Transport};
use crate::error::{Error, Result};
use crate::system;
use crate::system::interrupts::{self, Guard, Interrupts};

/// Batches fork side by side, so many small ones start sooner than one large one.
const BATCH_LEN: usize = 8;

pub struct Processes {
    children: Children,
    sockets: Vec<UnixStream>,
    /// Dropped before we end the workers ourselves.
    roll_call: Option<Guard>,
    _on_signal: Guard,
}

impl Processes {
    pub fn start(plan: &Plan, transport: Transport, interrupts: &Interrupts) -> Result<Processes> {
        // One descriptor for each worker, and those of a batch, can pass the usual soft limit.
        let wanted = (plan.bands.len() + 8 * BATCH_LEN) as u64;
        if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE)
            && soft < 2 * wanted
        {
            let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(soft + wanted), hard);
        }
        // One at a time takes the fewest descriptors, and no fork, which some emulators refuse.
        let attempt = |batch_len| Processes::start_in_batches(batch_len, plan, transport, interrupts);
        attempt(BATCH_LEN).or_else(|_| attempt(1))
    }

    fn start_in_batches(
        batch_len: usize,
        plan: &Plan,
        transport: Transport,
        interrupts: &Interrupts,
    ) -> Result<Processes> {
        let (children, workers) = (Children::default(), plan.bands.len());
        let doomed = children.clone();
        let _on_signal = interrupts.on_signal(move || doomed.end());
        let watched = children.clone();
        let roll_call = Some(interrupts.on_child_exit(move || watched.death(workers)));
        let mut crew = Processes { children, sockets: Vec::new(), roll_call, _on_signal };
        let spawned = crew.spawn(batch_len, plan, transport);
        let (started, forked) = (crew.sockets.len(), crew.adopt_forks(batch_len));
        spawned.map_err(|error| {
            let limit = match error.raw_os_error() {
                Some(nix::libc::EMFILE) => ", or raise `ulimit -n`",
                Some(nix::libc::EAGAIN) => ", or raise `ulimit -u`",
                Some(nix::libc::EFBIG) => ", or --transport pipe: `ulimit -f` limits shared memory too",
                _ => "",
            };
            Error::Failed(format!(
                "could start only {started} of {workers} workers: {error}\nhelp: use fewer with -p{limit}"
            ))
        })?;
        forked.map(|()| crew)
    }

    fn spawn(&mut self, batch_len: usize, plan: &Plan, transport: Transport) -> io::Result<()> {
        let (workers, cpus) = (plan.bands.len(), system::cpus());
        let uses = |wanted| workers > 1 && transport == wanted;
        let memory = uses(Transport::Shm).then(|| shm::create(workers, plan.parcel_len)).transpose()?;
        let mut pipes = uses(Transport::Pipe).then(|| Chain::new(workers, plan.parcel_len)).transpose()?;
        for first in (0..workers).step_by(batch_len) {
            let batch = Batch { first, len: batch_len.min(workers - first), workers, cpus };
            let pairs =
                (0..batch.len).map(|_| UnixStream::pair().map(|(ours, theirs)| (ours, theirs.into())));
            let (ours, theirs): (Vec<UnixStream>, Vec<OwnedFd>) = pairs.collect::<io::Result<_>>()?;
            let links: Vec<_> = pipes.iter_mut().flatten().take(batch.len).collect::<io::Result<_>>()?;
            let ends = links.iter().flatten().flat_map(|link| [&link.incoming, &link.outgoing]);
            self.children.add(first, || batch.start(theirs.iter().chain(&memory).chain(ends)))?;
            self.sockets.extend(ours);
        }
        Ok(())
    }

    /// Learns the ids of the workers that were forked. Fails if any wasn't.
    fn adopt_forks(&self, batch_len: usize) -> Result<()> {
        let mut outcome = Ok(());
        for (worker, socket) in self.sockets.iter().enumerate().filter(|(worker, _)| worker % batch_len > 0) {
            let id = batch::forked_id(socket).map_err(|error| lost_contact(worker, error))?;
            let missing = || Error::Failed(format!("can't fork worker {worker}"));
            outcome = outcome.and(self.children.add(worker, || id.ok_or_else(missing)));
        }
        // One may have died before it was known.
        interrupts::ask_for_roll_call();
        outcome
    }
}

/// A socket closes a moment before its worker's death is known. The roll call then ends this
/// process with the real cause, so this seldom returns.
fn lost_contact(worker: usize, error: io::Error) -> Error {
    std::thread::sleep(Duration::from_secs(5));
    Error::Failed(format!("lost contact with worker {worker}: {error}"))
}

impl Crew for Processes {
    fn send(&mut self, worker: usize, order: Order, cargo: &[u8]) -> Result<()> {
        protocol::send(&mut self.sockets[worker], &order, cargo).map_err(|error| lost_contact(worker, error))
    }

    fn receive(
        &mut self,
        worker: usize,
        cargo: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        protocol::receive_reply(&mut self.sockets[worker], cargo, progress)
            .map_err(|error| lost_contact(worker, error))
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        self.roll_call = None;
        self.children.end();
    }
}
