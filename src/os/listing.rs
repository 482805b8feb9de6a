//! The facts that both back ends report about processes, CPUs and memory.

use std::time::Duration;

use nix::unistd::Pid;

use crate::system::processes;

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
    /// The CPU time of all its threads so far, without that of its children.
    pub cpu_time: Duration,
}

/// The bytes that a process has in RAM.
pub struct ProcessMemory {
    /// What it holds now. A page that several processes share is divided among them, so these figures can be added up.
    pub share: u64,
    /// The most that it has ever held, with shared pages in full.
    pub peak: u64,
}

impl Process {
    /// Asks for the process's memory, which takes longer than listing it. `None` if the system doesn't tell.
    pub fn memory(&self) -> Option<ProcessMemory> {
        processes::memory_of(self.id)
    }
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
