//! Workers as MPI ranks. Rank 0 coordinates, and works on the first band between its requests.

use std::io::{self, Cursor, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::Arc;

use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use sim_io::output::Check;
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_worker::halo::mpi::LARGEST_SEND;
use sim_worker::protocol::{self, Connection, Reply, Request};
use sim_worker::serve::{Control, serve};

use super::channel::{ControlChannel, Launcher};
use super::in_process::InProcess;

/// The tag of requests and replies. Halo rows have 0 and 1.
const CONTROL: i32 = 2;
/// The tag of the message that tells a rank whether it is to serve once more.
const WANTED: i32 = 3;

/// Runs `coordinate` in rank 0, with the number of ranks, and serves it in the others.
pub fn in_rank_zero(
    cancel: &Cancel,
    coordinate: impl FnOnce(Arc<dyn Launcher>, usize) -> Result<()>,
) -> Result<()> {
    let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Funneled)
        .ok_or_else(|| Error::failed("can't initialise MPI"))?;
    let world = universe.world();
    if world.rank() == 0 {
        let result = coordinate(Arc::new(World), world.size() as usize);
        (1..world.size()).for_each(|rank| world.process_at_rank(rank).send_with_tag(&false, WANTED));
        return result;
    }
    while world.process_at_rank(0).receive_with_tag::<bool>(WANTED).0 {
        if let Err(error) = serve(Stream::to(0, cancel)) {
            // Finalising would wait for the others. The launcher ends them when this rank fails.
            let rank = world.rank();
            std::mem::forget(universe);
            return Err(failure(rank as usize, error));
        }
    }
    Ok(())
}

fn failure(rank: usize, error: io::Error) -> Error {
    Error::from_io(ErrorKind::Failed, format_args!("rank {rank}"), error)
}

struct World;

impl Launcher for World {
    fn launch(&self, workers: usize, _: usize, cancel: &Cancel) -> Result<Box<dyn ControlChannel>> {
        let world = SimpleCommunicator::world();
        (1..workers).for_each(|rank| world.process_at_rank(rank as i32).send_with_tag(&true, WANTED));
        let others = (1..workers).map(|rank| Stream::to(rank, cancel)).collect();
        Ok(Box::new(Ranks { own: InProcess::new(cancel), others }))
    }

    fn is_local(&self) -> bool {
        false
    }

    fn transport(&self) -> &'static str {
        "mpi"
    }
}

/// Bytes to and from one rank. An empty message ends them.
struct Stream {
    rank: i32,
    unread: Cursor<Vec<u8>>,
    cancel: Cancel,
}

impl Stream {
    fn to(rank: usize, cancel: &Cancel) -> Stream {
        Stream { rank: rank as i32, unread: Cursor::default(), cancel: cancel.clone() }
    }

    fn post(&self, bytes: &[u8]) {
        SimpleCommunicator::world().process_at_rank(self.rank).send_with_tag(bytes, CONTROL);
    }
}

impl Read for Stream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let world = SimpleCommunicator::world();
            let peer = world.process_at_rank(self.rank);
            // A blocking receive would spin too, but never return once a signal has ended the peer.
            while peer.immediate_probe_with_tag(CONTROL).is_none() {
                self.cancel.check()?;
            }
            self.unread = Cursor::new(peer.receive_vec_with_tag(CONTROL).0);
        }
        self.unread.read(bytes)
    }
}

impl Write for Stream {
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

impl Control for Stream {
    fn descriptors(&mut self) -> Vec<OwnedFd> {
        Vec::new()
    }

    /// If a rank dies, the launcher ends all the others.
    fn is_closed(&self) -> bool {
        false
    }
}

struct Ranks {
    own: InProcess,
    others: Vec<Stream>,
}

impl ControlChannel for Ranks {
    fn connection(&mut self, _: usize) -> Result<(Connection, Vec<OwnedFd>)> {
        let workers = self.others.len() + 1;
        Ok((if workers == 1 { Connection::Alone } else { Connection::Mpi { workers } }, Vec::new()))
    }

    fn send(
        &mut self,
        worker: usize,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &[u8],
    ) -> Result<()> {
        let Some(other) = worker.checked_sub(1) else {
            return self.own.send(0, request, descriptors, payload);
        };
        protocol::send(&mut self.others[other], &request, payload).map_err(|error| failure(worker, error))
    }

    fn receive(
        &mut self,
        worker: usize,
        payload: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        let Some(other) = worker.checked_sub(1) else { return self.own.receive(0, payload, progress) };
        protocol::receive_reply(&mut self.others[other], payload, progress)
            .map_err(|error| failure(worker, error))
    }

    fn check(&self) -> Check {
        self.own.check()
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        self.others.iter().for_each(|stream| stream.post(&[]));
    }
}
