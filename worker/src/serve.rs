//! A worker: it obeys the coordinator's orders, one at a time.

use std::io::{self, BufReader, Read, Write};
use std::time::{Duration, Instant};

use crate::band::Band;
use crate::halo::{Halo, Parcels};
use crate::kernel::{Isa, Kernel};
use crate::protocol::{self, Order, Reply, Totals};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A transport, with a tally of its use.
struct MeteredHalo {
    transport: Box<dyn Halo>,
    totals: Totals,
}

impl Halo for MeteredHalo {
    fn exchange(&mut self, parcels: &mut Parcels) -> io::Result<()> {
        let start = Instant::now();
        self.transport.exchange(parcels)?;
        self.totals.wait += start.elapsed();
        for parcel in parcels.iter().flatten().filter(|parcel| parcel.is_through()) {
            self.totals.messages_sent += 1;
            self.totals.bytes_sent += parcel.outgoing.len() as u64;
        }
        Ok(())
    }
}

pub struct Worker {
    halo: MeteredHalo,
    stepping: Duration,
    kernel: Option<Kernel>,
    band: Option<Band>,
}

impl Worker {
    pub fn new(transport: Box<dyn Halo>) -> Worker {
        Worker {
            halo: MeteredHalo { transport, totals: Totals::default() },
            stepping: Duration::ZERO,
            kernel: None,
            band: None,
        }
    }

    /// Obeys orders from `orders` until it ends.
    pub fn serve(&mut self, orders: impl Read, mut replies: impl Write) -> io::Result<()> {
        let (mut orders, mut cargo) = (BufReader::new(orders), Vec::new());
        loop {
            let order = match protocol::receive(&mut orders, &mut cargo) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
                order => order?,
            };
            // If progress can't be sent, the reply will fail too, and say why.
            let reply = self.obey(order, &mut cargo, &mut |done| {
                _ = protocol::send(&mut replies, &Reply::Progress(done), &[])
            });
            match reply {
                // A worker whose neighbour has gone waits to be ended, so that it isn't blamed.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    return io::copy(&mut orders, &mut io::sink()).map(drop);
                }
                reply => protocol::send(&mut replies, &reply?, &cargo)?,
            }
        }
    }

    /// Carries out one order. `cargo` holds the order's cargo before, and the reply's after.
    ///
    /// It fails only in a step. The worker must then end, as its neighbours would wait for ever.
    pub fn obey(
        &mut self,
        order: Order,
        cargo: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> io::Result<Reply> {
        let (is_step, is_get) = (matches!(order, Order::Step { .. }), matches!(order, Order::Get { .. }));
        let reply = self.attempt(order, cargo, progress);
        if !is_get {
            cargo.clear();
        }
        if is_step { reply } else { Ok(reply.unwrap_or_else(|error| Reply::Failed(error.to_string()))) }
    }

    fn attempt(
        &mut self,
        order: Order,
        cargo: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> io::Result<Reply> {
        match (order, &self.kernel, &mut self.band) {
            (Order::Prepare { table, isa, shape }, ..) => {
                let isa = isa.unwrap_or_else(Isa::fastest);
                let kernel = Kernel::new(table, isa)
                    .ok_or_else(|| io::Error::other(format!("its CPU lacks {}", isa.name())))?;
                let reply = Reply::Prepared { isa: kernel.isa(), method: kernel.method().to_owned() };
                (self.band, self.kernel) = (Some(Band::new(&kernel, shape)?), Some(kernel));
                return Ok(reply);
            }
            (Order::Account, ..) => {
                let totals = self.halo.totals;
                return Ok(Reply::Account(Totals {
                    compute: self.stepping.saturating_sub(totals.wait),
                    ..totals
                }));
            }
            (Order::Reshape(shape), Some(kernel), band) => {
                // The old band goes first, so that the two never take memory together.
                *band = None;
                *band = Some(Band::new(kernel, shape)?);
            }
            // Files borrow the cargo's memory, which spares the page faults of a new buffer each time.
            (Order::Read(rows), Some(kernel), Some(band)) => {
                return rows.read(kernel, band, cargo).map(done_or_declined);
            }
            (Order::Write { rows, last }, Some(kernel), Some(band)) => {
                let written = rows.write(kernel, band, cargo, last);
                if last && !matches!(written, Ok(false)) {
                    self.band = None;
                }
                return written.map(done_or_declined);
            }
            (Order::Put { first }, Some(kernel), Some(band)) => band.set_states(kernel, first, cargo),
            (Order::Get { first, count }, Some(kernel), Some(band)) => {
                cargo.resize(count * band.cols(), 0);
                band.get_states(kernel, first, cargo);
            }
            (Order::Step { generations, report_progress }, Some(kernel), Some(band)) => {
                let start = Instant::now();
                let mut reported = start;
                band.step(kernel, &mut self.halo, generations, &mut |done| {
                    if report_progress && reported.elapsed() >= PROGRESS_INTERVAL {
                        reported = Instant::now();
                        progress(done);
                    }
                })?;
                self.stepping += start.elapsed();
            }
            _ => return Err(io::Error::other("it has no band")),
        }
        Ok(Reply::Done)
    }
}

fn done_or_declined(done: bool) -> Reply {
    if done { Reply::Done } else { Reply::Declined }
}
