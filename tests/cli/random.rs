//! `sim random`.

use std::fs;

use crate::support::{Sandbox, fixture};

fn random(options: &str) -> String {
    Sandbox::new().sim(&format!("random -o - {options}")).ok()
}

#[test]
fn a_seed_gives_the_same_grid_in_every_release() {
    assert_eq!(random("--rows 48 --cols 96 --seed 2026"), fs::read_to_string(fixture("ox.txt")).unwrap());
    assert_eq!(
        random("--rows 2 --cols 12 --seed 7 --rule life --density 0.3"),
        "100001100000\n000100000000\n"
    );
}

#[test]
fn without_a_seed_it_prints_the_one_that_it_chose() {
    let ran = Sandbox::new().sim("random --rows 9 --cols 9 -o -").exits(0);
    assert_eq!(
        random(&format!("--rows 9 --cols 9 --seed {}", ran.err.trim().strip_prefix("note: seed ").unwrap())),
        ran.out
    );
}

#[test]
fn density_is_split_evenly_over_the_live_states() {
    for (density, dead) in [("", 0.2), ("--density 0.4", 0.6), ("--density 1", 0.0), ("--density 0", 1.0)] {
        let grid = random(&format!("--rows 300 --cols 333 --seed 1 {density}"));
        for symbol in ".oOxX".chars() {
            let (share, expected) = (
                grid.matches(symbol).count() as f64 / 99_900.0,
                if symbol == '.' { dead } else { (1.0 - dead) / 4.0 },
            );
            assert!((share - expected).abs() < 0.01, "{symbol} has {share} with {density}");
        }
    }
    Sandbox::new().sim("random --rows 1 --cols 1 -o - --density 30").refuses(&["from 0 to 1"]);
}

#[test]
fn every_format_gets_the_same_cells() {
    let sandbox = Sandbox::new();
    for format in ["counted", "board", "rle", "cells", "life106"] {
        sandbox.write("in", random(&format!("--rows 7 --cols 9 --seed 3 --rule life --to {format}")));
        assert_eq!(
            sandbox.sim("-i in -o - -g 0 --to matrix").ok(),
            random("--rows 7 --cols 9 --seed 3 --rule life")
        );
    }
}

#[test]
fn cover_meets_every_pair_and_says_how_many() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.sim("random --cover -o -").says(&["all 165"]).ok(),
        fs::read_to_string(fixture("ox-all-pairs.txt")).unwrap()
    );
    sandbox.sim("random --cover -o - --rule B2/S3V").says(&["all 10"]).ok();
    // With weights of 1 and 3, the sums 23 and -23 can't be made.
    sandbox.sim("random --cover -o - --rule cs3361-2025").says(&["all 235"]).ok();
    sandbox.sim("random --cover -o - --rule cs3361-spring2026").refuses(&["5x5"]);
}
