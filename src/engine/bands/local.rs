//! Workers on this machine, each with a socket to the coordinator.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nix::libc;
use sim_io::output::{Check, Supervised};
use sim_model::{Cancel, CleanUp, Error, ErrorKind, Result};
use sim_os::process::Spawner;
use sim_os::{Socket, Wakeups, system};
use sim_worker::halo::WaitPolicy;
use sim_worker::halo::pipe::Chain;
use sim_worker::halo::shm::{self, ShmPlace};
use sim_worker::protocol::{self, Connection, Reply, Request};
use sim_worker::serve::serve;

use super::channel::{ControlChannel, Launcher};
use super::children::{Child, Children};
use super::in_process::InProcess;

/// The argument with which the `sim` command must call [`worker_main`].
pub const WORKER_COMMAND: &CStr = c"__worker";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// Only for the `sim` command, which can start itself again as a worker.
    Processes,
    /// A single worker is the caller's own thread.
    Threads,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalTransport {
    Shm,
    Pipe,
}

pub struct LocalLauncher {
    pub host: Host,
    pub transport: LocalTransport,
}

/// A worker process from start to end. Its standard input is its socket. Returns the exit code.
pub fn worker_main() -> u8 {
    system::set_process_name(c"sim");
    let socket = io::stdin().as_fd().try_clone_to_owned();
    socket.and_then(|socket| serve(Socket::new(socket.into()))).map_or(3, |()| 0)
}

impl Launcher for LocalLauncher {
    fn launch(&self, workers: usize, message_len: usize, cancel: &Cancel) -> Result<Box<dyn ControlChannel>> {
        if (self.host, workers) == (Host::Threads, 1) {
            return Ok(Box::new(InProcess::new(cancel)));
        }
        let children = Arc::new(Mutex::new(Children::new()));
        let (watched, switch) = (children.clone(), cancel.clone());
        let check: Check = Arc::new(move || switch.check().and_then(|()| lock(&watched).check()));
        let policy = if workers <= sim_os::cpus() { WaitPolicy::Spin } else { WaitPolicy::Yield };
        let (sockets, memory, pipes, _clean_up) = (Vec::new(), None, None, cancel.clean_up());
        let mut local =
            LocalWorkers { sockets, memory, pipes, message_len, policy, children, check, _clean_up };
        let started = local.start(self.host, workers).and_then(|()| local.connect(self.transport));
        started.map_err(|error| cant_start(lock(&local.children).all.len(), workers, error))?;
        Ok(Box::new(local))
    }

    fn is_local(&self) -> bool {
        true
    }

    fn transport(&self) -> &'static str {
        if self.transport == LocalTransport::Shm { "shm" } else { "pipe" }
    }
}

struct LocalWorkers {
    sockets: Vec<Socket>,
    memory: Option<OwnedFd>,
    pipes: Option<Chain>,
    message_len: usize,
    policy: WaitPolicy,
    children: Arc<Mutex<Children>>,
    check: Check,
    _clean_up: CleanUp,
}

fn lock(children: &Mutex<Children>) -> MutexGuard<'_, Children> {
    children.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LocalWorkers {
    fn start(&mut self, host: Host, workers: usize) -> io::Result<()> {
        let (check, children) = (&self.check, &self.children);
        let mut their_ends = (0..workers).map(|_| {
            check()?;
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_nonblocking(true)?;
            self.sockets.push(Socket::new(ours));
            Ok(theirs)
        });
        if host == Host::Processes {
            sim_os::process::allow_descriptors(workers);
            let started = |id| lock(children).all.push(Child::Process(id, None));
            return Spawner::new(worker_main, WORKER_COMMAND)?.spawn_all(their_ends, started);
        }
        their_ends.try_for_each(|socket| {
            let socket = Socket::new(socket?);
            let thread = std::thread::Builder::new().name("sim worker".into()).spawn(|| serve(socket))?;
            lock(children).all.push(Child::Thread(thread));
            Ok(())
        })
    }

    /// Makes what the halo rows will travel through.
    fn connect(&mut self, transport: LocalTransport) -> io::Result<()> {
        let (workers, shares_memory) = (self.sockets.len(), transport == LocalTransport::Shm);
        if workers > 1 && shares_memory {
            self.memory = Some(shm::create(workers, self.message_len)?);
        }
        if workers > 1 && (!shares_memory || Wakeups::NEEDS_PIPES) {
            self.pipes = Some(Chain::new(workers, self.message_len)?);
        }
        Ok(())
    }

    /// A socket closes a moment before its worker's death is known, and that is the real cause.
    fn lost_contact(&self, worker: usize, error: io::Error) -> Error {
        let (start, error) = (Instant::now(), error.downcast::<Error>());
        while error.is_err() && start.elapsed() < Duration::from_secs(5) {
            if let Err(cause) = (self.check)() {
                return cause;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        error
            .unwrap_or_else(|error| Error::failed(format_args!("lost contact with worker {worker}: {error}")))
    }
}

fn cant_start(started: usize, workers: usize, error: io::Error) -> Error {
    let limit = match error.raw_os_error() {
        Some(libc::EMFILE) => ", or raise `ulimit -n`",
        Some(libc::EAGAIN) => ", or raise `ulimit -u`",
        Some(libc::EFBIG) => ", or --transport pipe: `ulimit -f` limits shared memory too",
        _ => "",
    };
    error.downcast().unwrap_or_else(|error| {
        let what = match started < workers {
            true => format!("could start only {started} of {workers} workers"),
            false => format!("can't connect {workers} workers"),
        };
        Error::from_io(ErrorKind::Failed, what, error).with_help(format_args!("use fewer with -p{limit}"))
    })
}

impl ControlChannel for LocalWorkers {
    fn connection(&mut self, index: usize) -> Result<(Connection, Vec<OwnedFd>)> {
        let LocalWorkers { message_len, policy, .. } = *self;
        let workers = self.sockets.len();
        let connection = match (&self.memory, &self.pipes) {
            (Some(_), _) => Connection::Shm { place: ShmPlace { index, workers, message_len }, policy },
            (None, Some(_)) => Connection::Pipes { policy },
            (None, None) => Connection::Alone,
        };
        let mut descriptors = || {
            let memory = self.memory.as_ref().map(OwnedFd::try_clone).transpose()?;
            let links = self.pipes.as_mut().and_then(Chain::next).transpose()?.into_iter().flatten();
            Ok(memory.into_iter().chain(links.flat_map(|link| [link.incoming, link.outgoing])).collect())
        };
        Ok((connection, descriptors().map_err(|error| cant_start(workers, workers, error))?))
    }

    fn send(
        &mut self,
        worker: usize,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &[u8],
    ) -> Result<()> {
        self.sockets[worker].attach(descriptors);
        let mut socket = Supervised { file: &mut self.sockets[worker], check: &self.check };
        protocol::send(&mut socket, &request, payload).map_err(|error| self.lost_contact(worker, error))
    }

    fn receive(
        &mut self,
        worker: usize,
        payload: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        let mut socket = Supervised { file: &mut self.sockets[worker], check: &self.check };
        protocol::receive_reply(&mut socket, payload, progress)
            .map_err(|error| self.lost_contact(worker, error))
    }

    fn check(&self) -> Check {
        self.check.clone()
    }
}

impl Drop for LocalWorkers {
    fn drop(&mut self) {
        self.sockets.drain(..).for_each(Socket::hang_up);
        lock(&self.children).end();
    }
}
