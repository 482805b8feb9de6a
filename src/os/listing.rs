//! The facts that both back ends report about processes, CPUs and memory.

use nix::unistd::Pid;

/// A live process, as the system lists it.
pub struct Process {
    pub id: Pid,
    pub parent: Pid,
    /// Its process group.
    pub group: Pid,
    /// The name of its program.
    pub name: String,
    pub threads: usize,
    /// Whether it is running now, and has used more CPU time than starting takes.
    pub is_busy: bool,
}

/// A hardware thread, which the operating system calls a CPU. A physical core may have several.
pub struct HardwareThread {
    pub number: usize,
    /// A label that is the same for all the threads of one physical core.
    pub core: String,
}

/// The bytes that this process holds, as its limits count them.
#[derive(Default)]
pub struct MemoryUse {
    /// What counts against `ulimit -v`.
    pub address_space: u64,
    /// What counts against `ulimit -d`, and the stack.
    pub data: u64,
}
