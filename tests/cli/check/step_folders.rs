//! `check --steps` judges a folder with a file for each generation.

use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::{LIFE, OX_RULE, OracleRule};

use super::start;
use crate::support::patterns::GLIDER_RLE;
use crate::support::{Sandbox, public_file};

/// `ox` with one entry wrong.
const MISTAKEN: OracleRule = OracleRule {
    next: |cell, sums| if cell == b'X' && sums.sum == 4 { b'x' } else { (OX_RULE.next)(cell, sums) },
    ..OX_RULE
};

#[test]
fn steps_find_the_first_wrong_generation_and_its_table_entries() {
    let sandbox = Sandbox::with_input(start());
    sandbox.sim("-i in -o out -g 12 --snapshots steps").ok();
    sandbox.sim("check --steps steps").exits(0).prints(&["right in 12 files, from generation 1 to 12"]);
    let wrong = MISTAKEN.run(&start(), 1, Dead);
    let right = OX_RULE.run(&start(), 1, Dead);
    let times = wrong.bytes().zip(right.bytes()).filter(|(wrong, right)| wrong != right).count();
    sandbox.write("steps/time_step_1.dat", wrong);
    let entry = format!("`X` with sum +4 became `x` {times} times; the rule says `.`");
    sandbox.sim("check -i in --steps steps").exits(1).prints(&[
        "the first wrong generation is 1",
        &entry,
        "no known mistake",
    ]);
    for step in 2..=12 {
        sandbox.write(&format!("steps/time_step_{step}.dat"), MISTAKEN.run(&start(), step, Dead));
    }
    sandbox.sim("check --steps steps").exits(1).prints(&["likely cause:", &entry]);
}

#[test]
fn steps_go_by_the_rule_and_the_edges_of_their_record() {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix("abc", 9, 9));
    sandbox.sim("-i in -o out -g 3 --snapshots named --rule cs3361-fall2023 --edges wrap").ok();
    sandbox.sim("check --steps named").exits(0);
    sandbox.sim("check --steps named --edges dead").exits(1).prints(&["the other kind of edge"]);
    sandbox.shell("$SIM rules cs3361-fall2023 | sed 's/% 2/% 3/' > own.toml").ok();
    sandbox.sim("-i in -o out -g 3 --snapshots own --rule own.toml").ok();
    sandbox.sim("check --steps own").refuses(&["give its file with --rule"]);
    sandbox.sim("check --steps own --rule own.toml").exits(0);
}

#[test]
#[ignore = "needs ../shared"]
fn the_steps_of_spring_2024_are_found_to_follow_their_rule() {
    let folder = public_file("course/spring2024/six_by_six");
    Sandbox::new()
        .sim(&format!("check --steps {}", folder.display()))
        .exits(1)
        .prints(&["it is right for cs3361-spring2024"]);
}

#[test]
fn a_folder_of_copies_of_a_glider_is_wrong_from_its_first_step() {
    let sandbox = Sandbox::new();
    for step in [0, 4, 8, 12] {
        sandbox.write(&format!("steps/time_step_{step}.dat"), GLIDER_RLE);
    }
    sandbox.sim("check --steps steps").exits(1).prints(&["the first wrong generation is 4,"]);
}

/// A sandbox with a grid of Life in `in`, and a folder `steps` with these `files`.
/// Each is given as its name and the generation that it really holds.
fn steps(files: &[(&str, u64)]) -> Sandbox {
    let start = Rng::new(1).matrix("01", 12, 12);
    let sandbox = Sandbox::with_input(&start);
    for &(name, generation) in files {
        sandbox.write(&format!("steps/{name}"), LIFE.run(&start, generation, Dead));
    }
    sandbox
}

#[test]
fn steps_are_checked_under_any_usual_name_and_other_files_are_named() {
    for name in ["time_step_4.txt", "Time_Step_4.dat", "timestep004", "time-step-4.DAT"] {
        let sandbox = steps(&[("time_step_0.dat", 0), ("time_step_1.dat", 1), (name, 3)]);
        sandbox.sim("check --steps steps").exits(1).prints(&["the first wrong generation is 4", name]);
        sandbox.sim(&format!("check --steps steps --csv steps/{name}")).exits(2);
    }
    let sandbox =
        steps(&[("time_step_0.dat", 0), ("time_step_1.dat", 1), ("gen_2.dat", 0), ("time_step_2_1.dat", 0)]);
    let ran = sandbox.sim("check --steps steps -q").exits(0).prints(&["other files were not checked"]);
    ran.says(&["gen_2.dat, time_step_2_1.dat"]);
}

#[test]
fn a_first_step_after_0_is_trusted_only_if_the_record_vouches_for_it() {
    let sandbox = steps(&[("time_step_1.dat", 2), ("time_step_2.dat", 3)]);
    sandbox.sim("check --steps steps").refuses(&["generation 1", "-i"]);
    sandbox.sim("check --steps steps -i in").exits(1).prints(&["the first wrong generation is 1"]);
    sandbox.sim("-i in -o out -g 9 --snapshots kept --keep 2").ok();
    sandbox.sim("check --steps kept").exits(0);
    sandbox.shell("cp in kept/time_step_8.dat; $SIM check --steps kept").refuses(&["generation 8"]);
}

#[test]
fn the_record_gives_the_grid_that_the_run_had() {
    let placed = format!("#CXRLE Pos=-4,1\n{GLIDER_RLE}");
    for (start, options) in [
        (GLIDER_RLE, "--rows 12 --cols 14"),
        (&placed, "--rows 12 --cols 14 --edges wrap"),
        (&placed, "--rule B3/S23:T14,12"),
        ("010\n001\n111\n", "--rows 12 --cols 14"),
        ("x = 4, y = 3, rule = B013/S12\nb2o$2obo$bo!\n", ""),
    ] {
        let sandbox = Sandbox::with_input(start);
        sandbox.sim(&format!("-i in -o out -g 9 --every 3 --snapshots steps {options}")).ok();
        sandbox.sim("check --steps steps -i in").exits(0).prints(&["right in 4 files"]);
        sandbox.sim("check --steps steps").exits(0).prints(&["right in 3 files"]);
    }
    let sandbox = Sandbox::with_input("010\n001\n111\n");
    sandbox.sim("-i in -o out -g 9 --snapshots steps --rule B3/S23:K6*,6").ok();
    sandbox.sim("check --steps steps").refuses(&["klein-bottle", "--rule"]);
    sandbox.sim("check --steps steps --rule B3/S23:K6*,6").exits(0);
}
