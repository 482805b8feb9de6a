//! Random patterns follow the reference, under every kind of rule and with or without workers.

use sim_model::Topology;
use sim_model::grid::Point;
use sim_test_support::Rng;

use super::model::{Universe, any_topology, transition_of};
use crate::support::patterns::GLIDER_RLE;
use crate::support::{Sandbox, run};

/// One rule of each kind, with and without B0.
const RULES: [&str; 12] = [
    "B3/S23",
    "B2/S34H",
    "B026/S15",
    "B0123478/S34678",
    "B013/S2V",
    "345/2/4",
    "ox",
    "cs3361-spring2026",
    "B2-a/S12",
    "B01c3/S2-k4",
    "W30",
    "R3,C4,M1,S8..18,B7..12,NC",
];

/// The RLE file of a `universe`, whose rule is called `rule`.
fn rle(universe: &Universe, rule: &str) -> String {
    let Universe { transition, topology, cells, generation } = universe;
    let suffix = match topology {
        Topology::Strip { wraps: true, rows, cols } => format!(":T{cols},{rows}"),
        Topology::Strip { wraps: false, rows, cols } => format!(":P{cols},{rows}"),
        _ => String::new(),
    };
    let letters = if transition.states() == 2 { "bo" } else { ".ABCDEFG" };
    let mut body = String::new();
    for row in cells.cells().chunks(cells.cols().max(1)) {
        body.extend(row.iter().map(|&state| char::from(letters.as_bytes()[usize::from(state)])));
        body += "$\n";
    }
    let Point { x, y } = cells.origin();
    let header = format!("x = {}, y = {}, rule = {rule}{suffix}", cells.cols(), cells.rows());
    format!("#CXRLE Pos={x},{y} Gen={generation}\n{header}\n{body}!\n")
}

#[test]
fn every_kind_of_rule_follows_the_reference_at_any_worker_count() {
    let rng = &mut Rng::new(3);
    for rule in RULES.repeat(4) {
        let topology = any_topology(rng);
        let universe = Universe::random(rng, transition_of(rule), topology);
        // The reference is slower at a larger radius, and the pattern spreads faster.
        let generations = 1 + rng.below(80 / universe.transition.radius().pow(2)) as u64;
        let start = rle(&universe, rule);
        let options = format!("-g {generations} -p {}", rng.pick(&[1, 2, 7]));
        let expected = run(rle(&universe.after(generations), rule), "-g 0").ok();
        assert_eq!(run(&start, &options).ok(), expected, "{options} on\n{start}");
    }
}

#[test]
fn b0_and_strips_resume_from_an_odd_generation() {
    let rng = &mut Rng::new(4);
    let strip = Topology::Strip { wraps: false, rows: 9, cols: 0 };
    let tube = Topology::Strip { wraps: true, rows: 9, cols: 0 };
    for (rule, topology, format) in [
        ("B026/S15", Topology::Plane, "rle"),
        ("B026/S15", Topology::Plane, "life106"),
        ("B026/S15", strip, "cells"),
        ("B0123478/S34678", tube, "rle"),
        ("345/2/4", strip, "rle"),
    ] {
        let universe = Universe::random(rng, transition_of(rule), topology);
        let start = run(rle(&universe, rule), &format!("-g 0 --to {format}")).ok();
        let sandbox = Sandbox::with_input(&start);
        let job = "-i in -o - --snapshots steps --every 5 --resume";
        sandbox.sim(&format!("{job} -g 15")).ok();
        let resumed = sandbox.sim(&format!("{job} -g 32")).says(&["resuming from generation 15"]).ok();
        assert_eq!(resumed, run(&start, "-g 32").ok());
    }
}

#[test]
fn b0_with_more_states_needs_a_bounded_grid() {
    run(GLIDER_RLE, "--rule 23/03/3").refuses(&["B0", "--rows and --cols"]);
}

#[test]
fn a_format_that_loses_the_phase_of_a_flashing_background_gets_a_warning() {
    let sandbox = Sandbox::with_input("x = 3, y = 1, rule = B013/S23\n3o!\n");
    for (options, warns) in
        [("-g 3 -o out.pbm", true), ("-g 2 -o out.pbm", false), ("-g 3 -o out.rle", false)]
    {
        assert_eq!(sandbox.sim(&format!("-i in {options}")).exits(0).err.contains("odd generations"), warns);
    }
}

#[test]
fn worker_processes_take_a_large_busy_pattern_and_not_a_small_one() {
    let soup = Rng::new(5).matrix("....A", 1400, 1500).replace('\n', "$\n");
    // Under a quick rule, sending the cells would take longer than stepping them. Many states make it slow enough.
    let sandbox = Sandbox::with_input(format!("x = 1500, y = 1400, rule = 345/2/150\n{soup}!"));
    // Steps of two generations are too short to be worth starting workers for.
    let without_workers = sandbox.sim("-i in -o - -g 130 --populations counts.csv --every 2").ok();
    for options in ["-p 3", "-p 4 --transport pipe --halo-depth 3"] {
        assert!(
            sandbox.sim(&format!("-i in -o - -g 130 --engine tiles --report report {options}")).ok()
                == without_workers
        );
        assert!(sandbox.json("report")["workers"][2]["messages"].as_u64() > Some(0));
    }
    sandbox.write("in", GLIDER_RLE);
    sandbox.sim("-i in -o out -g 1000 -p 3 --engine tiles --report report").ok();
    let report = sandbox.json("report");
    assert_eq!(report["engine"], "tiles");
    assert_eq!(report["rows"], 3);
    assert_eq!(report["workers"], serde_json::json!([]));
    assert!(report["seconds"]["step"].as_f64() > Some(0.0));
}

/// The box around the two soups is too large for the workers, so their tiles go to the pool of threads.
#[test]
fn busy_regions_far_apart_give_the_same_cells_on_any_number_of_threads() {
    let soup = Rng::new(6).matrix("..A", 1100, 2000).replace('\n', "$\n");
    let sandbox = Sandbox::with_input(format!("x = 2000, y = 1002200, rule = /2/3\n{soup}1000000${soup}!"));
    let on_one = sandbox.sim("-i in -o - -g 12").ok();
    assert!(sandbox.sim("-i in -o - -g 12 -p 4 --engine tiles --report report").ok() == on_one);
    assert_eq!(sandbox.json("report")["workers"], serde_json::json!([]));
}
