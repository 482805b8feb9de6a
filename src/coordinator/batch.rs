//! Starts a few workers at once: this program runs again with a hidden command, and forks.
//!
//! A fork takes half the time of starting a program. The coordinator can't use one itself, as it has a
//! second thread, and may hold a whole grid. So the first worker of each batch forks the others, as
//! its siblings: all of them are the coordinator's children. It writes each one's process id on that
//! one's control socket, or 0 if the fork failed.
//!
//! The command line holds numbers alone: the fields of [`Batch`], the coordinator's process id, each
//! worker's socket, and then the halo transport's descriptors. Those are none for a worker alone, one
//! for shared memory, and four a worker for pipes.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use sim_worker::halo::pipe::{Link, Pipes};
use sim_worker::halo::shm::Shm;
use sim_worker::halo::{Alone, Halo, Patience};
use sim_worker::platform::{self, Fork};
use sim_worker::serve::Worker;

use crate::system::linux;

pub const WORKER_COMMAND: &str = "__worker";

#[derive(Clone, Copy)]
pub struct Batch {
    /// The number of its first worker.
    pub first: usize,
    pub len: usize,
    /// In all batches.
    pub workers: usize,
    pub cpus: usize,
}

impl Batch {
    /// Starts the first worker, and returns its process id. This must be the main thread: workers die
    /// with the thread that started them.
    pub fn start<'a>(self, descriptors: impl Iterator<Item = &'a OwnedFd>) -> io::Result<u32> {
        let mut numbers = vec![self.first, self.len, self.workers, self.cpus, std::process::id() as usize];
        for descriptor in descriptors {
            fcntl(descriptor, FcntlArg::F_SETFD(FdFlag::empty()))?;
            numbers.push(descriptor.as_raw_fd() as usize);
        }
        let mut command = Command::new(linux::THIS_PROGRAM);
        command.arg0("sim").arg(WORKER_COMMAND).args(numbers.iter().map(usize::to_string));
        Ok(command.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?.id())
    }
}

/// The process id of the forked worker at the other end of `socket`, if there is one.
pub fn forked_id(mut socket: &UnixStream) -> io::Result<Option<u32>> {
    let mut id = [0; 4];
    socket.read_exact(&mut id)?;
    Ok(Some(u32::from_ne_bytes(id)).filter(|&id| id != 0))
}

/// What one worker of a batch keeps of the descriptors.
struct Member {
    number: usize,
    control: UnixStream,
    pipes: Option<[Link; 2]>,
}

/// The other side of [`Batch::start`]. `arguments` are those after [`WORKER_COMMAND`].
pub fn serve_as_worker(arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let numbers: Option<Vec<usize>> = arguments.map(|argument| argument.to_str()?.parse().ok()).collect();
    let malformed = || io::Error::other("only the coordinator starts workers");
    let [first, len, workers, cpus, coordinator, ref descriptors @ ..] = numbers.ok_or_else(malformed)?[..]
    else {
        return Err(malformed());
    };
    platform::die_with(coordinator as u32)?;
    linux::set_process_name(c"sim");

    let (sockets, halo) = descriptors.split_at_checked(len).ok_or_else(malformed)?;
    let inherited = |&number: &usize| platform::inherited(number as i32);
    let link = |ends: &[usize]| {
        io::Result::Ok(Link { incoming: inherited(&ends[0])?, outgoing: inherited(&ends[1])? })
    };
    let memory = if let [memory] = halo { Some(inherited(memory)?) } else { None };
    let (mut members, mut pipes) = (Vec::new(), halo.chunks_exact(4));
    for (number, socket) in (first..).zip(sockets) {
        let pipes =
            pipes.next().map(|ends| io::Result::Ok([link(&ends[..2])?, link(&ends[2..])?])).transpose()?;
        members.push(Member { number, control: inherited(socket)?.into(), pipes });
    }

    let Member { number, control, pipes } = fork_into(members)?.ok_or_else(malformed)?;
    // A fork doesn't inherit this.
    platform::die_with(coordinator as u32)?;
    let patience = if workers <= cpus { Patience::Spin } else { Patience::Yield };
    let halo: Box<dyn Halo> = match (memory, pipes) {
        (Some(memory), _) => Box::new(Shm::join(&memory, number, workers, patience)?),
        (None, Some(links)) => Box::new(Pipes { links, patience }),
        (None, None) => Box::new(Alone),
    };
    Worker::new(halo).serve(&control, &control)
}

/// Returns in one process for each of `members`, with that member: the first in this process.
fn fork_into(mut members: Vec<Member>) -> io::Result<Option<Member>> {
    for mut member in members.split_off(members.len().min(1)) {
        let id = match platform::fork_sibling() {
            Ok(Fork::Copy) => return Ok(Some(member)),
            Ok(Fork::Original { sibling }) => sibling,
            Err(_) => 0,
        };
        member.control.write_all(&id.to_ne_bytes())?;
    }
    Ok(members.pop())
}
