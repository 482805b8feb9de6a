//! A right file is never failed, a wrong one never passed, and a failure of ours is no verdict.

use super::check;
use crate::support::patterns::GLIDER_RLE;
use crate::support::{Sandbox, run};

/// A program that only copies its input.
const COPY: &str = "--command 'cp {input} {output}'";

#[test]
fn an_output_that_is_laid_out_like_the_input_is_right() {
    for (start, actual) in [
        ("0 1 0\n0 1 0\n0 1 0\n", "0 0 0 \n1 1 1 \n0 0 0 \n"),
        ("0 1 0\n0 1 0\n0 1 0\n", "000\n111\n000\n"),
        ("0,1,0\n0,1,0\n0,1,0\n", "0, 0, 0\n1, 1, 1\n0, 0, 0\n"),
        ("1,1,\n1,0,\n", "1,1,\n1,1,\n"),
        ("Step 0\n010\n010\n010\n", "Step 1\n000\n111\n000\n"),
        (" 0 1 0\n 0 1 0\n 0 1 0\n", " 0 0 0\n 1 1 1\n 0 0 0\n"),
        ("3 3\n0 1 0\n0 1 0\n0 1 0\n", "0 0 0\n1 1 1\n0 0 0\n"),
        ("3 3\n. * .\n. * .\n. * .\n", "3 3\n. . .\n* * *\n. . .\n"),
        ("0.0 1.0 0.0\n0.0 1.0 0.0\n0.0 1.0 0.0\n", "0.0 0.0 0.0\n1.0 1.0 1.0\n0.0 0.0 0.0\n"),
        (",0,1,2\n0,0,1,0\n1,0,1,0\n2,0,1,0\n", ",0,1,2\n0,0,0,0\n1,1,1,1\n2,0,0,0\n"),
    ] {
        assert_eq!(check(start, actual, "-g 1").ok(), "actual: right\n", "{actual}");
    }
    let start = "0 1 0\n0 1 0\n0 1 0\n";
    for actual in
        ["0,0,0\n1,1,1\n0,0,0\n", "Step 1\n0 0 0\n1 1 1\n0 0 0\n", "0.0 0.0 0.0\n1.0 1.0 1.0\n0.0 0.0 0.0\n"]
    {
        check(start, actual, "-g 1").exits(1).prints(&["wrong layout"]);
    }
    check(start, "0 0 0\n1 1 1\n0 0 1\n", "-g 1").exits(1).prints(&["1 of 9 cells differs"]);
}

#[test]
fn a_program_gets_every_input_with_the_separators_of_the_given_one() {
    let sandbox = Sandbox::with_input("0 1 0\n0 1 1\n0 1 0\n");
    sandbox.write("mine", "grep -q ' ' $1 && $SIM -i $1 -o $2 -g 3 --separator space");
    let command = "-i in -g 3 --command 'sh mine {input} {output}'";
    sandbox.sim(&format!("check {command} --rows 9 --cols 9")).exits(0);
    sandbox.sim(&format!("scale {command} --rows 9 --cols 9 -p 1 --runs 1")).exits(0);
}

#[test]
fn a_copy_of_a_glider_fails_and_a_program_that_gives_the_position_passes() {
    let sandbox = Sandbox::with_input(GLIDER_RLE);
    sandbox.sim(&format!("check -i in {COPY}")).exits(1).prints(&["position"]).says(&["only moves"]);
    sandbox.sim("check -i in --actual in").exits(1).prints(&["gives no position"]);
    sandbox
        .sim("grade in -i in --command 'sh -c \"cp $1 $2\" {program} {input} {output}'")
        .exits(1)
        .prints(&["position"]);
    sandbox.write("mine", "$SIM -i $1 -o $2 -g ${3:-100}");
    sandbox.sim("check -i in --command 'sh mine {input} {output}'").exits(0);
    // After one generation the cells alone tell.
    sandbox.write("mine", "$SIM -i $1 -o - -g $3 | grep -v CXRLE > $2");
    sandbox.sim("check -i in --command 'sh mine {input} {output} {generations}'").exits(0);
}

#[test]
fn a_position_counts_on_a_tube_too() {
    let start = "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:T0,20\nbo$2bo$3o!\n";
    check(start, start, "-g 8").exits(1).prints(&["at 0, 0, and they should be at 2, 2"]);
    check(start, &run(start, "-g 8").ok(), "-g 8").exits(0);
}

#[test]
fn an_input_that_comes_back_unchanged_tests_no_program() {
    for start in ["010\n010\n010\n", "x = 2, y = 2\n2o$2o!\n"] {
        let sandbox = Sandbox::with_input(start);
        sandbox.sim(&format!("check -i in {COPY}")).refuses(&["comes back unchanged", "-g"]);
        sandbox
            .sim("grade in -i in --command 'sh -c \"cp $1 $2\" {program} {input} {output}'")
            .refuses(&["comes back unchanged"]);
        sandbox.sim(&format!("scale -p 1 -i in --rows 5 --cols 5 {COPY}")).refuses(&["comes back unchanged"]);
        sandbox.sim("check -i in --actual in").exits(0).prints(&["so is a copy of the input"]);
    }
    let sandbox = Sandbox::with_input("010\n010\n010\n");
    sandbox.write("other", "011\n010\n000\n");
    sandbox.sim(&format!("check -i in other {COPY}")).exits(1).prints(&["right in 1 of 2 runs"]);
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_is_our_failure_and_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.sim("random --rows 2000 --cols 2000 --seed 1 -o in").ok();
    sandbox.sim("-i in -o right -g 1 --separator space").ok();
    let check_within = |megabytes: usize| {
        sandbox.shell(&format!("ulimit -d {megabytes}000; $SIM check -i in --actual right -g 1"))
    };
    // The limit rises until it is enough, so that memory runs out at each stage of the check in turn.
    let mut megabytes = 6;
    let mut ran = check_within(megabytes).exits(3);
    while ran.status.code() == Some(3) {
        assert_eq!(ran.says(&["memory"]).out, "");
        megabytes += 6;
        assert!(megabytes < 200, "no limit is enough");
        ran = check_within(megabytes);
    }
    ran.exits(1).prints(&["the right cells in the wrong layout"]);
}

#[test]
fn a_file_that_claims_a_huge_grid_is_the_students_fault() {
    check("5 5 1\n2 2\n", "2000000 2000000 1\n2 2\n", "-g 0").exits(1).prints(&["it has 2000000 rows"]);
    check(GLIDER_RLE, "o2000000000$2000000000bo!", "-g 1").exits(1).prints(&["span 2000000001 rows"]);
}

/// The Life 1.06 file `text`, with each cell one column further east.
fn moved_east(text: &str) -> String {
    let mut moved = String::from("#Life 1.06\n");
    for line in text.lines().skip(1) {
        let (x, y) = line.split_once(' ').unwrap();
        moved += &format!("{} {y}\n", x.parse::<i64>().unwrap() + 1);
    }
    moved
}

#[test]
fn a_pattern_that_spans_billions_of_cells_is_compared_by_its_live_ones() {
    let start = "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n900000 900000\n900001 900000\n900002 900000\n";
    let right = run(start, "-g 9").ok();
    assert_eq!(check(start, &right, "-g 9").ok(), "actual: right\n");
    let wrong = right.replace("900001 900000\n", "900000 900000\n");
    check(start, &wrong, "-g 9").exits(1).prints(&["2 of 8", "row 899998, column 899999", "^^"]);
    check(start, start, "-g 9").exits(1).prints(&["wrong size"]);
    check(start, &moved_east(&right), "-g 9").exits(1).prints(&["the right cells at"]);
}

#[test]
fn a_grid_that_covers_only_some_entries_says_how_many() {
    let ran =
        Sandbox::new().sim("check --rule cs3361-spring2026 -g 0 --command 'cp {input} {output}'").exits(0);
    let said = ran.prints(&["55 x 55 grid that tries ", " of the rule's "]).out;
    assert!(!said.contains("covering"), "{said}");
}
