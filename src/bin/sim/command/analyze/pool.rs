//! The coordinator's side of `sim analyze -p N`: worker processes that share a list of files.
//!
//! Files differ in how long they take, so a worker gets the next one whenever it is free. Reports that come early
//! wait until it is their turn.

use std::collections::HashMap;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use sim_engine::bands::{Child, Children, explain_lost_contact};
use sim_io::format::Source;
use sim_io::output::{Check, Supervised};
use sim_model::wording::path_name;
use sim_model::{Cancel, CleanUp, Error, ErrorKind, Result};
use sim_os::process::{Spawner, allow_descriptors};
use sim_os::{Socket, TICK};
use sim_worker::protocol;

use super::files;
use super::worker::{ANALYST_COMMAND, Job, Report, Setup, analyst_main};

/// Running workers, and the files that they share. Dropping this ends them.
pub struct Pool<'a> {
    files: &'a [PathBuf],
    /// How many of the files have been handed out.
    handed_out: usize,
    /// The reports that nobody has asked for yet, by the number of their file.
    reports: HashMap<usize, Report>,
    workers: Vec<Worker>,
    children: Children,
    /// It fails once the run is cancelled.
    check: Check,
    /// It keeps a signal from ending this process before the workers have been ended.
    _clean_up: CleanUp,
}

struct Worker {
    socket: Socket,
    /// The number of the file that it is analyzing.
    file: Option<usize>,
}

impl<'a> Pool<'a> {
    /// Starts so many `workers` for `files`, of which there must be some.
    pub fn start(workers: usize, files: &'a [PathBuf], cancel: &Cancel) -> Result<Pool<'a>> {
        let cancel_of_check = cancel.clone();
        let mut pool = Pool {
            files,
            handed_out: 0,
            reports: HashMap::new(),
            workers: Vec::new(),
            children: Children::default(),
            check: Arc::new(move || cancel_of_check.check()),
            _clean_up: cancel.clean_up(),
        };
        if let Err(error) = pool.spawn(workers) {
            let failure = format!("could start only {} of {workers} workers", pool.children.count());
            return Err(Error::from_io(ErrorKind::Failed, failure, error).with_help("use fewer with -p"));
        }
        let setup = Setup {
            command_line: std::env::args_os().skip(1).collect(),
            first_file: files[0].clone().into(),
        };
        for worker in 0..workers {
            pool.talk_to(worker, |socket| protocol::send(socket, &setup, &[]))?;
        }
        Ok(pool)
    }

    fn spawn(&mut self, workers: usize) -> io::Result<()> {
        allow_descriptors(workers);
        let worker_ends = (0..workers).map(|_| {
            let (our_end, worker_end) = UnixStream::pair()?;
            our_end.set_nonblocking(true)?;
            self.workers.push(Worker { socket: Socket::new(our_end), file: None });
            Ok(worker_end)
        });
        let on_started = |id| self.children.add(Child::Process { id, exit_status: None });
        Spawner::new(analyst_main, ANALYST_COMMAND)?.spawn_all(worker_ends, on_started)
    }

    /// Keeps the workers busy until the report on the `file` with this number has come.
    pub fn wait_for(&mut self, file: usize) -> Result<Report> {
        loop {
            self.check_health()?;
            for worker in 0..self.workers.len() {
                while self.workers[worker].file.is_none() && self.handed_out < self.files.len() {
                    self.hand_out_next_file(worker)?;
                }
            }
            if let Some(report) = self.reports.remove(&file) {
                return Ok(report);
            }
            for worker in self.workers_with_news()? {
                let report = self.talk_to(worker, |socket| protocol::receive(socket, &mut Vec::new()))?;
                if let Some(file) = self.workers[worker].file.take() {
                    self.reports.insert(file, report);
                }
            }
        }
    }

    /// Fails if the run was cancelled, or a worker has died.
    pub fn check_health(&mut self) -> Result<()> {
        let children = self.children.check();
        // Ctrl-C kills the workers too, and that is no fault of theirs.
        (self.check)()?;
        children
    }

    fn hand_out_next_file(&mut self, worker: usize) -> Result<()> {
        let file = self.handed_out;
        self.handed_out += 1;
        let path = &self.files[file];
        let mut job = Job { path: path.into(), name_if_open: None };
        if files::is_private(path) {
            match Source::open(path) {
                Ok(source) => {
                    job.name_if_open = Some(source.name);
                    self.workers[worker].socket.attach(vec![source.file.into()]);
                }
                Err(error) => {
                    self.reports.insert(file, Report::of_unread(&error));
                    return Ok(());
                }
            }
        }
        self.workers[worker].file = Some(file);
        self.talk_to(worker, |socket| protocol::send(socket, &job, &[]))
    }

    /// Waits up to a tick, and returns the workers that have sent something or have gone.
    fn workers_with_news(&self) -> Result<Vec<usize>> {
        let mut sockets: Vec<PollFd> =
            self.workers.iter().map(|worker| PollFd::new(worker.socket.as_fd(), PollFlags::POLLIN)).collect();
        match poll(&mut sockets, PollTimeout::try_from(TICK).unwrap_or(PollTimeout::MAX)) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(error) => {
                return Err(Error::from_io(ErrorKind::Failed, "can't wait for the workers", error.into()));
            }
        }
        Ok((0..sockets.len()).filter(|&worker| sockets[worker].any() == Some(true)).collect())
    }

    /// Lets `talk` use a worker's socket. If that fails, the error names the file that the worker had.
    fn talk_to<T>(
        &mut self,
        worker: usize,
        talk: impl FnOnce(&mut Supervised<&mut Socket>) -> io::Result<T>,
    ) -> Result<T> {
        let mut socket = Supervised { file: &mut self.workers[worker].socket, check: &self.check };
        let error = match talk(&mut socket) {
            Ok(answer) => return Ok(answer),
            Err(cause) => explain_lost_contact(worker, cause, || self.check_health()),
        };
        match self.workers[worker].file {
            Some(file) => Err(error.about(path_name(&self.files[file]))),
            None => Err(error),
        }
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.children.end();
    }
}
