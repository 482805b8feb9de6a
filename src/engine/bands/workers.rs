//! The coordinator's half of the protocol: it sends each worker a request, and then collects all replies.

use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use sim_io::output::Check;
use sim_kernel::{CompiledRule, Isa};
use sim_model::{Error, Result};
use sim_worker::protocol::{CountSchedule, Reply, Request};

use super::channel::ControlChannel;
use super::partition::Partition;
use crate::engine::grid_is_gone;
use crate::settings::Settings;

/// A request, and the open files that go with it.
pub type RequestWithFiles = (Request, Vec<OwnedFd>);

/// Workers that hold one grid between them. Dropping this ends them.
pub struct Workers {
    /// It is `None` after a failure or a cancelled step, which leaves the bands at different generations.
    channel: Option<Box<dyn ControlChannel>>,
    partition: Partition,
    /// The instruction set and the method of the first worker's kernel.
    pub(super) isa: Isa,
    pub(super) method: String,
    /// How long we have waited for all the workers at once.
    pub(super) parallel_time: Duration,
    pub(super) traces: bool,
    /// Whether the workers run on this machine, and so read our clock.
    pub(super) is_local: bool,
}

impl Workers {
    /// Starts a worker for each band, and gives it the rule and a band of dead cells.
    pub fn start(rule: &CompiledRule, partition: Partition, settings: &Settings) -> Result<Workers> {
        let mut channel =
            settings.launcher.launch(partition.bands.len(), partition.message_len, &settings.cancel)?;
        for worker in 0..partition.bands.len() {
            let (connection, descriptors) = channel.connection(worker)?;
            let request = Request::Prepare {
                rule: rule.clone(),
                isa: settings.isa,
                shape: partition.shape(worker),
                connection,
                cpu: settings.cpu_of(worker),
                most_spans: settings.most_spans(),
            };
            channel.send(worker, request, descriptors, &[])?;
        }
        let mut workers = Workers {
            channel: Some(channel),
            partition,
            isa: Isa::Scalar,
            method: String::new(),
            parallel_time: Duration::ZERO,
            traces: settings.traces,
            is_local: settings.launcher.is_local(),
        };
        let replies = workers.receive_from_all("start", &mut |_| ())?;
        workers.note_kernel(replies);
        Ok(workers)
    }

    /// Has the workers step their cells by another form of the rule, whose `partition` has the same bands.
    ///
    /// The transports keep their size. A message that has outgrown them passes in pieces.
    pub fn recompile(
        &mut self,
        rule: &CompiledRule,
        partition: Partition,
        settings: &Settings,
    ) -> Result<()> {
        let request = |worker| Request::Recompile {
            rule: rule.clone(),
            isa: settings.isa,
            shape: partition.shape(worker),
        };
        let replies = self.ask_all("get memory for its band", &request)?;
        self.note_kernel(replies);
        self.partition = partition;
        Ok(())
    }

    fn note_kernel(&mut self, mut replies: Vec<Reply>) {
        if let Reply::Prepared { isa, method } = replies.swap_remove(0) {
            self.isa = isa;
            self.method = method;
        }
    }

    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// Starts over on another grid of dead cells, which has as many bands.
    pub fn reshape(&mut self, partition: Partition) -> Result<()> {
        self.ask_all("get memory for its band", &|worker| Request::Reshape(partition.shape(worker)))?;
        self.partition = partition;
        Ok(())
    }

    /// Has the workers step by so many `generations`. The first one reports its `progress` now and then.
    ///
    /// Returns the populations of the generations that `schedule` picks, one generation after another. Each
    /// worker counts its own band, and we add their counts up.
    pub fn step(
        &mut self,
        generations: u64,
        schedule: Option<CountSchedule>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<u64>> {
        self.send_to_all(&|worker| {
            let request = Request::Step { generations, report_progress: worker == 0, counting: schedule };
            Ok((request, Vec::new()))
        })?;
        let mut sums = Vec::new();
        for (worker, reply) in self.receive_from_all("step", progress)?.into_iter().enumerate() {
            if let Reply::Stepped { counts, rows } = reply {
                self.partition.bands[worker] = rows;
                sums.resize(counts.len(), 0);
                for (sum, count) in sums.iter_mut().zip(counts) {
                    *sum += count;
                }
            }
        }
        Ok(sums)
    }

    /// A function that fails once the run is cancelled or a worker has died.
    pub fn health_check(&mut self) -> Result<Check> {
        self.use_channel(|channel| Ok(channel.check()))
    }

    /// Sends each worker its `request`, and returns their replies. `task` completes "worker 3 can't ...".
    pub(super) fn ask_all(&mut self, task: &str, request: &dyn Fn(usize) -> Request) -> Result<Vec<Reply>> {
        self.send_to_all(&|worker| Ok((request(worker), Vec::new())))?;
        self.receive_from_all(task, &mut |_| ())
    }

    pub(super) fn send_to_all(
        &mut self,
        request_for: &dyn Fn(usize) -> Result<RequestWithFiles>,
    ) -> Result<()> {
        let start = Instant::now();
        for worker in 0..self.partition.bands.len() {
            self.use_channel(|channel| {
                let (request, descriptors) = request_for(worker)?;
                channel.send(worker, request, descriptors, &[])
            })?;
        }
        // A worker that wakes up may take our CPU, so the workers are at work in this time too.
        self.parallel_time += start.elapsed();
        Ok(())
    }

    /// Waits for a reply from every worker. `task` completes "worker 3 can't ...".
    pub(super) fn receive_from_all(
        &mut self,
        task: &str,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<Reply>> {
        let start = Instant::now();
        let mut replies = Vec::new();
        for worker in 0..self.partition.bands.len() {
            replies.push(self.use_channel(|channel| channel.receive(worker, &mut Vec::new(), progress))?);
        }
        self.parallel_time += start.elapsed();
        // We look for failures only now, so that no reply is left unread.
        for (worker, reply) in replies.iter().enumerate() {
            check_reply(worker, task, reply)?;
        }
        Ok(replies)
    }

    /// Sends one worker a request, followed by the bytes of `payload`.
    pub(super) fn send(&mut self, worker: usize, request: Request, payload: &[u8]) -> Result<()> {
        self.use_channel(|channel| channel.send(worker, request, Vec::new(), payload))
    }

    /// Waits for one worker's reply, and leaves the bytes that follow it in `payload`.
    pub(super) fn receive(&mut self, worker: usize, task: &str, payload: &mut Vec<u8>) -> Result<Reply> {
        let reply = self.use_channel(|channel| channel.receive(worker, payload, &mut |_| ()))?;
        check_reply(worker, task, &reply)?;
        Ok(reply)
    }

    /// Calls `action` on the channel. If that fails, the channel is dropped, which ends the workers.
    fn use_channel<T>(&mut self, action: impl FnOnce(&mut dyn ControlChannel) -> Result<T>) -> Result<T> {
        let Some(channel) = &mut self.channel else { return Err(grid_is_gone()) };
        let result = action(channel.as_mut());
        if result.is_err() {
            self.channel = None;
        }
        result
    }
}

fn check_reply(worker: usize, task: &str, reply: &Reply) -> Result<()> {
    match reply {
        Reply::Failed(cause) => Err(Error::failed(format!("worker {worker} can't {task}: {cause}"))),
        _ => Ok(()),
    }
}
