//! The CPUs that this process may use, and their time at work.

use std::fs;
use std::time::Duration;

use nix::sched::{CpuSet, sched_getaffinity};
use nix::unistd::Pid;

use crate::listing::Cpu;

/// The unit of `/proc/stat`, which is fixed for programs whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

pub fn allowed_cpus() -> Option<Vec<Cpu>> {
    let allowed = sched_getaffinity(Pid::from_raw(0)).ok()?;
    let cpu = |number: usize| {
        let siblings = format!("/sys/devices/system/cpu/cpu{number}/topology/thread_siblings_list");
        Cpu { number, core: fs::read_to_string(siblings).unwrap_or_else(|_| number.to_string()) }
    };
    Some((0..CpuSet::count()).filter(|&number| allowed.is_set(number) == Ok(true)).map(cpu).collect())
}

/// Since the machine started, over the allowed CPUs. It includes what a hypervisor gave to others.
pub fn busy_time() -> Option<Duration> {
    let allowed = sched_getaffinity(Pid::from_raw(0)).ok()?;
    let busy = |line: &str| {
        let (number, ticks) = line.strip_prefix("cpu")?.split_once(' ')?;
        allowed.is_set(number.parse().ok()?).ok()?.then_some(())?;
        let ticks: Vec<u64> = ticks.split_whitespace().map_while(|word| word.parse().ok()).collect();
        let [user, nice, system, _idle, _iowait, irq, softirq, steal] = *ticks.first_chunk()?;
        Some(TICK.mul_f64((user + nice + system + irq + softirq + steal) as f64))
    };
    Some(fs::read_to_string("/proc/stat").ok()?.lines().filter_map(busy).sum())
}
