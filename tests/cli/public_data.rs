//! Courses' published results are reproduced, and public patterns run. The files are in `../shared/data`.

use std::fs;
use std::path::Path;

use itertools::iproduct;

use crate::support::{Ran, Sandbox, public_file};

/// Runs `sim` on the file `input`, and has the result written to standard output.
fn sim(input: &Path, options: &str) -> Ran {
    Sandbox::new().sim(&format!("-i '{}' -o - {options}", input.display()))
}

/// The rows of a matrix file, whatever its line ends.
fn rows_of(path: &Path) -> Vec<String> {
    fs::read_to_string(path).unwrap().split_whitespace().map(String::from).collect()
}

/// Asserts that `rule` reproduces each of the `published_steps` files in a folder of the course's.
fn assert_reproduces(folder: &str, rule: &str, published_steps: usize) {
    let published = |generation: usize| public_file(&format!("course/{folder}/time_step_{generation}.dat"));
    let generations: Vec<usize> = (0..=100).filter(|&generation| published(generation).exists()).collect();
    assert_eq!(generations.len(), published_steps, "{folder}");
    let every = generations[1];
    let last = generations[published_steps - 1];
    for (workers, transport) in iproduct!([1, 2, 3, 7, 16], ["shm", "pipe"]) {
        let sandbox = Sandbox::new();
        let options = format!("--rule {rule} -g {last} -p {workers} --transport {transport} --every {every}");
        sandbox.sim(&format!("-i '{}' -o out --snapshots steps {options}", published(0).display())).ok();
        assert_eq!(rows_of(&sandbox.path("out")), rows_of(&published(last)), "{folder} {options}");
        for &generation in &generations {
            let snapshot = sandbox.path(&format!("steps/time_step_{generation}.dat"));
            assert_eq!(
                rows_of(&snapshot),
                rows_of(&published(generation)),
                "{folder} {options} step {generation}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_course_run_is_reproduced_step_by_step() {
    assert_reproduces("fall2024/six_by_six_v2", "ox", 101);
    assert_reproduces("fall2024/student_1000x100", "ox", 2);
    assert_reproduces("2025/six_by_six", "cs3361-2025", 101);
    assert_reproduces("spring2026/ten_by_ten", "cs3361-spring2026", 101);
    assert_reproduces("spring2024/six_by_six", "cs3361-spring2024", 101);
    assert_reproduces("fall2020/20x40", "cs3361-fall2020", 2);
    assert_reproduces("fall2022/10x20", "cs3361-fall2022", 2);
    assert_reproduces("fall2023/pdf_5x5", "cs3361-fall2023", 5);
}

#[test]
#[ignore = "needs ../shared"]
fn every_course_input_is_read_whole() {
    for entry in fs::read_dir(public_file("inputs")).unwrap() {
        let path = entry.unwrap().path();
        // A file's name starts with its term, as in `fall2023-...`.
        let term = path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap();
        let written = sim(&path, &format!("--rule cs3361-{term} -g 0 -p 3")).ok();
        assert!(written.lines().eq(rows_of(&path)), "{path:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_pattern_runs() {
    for entry in fs::read_dir(public_file("patterns")).unwrap() {
        let path = entry.unwrap().path();
        let ran = sim(&path, "-g 30");
        match path.file_name().unwrap().to_str().unwrap() {
            "handout-sample.txt" => {
                ran.refuses(&["25 rows", "only 22", "--pad"]);
                assert_eq!(sim(&path, "--pad").says(&["3 missing rows"]).ok().lines().count(), 27);
                assert_eq!(
                    Sandbox::new().sim(&format!("watch '{}' -g 0", path.display())).ok().lines().count(),
                    25
                );
            }
            name => assert!(ran.ok() == sim(&path, "-g 30 -p 3").ok(), "{name}"),
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ice_nine_is_first_full_at_generation_435374() {
    let is_full = |generations: u32| {
        !sim(&public_file("patterns/ice-nine.rle"), &format!("-g {generations} --to matrix"))
            .ok()
            .contains('0')
    };
    assert!(!is_full(435_373));
    assert!(is_full(435_374));
}

#[test]
#[ignore = "needs ../shared"]
fn bristols_image_after_100_generations_is_reproduced_byte_for_byte() {
    let start = public_file("course/bristol/64x64.pgm");
    let end = public_file("course/bristol/64x64x100.pgm");
    let large = public_file("course/bristol/512x512.pgm");
    let sandbox = Sandbox::new();
    for workers in [1, 2, 3, 7, 16] {
        let job = format!("$SIM --edges wrap -p {workers}");
        sandbox.shell(&format!("{job} -i {start:?} -o out.pgm && cmp out.pgm {end:?}")).ok();
        // The workers read this one themselves, unless it is piped.
        sandbox
            .shell(&format!("{job} -i {large:?} -o out && cat {large:?} | {job} -i - -o - | cmp - out"))
            .ok();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn swarthmores_files_run_for_the_generations_that_they_ask() {
    assert_eq!(
        sim(&public_file("course/swarthmore/oscillator.txt"), "").ok(),
        "20\n20\n19\n3\n8 9\n9 9\n10 9\n"
    );
    // Two blinkers and a block, all across the edges.
    let expected = "15\n15\n11\n10\n2 0\n3 0\n4 0\n9 0\n9 14\n10 0\n10 14\n14 4\n14 5\n14 6\n";
    assert_eq!(sim(&public_file("course/swarthmore/testedges.txt"), "--edges wrap -p 3").ok(), expected);
}

#[test]
#[ignore = "needs ../shared"]
fn bristols_ten_thousand_populations_come_out_at_several_process_counts() {
    let start = public_file("course/bristol/64x64.pgm");
    let published = fs::read_to_string(public_file("course/bristol/64x64.csv")).unwrap();
    for workers in [1, 3, 8] {
        let job = format!("-i {start:?} -o out -g 10000 --edges wrap -p {workers} --populations -");
        let counted = Sandbox::new().sim(&job).ok();
        assert_eq!(counted.lines().count(), 10_002);
        // Both have a heading, and only ours has generation 0.
        assert!(counted.lines().skip(2).eq(published.lines().skip(1)), "at -p {workers}");
    }
}
