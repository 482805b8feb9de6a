//! The machine's cores, and how busy they are.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::listing::HardwareThread;
use crate::system::cpus::{allowed_cpus, busy_time};

/// How many CPUs this process can keep busy, given its affinity and its cgroup's quota.
pub fn cpus() -> usize {
    match std::thread::available_parallelism() {
        Ok(count) => count.get(),
        Err(_) => 1,
    }
}

/// How many hardware threads this process may run on. A cgroup's quota may let it fill fewer.
pub fn hardware_threads() -> usize {
    match allowed_cpus() {
        Some(threads) => threads.len(),
        None => cpus(),
    }
}

/// How many physical cores those threads belong to, if the system tells.
pub fn cores() -> Option<usize> {
    let cores: HashSet<String> = allowed_cpus()?.into_iter().map(|thread| thread.core).collect();
    Some(cores.len())
}

/// The CPUs to pin workers to, in order: one of each physical core, before any that shares a core.
/// It is `None` where the system can't pin.
pub fn pinning_order() -> Option<Vec<usize>> {
    Some(spread_over_cores(&allowed_cpus()?))
}

/// Lists the first thread of every core, then the second thread of every core, and so on.
fn spread_over_cores(threads: &[HardwareThread]) -> Vec<usize> {
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    for (index, thread) in threads.iter().enumerate() {
        let round = threads[..index].iter().filter(|earlier| earlier.core == thread.core).count();
        if round == rounds.len() {
            rounds.push(Vec::new());
        }
        rounds[round].push(thread.number);
    }
    rounds.concat()
}

/// Measures the CPU time that other work takes on the CPUs that this process may use.
pub struct LoadMeter {
    started: Instant,
    /// How long those CPUs had been busy at the start, with anyone's work.
    busy_time: Duration,
    /// How much CPU time this process and its reaped children had used at the start.
    own_time: Duration,
}

impl LoadMeter {
    /// Starts to measure. It returns `None` where the system doesn't tell how busy a CPU is.
    pub fn start() -> Option<LoadMeter> {
        let own_time = own_cpu_time() + cpu_time_of_children();
        Some(LoadMeter { started: Instant::now(), busy_time: busy_time()?, own_time })
    }

    /// How many CPUs have been at work for neither this process nor the children that it has reaped.
    /// The system counts in ticks, so a short reading is rough, and can be below zero.
    pub fn other_cpus(&self) -> Option<f64> {
        let now = LoadMeter::start()?;
        let busy_seconds = now.busy_time.saturating_sub(self.busy_time).as_secs_f64();
        let own_seconds = (now.own_time - self.own_time).as_secs_f64();
        let elapsed_seconds = (now.started - self.started).as_secs_f64();
        Some((busy_seconds - own_seconds) / elapsed_seconds)
    }
}

/// The CPU time that this process has used, without its children.
pub fn own_cpu_time() -> Duration {
    cpu_time(UsageWho::RUSAGE_SELF)
}

/// The CPU time of the children that this process has reaped, and of all that they had reaped.
/// It allocates nothing, so it is safe after a fork.
pub(crate) fn cpu_time_of_children() -> Duration {
    cpu_time(UsageWho::RUSAGE_CHILDREN)
}

/// The user time and the system time together.
fn cpu_time(who: UsageWho) -> Duration {
    let usage = getrusage(who).expect("getrusage fails only for a bad argument");
    let total = usage.user_time() + usage.system_time();
    Duration::from_micros(total.num_microseconds() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(numbers_and_cores: &[(usize, &str)]) -> Vec<usize> {
        let mut threads = Vec::new();
        for &(number, core) in numbers_and_cores {
            threads.push(HardwareThread { number, core: core.into() });
        }
        spread_over_cores(&threads)
    }

    #[test]
    fn every_core_is_used_before_any_is_shared() {
        assert_eq!(order(&[(0, "0-1"), (1, "0-1"), (2, "2-3"), (3, "2-3"), (4, "4")]), [0, 2, 4, 1, 3]);
        assert_eq!(order(&[(0, "0,2"), (1, "1,3"), (2, "0,2"), (3, "1,3")]), [0, 1, 2, 3]);
        // The first thread of the first core is not allowed.
        assert_eq!(order(&[(1, "0-1"), (2, "2-3"), (3, "2-3")]), [1, 2, 3]);
    }
}
