//! Billions of generations, and patterns that are too large to expand.

use sim_io::format::{Format, ReadOptions, Source, estimated_bytes};
use sim_model::grid::Quadtree;
use sim_test_support::Rng;

use crate::support::patterns::{ACORN, GLIDER, GLIDER_RLE, GUN, pattern, tower};
use crate::support::{Sandbox, run};

/// One cell grows into a full square, of side 2g + 1 at generation g.
const SQUARE: &str = "x = 1, y = 1, rule = B12345678/S012345678\no!\n";

fn last_population(sandbox: &Sandbox, options: &str) -> u128 {
    let counts = sandbox.sim(&format!("-i in -o out.mc --populations - --every 2^63 {options}")).ok();
    counts.lines().last().unwrap().split(',').nth(1).unwrap().parse().unwrap()
}

#[test]
fn famous_patterns_have_their_known_populations_after_any_number_of_generations() {
    for engine in ["auto", "hashlife"] {
        assert_eq!(last_population(&pattern(ACORN), &format!("-g 2^30 --engine {engine}")), 633);
        let gliders = 33_333_333_333_333_331;
        let options = format!("-g {} --engine {engine}", 30 * gliders);
        assert_eq!(last_population(&pattern(GUN), &options), 36 + 5 * gliders);
    }
}

#[test]
fn a_population_past_2_to_the_64_is_exact_in_the_table_the_chart_and_after_a_resume() {
    let sandbox = Sandbox::with_input(SQUARE);
    assert_eq!(last_population(&sandbox, "-g 1e18"), (2 * 10_u128.pow(18) + 1).pow(2));
    sandbox.sim("-i in -o out.mc -g 2^60 --every 2^58 --populations chart.svg").ok();
    assert!(sandbox.read("chart.svg").contains(">4e36<"));

    let job = "-i in -o out.mc --every 1e12 --populations - --snapshots steps --resume --keep 2";
    sandbox.sim(&format!("{job} -g 2e12")).ok();
    let counts =
        sandbox.sim(&format!("{job} -g 3e12")).says(&["resuming from generation 2000000000000"]).ok();
    let row = |generation: u128| format!("{generation},{}\n", (2 * generation + 1).pow(2));
    let rows: String = (0..4).map(|index| row(index * 10_u128.pow(12))).collect();
    assert_eq!(counts, format!("generation,population\n{rows}"));
    assert_eq!(sandbox.visible("steps"), ["time_step_2000000000000.mc", "time_step_3000000000000.mc"]);
    assert_eq!(sandbox.read("out.mc"), run(SQUARE, "-g 3e12 --to macrocell").ok());
}

#[test]
fn a_glider_flies_to_the_limit_and_no_further() {
    const LIMIT: i64 = 1 << 61;
    let flown = run(GLIDER_RLE, &format!("-g {}", 4 * (LIMIT - 2))).ok();
    assert!(flown.starts_with(&format!("#CXRLE Pos={0},{0} ", LIMIT - 2)), "{flown}");
    // Turned round, it flies to the opposite corner.
    let back = run("x = 3, y = 3\n3o$o$bo!\n", "-g 2^63").ok();
    assert!(back.starts_with(&format!("#CXRLE Pos=-{LIMIT},-{LIMIT} ")), "{back}");
    for (start, engine) in itertools::iproduct!([&flown, &back], ["auto", "tiles", "hashlife"]) {
        let sandbox = Sandbox::with_input(start);
        sandbox.write("out", "older");
        sandbox.sim(&format!("-i in -o out -g 4 --engine {engine}")).exits(3).says(&["limit of 2^61"]);
        assert_eq!(sandbox.read("out"), "older");
    }
    run(GLIDER_RLE, "-g 18446744073709551615").exits(3).says(&["limit of 2^61"]);
}

#[test]
fn a_result_too_large_for_its_format_is_refused_with_the_way_out() {
    let sandbox = Sandbox::with_input(SQUARE);
    sandbox.write("out.rle", "older");
    for output in ["out.rle", "out.rle.gz", "out.lif", "out.cells", "out.pbm", "-"] {
        sandbox.sim(&format!("-i in -o {output} -g 1e9")).refuses(&["format", "--to macrocell"]);
    }
    assert_eq!(sandbox.list(""), ["in", "out.rle"]);
    assert_eq!(sandbox.read("out.rle"), "older");
    // Gliders far apart have a small RLE, and an enormous bounding box.
    pattern(ACORN).sim("-i in -o out.cells -g 1e9").refuses(&[
        "would take about",
        "cells format",
        "--to rle",
    ]);
    assert!(pattern(ACORN).sim("-i in -o - -g 1e9").ok().len() < 5000);
}

#[test]
fn the_estimate_of_an_rle_file_is_seldom_much_too_high_and_never_too_low() {
    let soup = Rng::new(1).matrix("bo", 300, 300).replace('\n', "$");
    for (body, generations) in [(GUN, 1 << 18), (ACORN, 1 << 30), (&soup, 0), (&soup, 1000)] {
        let sandbox = pattern(body);
        sandbox.sim(&format!("-i in -o out.rle -g {generations}")).ok();
        let source = Source::open(&sandbox.path("out.rle")).unwrap();
        let cells = source.read_cells(&ReadOptions::default()).unwrap().cells.into_sparse().unwrap();
        let estimate = estimated_bytes(&Quadtree::from_sparse(&cells).unwrap(), Format::Rle) as usize;
        let bytes = sandbox.read("out.rle").len();
        assert!((bytes..3 * bytes).contains(&estimate), "{estimate} for {bytes} at {generations}");
    }
}

#[test]
fn a_gif_takes_the_last_generation_there_is_and_refuses_absurdly_many_frames() {
    let blinker = pattern("3o");
    blinker.sim("-i in -o out.gif -g 18446744073709551615 --every 2^63").ok();
    assert_eq!(blinker.gif("out.gif").len(), 3);
    blinker.sim("-i in -o out.gif -g 1e15").refuses(&["frames", "--every"]);
}

#[test]
fn a_macrocell_file_that_golly_will_not_open_gets_a_warning() {
    for (rule, warns) in [("B03/S23", true), ("R2,C0,M1,S4..11,B3..9,NM", true), ("B36/S23", false)] {
        let ran = run(GLIDER_RLE, &format!("-g 2 --rule {rule} --to macrocell")).exits(0);
        assert_eq!(ran.err.contains("Golly opens no macrocell"), warns, "{rule}");
    }
}

#[test]
fn a_huge_macrocell_file_goes_in_and_out_without_being_expanded() {
    // These are 2^100 blocks, which never change.
    let sandbox = Sandbox::with_input(tower(53, "N N N N"));
    sandbox.shell("ulimit -v 262144; $SIM -i in -o out.mc -g 1e15").ok();
    assert_eq!(
        sandbox.read("out.mc"),
        sandbox.read("in").replace("[M2]", "[M2] (sim)\n#R B3/S23\n#G 1000000000000000")
    );
    assert_eq!(last_population(&sandbox, "-g 7"), 1 << 102);
}

#[test]
fn pictures_of_a_huge_pattern_show_its_shape() {
    // Only the north-west and the south-east quarter of each node have cells, so they lie along the diagonal.
    let sandbox = Sandbox::with_input(tower(50, "N 0 0 N"));
    sandbox.sim("-i in -o out.png -g 1e12").ok();
    let image = sandbox.png("out.png");
    let dead = image.pixels[image.width - 1];
    let lit: Vec<usize> = (0..image.pixels.len()).filter(|&index| image.pixels[index] != dead).collect();
    assert!(image.width == image.height && lit.len() >= image.width * 9 / 10);
    assert!(lit.iter().all(|index| (index / image.width).abs_diff(index % image.width) < 3));

    sandbox.write("in", SQUARE);
    sandbox.sim("-i in -o out.gif -g 2^40 --every 2^39").ok();
    let lit_pixels = |image: &crate::support::images::Image| {
        image.pixels.iter().filter(|&&pixel| pixel != image.pixels[0]).count() as f64
    };
    let lit: Vec<f64> = sandbox.gif("out.gif").iter().map(|frame| lit_pixels(&frame.image)).collect();
    assert!(lit.len() == 3 && lit[0] == 1.0 && (lit[2] / lit[1] - 4.0).abs() < 0.05, "{lit:?}");
}

#[test]
fn every_file_of_a_run_is_the_same_on_each_engine() {
    let sandbox = pattern(&format!("{GUN}20${GLIDER}"));
    let files_on = |engine: &str| {
        let job = format!("-i in --engine {engine} --every 77 --snapshots {engine} --populations counts.csv");
        sandbox.sim(&format!("{job} -g 300 -o out.gif")).ok();
        sandbox
            .sim(&format!("{job} -g 1000 -o out.png --resume"))
            .says(&["resuming from generation 300"])
            .ok();
        let last_snapshot = format!("{engine}/time_step_1000.rle");
        ["out.gif", "out.png", "counts.csv", &last_snapshot].map(|name| sandbox.read_bytes(name))
    };
    let on_tiles = files_on("tiles");
    assert!(files_on("hashlife") == on_tiles && files_on("auto") == on_tiles);
}

#[test]
fn the_report_names_the_engine_that_has_the_cells() {
    let sandbox = pattern(ACORN);
    for (options, engine) in [
        ("-g 1e12", "hashlife"),
        ("-g 1", "tiles"),
        ("-g 1 --engine hashlife", "hashlife"),
        ("-g 1e4 --engine tiles", "tiles"),
        ("--rule life:T0,50", "tiles"),
        ("--rule life:T50,50", "bands"),
        ("--rule life:T50,50 --engine bands", "bands"),
    ] {
        sandbox.sim(&format!("-i in -o out --report report {options}")).ok();
        assert_eq!(sandbox.json("report")["engine"], engine, "{options}");
    }
}

#[test]
fn an_engine_that_cannot_serve_says_why() {
    for (options, phrases) in [
        ("--engine bands", &["need a bounded grid", "--rows and --cols"]),
        ("--engine tiles --rows 9 --cols 9", &["tiles", "bounded grid always runs on the bands"]),
        ("--engine hashlife --rule life:T9,9", &["hashlife", "bounded grid always runs on the bands"]),
        ("--engine hashlife --rule life:T0,9", &["tube", "auto or tiles"]),
        ("--engine hashlife --rule R17,C0,M1,S9..20,B9..20,NM", &["range 17", "up to range 16"]),
    ] {
        run(GLIDER_RLE, options).refuses(phrases);
    }
}

#[test]
fn generations_may_be_written_as_powers_and_with_underscores() {
    for (text, number) in [
        ("1e9", 1_000_000_000_u64),
        ("2^30", 1 << 30),
        ("1_000", 1000),
        ("2.50E3", 2500),
        ("1.000000000000000001e18", 10_u64.pow(18) + 1),
    ] {
        run(GLIDER_RLE, &format!("-g {text}")).exits(0).prints(&[&format!("Gen={number}\n")]);
    }
    for text in ["2^64", "1e20", "1.5", "1.25e1", "1e-3", "e5", "2^", "-1", "ten"] {
        run(GLIDER_RLE, &format!("-g {text}")).refuses(&["whole number", "2^30"]);
    }
}

#[test]
fn analyze_follows_a_pattern_that_outgrows_any_memory() {
    let row = format!("in,unsettled,1000000000000000001,,,,{},", (2 * 10_u128.pow(18) + 3).pow(2));
    Sandbox::with_input(SQUARE)
        .sim("analyze in -g 1_000_000_000_000_000_001 --csv -")
        .exits(0)
        .prints(&[&row]);
}
