//! `sim random`.

use std::collections::HashSet;

use itertools::iproduct;
use sim_test_support::Matrix;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::FIVE_BY_FIVE;

use crate::support::{Sandbox, fixture_text};

/// The grid that `sim random` writes with these `options`.
fn random(options: &str) -> String {
    Sandbox::new().sim(&format!("random -o - {options}")).ok()
}

#[test]
fn a_seed_gives_the_same_grid_in_every_release() {
    assert_eq!(random("--rows 48 --cols 96 --seed 2026"), fixture_text("ox.txt"));
    assert_eq!(
        random("--rows 2 --cols 12 --seed 7 --rule life --density 0.3"),
        "100001100000\n000100000000\n"
    );
}

#[test]
fn without_a_seed_it_prints_the_one_that_it_chose() {
    let ran = Sandbox::new().sim("random --rows 9 --cols 9 -o -").exits(0);
    let seed = ran.err.trim().strip_prefix("note: seed ").unwrap();
    assert_eq!(random(&format!("--rows 9 --cols 9 --seed {seed}")), ran.out);
}

#[test]
fn density_is_split_evenly_over_the_live_states() {
    for (density, dead_share) in
        [("", 0.2), ("--density 0.4", 0.6), ("--density 1", 0.0), ("--density 0", 1.0)]
    {
        let grid = random(&format!("--rows 300 --cols 333 --seed 1 {density}"));
        for symbol in ".oOxX".chars() {
            let share = grid.matches(symbol).count() as f64 / (300.0 * 333.0);
            let expected = if symbol == '.' { dead_share } else { (1.0 - dead_share) / 4.0 };
            assert!((share - expected).abs() < 0.01, "{symbol} has {share} with {density}");
        }
    }
    Sandbox::new().sim("random --rows 1 --cols 1 -o - --density 30").refuses(&["from 0 to 1"]);
}

#[test]
fn every_format_gets_the_same_cells() {
    let sandbox = Sandbox::new();
    for format in ["counted", "board", "rle", "cells", "life106", "pgm", "pbm", "coords"] {
        sandbox.sim(&format!("random -o in --rows 7 --cols 9 --seed 3 --rule life --to {format}")).ok();
        assert_eq!(
            sandbox.sim("-i in -o - -g 0 --to matrix").ok(),
            random("--rows 7 --cols 9 --seed 3 --rule life")
        );
    }
}

#[test]
fn cover_meets_every_pair_and_says_how_many() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.sim("random --cover -o -").says(&["all 165"]).ok(), fixture_text("ox-all-pairs.txt"));
    sandbox.sim("random --cover -o - --rule B2/S3V").says(&["all 10"]).ok();
    // With weights of 1 and 3, the sums 23 and -23 can't be made.
    sandbox.sim("random --cover -o - --rule cs3361-2025").says(&["all 235"]).ok();
}

/// How many different entries of the 5x5 rule's table the cells of `matrix` meet, away from its edges.
fn entries_met(matrix: &str) -> usize {
    let grid = Matrix::parse(matrix);
    let mut entries = HashSet::new();
    for (row, col) in iproduct!(2..grid.rows() - 2, 2..grid.cols() - 2) {
        entries.insert((grid.get(row, col), FIVE_BY_FIVE.sums(&grid, row, col, Dead)));
    }
    entries.len()
}

#[test]
fn cover_meets_as_many_entries_of_a_5x5_rule_as_it_says() {
    let cover =
        |size: &str| Sandbox::new().sim(&format!("random --cover -o - --rule cs3361-spring2026 {size}"));
    let whole = cover("").says(&["all 22325 (state, sum, outer)"]).ok();
    assert_eq!(entries_met(&whole), 5 * 47 * 95);

    let part = cover("--rows 100 --cols 103");
    let met = entries_met(&part.out);
    part.says(&[&format!("100 x 103 grid meets {met} of the 22325")]).ok();
    assert!(met > entries_met(&random("--rule cs3361-spring2026 --rows 100 --cols 103 --seed 1")));
    cover("--rows 4 --cols 9").refuses(&["at least 5 rows"]);
}

#[test]
fn a_soup_is_walled_in_unless_it_is_asked_to_be_unbounded() {
    let sandbox = Sandbox::new();
    let soup = "random --rule life --rows 16 --cols 16 --seed 1";
    sandbox.sim(&format!("{soup} -o walled.rle")).says(&["walled in", "--edges unbounded"]).ok();
    assert_eq!(sandbox.sim(&format!("{soup} -o free.rle --edges unbounded")).exits(0).err, "");
    assert!(sandbox.read("walled.rle").contains(":P16,16") && !sandbox.read("free.rle").contains(':'));
    let cells = |file| sandbox.sim(&format!("-i {file} -o - -g 0 --to matrix")).ok();
    assert_eq!(cells("free.rle"), cells("walled.rle"));
    assert_eq!(sandbox.sim(&format!("{soup} -o plain.txt")).exits(0).err, "");
    sandbox.sim(&format!("{soup} -o plain.txt --edges unbounded")).says(&["fixed size"]).ok();
    sandbox.sim("random --rows 16 --cols 16 --seed 1 --edges unbounded -o usual.rle").ok();
    assert_eq!(sandbox.read("usual.rle"), sandbox.read("free.rle"));
    sandbox.sim("random --rule R2,C0,M1,S3..5,B3..4,NM:K8*,8 -o k.rle").refuses(&["one cell deep"]);
    sandbox.sim(&format!("{soup} -o soup.svg")).says(&["sim writes no .svg files"]).ok();
}
