//! Workers as MPI ranks. Rank 0 coordinates, and works on the first band between its orders.

use std::io::{self, Cursor, Read, Write};

use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use sim_worker::halo::mpi::{LARGEST_SEND, Mpi};
use sim_worker::halo::{Alone, Halo};
use sim_worker::protocol::{self, Order, Reply};
use sim_worker::serve::Worker;

use super::crew::Crew;
use crate::error::{Error, Result};

/// The tag of orders and replies. Halo rows have 0 and 1.
const CONTROL: i32 = 2;
/// The tag of the message that tells a rank how many workers the next crew has, or 0 for no more.
const MUSTER: i32 = 3;

/// Runs `coordinate` in rank 0, and serves it in the others.
pub fn in_rank_zero(coordinate: impl FnOnce(Option<usize>) -> Result<()>) -> Result<()> {
    // The thread that handles signals makes no MPI calls.
    let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Funneled)
        .ok_or(Error::Failed("can't initialise MPI".into()))?;
    let world = universe.world();
    if world.rank() == 0 {
        let result = coordinate(Some(world.size() as usize));
        (1..world.size()).for_each(|rank| world.process_at_rank(rank).send_with_tag(&0u64, MUSTER));
        return result;
    }
    loop {
        match world.process_at_rank(0).receive_with_tag::<u64>(MUSTER).0 as usize {
            0 => return Ok(()),
            workers => {
                if let Err(error) = worker(workers).serve(Channel::to(0), Channel::to(0)) {
                    crate::console::error(format_args!("rank {}: {error}", world.rank()));
                    world.abort(3);
                }
            }
        }
    }
}

fn worker(workers: usize) -> Worker {
    let halo: Box<dyn Halo> = if workers == 1 { Box::new(Alone) } else { Box::new(Mpi::new(workers)) };
    Worker::new(halo)
}

/// A stream of bytes to and from one rank. An empty message ends it.
struct Channel {
    rank: i32,
    unread: Cursor<Vec<u8>>,
}

impl Channel {
    fn to(rank: usize) -> Channel {
        Channel { rank: rank as i32, unread: Cursor::default() }
    }

    fn post(&self, bytes: &[u8]) {
        SimpleCommunicator::world().process_at_rank(self.rank).send_with_tag(bytes, CONTROL);
    }
}

impl Read for Channel {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            self.unread = Cursor::new(
                SimpleCommunicator::world().process_at_rank(self.rank).receive_vec_with_tag(CONTROL).0,
            );
        }
        self.unread.read(bytes)
    }
}

impl Write for Channel {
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

/// If a rank dies, the launcher ends all the others.
pub struct Ranks {
    own: Worker,
    /// Carried out when its reply is asked for, by which time the other ranks have theirs.
    own_order: Option<(Order, Vec<u8>)>,
    others: Vec<Channel>,
}

impl Ranks {
    pub fn enlist(workers: usize) -> Ranks {
        let world = SimpleCommunicator::world();
        (1..workers)
            .for_each(|rank| world.process_at_rank(rank as i32).send_with_tag(&(workers as u64), MUSTER));
        Ranks { own: worker(workers), own_order: None, others: (1..workers).map(Channel::to).collect() }
    }
}

impl Crew for Ranks {
    fn send(&mut self, worker: usize, order: Order, cargo: &[u8]) -> Result<()> {
        if worker == 0 {
            self.own_order = Some((order, cargo.to_vec()));
            return Ok(());
        }
        protocol::send(&mut self.others[worker - 1], &order, cargo)
            .map_err(|error| Error::Failed(format!("rank {worker}: {error}")))
    }

    fn receive(
        &mut self,
        worker: usize,
        cargo: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        if worker > 0 {
            return protocol::receive_reply(&mut self.others[worker - 1], cargo, progress)
                .map_err(|error| Error::Failed(format!("rank {worker}: {error}")));
        }
        let Some((order, own_cargo)) = self.own_order.take() else {
            return Err(Error::Failed("rank 0 has no order".into()));
        };
        *cargo = own_cargo;
        self.own.obey(order, cargo, progress).map_err(|error| Error::Failed(format!("rank 0: {error}")))
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        self.others.iter().for_each(|channel| channel.post(&[]));
    }
}
