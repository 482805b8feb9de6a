//! Pattern files as they are found in collections and pasted from pages.

use crate::support::{Sandbox, rows, run};

const RUNS: &str = "bo$2bo$3o!\n";
const CELLS: &str = "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n";

#[test]
fn loosely_written_gliders_are_read() {
    for (input, warning) in [
        ("x = 3, y = 3\nbx$2by$3o!", ""),
        ("bo$2bo$3o!", ""),
        ("bo$2bo$\n3o", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3o", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3o! by someone\n#r B36/S23\n$$$", ""),
        ("x = 3, y = 3\nbo$2bo$3o!\nx = 1, y = 1\no!", "second pattern starts on line 3"),
        ("x = 3, y = 3, rule = B3/S23,\nbo$2bo$3o!", ""),
        ("x = 3, y = 3, rule = B3/S23, zoom = 4\nbo$2bo$3o!", "`zoom`"),
        ("x = 3, y = 3, rule = B3/S23:T0,0\nbo$2bo$3o!", ""),
        ("!Rule: B3/S23\n.X\n..X\nXXX\n", ""),
        ("#P 0 0\n.*\n..*\n***\n", ""),
        ("#Life 1.05\n#N\n#P 0 0\n.*\n\n..*\n***\n", ""),
    ] {
        let ran = run(input, "-g 0 --to life106").says(&[warning]);
        assert_eq!(ran.err.is_empty(), warning.is_empty(), "{input}: {}", ran.err);
        let without_comments: String =
            ran.ok().split_inclusive('\n').filter(|line| !line.starts_with("#D")).collect();
        assert_eq!(without_comments, CELLS, "{input}");
    }
}

#[test]
fn a_rule_is_found_wherever_a_file_names_it() {
    for (above, below) in [
        ("#R B36/S23\nx = 3, y = 3", RUNS),
        ("#r\t23/36\nx = 3, y = 3", RUNS),
        ("x = 3, y = 3\n#r B36/S23", RUNS),
        ("x = 3, y = 3, h = 1, rule = B36/S23", RUNS),
        ("!Rule = B36/S23", "OOO"),
        ("!Rule B36/S23", "OOO"),
        ("#Life 1.06\n#Rule: B36/S23", "0 0"),
        ("#Life 1.05\n#R23/36", "***"),
    ] {
        run(format!("{above}\n{below}"), "-g 0 --to rle").exits(0).prints(&["rule = B36/S23\n"]);
    }
    for prose in ["#Life 1.06\n#Remark: x\n0 0", "!Rule of thumb\nO", "#Ruler 1/2\nx = 1, y = 1\no!"] {
        run(prose, "-g 0 --to rle").exits(0).prints(&["\n#C R", "rule = B3/S23\n"]);
    }
}

#[test]
fn without_a_size_that_fits_a_pattern_starts_in_the_top_left_corner() {
    for size in ["x = 0, y = 0", "x = 3, y = 0", "x = 11, y = 3"] {
        let flown = run(format!("{size}, rule = B3/S23:P10,10\n{RUNS}"), "-g 20").ok();
        assert!(flown.ends_with(":P10,10\n5$6bo$7bo$5b3o!\n"), "{size}: {flown}");
    }
}

#[test]
fn a_strip_is_centred_along_its_finite_side_and_unbounded_edges_overrule_any_suffix() {
    let placed = |header: &str, options: &str| run(format!("{header}\n{RUNS}"), &format!("-g 0 {options}"));
    placed("x = 3, y = 3, rule = B3/S23:T0,8", "").prints(&["Pos=-1,-1\n", "B3/S23:T0,8\n"]).ok();
    placed("x = 0, y = 0, rule = B3/S23:P8,0", "").prints(&["Pos=-4,0\n", "B3/S23:P8,0\n"]).ok();
    placed("x = 3, y = 3, rule = B3/S23:T0,2", "").refuses(&["doesn't fit"]);
    placed("x = 3, y = 3, rule = B3/S23:T8,8", "--edges unbounded").prints(&["Pos=0,0\n", "B3/S23\n"]).ok();
    assert_eq!(run(rows("000/011"), "-g 0 --edges unbounded --to life106").ok(), "#Life 1.06\n1 1\n2 1\n");
}

#[test]
fn b0_from_a_file_warns_on_a_bounded_grid() {
    run("x = 1, y = 1, rule = B0/S8:T4,4\no!", "").says(&["B0", "Golly"]).ok();
    assert_eq!(run("x = 1, y = 1\no!", "--rule B0/S8:T4,4").exits(0).err, "");
}

#[test]
fn the_name_the_author_and_the_comments_pass_through_every_format_that_holds_them() {
    let about = "#N Glider\n#O R. K. Guy\n#C Rule: B2/S\n#C\n#C Name: \\u{1b}[2J\n";
    let input = format!("{}x = 3, y = 3\n{RUNS}", about.replace("\\u{1b}", "\x1b"));
    let expected = format!("#CXRLE Pos=0,0\n{about}x = 3, y = 3, rule = B3/S23\n{RUNS}");
    for format in ["rle", "cells", "life106", "pgm", "pbm"] {
        let sandbox = Sandbox::with_input(&input);
        sandbox.sim(&format!("-i in -o mid -g 0 --to {format}")).ok();
        assert_eq!(sandbox.sim("-i mid -o - -g 0 --to rle --edges unbounded").ok(), expected, "{format}");
    }
    run(&input, "-g 0 --to cells").exits(0).prints(&["!Name: Glider\n!Author: R. K. Guy\n"]);
}

#[test]
fn a_rule_file_is_found_beside_the_pattern_in_the_rules_folder_or_at_the_end() {
    const RULE: &str =
        "@RULE Fade\n\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
    let (pattern, faded) =
        ("x = 1, y = 1, rule = Fade\nA!\n", "#CXRLE Pos=0,0 Gen=1\nx = 1, y = 1, rule = Fade\nB!\n");
    let sandbox = Sandbox::with_input(pattern);
    sandbox.write("folder/Fade.rule", RULE);
    sandbox.write("folder/in", pattern);
    sandbox.sim("-i in -o - -g 1").refuses(&["line 1, column 22", "Fade"]);
    assert_eq!(sandbox.sim("-i folder/in -o - -g 1").ok(), faded);
    assert_eq!(sandbox.sim("-i in -o - -g 1 --rules-dir folder").ok(), faded);
    assert_eq!(run(format!("{pattern}\n{RULE}"), "-g 1").ok(), format!("{faded}{RULE}"));
    run(format!("{pattern}\n{RULE}1,0,0,7\n"), "").refuses(&["line 11"]);
}
