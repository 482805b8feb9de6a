//! Our dealings with the operating system.

pub mod interrupts;
pub mod linux;
pub mod memory;

/// The CPUs that this process may use, after affinity and cgroup quotas.
pub fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
