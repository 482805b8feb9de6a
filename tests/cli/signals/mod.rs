//! Real signals, to the coordinator and to its workers: a run ends cleanly, or carries on unharmed.

mod chaos;
mod dying_workers;
mod ending;
mod stopping;

use nix::sys::signal::{Signal, kill, killpg};

use crate::support::Sandbox;
use crate::support::process::Background;

/// A sandbox with a grid in the file `in`, and the word `old` in `out`.
fn with_older_output() -> Sandbox {
    let sandbox = Sandbox::with_ox_grid(300, 200);
    sandbox.write("out", "old");
    sandbox
}

/// Starts a run of four workers that never ends by itself.
fn start_endless_run(sandbox: &Sandbox, transport: &str) -> Background {
    sandbox.start(&format!("-i in -o out -p 4 -g 1000000000000 --transport {transport}"))
}

/// Asserts that the older output is as it was, and that no file has been added.
#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!(sandbox.read("out"), "old");
    assert_eq!(sandbox.list(""), ["in", "out"]);
}

/// Who gets a signal.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Coordinator,
    /// The coordinator and all its workers, as with Ctrl-C.
    Group,
    /// The worker with this index, counted round and round the workers that exist.
    Worker(usize),
}

impl Target {
    /// This fails if there is no such process.
    fn send(self, run: &Background, signal: Signal) -> nix::Result<()> {
        match self {
            Target::Coordinator => kill(run.pid, signal),
            Target::Group => killpg(run.pid, signal),
            Target::Worker(index) => match run.children().as_slice() {
                [] => Err(nix::errno::Errno::ESRCH),
                workers => kill(workers[index % workers.len()], signal),
            },
        }
    }
}
