//! What each operating system tells of its processes and CPUs.

use nix::unistd::Pid;

/// A live process, as the system lists it.
pub struct Process {
    pub id: Pid,
    pub parent: Pid,
    pub group: Pid,
    pub name: String,
    pub threads: usize,
    /// It is running, and has done more than to start.
    pub is_busy: bool,
}

/// A hardware thread that this process may use.
pub struct Cpu {
    pub number: usize,
    /// The same for all the threads of one physical core.
    pub core: String,
}
