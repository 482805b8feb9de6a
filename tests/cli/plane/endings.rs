//! A run on the plane that can't finish ends cleanly.

use nix::sys::signal::Signal::SIGTERM;

use crate::support::Sandbox;
use crate::support::patterns::GLIDER_RLE;
use crate::support::process::wait_until;

#[test]
fn a_pattern_that_outgrows_the_memory_fails_and_keeps_the_older_output() {
    // Each lone cell grows into a square of 1,001 x 1,001, and all together into 500 MB of tiles.
    let cells: String = (0..4000).map(|index| format!("{} 0\n", 5000 * index)).collect();
    let sandbox = Sandbox::with_input(format!("#Life 1.06\n#R B12345678/S012345678\n{cells}"));
    sandbox.write("out", "older");
    sandbox.shell("ulimit -v 131072; $SIM -i in -o out -g 500").exits(3).says(&["memory", "ulimit -v"]);
    assert_eq!(sandbox.read("out"), "older");
}

#[test]
fn a_signal_ends_an_endless_flight() {
    let sandbox = Sandbox::with_input(GLIDER_RLE);
    let job = "-i in -o out -g 1000000000000000 --snapshots steps --every 100000000000000";
    let flight = sandbox.start(job);
    wait_until("it has started", || sandbox.path("steps").exists() && sandbox.list("steps").len() > 1);
    flight.signal(SIGTERM);
    flight.finish().dies_of(SIGTERM);
    assert_eq!(sandbox.list(""), ["in", "steps"]);
}
