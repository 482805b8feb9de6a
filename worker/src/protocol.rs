//! The messages between the coordinator and a worker.
//!
//! The coordinator sends a [`Request`], and the worker answers it with one [`Reply`], after any
//! number of [`Reply::Progress`]. A frame is two lengths, a message in bincode, and then a *payload*:
//! whole rows as raw bytes, one state number a cell. On one machine, open descriptors may come with it.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sim_kernel::Isa;
use sim_model::transition::Transition;

use crate::band::{FileRows, LineFormat, Shape};
use crate::halo::WaitPolicy;
use crate::halo::shm::ShmPlace;
use crate::trace::{Activity, Span};

/// Room for the largest rule table.
const LARGEST_MESSAGE: usize = 256 << 20;
/// Room for the longest row.
const LARGEST_PAYLOAD: usize = 1 << 31;

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Take this rule, and a band of dead cells. Without an instruction set, use the fastest at hand.
    Prepare {
        transition: Transition,
        isa: Option<Isa>,
        shape: Shape,
        connection: Connection,
        /// The CPU to stay on.
        cpu: Option<usize>,
        /// How many spans to keep for a trace, or 0.
        most_spans: usize,
    },
    /// Start over on a band of dead cells.
    Reshape(Shape),
    /// Fill the band from a file.
    Read(FileRows),
    /// Fill rows of the band from the payload. It can't fail, and has no reply.
    Put {
        first: usize,
    },
    Step {
        generations: u64,
        report_progress: bool,
        census: Option<CountSchedule>,
    },
    /// Write the band into a file. After the `last` write, the worker has no band.
    Write {
        rows: FileRows,
        last: bool,
    },
    /// Send rows of the band as payload: as text, or without a spelling as state numbers.
    Get {
        first: usize,
        count: usize,
        spelling: Option<LineFormat>,
    },
    /// Pack the band's text as a gzip member, and keep that. After the `last` time, the worker has no band.
    Gzip {
        spelling: LineFormat,
        last: bool,
    },
    /// Send these bytes of the gzip member as payload.
    GetGzip(Range<usize>),
    /// Send the totals.
    Statistics,
    /// Send the time on your machine's clock.
    Clock,
    /// From now on, trace writing and sending rows as this.
    Label(Activity),
}

/// The generations of a step after which the cells in each state are counted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CountSchedule {
    /// 0 is before the step.
    pub first: u64,
    pub every: u64,
}

/// How a worker reaches its neighbours.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Connection {
    /// There are no other workers.
    Alone,
    /// The shared memory's descriptor comes with the request, and then the pipes if the system needs them for wake-ups.
    Shm { place: ShmPlace, policy: WaitPolicy },
    /// Four descriptors come with the request: from and to the north, then from and to the south.
    Pipes { policy: WaitPolicy },
    #[cfg(feature = "mpi")]
    Mpi { workers: usize },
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
    /// The band's cells in each state, for each generation of the step's census.
    Stepped(Vec<u64>),
    /// The length of the gzip member.
    Gzipped(usize),
    Statistics(Totals),
    Clock(Duration),
    /// The cause alone: the coordinator knows what it had asked for.
    Failed(String),
}

/// What a worker has done since it started.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub compute: Duration,
    /// In halo exchanges.
    pub wait: Duration,
    pub messages_sent: u64,
    pub bytes_sent: u64,
    /// The CPU that it is pinned to.
    pub cpu: Option<usize>,
    pub spans: Vec<Span>,
}

fn encoding() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<LARGEST_MESSAGE>()
}

pub fn send(to: &mut impl Write, message: &impl Serialize, payload: &[u8]) -> io::Result<()> {
    let mut frame = vec![0; 8];
    let len =
        bincode::serde::encode_into_std_write(message, &mut frame, encoding()).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&(len as u32).to_le_bytes());
    frame[4..8].copy_from_slice(&(payload.len() as u32).to_le_bytes());
    to.write_all(&frame)?;
    to.write_all(payload)
}

/// Returns the next message, and leaves its payload in `payload`.
pub fn receive<M: DeserializeOwned>(from: &mut impl Read, payload: &mut Vec<u8>) -> io::Result<M> {
    let mut lens = [[0; 4]; 2];
    from.read_exact(lens.as_flattened_mut())?;
    let [message_len, payload_len] = lens.map(|len| u32::from_le_bytes(len) as usize);
    if message_len > LARGEST_MESSAGE || payload_len > LARGEST_PAYLOAD {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "a message is too long"));
    }
    let mut message = vec![0; message_len];
    from.read_exact(&mut message)?;
    payload.resize(payload_len, 0);
    from.read_exact(payload)?;
    Ok(bincode::serde::decode_from_slice(&message, encoding()).map_err(io::Error::other)?.0)
}

/// Returns the reply to a request, after telling `progress` of any that comes first.
pub fn receive_reply(
    from: &mut impl Read,
    payload: &mut Vec<u8>,
    progress: &mut dyn FnMut(u64),
) -> io::Result<Reply> {
    loop {
        match receive(from, payload)? {
            Reply::Progress(done) => progress(done),
            reply => return Ok(reply),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(messages: &[(Reply, &[u8])]) -> Vec<u8> {
        let mut bytes = Vec::new();
        messages.iter().for_each(|(reply, payload)| send(&mut bytes, reply, payload).unwrap());
        bytes
    }

    #[test]
    fn a_reply_comes_with_its_payload_after_any_progress() {
        let bytes = frames(&[
            (Reply::Progress(3), b""),
            (Reply::Progress(8), b""),
            (Reply::Done, b"rows"),
            (Reply::Declined, b""),
        ]);
        let (mut from, mut payload, mut heard) = (&bytes[..], Vec::new(), Vec::new());
        assert!(matches!(
            receive_reply(&mut from, &mut payload, &mut |done| heard.push(done)),
            Ok(Reply::Done)
        ));
        assert_eq!((&payload[..], &heard[..]), (&b"rows"[..], &[3, 8][..]));
        assert!(
            matches!(receive(&mut from, &mut payload), Ok(Reply::Declined))
                && payload.is_empty()
                && from.is_empty()
        );
    }

    #[test]
    fn a_frame_that_is_cut_anywhere_is_an_early_end() {
        let bytes = frames(&[(Reply::Failed("no room".into()), b"rows")]);
        for len in 0..bytes.len() {
            let error = receive::<Reply>(&mut &bytes[..len], &mut Vec::new()).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::UnexpectedEof);
        }
    }

    #[test]
    fn lengths_past_the_limits_are_refused_before_memory_is_taken() {
        for lens in [[u32::MAX, 0], [1, u32::MAX]] {
            let header = lens.map(u32::to_le_bytes).concat();
            let error = receive::<Reply>(&mut &header[..], &mut Vec::new()).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::InvalidData);
        }
    }
}
