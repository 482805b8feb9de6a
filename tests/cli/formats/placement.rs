//! Where a pattern is placed on a bounded grid or a strip.

use sim_test_support::oracle::Edges::Wrap;
use sim_test_support::oracle::LIFE;

use crate::support::patterns::{GLIDER, GLIDER_RLE};
use crate::support::{rows, run};

#[test]
fn a_bounded_pattern_is_placed_as_golly_places_it() {
    let centred = rows("000000/000100/000010/001110/000000");
    assert_eq!(run(GLIDER_RLE, "-g 0 --rows 5 --cols 6 --to matrix").ok(), centred);
    assert_eq!(run(GLIDER_RLE, "-g 9 --rule life:T6,5 --to matrix").ok(), LIFE.run(&centred, 9, Wrap));
    let placed = "#CXRLE Pos=-2,-1\nx = 1, y = 1, rule = B3/S23:T4,3\no!";
    assert_eq!(run(placed, "-g 0").ok(), "#CXRLE Pos=-2,-1\nx = 4, y = 3, rule = B3/S23:T4,3\no!\n");
    run(placed.replace("-2,", "-3,"), "").refuses(&["doesn't fit"]);
}

#[test]
fn edges_need_a_bound() {
    run(GLIDER_RLE, "--edges wrap").refuses(&["--rows and --cols"]);
    run(GLIDER_RLE, "--rows 9").refuses(&["both --rows and --cols"]);
}

#[test]
fn without_a_size_that_fits_a_pattern_starts_in_the_top_left_corner() {
    for size in ["x = 0, y = 0", "x = 3, y = 0", "x = 11, y = 3"] {
        let flown = run(format!("{size}, rule = B3/S23:P10,10\n{GLIDER}!\n"), "-g 20").ok();
        assert!(flown.ends_with(":P10,10\n5$6bo$7bo$5b3o!\n"), "{size}: {flown}");
    }
}

#[test]
fn a_strip_is_centred_along_its_finite_side_and_unbounded_edges_overrule_any_suffix() {
    let placed =
        |header: &str, options: &str| run(format!("{header}\n{GLIDER}!\n"), &format!("-g 0 {options}"));
    placed("x = 3, y = 3, rule = B3/S23:T0,8", "").prints(&["Pos=-1,-1\n", "B3/S23:T0,8\n"]).ok();
    placed("x = 0, y = 0, rule = B3/S23:P8,0", "").prints(&["Pos=-4,0\n", "B3/S23:P8,0\n"]).ok();
    placed("x = 3, y = 3, rule = B3/S23:T0,2", "").refuses(&["doesn't fit"]);
    placed("x = 3, y = 3, rule = B3/S23:T8,8", "--edges unbounded").prints(&["Pos=0,0\n", "B3/S23\n"]).ok();
    assert_eq!(run(rows("000/011"), "-g 0 --edges unbounded --to life106").ok(), "#Life 1.06\n1 1\n2 1\n");
}
