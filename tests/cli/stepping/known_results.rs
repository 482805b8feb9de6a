//! Runs whose results are known: every entry of the table of `ox`, the default job, and small cases.

use std::collections::HashSet;

use itertools::iproduct;
use sim_kernel::Isa;
use sim_test_support::Matrix;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::{LIFE, OX_RULE};

use crate::support::{Sandbox, fixture_text, rows, run};

#[test]
fn ox_follows_its_table_in_all_165_pairs_on_every_kernel() {
    let start = fixture_text("ox-all-pairs.txt");
    let grid = Matrix::parse(&start);
    let mut pairs = HashSet::new();
    for (row, col) in iproduct!(0..grid.rows(), 0..grid.cols()) {
        pairs.insert((grid.get(row, col), OX_RULE.sums(&grid, row, col, Dead)));
    }
    assert_eq!(pairs.len(), 165, "5 states times 33 sums");
    for isa in Isa::available() {
        assert_eq!(run(&start, &format!("-g 1 --kernel {}", isa.name())).ok(), OX_RULE.run(&start, 1, Dead));
    }
}

#[test]
fn the_default_is_100_generations_of_ox_and_50_twice_equal_100() {
    let start = fixture_text("ox.txt");
    let sandbox = Sandbox::with_input(&start);
    let ran = sandbox.sim("-i in -o out -p 16").exits(0);
    assert_eq!(ran.out, "");
    assert_eq!(ran.err, "");
    assert_eq!(sandbox.read("out"), OX_RULE.run(&start, 100, Dead));
    assert_eq!(
        sandbox.shell("cat in | $SIM -i - -o - -g 50 -t 3 | $SIM -i - -o - -g 50").ok(),
        sandbox.read("out")
    );
}

#[test]
fn small_cases_that_other_simulators_got_wrong() {
    for (start, options, expected) in [
        ("000/000/000", "--rule B0/S -g 1", "111/111/111"),
        ("000/000/000", "--rule B0/S -g 2", "000/000/000"),
        ("0000/0110/0000", "--rule B2/S -g 1", "0110/0000/0110"),
        ("010/010/010", "-g 1", "000/111/000"),
        ("010/110/000", "-g 1", "110/110/000"),
        ("1000/1000/1000", "-g 1", "0000/1100/0000"),
        ("000/010/000", "--rule B1/SV -g 1", "010/101/010"),
        ("000/010/000", "--rule B1/SH -g 1", "110/101/011"),
    ] {
        assert_eq!(run(rows(start), options).ok(), rows(expected), "{start} {options}");
    }
}

#[test]
#[ignore = "slow"]
fn a_million_generations_on_a_tiny_torus_at_16_workers() {
    // A glider is back at its start after 4 * 17 generations, and a million is 60 more than a multiple.
    let start = run(rows("010/001/111"), "-g 0 --rows 17 --cols 17").ok();
    assert_eq!(run(&start, "-g 1000000 --edges wrap -p 16").ok(), LIFE.run(&start, 60, Wrap));
}
