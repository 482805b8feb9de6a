//! What is written reads back the same, and what a format can't hold is named.

use proptest::prelude::*;
use proptest::sample::select;
use sim_test_support::Rng;

use crate::support::patterns::GLIDER_RLE;
use crate::support::{Sandbox, rows, run, seeded};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_two_state_grid_survives_every_format(
        format in select(&["matrix", "counted", "board", "rle", "cells", "life106", "macrocell"][..]),
        rows in 2..12usize,
        cols in 2..90usize,
        // The grid is half full, sparse, empty or full.
        symbols in select(&["01", "0000000001", "0", "1"][..]),
        rule in select(&["B3/S23", "B36/S125H", "B0/S8"][..]),
        edges in select(&["dead", "wrap"][..]),
        seed: u64,
    ) {
        let start = Rng::new(seed).matrix(symbols, rows, cols);
        let options = format!("--from matrix --rule {rule} --edges {edges}");
        let written = run(&start, &format!("{options} -g 0 --to {format}")).ok();
        prop_assert_eq!(&run(&written, "-g 0 --to matrix").ok(), &start);
        // These formats hold the rule and the edges too.
        if ["rle", "cells", "life106", "macrocell"].contains(&format) {
            let expected = run(&start, &format!("{options} -g 3")).ok();
            prop_assert_eq!(run(&written, "-g 3 --to matrix").ok(), expected);
        }
    }

    #[test]
    fn a_pattern_keeps_its_place_in_every_pattern_format(
        format in select(&["rle", "cells", "life106", "macrocell"][..]),
        points in prop::collection::btree_set((-40..40i64, -90..90i64), 0..30),
    ) {
        let mut start = String::from("#Life 1.06\n#R B36/S23\n");
        for (y, x) in points {
            start += &format!("{x} {y}\n");
        }
        let written = run(&start, &format!("-g 0 --to {format}")).ok();
        prop_assert_eq!(run(written, "-g 0 --to life106").ok(), start);
    }
}

#[test]
fn many_states_survive_rle() {
    let start = Rng::new(4).matrix(".oOxX", 9, 100);
    let written = run(&start, "-g 0 --to rle --rule cs3361-2025").prints(&["rule = cs3361-2025:T100,9"]).ok();
    assert!(written.lines().all(|line| line.len() <= 70));
    assert_eq!(run(written, "-g 0 --to matrix").ok(), start);
    let states = "x = 7, y = 1, rule = /2/256\nAXpA.2qXyO!\n";
    assert_eq!(run(states, "-g 0").ok(), format!("#CXRLE Pos=0,0\n{states}"));
}

#[test]
fn a_flashing_background_survives_every_pattern_format() {
    let start = "x = 4, y = 3, rule = B013/S12\nb2o$2obo$bo!\n";
    let sandbox = Sandbox::with_input(start);
    let expected = sandbox.sim("-i in -o - -g 6 --to life106").ok();
    for name in ["odd.rle", "odd.cells", "odd.lif"] {
        assert_eq!(sandbox.sim(&format!("-i in -o {name} -g 3")).exits(0).err, "");
        assert_eq!(sandbox.sim(&format!("-i {name} -o - -g 3 --to life106")).ok(), expected, "{name}");
    }
}

#[test]
fn a_map_rule_may_have_a_slash_anywhere() {
    for place in [6, 22] {
        let mut digits = "A".repeat(86);
        digits.replace_range(place..=place, "/");
        let written = run("010\n", &format!("-g 0 --to rle --rule MAP{digits}")).prints(&[&digits]).ok();
        assert_eq!(run(&written, "-g 0").ok(), written);
    }
}

#[test]
fn images_and_coordinates_resume_from_their_snapshots() {
    for (input, options) in [
        ("P1 5 4 00000 01110 00000 00000", ""),
        ("4\n5\n7\n3\n1 1\n1 2\n1 3\n", ""),
        ("1,1\n1,2\n1,3\n", "--from coords --rows 4 --cols 5"),
    ] {
        let sandbox = Sandbox::with_input(input);
        let job = format!("-i in -o - --snapshots steps {options}");
        sandbox.sim(&format!("{job} -g 1")).ok();
        let resumed = sandbox.sim(&format!("{job} -g 3 --resume --to matrix")).says(&["from generation 1"]);
        assert_eq!(resumed.ok(), rows("00100/00100/00100/00000"));
    }
}

#[test]
fn an_empty_pattern_reads_back() {
    for format in ["rle", "cells", "life106", "macrocell"] {
        let empty = run("x = 1, y = 1\no!", &format!("-g 1000000000000 --to {format}")).ok();
        assert_eq!(run(empty, "--to life106").ok(), "#Life 1.06\n");
    }
}

#[test]
fn what_a_conversion_loses_is_named() {
    run("x = 3, y = 1, rule = B36/S23:T4,4\n3o!", "--to counted").says(&["B36/S23", "wrap edges"]).ok();
    assert_eq!(run(GLIDER_RLE, "--to counted --rows 9 --cols 9").exits(0).err, "");
}

#[test]
fn a_pattern_that_would_not_read_back_from_so_far_out_fails() {
    run(format!("#CXRLE Pos=2305843009213693949,0\n{GLIDER_RLE}"), "-g 8").exits(3).says(&["2^61"]);
}
