//! How the user wants the work done. None of it changes the result.

use std::sync::Arc;

use sim_kernel::Isa;
use sim_model::{Cancel, Result, refuse};
use sim_worker::band::Schedule;

use crate::bands::{Host, Launcher, LocalLauncher, LocalTransport};

/// The limit on `-p`.
pub const MOST_WORKERS: usize = 1024;

/// A trace viewer still opens this many spans, of all processes together.
const SPANS_IN_A_TRACE: usize = 100_000;
const FEWEST_SPANS_A_PROCESS: usize = 200;
const MOST_SPANS_A_PROCESS: usize = 8000;

/// The values of `--engine`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum EngineChoice {
    /// The bands for a bounded grid. On the plane, it is whichever of the other two proves faster.
    #[default]
    Auto,
    Bands,
    Tiles,
    HashLife,
}

impl EngineChoice {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The options of the group "Parallelism", and the switch that cancels the work.
#[derive(Clone)]
pub struct Settings {
    pub engine: EngineChoice,
    pub workers: usize,
    /// Starts the workers, as processes, threads or MPI ranks.
    pub launcher: Arc<dyn Launcher>,
    pub schedule: Schedule,
    /// How many generations' worth of halo rows are exchanged at a time.
    pub halo_depth: usize,
    /// The instruction set of the kernels. `None` lets each worker take its fastest.
    pub isa: Option<Isa>,
    /// How many generations are likely to be stepped. A longer run is worth a longer search for a circuit.
    pub expected_generations: u64,
    /// The CPUs to pin the workers to, in turn. It is empty if they aren't pinned.
    pub cpus: Vec<usize>,
    /// Whether the run records a trace.
    pub traces: bool,
    pub cancel: Cancel,
}

impl Settings {
    /// One worker, which is the caller's own thread.
    pub fn in_process(cancel: &Cancel) -> Settings {
        Settings {
            engine: EngineChoice::Auto,
            workers: 1,
            launcher: Arc::new(LocalLauncher::new(Host::Threads, LocalTransport::Shm)),
            schedule: Schedule::default(),
            halo_depth: 1,
            isa: None,
            expected_generations: 1,
            cpus: Vec::new(),
            traces: false,
            cancel: cancel.clone(),
        }
    }

    /// The settings of a library's caller, whose `workers` are threads.
    pub fn for_library(workers: usize, cancel: &Cancel) -> Result<Settings> {
        if !(1..=MOST_WORKERS).contains(&workers) {
            refuse!("{workers} can't be a number of workers"; help: "give a number from 1 to {MOST_WORKERS}");
        }
        Ok(Settings { workers, ..Settings::in_process(cancel) })
    }

    /// The instruction set that was asked for, or else this machine's fastest. Rules are compiled for it.
    pub(crate) fn isa_here(&self) -> Isa {
        self.isa.unwrap_or_else(Isa::fastest)
    }

    /// How many cores the workers have between them.
    pub(crate) fn cores(&self) -> usize {
        self.launcher.cores(self.workers)
    }

    /// How many spans of time each process keeps for the trace.
    pub(crate) fn most_spans(&self) -> usize {
        if !self.traces {
            return 0;
        }
        (SPANS_IN_A_TRACE / self.workers).clamp(FEWEST_SPANS_A_PROCESS, MOST_SPANS_A_PROCESS)
    }

    /// The CPU to which `worker` is pinned, if any.
    pub(crate) fn cpu_of(&self, worker: usize) -> Option<usize> {
        if self.cpus.is_empty() { None } else { Some(self.cpus[worker % self.cpus.len()]) }
    }
}
