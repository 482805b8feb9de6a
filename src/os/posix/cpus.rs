//! POSIX has no affinity, and no account of each CPU's time.

use std::time::Duration;

use crate::listing::Cpu;

pub fn allowed_cpus() -> Option<Vec<Cpu>> {
    None
}

pub fn busy_time() -> Option<Duration> {
    None
}
