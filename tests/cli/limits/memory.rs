//! Limits on memory: a grid takes little of it, and one that can't fit is refused.

use sim_test_support::Rng;

use crate::support::Sandbox;

#[test]
fn a_small_file_that_claims_a_huge_grid_is_refused_under_a_256_mb_cap() {
    for (claim, options, phrase) in [
        ("x=1,y=1,rule=B3/S23:T1000000000\no!", "", "memory"),
        ("x=9000000000000000000,y=1\no!", "", "2^61"),
        ("999999999o999999999$o!", "--from rle", "memory"),
        ("2000000000\n2000000000\n1\n", "--pad", "memory"),
        ("60000,60000\n@,-\no\n", "--pad", "memory"),
        ("P5 2000000000 2000000000 255 xyz", "", "the pixels end in row 1"),
        ("2000000000 2000000000 1\n5 5\n", "", "memory"),
        ("5 5 99999999999999\n2 2\n", "", "the file has 1"),
        ("o\n", "--rows 2000000000 --cols 2000000000", "memory"),
    ] {
        Sandbox::with_input(claim)
            .shell(&format!("ulimit -v 262144; $SIM -i in -o out {options}"))
            .refuses(&[phrase]);
    }
}

#[test]
fn endless_input_is_refused_under_a_256_mb_cap() {
    let sandbox = Sandbox::new();
    // This file unpacks to one row of 900 million cells.
    sandbox.shell("head -c 9000000 /dev/zero | tr '\\0' o | gzip > part").ok();
    sandbox.write("bomb.gz", sandbox.read_bytes("part").repeat(100));
    // Only Linux tells a process how much it has already, so elsewhere the limit is met and not foreseen.
    let code = if cfg!(feature = "posix") { 3 } else { 2 };
    sandbox.shell("ulimit -v 262144; $SIM -i bomb.gz -o out").exits(code).says(&["bomb.gz", "memory"]);
    sandbox.shell("ulimit -v 262144; $SIM -i /dev/zero -o out").refuses(&["line 1, column 1"]);
}

/// A grid that is larger than the 60 MB that the coordinator gets. It repeats 101 random rows, which is
/// quicker than drawing every cell. That number is prime, so that a misplaced block of rows shows.
fn life_of_81_mb() -> String {
    Rng::new(1).matrix("01", 101, 9_000).repeat(89)
}

#[test]
fn a_piped_grid_takes_only_its_bits_in_the_coordinator() {
    let sandbox = Sandbox::with_input(life_of_81_mb());
    sandbox.shell("cat in | (ulimit -d 60000; $SIM -i - -o - -g 0) | cmp - in").ok();
}

#[test]
fn a_grid_that_only_the_workers_can_hold_streams_out_through_the_coordinator() {
    let sandbox = Sandbox::with_input(life_of_81_mb());
    sandbox.shell("ulimit -d 60000; $SIM -i in -o - -g 0 | cmp - in").ok();
    sandbox.shell("ulimit -d 60000; timeout 60 $SIM -i in -o out.png -g 1000000000000").refuses(&["memory"]);
}

#[test]
fn a_large_grid_is_held_in_bit_planes_even_if_it_is_only_converted() {
    let sandbox = Sandbox::new();
    for (rule, rows, cols) in [("ox", 2100, 2100), ("life", 2100, 2100), ("life", 50_000, 100)] {
        sandbox.sim(&format!("random --rule {rule} --rows {rows} --cols {cols} --seed 1 -o in")).ok();
        sandbox.sim(&format!("-i in -o out --rule {rule} -g 0 -p 2 -v")).says(&["circuit of "]).ok();
    }
}
