//! Guns and puffers, and patterns that only look like them for a while.

use sim_test_support::Rng;

use super::{fields, verdict};
use crate::support::Sandbox;
use crate::support::patterns::{GLIDER, GUN, pattern};

const BLOCK_LAYER: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo";
const GLIDER_PRODUCER: &str = "bo11b2o$obo4bo6bo$7bo4bo$2bo2bo3bo2bo$2b2o6bo$3bo";
const BLINKER_PUFFER: &str = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o";
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o";
const BLOCK: &str = "2o$2o";
/// An eater that faces a stream from the north-west.
const EATER: &str = "2o$obo$2bo$2b2o";
/// It has period 8, which doesn't divide the gun's.
const FIGURE_EIGHT: &str = "3o$3o$3o$3b3o$3b3o$3b3o";

/// A pattern's live cells, as (x, y).
type Cells = Vec<(i64, i64)>;

/// The cells of an RLE `body`, with its corner at (`left`, `top`).
fn at(left: i64, top: i64, body: &str) -> Cells {
    let mut cells = Vec::new();
    let mut x = left;
    let mut y = top;
    for run in body.split_inclusive(['b', 'o', '$']) {
        let (count, symbol) = run.split_at(run.len() - 1);
        let count = count.parse().unwrap_or(1);
        if symbol == "$" {
            x = left;
            y += count;
            continue;
        }
        if symbol == "o" {
            cells.extend((x..x + count).map(|x| (x, y)));
        }
        x += count;
    }
    cells
}

/// Gosper's gun in a mirror, so that it fires to the south-west. Its eastern edge is at `right`.
fn mirrored_gun(right: i64, top: i64) -> Cells {
    at(0, top, GUN).into_iter().map(|(x, y)| (right - x, y)).collect()
}

/// A sandbox whose file `in` has Gosper's gun at the origin, and the `others`. Its gliders pass (x + 14, x).
fn gun_with(others: &[Cells]) -> Sandbox {
    let mut text = String::from("#Life 1.06\n");
    for (x, y) in [at(0, 0, GUN), others.concat()].concat() {
        text += &format!("{x} {y}\n");
    }
    Sandbox::with_input(text)
}

fn source(sandbox: &Sandbox, arguments: &str) -> String {
    fields(sandbox, arguments, &["outcome", "growth_kind", "period", "dx", "dy"])
}

const NOT_SHOWN: &str = "unsettled - - - -";
const PERIOD_30_GUN: &str = "unsettled gun 30 0 0";

#[test]
fn well_known_guns_and_puffers_have_their_periods_and_motions() {
    for (body, expected) in [
        (GUN, PERIOD_30_GUN),
        (BLOCK_LAYER, "unsettled puffer 288 -24 -24"),
        (GLIDER_PRODUCER, "unsettled puffer 384 -32 -32"),
        (BLINKER_PUFFER, "unsettled puffer 8 -4 0"),
        (SPACE_RAKE, "unsettled puffer 20 10 0"),
    ] {
        assert_eq!(source(&pattern(body), "in"), expected, "{body}");
    }
    pattern(GUN).sim("analyze in").prints(&["it is a gun, period 30"]).ok();
    pattern(SPACE_RAKE).sim("analyze in").prints(&["puffer, c/2 orthogonal; it moves (10, 0) in 20"]).ok();
    pattern(GUN).sim("watch in --delay 0 -g 700").says(&["gun, period 30"]).ok();
}

#[test]
fn the_last_population_of_a_gun_is_known_without_stepping_there() {
    let periods = 1_000_000_000_000_u64;
    assert_eq!(verdict(&pattern(GUN), &format!("in -g {}", 30 * periods))["population"], 36 + 5 * periods);
    pattern("2A$A").sim("analyze in --rule /2/3 -g 18e18").exits(0).prints(&["36000000000000000005 cells"]);
}

#[test]
fn debris_ships_and_more_streams_do_not_hide_a_gun_or_change_its_period() {
    let debris = at(-40, 20, FIGURE_EIGHT);
    let ship_alongside = at(20, 40, GLIDER);
    let ship_ahead = at(614, 600, GLIDER);
    let ship_leaving = at(-40, -20, "bo2bo$o$o3bo$4o");
    let second_gun = mirrored_gun(-60, 0);
    let sandbox = gun_with(&[debris, ship_alongside, ship_ahead, ship_leaving, second_gun]);
    assert_eq!(source(&sandbox, "in"), PERIOD_30_GUN);
}

#[test]
fn a_stream_with_something_in_its_way_is_no_gun_yet() {
    let far = 1_000_000_000;
    let oncoming_glider = at(far + 14, far, "3o$o$bo");
    let crossing_glider = at(far, 0, "bo$o$3o");
    for obstacle in [at(far + 14, far, BLOCK), oncoming_glider, crossing_glider, mirrored_gun(far, 0)] {
        assert_eq!(source(&gun_with(&[obstacle]), "in -g 2000"), NOT_SHOWN);
    }
    assert_eq!(source(&gun_with(&[at(far, -far, BLOCK)]), "in -g 2000"), PERIOD_30_GUN);

    let with_eater = gun_with(&[at(614, 600, EATER)]);
    assert_eq!(source(&with_eater, "in -g 2000"), NOT_SHOWN);
    assert_eq!(source(&with_eater, "in"), "oscillator - 30 - -");
}

#[test]
fn a_puffer_with_something_in_its_way_is_no_puffer_yet() {
    let towards_block = pattern(&format!("{SPACE_RAKE}$1000000b2o$1000000b2o"));
    assert_eq!(source(&towards_block, "in -g 2000"), NOT_SHOWN);
}

#[test]
fn other_families_of_rules_and_grids_have_their_guns_and_puffers_too() {
    for (body, rule, expected) in [
        ("A$2A", "/2/3", "unsettled puffer 1 -1 0"),
        ("2A$BA", "/2/3:T0,8", "unsettled gun 8 0 0"),
        ("o$2o", "B2/S:P0,7", "unsettled puffer 4 -4 0"),
        ("o2bo$o$4bo2$2o", "B026/S1", "unsettled puffer 16 8 8"),
        ("b2o$2bo$2o", "R2,C0,M0,S0..3,B3..3,NM:T0,9", "unsettled puffer 4 -8 0"),
        (GUN, "B0123478/S01234678", PERIOD_30_GUN),
        (BLINKER_PUFFER, "B3/S23:T0,40", "unsettled puffer 8 -4 0"),
        // The gliders would reach the strip's wall.
        (GUN, "B3/S23:P0,100000", NOT_SHOWN),
    ] {
        assert_eq!(source(&pattern(body), &format!("in -g 1000 --rule {rule}")), expected, "{rule}");
    }
}

#[test]
fn what_is_proven_early_still_holds_after_any_collision_would_have_come() {
    let mut rng = Rng::new(27);
    let mut proven = 0;
    for _ in 0..12 {
        let distance = 400 + rng.below(200) as i64;
        let aside = if rng.one_in(2) { rng.below(8) } else { rng.below(1000) } as i64;
        let sandbox = gun_with(&[at(distance + 10 + aside, distance, rng.pick(&[BLOCK, EATER, "3o$o$bo"]))]);
        if verdict(&sandbox, "in -g 1200")["growth_kind"].is_null() {
            continue;
        }
        proven += 1;
        let generations = 4000 + rng.below(60);
        let stepped = sandbox.sim(&format!("-i in -o - -g {generations}")).ok();
        let population = stepped.lines().filter(|line| !line.starts_with('#')).count();
        assert_eq!(verdict(&sandbox, &format!("in -g {generations}"))["population"], population);
    }
    assert!((1..12).contains(&proven), "{proven}");
}
