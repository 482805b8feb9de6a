//! How halo rows travel between neighbouring workers.

#[cfg(feature = "mpi")]
pub mod mpi;
pub mod pipe;
mod ring;
pub mod shm;

use std::io;

/// How many bytes of a parcel have gone, and how many have come.
#[derive(Clone, Copy, Default)]
pub struct Moved {
    sent: usize,
    received: usize,
}

/// The rows for one neighbour, and room for as many of theirs.
pub struct Parcel<'a> {
    pub outgoing: &'a [u8],
    pub incoming: &'a mut [u8],
    pub moved: &'a mut Moved,
}

impl Parcel<'_> {
    pub fn is_through(&self) -> bool {
        !self.is_sending() && !self.is_receiving()
    }

    fn is_sending(&self) -> bool {
        self.moved.sent < self.outgoing.len()
    }

    fn is_receiving(&self) -> bool {
        self.moved.received < self.incoming.len()
    }

    fn unsent(&self) -> &[u8] {
        &self.outgoing[self.moved.sent..]
    }

    fn unfilled(&mut self) -> &mut [u8] {
        &mut self.incoming[self.moved.received..]
    }

    fn mark_through(&mut self) {
        *self.moved = Moved { sent: self.outgoing.len(), received: self.incoming.len() };
    }
}

/// For the northern and the southern neighbour, where there is anything to trade.
pub type Parcels<'a> = [Option<Parcel<'a>>; 2];

fn is_any_through(parcels: &Parcels) -> bool {
    parcels.iter().flatten().any(Parcel::is_through)
}

/// A transport.
pub trait Halo {
    /// Trades one or two parcels, and returns once either is through. The other must be offered again.
    ///
    /// All four transfers advance together, so rows of any length pass without deadlock. If a
    /// neighbour has gone, this waits for ever or fails with `BrokenPipe`.
    fn exchange(&mut self, parcels: &mut Parcels) -> io::Result<()>;
}

/// The transport of a band that is the whole grid: on a torus, it is its own neighbour.
pub struct Alone;

impl Halo for Alone {
    fn exchange(&mut self, parcels: &mut Parcels) -> io::Result<()> {
        if let [Some(north), Some(south)] = parcels {
            north.incoming.copy_from_slice(south.outgoing);
            south.incoming.copy_from_slice(north.outgoing);
        }
        parcels.iter_mut().flatten().for_each(Parcel::mark_through);
        Ok(())
    }
}

/// What a worker does between finding nothing to do and going to sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// It has a CPU to itself, and a neighbour is seldom far behind: look again for a moment.
    Spin,
    /// Workers outnumber CPUs: offer the CPU to the others a few times.
    Yield,
}

impl Patience {
    /// Passes a little time and returns true, or returns false when it is time to sleep.
    /// `idle_turns` counts the calls since anything moved.
    fn linger(self, idle_turns: u32, spins: u32) -> bool {
        const YIELDS: u32 = 4;
        match self {
            Patience::Spin if idle_turns < spins => std::hint::spin_loop(),
            Patience::Yield if idle_turns < YIELDS => std::thread::yield_now(),
            _ => return false,
        }
        true
    }
}
