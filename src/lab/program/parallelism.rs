//! Tells from looks at a running program whether it shares its work among processes or threads.

use std::collections::{BTreeMap, BTreeSet};

use nix::unistd::Pid;
use serde::Serialize;
use sim_os::descendants::Process;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Parallelism {
    #[default]
    None,
    Threads,
    Processes,
}

impl Parallelism {
    pub fn name(self) -> &'static str {
        match self {
            Parallelism::None => "none",
            Parallelism::Threads => "threads",
            Parallelism::Processes => "processes",
        }
    }
}

#[derive(Default)]
pub struct Watch {
    pub seen: Parallelism,
    last_workers: BTreeSet<Pid>,
}

impl Watch {
    /// Workers are processes of one name that work, or that have no children. So neither a wrapper script
    /// nor the stages of a pipeline pass for them.
    pub fn add(&mut self, processes: &[Process]) {
        let parents: BTreeSet<Pid> = processes.iter().map(|process| process.parent).collect();
        let is_busy_parent = |id| processes.iter().any(|process| process.id == id && process.is_busy);
        let mut by_name: BTreeMap<&str, BTreeSet<Pid>> = BTreeMap::new();
        for process in processes {
            if process.is_busy || !parents.contains(&process.id) && !is_busy_parent(process.parent) {
                by_name.entry(&process.name).or_default().insert(process.id);
            }
        }
        let workers = by_name.into_values().max_by_key(BTreeSet::len).unwrap_or_default();
        // Just two may be a shell's forks on their way to other programs, so they must last.
        if workers.len() > 2 || workers.len() == 2 && workers == self.last_workers {
            self.seen = Parallelism::Processes;
        } else if processes.iter().any(|process| process.threads > 1) {
            self.seen = self.seen.max(Parallelism::Threads);
        }
        self.last_workers = workers;
    }
}
