//! The messages between the coordinator and a worker.
//!
//! The coordinator sends an [`Order`], and the worker answers each with one [`Reply`], after any
//! number of [`Reply::Progress`]. A frame is two lengths, a message in bincode, and then *cargo*:
//! whole rows as raw bytes, one state number a cell.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::band::Shape;
use crate::kernel::Isa;
use crate::rows::TextRows;
use crate::table::Table;

/// Room for the largest rule table.
const LARGEST_MESSAGE: usize = 32 << 20;
/// Room for the longest row.
const LARGEST_CARGO: usize = 1 << 31;

#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Take this rule, and a band of dead cells. Without an instruction set, use the fastest at hand.
    Prepare {
        table: Table,
        isa: Option<Isa>,
        shape: Shape,
    },
    /// Start over on a band of dead cells.
    Reshape(Shape),
    /// Fill the band from a file.
    Read(TextRows),
    /// Fill rows of the band from the cargo.
    Put {
        first: usize,
    },
    Step {
        generations: u64,
        report_progress: bool,
    },
    /// Write the band into a file. After the `last` write, the worker has no band.
    Write {
        rows: TextRows,
        last: bool,
    },
    /// Send rows of the band as cargo.
    Get {
        first: usize,
        count: usize,
    },
    /// Send the totals.
    Account,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Done,
    Prepared {
        isa: Isa,
        method: String,
    },
    /// The file is out of reach, or not as described, so the rows must go through the coordinator.
    Declined,
    /// So many generations of this `Step` are done.
    Progress(u64),
    Account(Totals),
    /// The cause alone: the coordinator knows what it had asked for.
    Failed(String),
}

/// What a worker has done since it started.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub compute: Duration,
    /// In halo exchanges.
    pub wait: Duration,
    pub messages_sent: u64,
    pub bytes_sent: u64,
}

fn encoding() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<LARGEST_MESSAGE>()
}

pub fn send(to: &mut impl Write, message: &impl Serialize, cargo: &[u8]) -> io::Result<()> {
    let mut frame = vec![0; 8];
    let len =
        bincode::serde::encode_into_std_write(message, &mut frame, encoding()).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&(len as u32).to_le_bytes());
    frame[4..8].copy_from_slice(&(cargo.len() as u32).to_le_bytes());
    to.write_all(&frame)?;
    to.write_all(cargo)
}

/// Returns the next message, and leaves its cargo in `cargo`.
pub fn receive<M: DeserializeOwned>(from: &mut impl Read, cargo: &mut Vec<u8>) -> io::Result<M> {
    let mut lens = [[0; 4]; 2];
    from.read_exact(lens.as_flattened_mut())?;
    let [message_len, cargo_len] = lens.map(|len| u32::from_le_bytes(len) as usize);
    if message_len > LARGEST_MESSAGE || cargo_len > LARGEST_CARGO {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "a message is too long"));
    }
    let mut message = vec![0; message_len];
    from.read_exact(&mut message)?;
    cargo.resize(cargo_len, 0);
    from.read_exact(cargo)?;
    Ok(bincode::serde::decode_from_slice(&message, encoding()).map_err(io::Error::other)?.0)
}

/// Returns the reply to an order, after telling `progress` of any that comes first.
pub fn receive_reply(
    from: &mut impl Read,
    cargo: &mut Vec<u8>,
    progress: &mut dyn FnMut(u64),
) -> io::Result<Reply> {
    loop {
        match receive(from, cargo)? {
            Reply::Progress(done) => progress(done),
            reply => return Ok(reply),
        }
    }
}
