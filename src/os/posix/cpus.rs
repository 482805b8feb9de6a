//! POSIX has no affinity, no name for the processor, and no account of each CPU's time.

use std::io;
use std::time::Duration;

use crate::listing::HardwareThread;

pub fn cpu_name() -> String {
    std::env::consts::ARCH.to_owned()
}

pub fn pin(_cpu: usize) -> io::Result<()> {
    Err(io::Error::other("this system can't pin a process to a CPU"))
}

pub fn keep_to_every_other_cpu(_first: usize) {}

pub fn allowed_cpus() -> Option<Vec<HardwareThread>> {
    None
}

pub fn busy_time() -> Option<Duration> {
    None
}
