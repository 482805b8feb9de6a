//! Real signals, to the coordinator and to its workers: a run ends cleanly, or carries on unharmed.

mod chaos;
mod dying_workers;
mod ending;
mod stopping;

use sim_test_support::Rng;

use crate::support::Sandbox;
use crate::support::process::Background;

fn setting() -> Sandbox {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix(".oOxX", 300, 200));
    sandbox.write("out", "old");
    sandbox
}

fn endless(sandbox: &Sandbox, transport: &str) -> Background {
    sandbox.start(&format!("-i in -o out -p 4 -g 1000000000000 --transport {transport}"))
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!((sandbox.read("out"), sandbox.list("")), ("old".into(), vec!["in".into(), "out".into()]));
}
