//! `sim check`: each diagnosis on a file made wrong in just that way.

mod mistakes;
mod programs;
mod student;
mod verdicts;

use crate::support::oracle::{self, LIFE, OX_RULE, Rule};
use crate::support::{Ran, Rng, Sandbox, assert_has, run};

fn start() -> String {
    Rng::new(1).matrix(".oOxX", 22, 31)
}

fn check(start: &str, actual: &str, options: &str) -> Ran {
    let sandbox = Sandbox::with_input(start);
    sandbox.write("actual", actual);
    sandbox.sim(&format!("check -i in --actual actual {options}"))
}

/// `ox` with one entry wrong.
const MISTAKEN: Rule = Rule {
    next: |cell, sum, outer| if (cell, sum) == (b'X', 4) { b'x' } else { (OX_RULE.next)(cell, sum, outer) },
    ..OX_RULE
};

#[test]
fn a_right_file_passes_whatever_its_line_ends() {
    let right = OX_RULE.run(&start(), 100, false);
    for saved in [right.clone(), right.replace('\n', " \r\n") + "\r\n", right.trim_end().into()] {
        check(&start(), &saved, "").exits(0).prints(&["right"]);
    }
}

#[test]
fn each_known_mistake_is_named_and_no_other() {
    let (start, right) = (start(), OX_RULE.run(&start(), 20, false));
    let mut in_place = oracle::parse(&start);
    for (row, col) in (0..20 * 22 * 31).map(|turn| (turn / 31 % 22, turn % 31)) {
        in_place[row][col] = OX_RULE.cell(&in_place, row, col, false);
    }
    let cells = oracle::parse(&right);
    let transposed = (0..31).map(|col| cells.iter().map(|row| row[col]).collect()).collect();
    let apart = |cuts: &[usize]| {
        cuts.windows(2)
            .map(|band| OX_RULE.run(&start[32 * band[0]..32 * band[1]], 20, false))
            .collect::<String>()
    };
    for (wrong, cause) in [
        (OX_RULE.run(&start, 20, true), "the other kind of edge"),
        (OX_RULE.run(&start, 19, false), "too few generations: it is the right grid after 19"),
        (OX_RULE.run(&start, 21, false), "too many generations: it is the right grid after 21"),
        (oracle::spell(&in_place), "updating in place"),
        (oracle::spell(&transposed), "rows and columns are swapped"),
        (run(&start, "-g 20 --rule cs3361-2025").ok(), "another term's rule: it is right for cs3361-2025"),
        (apart(&[0, 6, 12, 17, 22]), "the bands of 4 workers never exchanged halos"),
        (apart(&[0, 7, 14, 22]), "the bands of 3 workers never exchanged halos"),
    ] {
        let said = check(&start, &wrong, "-g 20").exits(1).prints(&[&format!("likely cause: {cause}")]).out;
        assert!(!said.contains("or else"), "{said}");
    }
}

#[test]
fn random_damage_is_counted_and_placed_and_gets_no_diagnosis() {
    let right = oracle::parse(&OX_RULE.run(&start(), 20, false));
    for seed in 0..8 {
        let (mut rng, mut damaged) = (Rng::new(seed), right.clone());
        let (row, col) = (rng.below(21), rng.below(31));
        for row in [row, 21] {
            damaged[row][col] = if right[row][col] == b'O' { b'X' } else { b'O' };
        }
        let place = format!("2 of 682 cells differ; the first, at row {}, column {}", row + 1, col + 1);
        let said = check(&start(), &oracle::spell(&damaged), "-g 20")
            .exits(1)
            .prints(&[&place, "expected", "^", "no known mistake"])
            .out;
        assert!(!said.contains("cause"), "{said}");
    }
}

#[test]
fn a_wrong_layout_a_malformed_file_and_a_missing_one_are_told_apart() {
    for (actual, phrase) in [
        ("o O x\nX . o\n", "wrong layout: there are separators"),
        ("Time Step 0\noOx\nX.o\n", "wrong layout: there is a title"),
        ("oOxX.o\n", "wrong layout"),
        ("[['o', 'O', 'x'], ['X', '.', 'o']]\n", "wrong layout"),
        ("oOx\n", "wrong size"),
        ("oOx\nX?o\n", "malformed: actual, line 2, column 2"),
        ("", "malformed"),
    ] {
        check("oOx\nX.o\n", actual, "-g 0").exits(1).prints(&[phrase]);
    }
    let sandbox = Sandbox::with_input("o\n");
    sandbox.sim("check -i in --actual nowhere").exits(1).prints(&["missing"]);
    sandbox.sim("check -i nowhere --actual in").refuses(&["nowhere"]);
}

#[test]
fn life_may_come_as_a_bare_grid_in_display_symbols() {
    check("3\n3\n010\n010\n010\n", "...\n***\n...\n", "-g 1").exits(0);
    check("3,3\n█,·\nxox\nxox\nxox\n", "···\n███\n···\n", "-g 1").exits(0);
    check("3,3\n@,-\nxox\nxox\nxox\n", "---\n@@@\n--@\n", "-g 1").exits(1).prints(&["1 of 9 cells differs"]);
    check("010\n010\n010\n", &LIFE.run("010\n010\n010\n", 1, false), "-g 1").exits(0);
}

#[test]
fn a_pattern_is_judged_by_its_cells_and_by_its_position_if_it_has_one() {
    let glider = "x = 3, y = 3\nbo$2bo$3o!";
    check(glider, "x = 3, y = 3\nobo$boo$bob!", "-g 1").exits(0).prints(&["gives no position"]);
    check(glider, "!Position: 1 1\n.O\n..O\nOOO\n", "-g 4").exits(0);
    check("x = 1, y = 1\no!", "!\nOOO\n", "-g 1").exits(1);
    check(glider, &format!("#CXRLE Pos=1,1\n{glider}"), "-g 4").exits(0);
    check(glider, &format!("#CXRLE Pos=2,1\n{glider}"), "-g 4").exits(1).prints(&["should be at 1, 1"]);
}

#[test]
fn a_class_gets_one_row_each_and_names_stay_text() {
    let sandbox = Sandbox::with_input(start());
    sandbox.write("a,b", OX_RULE.run(&start(), 5, false));
    sandbox.write("=cmd()", OX_RULE.run(&start(), 5, true));
    let table = sandbox.sim("check -i in -g 5 --actual a,b '=cmd()' gone --csv c --json j").exits(1).out;
    assert_eq!(table.lines().count(), 4);
    assert_has(
        &sandbox.read("c"),
        &["file,result,differing_cells,", "\"a,b\",right,0,", "\n'=cmd(),wrong,", "gone,missing"],
    );
    assert_eq!([0, 1, 2].map(|row| sandbox.json("j")[row]["result"].clone()), ["right", "wrong", "missing"]);
    assert_eq!(sandbox.json("j")[1]["file"], "=cmd()");
}

#[test]
fn steps_find_the_first_wrong_generation_and_its_table_entries() {
    let sandbox = Sandbox::with_input(start());
    sandbox.sim("-i in -o out -g 12 --snapshots steps").ok();
    sandbox.sim("check --steps steps").exits(0).prints(&["right in 12 files, from generation 1 to 12"]);
    let (wrong, right) = (MISTAKEN.run(&start(), 1, false), OX_RULE.run(&start(), 1, false));
    let times = wrong.bytes().zip(right.bytes()).filter(|(wrong, right)| wrong != right).count();
    sandbox.write("steps/time_step_1.dat", wrong);
    let entry = format!("`X` with sum +4 became `x` {times} times; the rule says `.`");
    sandbox.sim("check -i in --steps steps").exits(1).prints(&[
        "the first wrong generation is 1",
        &entry,
        "no known mistake",
    ]);
    for step in 2..=12 {
        sandbox.write(&format!("steps/time_step_{step}.dat"), MISTAKEN.run(&start(), step, false));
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
fn a_file_of_dots_and_os_is_found_to_follow_a_two_state_rule() {
    let start = Rng::new(1).matrix(".O", 12, 12);
    for rule in ["cs3361-spring2024", "cs3361-spring2023", "cs3361-fall2020", "life"] {
        let actual = run(&start, &format!("-g 3 --rule {rule}")).ok();
        check(&start, &actual, "-g 3")
            .exits(1)
            .prints(&[&format!("likely cause: another term's rule: it is right for {rule},")]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_steps_of_spring_2024_are_found_to_follow_their_rule() {
    let steps = crate::support::fixture("../../shared/data/course/spring2024/six_by_six");
    Sandbox::new()
        .sim(&format!("check --steps {}", steps.display()))
        .exits(1)
        .prints(&["it is right for cs3361-spring2024"]);
}

#[test]
fn pictures_and_coordinates_are_judged_and_explained() {
    let sandbox = Sandbox::new();
    for format in ["pgm", "pbm", "coords"] {
        sandbox.sim(&format!("random --rows 20 --cols 30 --seed 1 --to {format} -o in")).ok();
        sandbox.shell("$SIM -i in -o right -g 5 && $SIM -i in -o wrong -g 5 --edges wrap").ok();
        sandbox.sim("check -i in -g 5 --actual right").exits(0);
        sandbox
            .sim("check -i in -g 5 --actual wrong")
            .exits(1)
            .prints(&["likely cause: the other kind of edge"]);
        let command = "--command \"$SIM -i {input} -o {output} -g 5\"";
        sandbox.shell(&format!("$SIM check -g 5 --from {format} --rows 9 --cols 8 {command}")).exits(0);
    }
    sandbox.write("three", "5\n5\n3\n3\n2 1\n2 2\n2 3\n");
    sandbox.sim("-i three -o out").ok();
    sandbox.sim("check -i three --actual out").exits(0);
    sandbox.sim("check -i three --actual out -g 100").exits(1);
}

#[test]
fn rules_that_are_no_sums_and_twisted_edges_get_causes_too() {
    let start = Rng::new(1).matrix("01", 20, 24);
    for (rule, mistake, cause) in [
        ("B2-a/S12", "--rule B2-a/S12 --edges wrap", "the other kind of edge"),
        ("R2,C0,M1,S6..11,B6..9,NM", "--rule R2,C0,M1,S6..11,B6..9,NM -g 3", "too few generations"),
        ("B3/S23:K24*,20", "--rule B3/S23:T24,20", "right for wrap edges, and these are klein-bottle"),
    ] {
        let generations = if mistake.contains(" -g") { "" } else { "-g 4" };
        let wrong = run(&start, &format!("{mistake} {generations}")).ok();
        check(&start, &wrong, &format!("-g 4 --rule {rule}")).exits(1).prints(&["likely cause", cause]);
    }
    let halves = [&start[..250], &start[250..]].map(|band| run(band, "-g 4 --rule B2-a/S12").ok());
    check(&start, &halves.concat(), "-g 4 --rule B2-a/S12")
        .exits(1)
        .prints(&["2 workers never exchanged halos"]);
}
