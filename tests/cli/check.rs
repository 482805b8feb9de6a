//! `sim check`: each diagnosis on a file made wrong in just that way.

use crate::support::oracle::{self, LIFE, OX_RULE, Rule};
use crate::support::process::{is_alive, wait_until};
use crate::support::{Dice, Ran, Sandbox, assert_has, run};

fn start() -> String {
    Dice::new(1).matrix(".oOxX", 22, 31)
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
        let (mut dice, mut damaged) = (Dice::new(seed), right.clone());
        let (row, col) = (dice.below(21), dice.below(31));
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
    check(glider, "x = 3, y = 3\nbob$2bo$ooo!", "-g 4").exits(0).prints(&["gives no position"]);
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
    sandbox.sim("check -i in --steps steps").exits(1).prints(&["the first wrong generation is 1", &entry]);
}

#[test]
fn a_command_is_tried_smallest_first_and_its_failing_input_is_kept() {
    let sandbox = Sandbox::new();
    let sim = |options: &str| {
        format!(
            r#"$SIM check --command "$SIM -q -i {{input}} -o {{output}} -p {{p}} -g {{generations}} {options}""#
        )
    };
    sandbox.shell(&sim("--rule ox")).exits(0).prints(&["right in 80 runs"]);
    sandbox.shell("$SIM rules ox | sed 's/sum > -10/sum > -15/' > wrong.toml").ok();
    sandbox
        .shell(&sim("--rule wrong.toml"))
        .exits(1)
        .prints(&["`X` with sum -1", "the input is kept as failing-input-"]);
    let kept = sandbox.list("").into_iter().find(|name| name.starts_with("failing")).unwrap();
    assert_ne!(
        run(sandbox.read(&kept), "-g 1").ok(),
        sandbox.sim(&format!("-i {kept} -o - -g 1 --rule wrong.toml")).ok()
    );
}

#[test]
fn a_crashing_or_hanging_command_is_reported_and_its_whole_group_ends() {
    let sandbox = Sandbox::with_input("o\n");
    sandbox.write("crash", "echo 'index out of range' >&2; kill -SEGV $$");
    sandbox
        .sim("check -i in --command 'sh crash {input} {output}'")
        .exits(1)
        .prints(&["SIGSEGV", "index out of range"]);
    sandbox.sim("check -i in --command 'true {input} {output}'").exits(1).prints(&["wrote no output"]);
    sandbox.sim("check -i in --command 'no-such-program {input}'").refuses(&["no-such-program"]);
    sandbox.write("hang", "trap '' TERM; sleep 1000 & echo $! > pid; wait");
    sandbox.sim("check -i in --timeout 1 --command 'sh hang {input}'").exits(1).prints(&["timed out"]);
    wait_until("its child has gone", || {
        !is_alive(nix::unistd::Pid::from_raw(sandbox.read("pid").trim().parse().unwrap()))
    });
}

#[test]
fn placeholders_are_filled_after_splitting_and_no_shell_sees_them() {
    let sandbox = Sandbox::new();
    sandbox.write("a b; {p} $(touch x)", "oO\n");
    sandbox.sim("check -g 0 -i 'a b; {p} $(touch x)' --command 'cp {input} {output}'").exits(0);
    assert_eq!(sandbox.list("").len(), 1);
}
