//! The CPUs that this process may use: their names, their cores and their time at work.

use std::time::Duration;
use std::{fs, io};

use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;
use procfs_core::{CpuInfo, FromRead};

use crate::listing::HardwareThread;

/// The affinity calls take 0 for the calling thread.
const THIS_THREAD: Pid = Pid::from_raw(0);

/// The unit of time in `/proc/stat`. It is the same whatever the kernel's own tick is.
const CLOCK_TICK: Duration = Duration::from_millis(10);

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

/// The number of the CPU that runs this thread just now.
pub fn this_cpu() -> Option<usize> {
    sched_getcpu().ok()
}

/// Moves this thread to another CPU, if it may run on any. The system stays free to move it again.
pub fn leave_this_cpu() {
    let (Ok(allowed), Some(this_cpu)) = (sched_getaffinity(THIS_THREAD), this_cpu()) else { return };
    let mut others = allowed;
    // The system refuses an empty set, and then nothing has changed.
    if others.unset(this_cpu).is_ok() && sched_setaffinity(THIS_THREAD, &others).is_ok() {
        let _ = sched_setaffinity(THIS_THREAD, &allowed);
    }
}

/// The hardware threads that this process may run on, in the order of their numbers.
pub fn allowed_cpus() -> Option<Vec<HardwareThread>> {
    let allowed = sched_getaffinity(THIS_THREAD).ok()?;
    let mut threads = Vec::new();
    for number in 0..CpuSet::count() {
        if allowed.is_set(number) == Ok(true) {
            threads.push(HardwareThread { number, core: core_of(number) });
        }
    }
    Some(threads)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaving_a_cpu_keeps_the_set_of_allowed_ones() {
        let allowed = sched_getaffinity(THIS_THREAD).unwrap();
        leave_this_cpu();
        assert_eq!(sched_getaffinity(THIS_THREAD).unwrap(), allowed);

        let cpu = this_cpu().unwrap();
        pin(cpu).unwrap();
        leave_this_cpu();
        assert_eq!(allowed_cpus().unwrap().len(), 1);
        assert_eq!(this_cpu(), Some(cpu));
        sched_setaffinity(THIS_THREAD, &allowed).unwrap();
    }
}
