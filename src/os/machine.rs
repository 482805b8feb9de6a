//! The machine's cores, and how busy they are.

use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::listing::Cpu;
use crate::system::cpus;

/// The CPUs that this process may use: one for each physical core, in order, before any that shares a core.
/// `None` where the system can't pin.
pub fn pinning_order() -> Option<Vec<usize>> {
    Some(ranked(&cpus::allowed_cpus()?).into_iter().map(|(_, number)| number).collect())
}

/// Each CPU's rank among those of its core, and its number; sorted.
fn ranked(cpus: &[Cpu]) -> Vec<(usize, usize)> {
    let rank = |at: usize| cpus[..at].iter().filter(|earlier| earlier.core == cpus[at].core).count();
    let mut ranked: Vec<_> = cpus.iter().enumerate().map(|(at, cpu)| (rank(at), cpu.number)).collect();
    ranked.sort();
    ranked
}

/// The hardware threads that this process may run on. A cgroup's quota may let it fill fewer.
pub fn hardware_threads() -> usize {
    cpus::allowed_cpus().map_or_else(super::process::cpus, |cpus| cpus.len())
}

/// The physical cores under those threads, where the system tells.
pub fn cores() -> Option<usize> {
    Some(ranked(&cpus::allowed_cpus()?).iter().filter(|(rank, _)| *rank == 0).count())
}

/// Measures the CPU time that other work takes on the CPUs that this process may use.
pub struct LoadMeter {
    started: Instant,
    busy: Duration,
    own: Duration,
}

impl LoadMeter {
    /// `None` where the system doesn't tell.
    pub fn start() -> Option<LoadMeter> {
        let used = |who| {
            let usage = getrusage(who).ok()?;
            Some(Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64))
        };
        let own = used(UsageWho::RUSAGE_SELF)? + used(UsageWho::RUSAGE_CHILDREN)?;
        Some(LoadMeter { started: Instant::now(), busy: cpus::busy_time()?, own })
    }

    /// How many CPUs have been at work for neither this process nor the children that it has reaped.
    /// The system counts in ticks, so a short reading is rough, and can be below zero.
    pub fn other_cpus(&self) -> Option<f64> {
        let now = LoadMeter::start()?;
        let seconds = now.busy.saturating_sub(self.busy).as_secs_f64() - (now.own - self.own).as_secs_f64();
        Some(seconds / (now.started - self.started).as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_core_is_used_before_any_is_shared() {
        let order = |cpus: &[(usize, &str)]| -> Vec<usize> {
            let cpus: Vec<Cpu> =
                cpus.iter().map(|&(number, core)| Cpu { number, core: core.into() }).collect();
            ranked(&cpus).into_iter().map(|(_, number)| number).collect()
        };
        assert_eq!(order(&[(0, "0-1"), (1, "0-1"), (2, "2-3"), (3, "2-3"), (4, "4")]), [0, 2, 4, 1, 3]);
        assert_eq!(order(&[(0, "0,2"), (1, "1,3"), (2, "0,2"), (3, "1,3")]), [0, 1, 2, 3]);
        // The first thread of the first core is not allowed.
        assert_eq!(order(&[(1, "0-1"), (2, "2-3"), (3, "2-3")]), [1, 2, 3]);
    }
}
