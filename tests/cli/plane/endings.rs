//! A run on the plane that can't finish ends cleanly.

use nix::sys::signal::Signal::SIGTERM;
use sim_test_support::Rng;

use crate::support::Sandbox;
use crate::support::process::wait_until;

#[test]
fn a_pattern_that_outgrows_the_memory_fails_and_keeps_the_older_output() {
    // Each lone cell grows into a square of 1,001 x 1,001, and all together into 500 MB of tiles.
    let cells: String = (0..4000).map(|index| format!("{} 0\n", 5000 * index)).collect();
    let squares = format!("#Life 1.06\n#R B12345678/S012345678\n{cells}");
    // Under this rule a soup stays random, so no two leaves of a quadtree are equal.
    let soup = Rng::new(1).matrix("bo", 2500, 2500).replace('\n', "$\n");
    let soup = format!("x = 2500, y = 2500, rule = B1357/S1357\n{soup}!");
    for (input, options) in [(squares, "--engine tiles"), (soup, "--engine hashlife")] {
        let sandbox = Sandbox::with_input(input);
        sandbox.write("out", "older");
        let ran = sandbox.shell(&format!("ulimit -v 49152; $SIM -i in -o out -g 1e6 {options}"));
        ran.exits(3).says(&["memory", "ulimit -v"]);
        assert_eq!(sandbox.read("out"), "older");
    }
}

#[test]
fn auto_goes_on_with_hashlife_when_the_tiles_outgrow_the_memory() {
    let cells: String = (0..400).map(|index| format!("{0} {0}\n", 4096 * index)).collect();
    let sandbox = Sandbox::with_input(format!("#Life 1.06\n#R B12345678/S012345678\n{cells}"));
    let ran = sandbox.shell("ulimit -v 49152; $SIM -i in -o out.mc -g 1000 --populations - --every 1000");
    ran.exits(0).prints(&[&format!("1000,{}", 400 * 2001 * 2001)]);
}

#[test]
fn a_signal_ends_an_endless_explosion_on_each_engine() {
    for engine in ["auto", "tiles", "hashlife"] {
        let sandbox = Sandbox::with_input("x = 3, y = 3, rule = B2/S\nb2o$2o$bo!\n");
        let flight =
            sandbox.start(&format!("-i in -o out -g 1e15 --snapshots steps --every 1e14 --engine {engine}"));
        wait_until("it has started", || sandbox.path("steps").exists() && sandbox.list("steps").len() > 2);
        flight.signal(SIGTERM);
        flight.finish().dies_of(SIGTERM);
        assert_eq!(sandbox.list(""), ["in", "steps"]);
    }
}

#[test]
fn too_little_memory_for_a_result_is_a_failure_and_never_a_crash() {
    let soup = Rng::new(1).matrix("bo", 1500, 1500).replace('\n', "$\n");
    let sandbox = Sandbox::with_input(format!("x = 1500, y = 1500, rule = B1357/S1357\n{soup}!"));
    for (output, kilobytes) in itertools::iproduct!(["out.mc", "out.png", "out.rle"], [36_000, 44_000]) {
        let ran = sandbox.shell(&format!("ulimit -v {kilobytes}; $SIM -i in -o {output} -g 400"));
        if !ran.status.success() {
            ran.exits(3).says(&["memory"]);
        }
    }
}
