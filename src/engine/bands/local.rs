//! Starts workers on this machine, as processes or as threads. Each has a socket to the coordinator.

use std::ffi::CStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use nix::libc;
use sim_io::output::{Check, Supervised};
use sim_model::{Cancel, CleanUp, Error, ErrorKind, Result};
use sim_os::process::Spawner;
use sim_os::{Socket, Wakeups};
use sim_worker::halo::CpuShare;
use sim_worker::halo::pipe::PipeRing;
use sim_worker::halo::shm::{self, ShmPlace};
use sim_worker::protocol::{self, Connection, Reply, Request};
use sim_worker::serve::serve;

use super::channel::{ControlChannel, Launcher, Oversubscription};
use super::children::{Child, Children, explain_lost_contact};
use super::in_process::InProcess;

/// The argument with which the `sim` command must call [`worker_main`].
pub const WORKER_COMMAND: &CStr = c"__worker";

/// The exit code of a run that has failed.
const EXIT_FAILED: u8 = 3;

/// What the workers run in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// Only the `sim` command can use this, as it can start itself again as a worker.
    Processes,
    /// A single worker is then the caller's own thread.
    Threads,
}

/// How halo rows travel between workers on one machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalTransport {
    Shm,
    Pipe,
}

/// Starts workers on this machine.
pub struct LocalLauncher {
    host: Host,
    transport: LocalTransport,
    /// Counting the CPUs takes several files, so it is done once, and only if needed.
    cpus: OnceLock<usize>,
}

impl LocalLauncher {
    pub fn new(host: Host, transport: LocalTransport) -> LocalLauncher {
        LocalLauncher { host, transport, cpus: OnceLock::new() }
    }

    /// How many CPUs there are. For one worker it makes no difference.
    fn cpus_for(&self, workers: usize) -> usize {
        if workers == 1 { 1 } else { *self.cpus.get_or_init(sim_os::cpus) }
    }
}

/// The `main` of a worker process, whose standard input is its socket. Returns the exit code.
pub fn worker_main() -> u8 {
    match sim_os::process::socket_to_parent().and_then(serve) {
        Ok(()) => 0,
        Err(_) => EXIT_FAILED,
    }
}

impl Launcher for LocalLauncher {
    fn launch(&self, workers: usize, cancel: &Cancel) -> Result<Box<dyn ControlChannel>> {
        if self.host == Host::Threads && workers == 1 {
            return Ok(Box::new(InProcess::new(cancel)));
        }
        let mut local = LocalWorkers::new(self.transport, self.cpus_for(workers), cancel);
        let started = match self.host {
            Host::Processes => local.start_processes(workers),
            Host::Threads => local.start_threads(workers),
        };
        if let Err(error) = started {
            return Err(cant_start(lock(&local.children).count(), workers, error));
        }
        Ok(Box::new(local))
    }

    fn is_local(&self) -> bool {
        true
    }

    fn cores(&self, workers: usize) -> usize {
        workers.min(self.cpus_for(workers))
    }

    fn oversubscription(&self, workers: usize) -> Option<Oversubscription> {
        Oversubscription::of(workers, self.cpus_for(workers))
    }

    fn transport(&self) -> &'static str {
        match self.transport {
            LocalTransport::Shm => "shm",
            LocalTransport::Pipe => "pipe",
        }
    }
}

/// Running workers, and what connects them to us and to each other.
struct LocalWorkers {
    /// Our end of each worker's socket.
    sockets: Vec<Socket>,
    /// The memory through which halo rows travel, if they do.
    shared_memory: Option<OwnedFd>,
    /// The pipes between neighbours, if halo rows or wake-ups travel through pipes.
    pipes: Option<PipeRing>,
    transport: LocalTransport,
    cpus: usize,
    /// We share them with `check`, which an output may call too.
    children: Arc<Mutex<Children>>,
    check: Check,
    /// It keeps a signal from ending this process before the workers have been ended.
    _clean_up: CleanUp,
}

fn lock(children: &Mutex<Children>) -> MutexGuard<'_, Children> {
    children.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LocalWorkers {
    fn new(transport: LocalTransport, cpus: usize, cancel: &Cancel) -> LocalWorkers {
        let children = Arc::new(Mutex::new(Children::default()));
        let check: Check = {
            let children = children.clone();
            let cancel = cancel.clone();
            Arc::new(move || {
                cancel.check()?;
                lock(&children).check()
            })
        };
        LocalWorkers {
            sockets: Vec::new(),
            shared_memory: None,
            pipes: None,
            transport,
            cpus,
            children,
            check,
            _clean_up: cancel.clean_up(),
        }
    }

    fn start_processes(&mut self, workers: usize) -> io::Result<()> {
        sim_os::process::allow_descriptors(workers);
        // The spawner asks for each socket just before it forks that worker.
        let worker_ends = (0..workers).map(|_| add_socket(&mut self.sockets, &self.check));
        let on_started = |id| lock(&self.children).add(Child::Process { id, exit_status: None });
        Spawner::new(worker_main, WORKER_COMMAND)?.spawn_all(worker_ends, on_started)
    }

    fn start_threads(&mut self, workers: usize) -> io::Result<()> {
        for _ in 0..workers {
            let socket = Socket::new(add_socket(&mut self.sockets, &self.check)?);
            let thread = std::thread::Builder::new().name("sim worker".into()).spawn(|| serve(socket))?;
            lock(&self.children).add(Child::Thread(thread));
        }
        Ok(())
    }

    /// Creates what the halo rows will travel through.
    fn create_transport(&mut self, message_len: usize) -> io::Result<()> {
        let workers = self.sockets.len();
        if workers == 1 {
            return Ok(());
        }
        if self.transport == LocalTransport::Shm {
            self.shared_memory = Some(shm::create(workers, message_len)?);
        }
        if self.transport == LocalTransport::Pipe || Wakeups::PIPE_ENDS != 0 {
            self.pipes = Some(PipeRing::new(workers, message_len)?);
        }
        Ok(())
    }

    /// The open files that the next worker needs to reach its neighbours.
    fn next_transport_files(&mut self) -> io::Result<Vec<OwnedFd>> {
        let mut descriptors = Vec::new();
        if let Some(memory) = &self.shared_memory {
            descriptors.push(memory.try_clone()?);
        }
        if let Some(pipes) = &mut self.pipes
            && let Some(links) = pipes.next()
        {
            for link in links? {
                descriptors.push(link.incoming);
                descriptors.push(link.outgoing);
            }
        }
        Ok(descriptors)
    }
}

/// Creates the socket of one more worker. Our end joins `sockets`, and the worker's end is returned.
fn add_socket(sockets: &mut Vec<Socket>, check: &Check) -> io::Result<UnixStream> {
    check()?;
    let (our_end, worker_end) = UnixStream::pair()?;
    our_end.set_nonblocking(true)?;
    sockets.push(Socket::new(our_end));
    Ok(worker_end)
}

/// The error for a launch that failed after `started` of the `workers`.
fn cant_start(started: usize, workers: usize, error: io::Error) -> Error {
    let error = match error.downcast::<Error>() {
        Ok(error_of_check) => return error_of_check,
        Err(error) => error,
    };
    let other_way_out = match error.raw_os_error() {
        Some(libc::EMFILE) => ", or raise `ulimit -n`",
        Some(libc::EAGAIN) => ", or raise `ulimit -u`",
        Some(libc::EFBIG) => ", or --transport pipe: `ulimit -f` limits shared memory too",
        _ => "",
    };
    let failure = if started < workers {
        format!("could start only {started} of {workers} workers")
    } else {
        format!("can't connect {workers} workers")
    };
    Error::from_io(ErrorKind::Failed, failure, error).with_help(format!("use fewer with -p{other_way_out}"))
}

impl ControlChannel for LocalWorkers {
    fn connection(&mut self, worker: usize, message_len: usize) -> Result<(Connection, Vec<OwnedFd>)> {
        let workers = self.sockets.len();
        if worker == 0 {
            self.create_transport(message_len).map_err(|error| cant_start(workers, workers, error))?;
        }
        let cpu_share = CpuShare::of(worker, workers, self.cpus);
        let connection = if self.shared_memory.is_some() {
            let place = ShmPlace { index: worker, workers, message_len };
            Connection::Shm { place, cpu_share }
        } else if self.pipes.is_some() {
            Connection::Pipes { cpu_share }
        } else {
            Connection::Alone
        };
        let descriptors = self.next_transport_files().map_err(|error| cant_start(workers, workers, error))?;
        Ok((connection, descriptors))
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
        protocol::send(&mut socket, &request, payload)
            .map_err(|error| explain_lost_contact(worker, error, || (self.check)()))
    }

    fn receive(
        &mut self,
        worker: usize,
        payload: &mut Vec<u8>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Reply> {
        let mut socket = Supervised { file: &mut self.sockets[worker], check: &self.check };
        protocol::receive_reply(&mut socket, payload, progress)
            .map_err(|error| explain_lost_contact(worker, error, || (self.check)()))
    }

    fn check(&self) -> Check {
        self.check.clone()
    }
}

impl Drop for LocalWorkers {
    fn drop(&mut self) {
        for socket in self.sockets.drain(..) {
            socket.hang_up();
        }
        lock(&self.children).end();
    }
}
