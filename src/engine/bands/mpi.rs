//! Workers as MPI ranks. Rank 0 coordinates, and works on the first band between its requests.

use std::io::{self, Cursor, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::Arc;

use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use sim_io::output::Check;
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_os::machine;
use sim_worker::halo::mpi::LARGEST_SEND;
use sim_worker::protocol::{self, Connection, Reply, Request};
use sim_worker::serve::{Control, serve};

use super::channel::{ControlChannel, Launcher, Oversubscription};
use super::in_process::InProcess;

/// The tag of requests and replies. Halo rows have the tags 0 and 1.
const CONTROL_TAG: i32 = 2;
/// The tag of the message that tells a rank whether it is to serve once more, or to exit.
const WANTED_TAG: i32 = 3;

/// Every rank calls this. Rank 0 runs `coordinate`, with a launcher and the number of ranks. The others serve
/// as its workers until it returns.
pub fn in_rank_zero(
    cancel: &Cancel,
    coordinate: impl FnOnce(Arc<dyn Launcher>, usize) -> Result<()>,
) -> Result<()> {
    let Some((universe, _)) = mpi::initialize_with_threading(mpi::Threading::Funneled) else {
        return Err(Error::failed("can't initialise MPI"));
    };
    let world = universe.world();
    let ranks = world.size() as usize;
    let oversubscription = oversubscription_here(&world);
    if world.rank() == 0 {
        let result = coordinate(Arc::new(MpiLauncher { oversubscription }), ranks);
        for rank in 1..ranks {
            tell_whether_wanted(rank, false);
        }
        return result;
    }
    loop {
        let (is_wanted, _) = world.process_at_rank(0).receive_with_tag::<bool>(WANTED_TAG);
        if !is_wanted {
            return Ok(());
        }
        if let Err(error) = serve(RankStream::to(0, cancel)) {
            // Dropping the universe would wait for the other ranks. `mpirun` ends them when this one fails.
            let rank = world.rank();
            std::mem::forget(universe);
            return Err(failure(rank as usize, error));
        }
    }
}

/// Compares the ranks on this machine with the CPUs that they may use between them. Every rank must call this.
fn oversubscription_here(world: &SimpleCommunicator) -> Option<Oversubscription> {
    /// An affinity mask has no CPU with a higher number.
    const MOST_CPUS: usize = 1024;
    let ranks_here = world.split_shared(0);
    // A launcher may have bound each rank to a CPU of its own.
    let own_cpus = machine::pinning_order().unwrap_or_else(|| (0..machine::cpus()).collect());
    let is_own: Vec<u8> = (0..MOST_CPUS).map(|cpu| u8::from(own_cpus.contains(&cpu))).collect();
    let mut is_anyones = vec![0_u8; MOST_CPUS];
    ranks_here.all_reduce_into(&is_own[..], &mut is_anyones[..], SystemOperation::max());
    let cpus = is_anyones.iter().filter(|&&flag| flag == 1).count();
    Oversubscription::of(ranks_here.size() as usize, cpus)
}

fn tell_whether_wanted(rank: usize, is_wanted: bool) {
    SimpleCommunicator::world().process_at_rank(rank as i32).send_with_tag(&is_wanted, WANTED_TAG);
}

fn failure(rank: usize, error: io::Error) -> Error {
    Error::from_io(ErrorKind::Failed, format_args!("rank {rank}"), error)
}

/// The ranks are running already, so launching only tells them that they are wanted.
struct MpiLauncher {
    /// Whether the ranks on the machine of rank 0 outnumber its CPUs.
    oversubscription: Option<Oversubscription>,
}

impl Launcher for MpiLauncher {
    fn launch(&self, workers: usize, cancel: &Cancel) -> Result<Box<dyn ControlChannel>> {
        let mut other_ranks = Vec::new();
        for rank in 1..workers {
            tell_whether_wanted(rank, true);
            other_ranks.push(RankStream::to(rank, cancel));
        }
        Ok(Box::new(RankWorkers { rank_zero: InProcess::new(cancel), other_ranks }))
    }

    fn is_local(&self) -> bool {
        false
    }

    fn cores(&self, workers: usize) -> usize {
        workers
    }

    fn oversubscription(&self, _workers: usize) -> Option<Oversubscription> {
        // Even a rank that has no band spins on a CPU.
        self.oversubscription
    }

    fn transport(&self) -> &'static str {
        "mpi"
    }
}

/// MPI messages to and from one rank, as a stream of bytes like a socket's. An empty message ends the stream.
struct RankStream {
    rank: i32,
    /// The last message, as far as it has not been read.
    unread: Cursor<Vec<u8>>,
    cancel: Cancel,
}

impl RankStream {
    fn to(rank: usize, cancel: &Cancel) -> RankStream {
        RankStream { rank: rank as i32, unread: Cursor::default(), cancel: cancel.clone() }
    }

    fn post(&self, bytes: &[u8]) {
        SimpleCommunicator::world().process_at_rank(self.rank).send_with_tag(bytes, CONTROL_TAG);
    }
}

impl Read for RankStream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let world = SimpleCommunicator::world();
            let peer = world.process_at_rank(self.rank);
            // A blocking receive would spin too, but never return once a signal has ended the peer.
            while peer.immediate_probe_with_tag(CONTROL_TAG).is_none() {
                self.cancel.check()?;
            }
            let (message, _) = peer.receive_vec_with_tag(CONTROL_TAG);
            self.unread = Cursor::new(message);
        }
        self.unread.read(bytes)
    }
}

impl Write for RankStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(LARGEST_SEND)];
        if !piece.is_empty() {
            self.post(piece);
        }
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Control for RankStream {
    fn descriptors(&mut self) -> Vec<OwnedFd> {
        Vec::new()
    }

    /// If a rank dies, the launcher ends all the others.
    fn is_closed(&self) -> bool {
        false
    }
}

/// Worker `n` is rank `n`.
struct RankWorkers {
    rank_zero: InProcess,
    /// The streams to the ranks from 1 on.
    other_ranks: Vec<RankStream>,
}

impl ControlChannel for RankWorkers {
    fn connection(&mut self, _: usize, _: usize) -> Result<(Connection, Vec<OwnedFd>)> {
        let workers = self.other_ranks.len() + 1;
        let connection = if workers == 1 { Connection::Alone } else { Connection::Mpi { workers } };
        Ok((connection, Vec::new()))
    }

    fn send(
        &mut self,
        worker: usize,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &[u8],
    ) -> Result<()> {
        if worker == 0 {
            return self.rank_zero.send(0, request, descriptors, payload);
        }
        protocol::send(&mut self.other_ranks[worker - 1], &request, payload)
            .map_err(|error| failure(worker, error))
    }

    fn receive(
        &mut self,
        worker: usize,
        payload: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        if worker == 0 {
            return self.rank_zero.receive(0, payload, progress);
        }
        protocol::receive_reply(&mut self.other_ranks[worker - 1], payload, progress)
            .map_err(|error| failure(worker, error))
    }

    fn check(&self) -> Check {
        self.rank_zero.check()
    }
}

impl Drop for RankWorkers {
    fn drop(&mut self) {
        for stream in &self.other_ranks {
            stream.post(&[]);
        }
    }
}
