//! `check --actual` judges an output file in any format, and says how it is wrong.

use serde_json::json;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::{LIFE, OX_RULE};

use super::{check, start};
use crate::support::json::each_item;
use crate::support::{Sandbox, assert_has};

#[test]
fn a_right_file_passes_whatever_its_line_ends() {
    let right = OX_RULE.run(&start(), 100, Dead);
    for saved in [right.clone(), right.replace('\n', " \r\n") + "\r\n", right.trim_end().into()] {
        check(&start(), &saved, "").exits(0).prints(&["right"]);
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
    check("010\n010\n010\n", &LIFE.run("010\n010\n010\n", 1, Dead), "-g 1").exits(0);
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
    sandbox.write("a,b", OX_RULE.run(&start(), 5, Dead));
    sandbox.write("=cmd()", OX_RULE.run(&start(), 5, Wrap));
    let table = sandbox.sim("check -i in -g 5 --actual a,b '=cmd()' gone --csv c --json j").exits(1).out;
    assert_eq!(table.lines().count(), 4);
    assert_has(
        &sandbox.read("c"),
        &["file,result,differing_cells,", "\"a,b\",right,0,", "\n'=cmd(),wrong,", "gone,missing"],
    );
    assert_eq!(
        each_item(&sandbox.json("j"), |row| row["result"].clone()),
        json!(["right", "wrong", "missing"])
    );
    assert_eq!(sandbox.json("j")[1]["file"], "=cmd()");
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
