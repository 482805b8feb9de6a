//! Waits for a program, and ends it when it takes too long or writes too much.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use sim_engine::bands::ranks::Rank;
use sim_model::wording::{self, printable};
use sim_model::{Cancel, Error, Result};
use sim_os::descendants::Descendants;
use sim_os::{TICK, machine};

use super::log::ProgramLog;
use super::parallelism::{Parallelism, ParallelismDetector};
use super::usage::{Usage, UsageSampler};
use crate::workdir::Workdir;

/// Adding up a large program's memory takes long. The pause after a sample is at least this many times as long as that.
const PAUSE_FACTOR: u32 = 20;

/// Whether a program ran to its end.
pub enum ProgramOutcome {
    /// It exited with code 0.
    Finished(Usage),
    /// It didn't. The text completes "the program ...".
    Failed(String),
}

/// What a program is allowed.
pub struct ProgramLimits<'a> {
    pub timeout: Duration,
    pub most_bytes: u64,
    /// This counts the bytes that the program has written so far.
    pub bytes_written: &'a dyn Fn() -> u64,
    pub cancel: &'a Cancel,
}

/// What a program's processes are sampled for, if at all. Sampling takes a little of the machine.
#[derive(Clone, Copy, PartialEq)]
pub enum Sampling {
    Off,
    Parallelism,
    Usage,
}

/// What supervising a program found.
pub struct Supervision {
    pub outcome: ProgramOutcome,
    pub timed_out: bool,
    pub parallelism: Parallelism,
}

/// Runs a command of our own as it is. Nothing that it starts outlives this call.
pub fn run(
    mut command: Command,
    timeout: Duration,
    workdir: &Workdir,
    sampling: Sampling,
) -> Result<ProgramOutcome> {
    let stderr = ProgramLog::new(workdir)?;
    command.stdin(Stdio::null()).stderr(stderr.stream()?);
    let limits =
        ProgramLimits { timeout, most_bytes: u64::MAX, bytes_written: &|| 0, cancel: &workdir.cancel };
    match supervise(command, &limits, sampling)?.outcome {
        ProgramOutcome::Failed(how) => Ok(ProgramOutcome::Failed(how + &stderr.last_lines())),
        finished => Ok(finished),
    }
}

/// Runs `command` until it ends or passes one of the `limits`. It refuses a command that can't be started.
pub fn supervise(
    mut command: Command,
    limits: &ProgramLimits,
    mut sampling: Sampling,
) -> Result<Supervision> {
    let name = printable(&command.get_program().to_string_lossy());
    Rank::hide_from(&mut command);
    limits.cancel.check()?;

    let start = Instant::now();
    // However this function returns, dropping `program` ends all of its processes.
    let mut program =
        Descendants::start(command).map_err(|error| Error::refused(format!("can't run {name}: {error}")))?;
    let mut detector = ParallelismDetector::default();
    let mut sampler = UsageSampler::default();
    let mut last_sample_took = Duration::ZERO;
    let mut last_size_check = start;
    let mut timed_out = false;

    let outcome = loop {
        let pause = match sampling {
            Sampling::Parallelism => pause_between_samples(start.elapsed()),
            Sampling::Usage => pause_between_samples(start.elapsed()).max(PAUSE_FACTOR * last_sample_took),
            Sampling::Off => TICK,
        };
        let time_left = limits.timeout.saturating_sub(start.elapsed());
        let exit = program
            .wait(pause.min(time_left))
            .map_err(|error| Error::failed(format!("can't supervise {name}: {error}")))?;
        limits.cancel.check()?;

        if exit.is_some() || last_size_check.elapsed() >= TICK {
            last_size_check = Instant::now();
            if (limits.bytes_written)() > limits.most_bytes {
                let limit = wording::bytes(limits.most_bytes.into());
                break ProgramOutcome::Failed(format!("wrote more than the limit of {limit}"));
            }
        }
        if let Some(exit) = exit {
            if exit.status.success() {
                break ProgramOutcome::Finished(sampler.finish(exit.took, program.end()));
            }
            break ProgramOutcome::Failed(wording::ending(exit.status));
        }
        if start.elapsed() >= limits.timeout {
            timed_out = true;
            break ProgramOutcome::Failed(format!("timed out after {} s", limits.timeout.as_secs_f64()));
        }
        if sampling == Sampling::Parallelism {
            detector.add_sample(&program.list());
            // Once several processes have been seen, there is nothing more to learn.
            if detector.parallelism == Parallelism::Processes {
                sampling = Sampling::Off;
            }
        }
        if sampling == Sampling::Usage {
            let cpu_time_before = machine::own_cpu_time();
            sampler.add_sample(&program.list());
            last_sample_took = machine::own_cpu_time() - cpu_time_before;
        }
    };
    Ok(Supervision { outcome, timed_out, parallelism: detector.parallelism })
}

/// Samples are frequent at first, for the sake of programs that end within milliseconds.
fn pause_between_samples(time_so_far: Duration) -> Duration {
    const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
    (time_so_far / 16).clamp(SHORTEST_PAUSE, TICK)
}
