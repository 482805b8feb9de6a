//! A worker in the coordinator's own thread.

use std::collections::VecDeque;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use sim_io::output::Check;
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_worker::protocol::{Connection, Reply, Request};
use sim_worker::serve::Worker;

use super::channel::ControlChannel;

/// A channel to one worker that needs no socket: it simply calls the worker.
pub struct InProcess {
    worker: Worker,
    /// A request is handled when its reply is asked for, by which time any other workers have theirs.
    requests: VecDeque<(Request, Vec<OwnedFd>)>,
    cancel: Cancel,
}

impl InProcess {
    pub fn new(cancel: &Cancel) -> InProcess {
        InProcess { worker: Worker::default(), requests: VecDeque::new(), cancel: cancel.clone() }
    }
}

impl ControlChannel for InProcess {
    fn connection(&mut self, _: usize, _: usize) -> Result<(Connection, Vec<OwnedFd>)> {
        Ok((Connection::Alone, Vec::new()))
    }

    fn send(&mut self, _: usize, request: Request, descriptors: Vec<OwnedFd>, payload: &[u8]) -> Result<()> {
        match request {
            // This request has no reply, so nobody would ask for one.
            Request::Put { first } => self.worker.put(first, payload),
            request => self.requests.push_back((request, descriptors)),
        }
        self.cancel.check()
    }

    fn receive(&mut self, _: usize, payload: &mut Vec<u8>, progress: &mut dyn FnMut(u64)) -> Result<Reply> {
        let Some((request, descriptors)) = self.requests.pop_front() else {
            return Err(Error::failed("worker 0 has no request"));
        };
        let mut heartbeat = |done| {
            progress(done);
            Ok(self.cancel.check()?)
        };
        self.worker
            .handle(request, &mut descriptors.into(), payload, &mut heartbeat)
            .map_err(|error| Error::from_io(ErrorKind::Failed, "worker 0", error))
    }

    fn check(&self) -> Check {
        let cancel = self.cancel.clone();
        Arc::new(move || cancel.check())
    }
}
