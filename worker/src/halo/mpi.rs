//! Halo rows as MPI messages.

use std::io;

use mpi::request::{WaitGuard, scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::transport::{HaloMessage, HaloMessages, Transport};

/// The tags of rows that travel north and south. They tell the two apart when a worker has the same
/// neighbour on both sides. Control messages use higher tags.
const HEADING: [i32; 2] = [0, 1];
/// MPI counts in 32 bits.
pub const LARGEST_SEND: usize = 1 << 30;

/// Worker `n` is rank `n`. MPI must stay initialised while this lives.
pub struct Mpi {
    neighbours: [i32; 2],
}

impl Mpi {
    /// Only the first `workers` ranks own a band.
    pub fn new(workers: usize) -> Mpi {
        let (world, workers) = (SimpleCommunicator::world(), workers as i32);
        let neighbours = [(world.rank() + workers - 1) % workers, (world.rank() + 1) % workers];
        Mpi { neighbours }
    }
}

impl Transport for Mpi {
    /// It sees both messages through, as a request can't outlive the loan of its rows.
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        let world = SimpleCommunicator::world();
        scope(|scope| {
            // Every transfer starts before any is waited for, which happens as the guards drop.
            let (mut receipts, mut dispatches) = (Vec::new(), Vec::new());
            for (side, message) in messages.iter_mut().enumerate() {
                let Some(HaloMessage { outgoing, incoming, .. }) = message else { continue };
                let neighbour = world.process_at_rank(self.neighbours[side]);
                for piece in incoming.chunks_mut(LARGEST_SEND) {
                    receipts.push(WaitGuard::from(neighbour.immediate_receive_into_with_tag(
                        scope,
                        piece,
                        HEADING[1 - side],
                    )));
                }
                for piece in outgoing.chunks(LARGEST_SEND) {
                    dispatches.push(WaitGuard::from(neighbour.immediate_send_with_tag(
                        scope,
                        piece,
                        HEADING[side],
                    )));
                }
            }
        });
        messages.iter_mut().flatten().for_each(HaloMessage::mark_through);
        Ok(())
    }
}
