//! Known fates, traps, and a plain search as the oracle.

use itertools::Itertools;
use serde_json::Value;
use sim_test_support::Rng;

use super::{fields, verdict};
use crate::support::Sandbox;
use crate::support::patterns::{ACORN, DIEHARD, GLIDER, GUN, R_PENTOMINO, pattern};

fn fate(sandbox: &Sandbox, arguments: &str) -> String {
    fields(sandbox, arguments, &["outcome", "generation", "period", "dx", "dy", "population"])
}

#[test]
fn well_known_patterns_meet_their_well_known_fates() {
    for (body, expected) in [
        ("", "extinct 0 - - - 0"),
        (DIEHARD, "extinct 130 - - - 0"),
        ("2o$o", "still 1 1 - - 4"),
        ("10o", "oscillator 2 15 - - 18"),
        ("3o$obo$obo", "oscillator 173 2 - - 55"),
        (GLIDER, "spaceship 0 4 1 1 5"),
        ("bo2bo$o$o3bo$4o", "spaceship 0 4 -2 0 9"),
        (R_PENTOMINO, "settled 1103 2 - - 116"),
        (ACORN, "settled 5206 2 - - 633"),
    ] {
        assert_eq!(fate(&pattern(body), "in"), expected, "{body}");
    }
    pattern(GLIDER).sim("analyze in").prints(&["in: spaceship, c/4 diagonal"]).ok();
    pattern(R_PENTOMINO).sim("analyze in").prints(&["1103 with 116 cells; 6 ships leave"]).ok();
}

#[test]
fn a_lifespan_ends_when_the_cells_are_final_and_not_only_their_number() {
    // The switch engine has its final population at generation 3910.
    assert_eq!(fate(&pattern("bobo$o$bo2bo$3b3o"), "in"), "settled 3911 2 - - 842");
}

#[test]
fn the_limit_is_kept_and_used_to_the_last_generation() {
    assert_eq!(fate(&pattern(DIEHARD), "in -g 130"), "extinct 130 - - - 0");
    assert_eq!(fate(&pattern(DIEHARD), "in -g 129"), "unsettled 129 - - - 2");
    assert_eq!(fate(&pattern(GLIDER), "in -g 4"), "spaceship 0 4 1 1 5");
    assert_eq!(fate(&pattern(GLIDER), "in -g 0"), "unsettled 0 - - - 5");
    assert_eq!(fate(&pattern(R_PENTOMINO), "in -g 1150"), "settled 1103 2 - - 116");
}

#[test]
fn a_gun_is_unsettled_and_grows_by_a_glider_in_thirty_generations() {
    let gun = verdict(&pattern(GUN), "in -g 1800");
    assert_eq!(gun["outcome"], "unsettled");
    assert_eq!(gun["population"], 36 + 5 * (1800 / 30));
    assert!((gun["growth"].as_f64().unwrap() - 5.0 / 30.0).abs() < 0.03, "{gun}");
    pattern(GUN).sim("analyze in -g 600").prints(&["growing"]).ok();
    assert_eq!(verdict(&pattern(DIEHARD), "in -g 120")["growth"], Value::Null);
}

#[test]
fn a_ship_on_its_way_to_a_collision_has_not_settled() {
    let towards_block = |far: u32| pattern(&format!("{GLIDER}{far}${far}b2o${far}b2o"));
    assert_eq!(fate(&towards_block(200), "in"), "extinct 795 - - - 0");
    let far_off = towards_block(1_000_000_000);
    far_off.sim("analyze in -g 300").prints(&["unsettled", "may yet hit"]).ok();
    let head_on = format!("{GLIDER}400$400b3o$400bo$401bo");
    let at_right_angles = format!("{GLIDER}400$3o$2bo$bo");
    let overtaken = "401bo$402bo$400b3o400$bo2bo$5bo$bo3bo$2b4o".to_owned();
    for body in [head_on, at_right_angles, overtaken] {
        assert_eq!(verdict(&pattern(&body), "in -g 200")["outcome"], "unsettled", "{body}");
    }
}

#[test]
fn ships_that_miss_everything_have_settled() {
    assert_eq!(fate(&pattern(&format!("{GLIDER}200$260b3o")), "in -g 40"), "settled 0 2 - - 8");
    let parting = pattern("3o$o$bo9$10bo$11bo$9b3o");
    assert_eq!(fate(&parting, "in -g 40"), "settled 0 - - - 10");
}

#[test]
fn a_tube_counts_only_moves_along_it_and_its_seam_hides_no_collision() {
    assert_eq!(fate(&pattern(GLIDER), "in --rule B3/S23:T0,10"), "spaceship 0 40 10 0 5");
    assert_eq!(fate(&pattern("bo2bo$o$o3bo$4o"), "in --rule B3/S23:T20,0"), "oscillator 0 40 - - 9");
    let block_ahead = pattern("bo$2bo$3o197b2o$200b2o");
    assert_eq!(verdict(&block_ahead, "in --rule B3/S23:T0,8 -g 400")["outcome"], "unsettled");
}

#[test]
fn other_families_of_rules_have_their_ships_too() {
    assert_eq!(fate(&pattern("2A$2B"), "in --rule /2/3"), "spaceship 0 1 0 -1 4");
    assert_eq!(fate(&pattern("2A$2B9$2B$2A"), "in --rule /2/3"), "settled 0 - - - 8");
    // Life with the dead and the living swapped, and a rule that only swaps them.
    assert_eq!(fate(&pattern(R_PENTOMINO), "in --rule B0123478/S01234678"), "settled 1103 2 - - 116");
    assert_eq!(fate(&pattern(GLIDER), "in --rule B012345678/S"), "oscillator 0 2 - - 5");
}

#[test]
fn on_a_bounded_grid_only_an_exact_repeat_counts_and_the_answer_comes_at_once() {
    let torus = |rows, cols| format!("in --edges wrap --rows {rows} --cols {cols} -g 1000000000");
    assert_eq!(fate(&pattern("2o$2o"), &torus(8, 8)), "still 0 1 - - 4");
    assert_eq!(fate(&pattern(GLIDER), &torus(8, 8)), "oscillator 0 32 - - 5");
    // This period is far longer than the run of recent generations that are compared with each other.
    assert_eq!(fate(&pattern(GLIDER), &torus(101, 103)), format!("oscillator 0 {} - - 5", 4 * 101 * 103));
    let flashing = Sandbox::with_input("000\n000\n");
    assert_eq!(fate(&flashing, "in --rule B0/S --edges wrap"), "oscillator 0 2 - - 0");
}

#[test]
fn small_grids_get_the_verdict_of_a_search_through_all_their_generations() {
    let mut rng = Rng::new(1);
    let sandbox = Sandbox::new();
    for (rule, symbols) in
        [("life", "001"), ("B36/S23", "001"), ("B2/S/C3", "..AB"), ("B34/S34", "001")].repeat(3)
    {
        sandbox.write("in", rng.matrix(symbols, 5, 6));
        let options = format!("in --rule {rule} --edges {}", rng.pick(&["dead", "wrap"]));
        let verdict = verdict(&sandbox, &options);
        let cycle_start = verdict["generation"].as_u64().unwrap();
        let period = verdict["period"].as_u64().unwrap_or(1);

        // The last of these frames must be the first to repeat an earlier one.
        let shown = sandbox.sim(&format!("watch {options} --delay 0 -g {}", cycle_start + period)).ok();
        let frames: Vec<&str> = shown.trim_end().split("\n\n").collect();
        let (last, earlier) = frames.split_last().unwrap();
        assert_eq!(*last, earlier[cycle_start as usize], "{options}");
        assert!(earlier.iter().all_unique(), "{options}");
        assert_eq!(verdict["population"], last.replace(['.', '\n'], "").chars().count());
    }
}

#[test]
fn the_output_is_the_grid_at_the_verdicts_generation() {
    for (body, options, generation) in
        [(R_PENTOMINO, "", 1103), (GUN, "", 1200), (GLIDER, "--rows 9 --cols 9", 15)]
    {
        let sandbox = pattern(body);
        assert_eq!(verdict(&sandbox, &format!("in -g 1200 -o out.rle {options}"))["generation"], generation);
        assert_eq!(
            sandbox.read("out.rle"),
            sandbox.sim(&format!("-i in -o - -g {generation} {options}")).ok()
        );
    }
    let sandbox = pattern(GLIDER);
    sandbox.sim("analyze in in -o out").refuses(&["one grid"]);
    sandbox.sim("analyze in -o out.gif").refuses(&["PNG"]);
    sandbox.sim("analyze in --csv in").refuses(&["named twice"]);
}
