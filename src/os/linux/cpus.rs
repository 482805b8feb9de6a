//! The CPUs that this process may use: their names, their cores and their time at work.

use std::time::Duration;
use std::{fs, io};

use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::Pid;
use procfs_core::{CpuInfo, FromRead};

use crate::listing::HardwareThread;

/// The affinity calls take 0 for the calling thread.
const THIS_THREAD: Pid = Pid::from_raw(0);

/// The unit of time in `/proc`. It is the same whatever the kernel's own tick is.
pub(super) const CLOCK_TICK: Duration = Duration::from_millis(10);

/// The processor's model name, or else its architecture, such as `aarch64`.
pub fn cpu_name() -> String {
    if let Ok(cpu_info) = CpuInfo::from_file("/proc/cpuinfo")
        && let Some(name) = cpu_info.model_name(0)
    {
        return name.to_owned();
    }
    std::env::consts::ARCH.to_owned()
}

/// Keeps this thread on one CPU.
pub fn pin(cpu: usize) -> io::Result<()> {
    let mut cpus = CpuSet::new();
    cpus.set(cpu)?;
    sched_setaffinity(THIS_THREAD, &cpus)?;
    Ok(())
}

/// Keeps this thread to every other one of the CPUs that it may use, from the `first` on, which is 0 or 1.
pub fn keep_to_every_other_cpu(first: usize) {
    let Ok(allowed) = sched_getaffinity(THIS_THREAD) else { return };
    let mut kept = CpuSet::new();
    for cpu in numbers_in(&allowed).skip(first).step_by(2) {
        let _ = kept.set(cpu);
    }
    // The system refuses an empty set, so a thread that has only one CPU stays there.
    let _ = sched_setaffinity(THIS_THREAD, &kept);
}

fn numbers_in(cpus: &CpuSet) -> impl Iterator<Item = usize> {
    (0..CpuSet::count()).filter(|&number| cpus.is_set(number) == Ok(true))
}

/// The hardware threads that this process may run on, in the order of their numbers.
pub fn allowed_cpus() -> Option<Vec<HardwareThread>> {
    let allowed = sched_getaffinity(THIS_THREAD).ok()?;
    Some(numbers_in(&allowed).map(|number| HardwareThread { number, core: core_of(number) }).collect())
}

/// Labels a core with the list of its threads, such as `0-1`. Without that list, each thread counts as a core.
fn core_of(cpu: usize) -> String {
    let siblings = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
    fs::read_to_string(siblings).unwrap_or_else(|_| cpu.to_string())
}

/// How long the allowed CPUs have been busy since the machine started, with what a hypervisor gave to others.
///
/// The `procfs_core` crate can't answer this. It drops the CPUs' numbers, which have gaps if some are offline.
pub fn busy_time() -> Option<Duration> {
    let allowed = sched_getaffinity(THIS_THREAD).ok()?;
    let mut total = Duration::ZERO;
    for line in fs::read_to_string("/proc/stat").ok()?.lines() {
        if let Some((cpu, ticks)) = parse_busy_ticks(line)
            && allowed.is_set(cpu) == Ok(true)
        {
            total += CLOCK_TICK.mul_f64(ticks as f64);
        }
    }
    Some(total)
}

/// Reads the CPU's number and its busy ticks from a line such as `cpu3 120 0 45 9000 7 0 2 0`.
fn parse_busy_ticks(line: &str) -> Option<(usize, u64)> {
    let (cpu, columns) = line.strip_prefix("cpu")?.split_once(' ')?;
    let cpu = cpu.parse().ok()?;
    let ticks: Vec<u64> = columns.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [user, nice, system, _idle, _iowait, irq, softirq, steal] = *ticks.first_chunk()?;
    Some((cpu, user + nice + system + irq + softirq + steal))
}
