//! Patterns whose futures are known: they fly, grow and blink without ever meeting an edge.

use itertools::iproduct;

use crate::support::patterns::{ACORN, GLIDER_RLE, GUN};
use crate::support::{Sandbox, run};

#[test]
fn a_glider_flies_on_through_many_tiles_at_any_worker_count() {
    for workers in [1, 5, 300] {
        let flown = run(format!("#CXRLE Pos=-7,9 Gen=5\n{GLIDER_RLE}"), &format!("-g 400 -p {workers}")).ok();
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

/// A Life 1.06 file with two copies of these `cells`, given as x and y, 2^61 apart on a diagonal.
fn twice_far_apart(cells: [(i64, i64); 3]) -> String {
    let mut text = String::from("#Life 1.06\n");
    for (offset, (x, y)) in iproduct!([-(1_i64 << 60), 1 << 60], cells) {
        text += &format!("{} {}\n", x + offset, y + offset);
    }
    text
}

#[test]
fn blinkers_far_apart_take_neither_memory_nor_time() {
    let sandbox = Sandbox::with_input(twice_far_apart([(-1, 0), (0, 0), (1, 0)]));
    let ran = sandbox.shell("ulimit -v 262144; $SIM -i in -o - -g 1000000000000001");
    assert_eq!(ran.ok(), twice_far_apart([(0, -1), (0, 0), (0, 1)]));
}

/// With `--every 7`, the tiles' batches and HashLife's leaps are cut short again and again.
#[test]
fn famous_patterns_reach_their_known_populations_in_steps_of_any_length() {
    for (pattern, generations, population) in [
        (format!("x = 7, y = 3\n{ACORN}!"), 5206, 633),
        ("x = 9, y = 15\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!".into(), 29_055, 1625),
        (format!("x = 36, y = 9\n{GUN}!\n"), 6000, 36 + 5 * 200),
    ] {
        let end = run(&pattern, &format!("-g {generations} --to life106")).ok();
        assert_eq!(end.lines().count() - 1, population);
        assert_eq!(
            run(&pattern, &format!("-g {generations} --to life106 --populations counts.csv --every 7")).ok(),
            end
        );
    }
}
