//! How halo rows travel between neighbouring workers.

#[cfg(feature = "mpi")]
pub mod mpi;
pub mod pipe;
mod ring;
pub mod shm;

use std::io;

/// The rows for one neighbour, and room for as many of theirs.
pub struct Parcel<'a> {
    pub outgoing: &'a [u8],
    pub incoming: &'a mut [u8],
}

impl Parcel<'_> {
    fn mark_sent(&mut self, bytes: usize) {
        self.outgoing = &self.outgoing[bytes..];
    }

    fn mark_received(&mut self, bytes: usize) {
        self.incoming = &mut std::mem::take(&mut self.incoming)[bytes..];
    }
}

/// A transport.
pub trait Halo {
    /// Trades parcels with the northern and the southern neighbour, where there is one.
    ///
    /// All four transfers advance together, so rows of any length pass without deadlock. If a
    /// neighbour has gone, this waits for ever or fails with `BrokenPipe`.
    fn exchange(&mut self, parcels: [Option<Parcel>; 2]) -> io::Result<()>;
}

/// The transport of a band that is the whole grid: on a torus, it is its own neighbour.
pub struct Alone;

impl Halo for Alone {
    fn exchange(&mut self, parcels: [Option<Parcel>; 2]) -> io::Result<()> {
        if let [Some(north), Some(south)] = parcels {
            north.incoming.copy_from_slice(south.outgoing);
            south.incoming.copy_from_slice(north.outgoing);
        }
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
