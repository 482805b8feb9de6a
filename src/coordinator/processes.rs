//! Workers as processes on this machine: this program, started again with a hidden command.
//!
//! A worker's standard input is a socket to the coordinator. It inherits the descriptors of its halo
//! transport, whose numbers are on its command line: one for shared memory, four for pipes, and none
//! if it works alone.

use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use sim_worker::halo::pipe::{Link, Pipes};
use sim_worker::halo::shm::{self, Shm};
use sim_worker::halo::{Alone, Halo, Patience};
use sim_worker::platform;
use sim_worker::protocol::{self, Order, Reply};
use sim_worker::serve::Worker;

use super::crew::Crew;
use super::plan::{Plan, Transport};
use crate::error::{Error, Result};
use crate::system::interrupts::{Guard, Interrupts};
use crate::system::{self, linux};
use crate::wording;

pub const WORKER_COMMAND: &str = "__worker";

/// The other side of [`Processes::spawn`]. `arguments` are those after [`WORKER_COMMAND`].
pub fn serve_as_worker(arguments: impl Iterator<Item = std::ffi::OsString>) -> io::Result<()> {
    let numbers: Option<Vec<usize>> = arguments.map(|argument| argument.to_str()?.parse().ok()).collect();
    let malformed = || io::Error::other("only the coordinator starts workers");
    let [index, workers, cpus, coordinator, descriptors @ ..] = &numbers.ok_or_else(malformed)?[..] else {
        return Err(malformed());
    };
    platform::die_with(*coordinator as u32)?;
    linux::set_process_name(c"sim");
    let patience = if workers <= cpus { Patience::Spin } else { Patience::Yield };
    let inherited = |number: usize| platform::inherited(descriptors[number] as i32);
    let link = |first| io::Result::Ok(Link { incoming: inherited(first)?, outgoing: inherited(first + 1)? });
    let halo: Box<dyn Halo> = match descriptors.len() {
        0 => Box::new(Alone),
        1 => Box::new(Shm::join(&inherited(0)?, *index, *workers, patience)?),
        4 => Box::new(Pipes { links: [link(0)?, link(2)?], patience }),
        _ => return Err(malformed()),
    };
    let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    Worker::new(halo).serve(&control, &control)
}

/// Shared with the thread that handles signals.
#[derive(Clone, Default)]
struct Children(Arc<Mutex<Vec<Child>>>);

impl Children {
    fn lock(&self) -> MutexGuard<'_, Vec<Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Workers hold nothing that needs saving, and SIGKILL also ends one that is stopped.
    fn end(&self) {
        let mut children = self.lock();
        children.iter_mut().for_each(|child| _ = child.kill());
        children.iter_mut().for_each(|child| _ = child.wait());
    }

    /// A worker never ends of its own accord, not even when its neighbour has: any end is the cause.
    fn death(&self) -> Option<Error> {
        let mut children = self.lock();
        let workers = children.len();
        children.iter_mut().enumerate().find_map(|(index, child)| {
            let status = child.try_wait().ok()??;
            let was_killed = status.signal() == Some(Signal::SIGKILL as i32);
            let hint = if was_killed { "\nhelp: if nobody sent it, memory may have run out" } else { "" };
            Some(Error::Failed(format!(
                "worker {index} (process {}, one of {workers}) {}{hint}",
                child.id(),
                wording::ending(status)
            )))
        })
    }
}

pub struct Processes {
    children: Children,
    sockets: Vec<UnixStream>,
    /// Dropped before we end the workers ourselves.
    roll_call: Option<Guard>,
    _on_signal: Guard,
}

impl Processes {
    pub fn start(plan: &Plan, transport: Transport, interrupts: &Interrupts) -> Result<Processes> {
        let (children, workers) = (Children::default(), plan.bands.len());
        let doomed = children.clone();
        let _on_signal = interrupts.on_signal(move || doomed.end());
        let watched = children.clone();
        let roll_call = Some(interrupts.on_child_exit(move || watched.death()));
        let mut crew = Processes { children, sockets: Vec::new(), roll_call, _on_signal };
        // One descriptor for each worker can pass the usual soft limit.
        if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE)
            && soft < 2 * workers as u64 + 64
        {
            let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(soft + workers as u64 + 64), hard);
        }
        crew.spawn_all(workers, transport, plan.parcel_len).map_err(|error| {
            let limit = match error.raw_os_error() {
                Some(nix::libc::EMFILE) => ", or raise `ulimit -n`",
                Some(nix::libc::EAGAIN) => ", or raise `ulimit -u`",
                Some(nix::libc::EFBIG) => ", or --transport pipe: `ulimit -f` limits shared memory too",
                _ => "",
            };
            Error::Failed(format!(
                "could start only {} of {workers} workers: {error}\nhelp: use fewer with -p{limit}",
                crew.sockets.len()
            ))
        })?;
        Ok(crew)
    }

    fn spawn_all(&mut self, workers: usize, transport: Transport, parcel_len: usize) -> io::Result<()> {
        let counts = [workers, system::cpus()];
        if workers == 1 {
            return self.spawn(counts, &[]);
        }
        if transport == Transport::Shm {
            let memory = shm::create(workers, parcel_len)?;
            return (0..workers).try_for_each(|_| self.spawn(counts, &[&memory]));
        }
        // Pipes are made as they are needed, so that the coordinator holds few at a time.
        let (mut north, last_south) = Link::pair(parcel_len)?;
        for _ in 1..workers {
            let (south, next_north) = Link::pair(parcel_len)?;
            self.spawn(counts, &[&north.incoming, &north.outgoing, &south.incoming, &south.outgoing])?;
            north = next_north;
        }
        self.spawn(counts, &[&north.incoming, &north.outgoing, &last_south.incoming, &last_south.outgoing])
    }

    /// Starts the next worker. This must be the main thread: a worker dies with the thread that
    /// started it.
    fn spawn(&mut self, [workers, cpus]: [usize; 2], descriptors: &[&OwnedFd]) -> io::Result<()> {
        let (ours, theirs) = UnixStream::pair()?;

        for descriptor in descriptors {
            fcntl(descriptor, FcntlArg::F_SETFD(FdFlag::empty()))?;
        }
        let numbers = [self.sockets.len(), workers, cpus, std::process::id() as usize].into_iter();
        let numbers = numbers.chain(descriptors.iter().map(|descriptor| descriptor.as_raw_fd() as usize));
        let mut command = Command::new(linux::THIS_PROGRAM);
        command.arg0("sim").arg(WORKER_COMMAND).args(numbers.map(|number| number.to_string()));
        let mut children = self.children.lock();
        children.push(command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).spawn()?);
        self.sockets.push(ours);
        Ok(())
    }
}

/// A socket closes a moment before its worker's death is known. The roll call then ends this
/// process with the real cause, so this seldom returns.
fn lost_contact(worker: usize, error: io::Error) -> Error {
    std::thread::sleep(Duration::from_secs(5));
    Error::Failed(format!("lost contact with worker {worker}: {error}"))
}

impl Crew for Processes {
    fn send(&mut self, worker: usize, order: Order, cargo: &[u8]) -> Result<()> {
        protocol::send(&mut self.sockets[worker], &order, cargo).map_err(|error| lost_contact(worker, error))
    }

    fn receive(
        &mut self,
        worker: usize,
        cargo: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        protocol::receive_reply(&mut self.sockets[worker], cargo, progress)
            .map_err(|error| lost_contact(worker, error))
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        self.roll_call = None;
        self.children.end();
    }
}
