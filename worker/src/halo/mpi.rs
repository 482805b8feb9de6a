//! Halo rows as MPI messages.

use std::io;

use mpi::request::{WaitGuard, scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::side::{BySide, Side};
use super::transport::{HaloMessage, HaloMessages, Transport, is_any_complete};

/// The most bytes in one MPI message, as MPI counts in 32 bits. Anything longer goes in pieces.
pub const LARGEST_SEND: usize = 1 << 30;

/// The tag of rows that travel towards `side`. It tells the two messages apart when a worker has the same
/// neighbour on both sides. Control messages use higher tags.
fn tag_heading(side: Side) -> i32 {
    side as i32
}

/// The MPI transport. Worker `n` is rank `n`, and MPI must stay initialised while this lives.
pub struct Mpi {
    neighbour_ranks: BySide<i32>,
}

impl Mpi {
    /// Only the first `workers` ranks own a band.
    pub fn new(workers: usize) -> Mpi {
        let rank = SimpleCommunicator::world().rank();
        let workers = workers as i32;
        let north = (rank + workers - 1) % workers;
        let south = (rank + 1) % workers;
        Mpi { neighbour_ranks: [north, south] }
    }

    /// Sends and receives the next piece of each message: `MPI_Irecv` and `MPI_Isend` for each side, and then
    /// `MPI_Wait` for all four. Every transfer starts before any is waited for, so none can deadlock.
    fn exchange_next_pieces(&self, messages: &mut HaloMessages) {
        let world = SimpleCommunicator::world();
        scope(|scope| {
            // Dropping a guard waits for its transfer, and these are dropped at the end of the scope.
            let mut receives = [None, None];
            let mut sends = [None, None];
            for (side, message) in Side::BOTH.into_iter().zip(messages) {
                let Some(HaloMessage { outgoing, incoming, moved }) = message else { continue };
                let neighbour = world.process_at_rank(self.neighbour_ranks[side]);

                let end = incoming.len().min(moved.received + LARGEST_SEND);
                let piece = &mut incoming[moved.received..end];
                let request =
                    neighbour.immediate_receive_into_with_tag(scope, piece, tag_heading(side.opposite()));
                receives[side] = Some(WaitGuard::from(request));
                moved.received = end;

                let end = outgoing.len().min(moved.sent + LARGEST_SEND);
                let piece = &outgoing[moved.sent..end];
                let request = neighbour.immediate_send_with_tag(scope, piece, tag_heading(side));
                sends[side] = Some(WaitGuard::from(request));
                moved.sent = end;
            }
        });
    }
}

impl Transport for Mpi {
    /// This waits for both neighbours, as an MPI request can't outlive the borrow of its rows.
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        while !is_any_complete(messages) {
            self.exchange_next_pieces(messages);
        }
        Ok(())
    }
}
