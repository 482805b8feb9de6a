//! Pattern files: the infinite plane, positions and bounds.

mod as_published;
mod golly_files;

use crate::support::oracle::LIFE;
use crate::support::{rows, run};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

#[test]
fn small_files_that_other_simulators_misread() {
    assert_eq!(run("x = 1, y = 4\no3$o!", "-g 0 --to life106").ok(), "#Life 1.06\n0 0\n0 3\n");
    assert_eq!(run("o3$o!", "--from rle -g 0 --to life106").ok(), "#Life 1.06\n0 0\n0 3\n");
    assert_eq!(run("x=3, y=1\n3o!", "-g 0").ok(), "#CXRLE Pos=0,0\nx = 3, y = 1, rule = B3/S23\n3o!\n");
    assert_eq!(run("#Life 1.06\n5 7\n", "-g 0").ok(), "#Life 1.06\n5 7\n");
    run("x = 300, y = 1, rule = B3/S23:P10,10\n300o!", "-g 0").refuses(&["doesn't fit"]);
    run("x = 10, y = 10, rule = B3/S23:P10,10\n300o!", "-g 0").refuses(&["doesn't fit"]);
}

#[test]
fn a_body_larger_than_its_header_is_read_whole_with_a_warning() {
    let ran = run("x = 1, y = 1\n$2o!", "-g 0 --to life106")
        .says(&["the header says x = 1, y = 1", "x = 2, y = 2"]);
    assert_eq!(ran.ok(), "#Life 1.06\n0 1\n1 1\n");
}

#[test]
fn a_glider_flies_on_through_many_stretches_at_any_worker_count() {
    for workers in [1, 5, 300] {
        let flown = run(format!("#CXRLE Pos=-7,9 Gen=5\n{GLIDER}"), &format!("-g 400 -p {workers}")).ok();
        assert_eq!(flown, "#CXRLE Pos=93,109 Gen=405\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    }
}

#[test]
fn growth_at_the_speed_of_light_is_never_clipped() {
    run("x = 1, y = 1, rule = B12345678/S012345678\no!", "-g 300 -p 2")
        .exits(0)
        .prints(&["Pos=-300,-300", "x = 601, y = 601"]);
}

#[test]
fn a_blinker_lasts_100000_generations() {
    assert_eq!(run("!\nOOO\n", "-g 100001").ok(), "!Rule: B3/S23\n!Position: 1 -1\nO\nO\nO\n");
}

#[test]
fn an_empty_pattern_reads_back() {
    for format in ["rle", "cells", "life106"] {
        let empty = run("x = 1, y = 1\no!", &format!("-g 1000000000000 --to {format}")).ok();
        assert_eq!(run(empty, "--to life106").ok(), "#Life 1.06\n");
    }
}

#[test]
fn a_bounded_pattern_is_placed_as_golly_places_it() {
    let centred = rows("000000/000100/000010/001110/000000");
    assert_eq!(run(GLIDER, "-g 0 --rows 5 --cols 6 --to matrix").ok(), centred);
    assert_eq!(run(GLIDER, "-g 9 --rule life:T6,5 --to matrix").ok(), LIFE.run(&centred, 9, true));
    let placed = "#CXRLE Pos=-2,-1\nx = 1, y = 1, rule = B3/S23:T4,3\no!";
    assert_eq!(run(placed, "-g 0").ok(), "#CXRLE Pos=-2,-1\nx = 4, y = 3, rule = B3/S23:T4,3\no!\n");
    run(placed.replace("-2,", "-3,"), "").refuses(&["doesn't fit"]);
}

#[test]
fn life_105_blocks_are_written_as_106() {
    assert_eq!(
        run("#Life 1.05\n#R 23/36\n#P -1 2\n.*\n#P 5 5\n*\n*\n", "-g 0").ok(),
        "#Life 1.06\n#R B36/S23\n0 2\n5 5\n5 6\n"
    );
}

#[test]
fn edges_need_a_bound() {
    run(GLIDER, "--edges wrap").refuses(&["--rows and --cols"]);
    run(GLIDER, "--rows 9").refuses(&["both --rows and --cols"]);
}

#[test]
fn what_a_conversion_loses_is_named() {
    run("x = 3, y = 1, rule = B36/S23:T4,4\n3o!", "--to counted").says(&["B36/S23", "wrap edges"]).ok();
    assert_eq!(run(GLIDER, "--to counted --rows 9 --cols 9").exits(0).err, "");
}

#[test]
fn a_pattern_that_would_not_read_back_from_so_far_out_fails() {
    run(format!("#CXRLE Pos=2305843009213693949,0\n{GLIDER}"), "-g 8").exits(3).says(&["2^61"]);
}
