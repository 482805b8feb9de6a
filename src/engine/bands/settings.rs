//! How the user wants the work done. None of it changes the result.

use std::sync::Arc;

use sim_kernel::Isa;
use sim_model::{Cancel, Result, refuse};
use sim_worker::band::Schedule;

use super::channel::Launcher;
use super::local::{Host, LocalLauncher, LocalTransport};

pub const MOST_WORKERS: usize = 1024;

#[derive(Clone)]
pub struct Settings {
    pub workers: usize,
    pub launcher: Arc<dyn Launcher>,
    pub schedule: Schedule,
    pub halo_depth: usize,
    /// `None` lets each worker take its fastest.
    pub isa: Option<Isa>,
    /// The CPUs to pin the workers to, in turn. Empty for no pinning.
    pub cpus: Vec<usize>,
    pub traces: bool,
    pub cancel: Cancel,
}

impl Settings {
    /// For a library's caller, whose workers are threads.
    pub fn for_library(workers: usize, cancel: &Cancel) -> Result<Settings> {
        if !(1..=MOST_WORKERS).contains(&workers) {
            refuse!("{workers} can't be a number of workers"; help: "give a number from 1 to {MOST_WORKERS}");
        }
        Ok(Settings { workers, ..Settings::in_process(cancel) })
    }

    /// One worker, in the caller's own thread. With more workers, they are threads.
    pub fn in_process(cancel: &Cancel) -> Settings {
        Settings {
            workers: 1,
            launcher: Arc::new(LocalLauncher { host: Host::Threads, transport: LocalTransport::Shm }),
            schedule: Schedule::default(),
            halo_depth: 1,
            isa: None,
            cpus: Vec::new(),
            traces: false,
            cancel: cancel.clone(),
        }
    }

    /// How many spans each process keeps for the trace. A viewer still opens all of them together.
    pub fn most_spans(&self) -> usize {
        if self.traces { (100_000 / self.workers).clamp(200, 8000) } else { 0 }
    }
}
