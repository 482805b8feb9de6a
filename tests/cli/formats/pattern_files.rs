//! RLE, plaintext and Life 1.0x files, as they are found in collections and pasted from pages.

use crate::support::patterns::GLIDER;
use crate::support::{Sandbox, run};

/// The glider as a list of its live cells.
const GLIDER_CELLS: &str = "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n";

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
        assert_eq!(without_comments, GLIDER_CELLS, "{input}");
    }
}

#[test]
fn a_rule_is_found_wherever_a_file_names_it() {
    for (above, below) in [
        ("#R B36/S23\nx = 3, y = 3", "bo$2bo$3o!\n"),
        ("#r\t23/36\nx = 3, y = 3", "bo$2bo$3o!\n"),
        ("x = 3, y = 3\n#r B36/S23", "bo$2bo$3o!\n"),
        ("x = 3, y = 3, h = 1, rule = B36/S23", "bo$2bo$3o!\n"),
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
fn b0_from_a_file_warns_on_a_bounded_grid() {
    run("x = 1, y = 1, rule = B0/S8:T4,4\no!", "").says(&["B0", "Golly"]).ok();
    assert_eq!(run("x = 1, y = 1\no!", "--rule B0/S8:T4,4").exits(0).err, "");
}

#[test]
fn the_name_the_author_and_the_comments_pass_through_every_format_that_holds_them() {
    let about = "#N Glider\n#O R. K. Guy\n#C Rule: B2/S\n#C\n#C Name: \\u{1b}[2J\n";
    let input = format!("{}x = 3, y = 3\n{GLIDER}!\n", about.replace("\\u{1b}", "\x1b"));
    let expected = format!("#CXRLE Pos=0,0\n{about}x = 3, y = 3, rule = B3/S23\n{GLIDER}!\n");
    for format in ["rle", "cells", "life106", "pgm", "pbm"] {
        let sandbox = Sandbox::with_input(&input);
        sandbox.sim(&format!("-i in -o mid -g 0 --to {format}")).ok();
        assert_eq!(sandbox.sim("-i mid -o - -g 0 --to rle --edges unbounded").ok(), expected, "{format}");
    }
    run(&input, "-g 0 --to cells").exits(0).prints(&["!Name: Glider\n!Author: R. K. Guy\n"]);
}

#[test]
fn small_files_that_other_simulators_misread() {
    assert_eq!(run("x = 1, y = 4\no3$o!", "-g 0 --to life106").ok(), "#Life 1.06\n0 0\n0 3\n");
    assert_eq!(run("o3$o!", "--from rle -g 0 --to life106").ok(), "#Life 1.06\n0 0\n0 3\n");
    assert_eq!(run("x=3, y=1\n3o!", "-g 0").ok(), "#CXRLE Pos=0,0\nx = 3, y = 1, rule = B3/S23\n3o!\n");
    assert_eq!(run("#Life 1.06\n5 7\n", "-g 0").ok(), "#Life 1.06\n5 7\n");
    run("x = 300, y = 1, rule = B3/S23:P10,10\n300o!", "-g 0").refuses(&["doesn't fit"]);
    run("x = 10, y = 10, rule = B3/S23:P10,10\n300o!", "-g 0").refuses(&["doesn't fit"]);
}

#[test]
fn a_body_larger_than_its_header_is_read_whole_with_a_warning() {
    let ran = run("x = 1, y = 1\n$2o!", "-g 0 --to life106")
        .says(&["the header says x = 1, y = 1", "x = 2, y = 2"]);
    assert_eq!(ran.ok(), "#Life 1.06\n0 1\n1 1\n");
}

#[test]
fn life_105_blocks_are_written_as_106() {
    assert_eq!(
        run("#Life 1.05\n#R 23/36\n#P -1 2\n.*\n#P 5 5\n*\n*\n", "-g 0").ok(),
        "#Life 1.06\n#R B36/S23\n0 2\n5 5\n5 6\n"
    );
}

#[test]
fn a_pattern_that_is_plainly_cut_is_refused_and_a_whole_one_needs_no_end_mark() {
    for cut in [
        "x = 3, y = 9\nbo$2bo$3",
        "x = 3, y = 3\nbo$2bo$3",
        "x = 3, y = 3\nbo$2bo$",
        "x = 3, y = 9\nbo$2bo",
        "x = 2, y = 1, rule = /2/99\nAp",
        "[M2]\n.*$..*$***$\n**$**$\n",
        "#MCell 4.00\n#RULE 23/3\n#L .A$..A$3",
    ] {
        run(cut, "").refuses(&["cut short"]);
    }
    let whole = run("x = 3, y = 3\nbo$2bo$3o", "-g 0").says(&["no closing `!`"]).ok();
    assert_eq!(whole, run("x = 3, y = 3\nbo$2bo$3o!", "-g 0").ok());
}

#[test]
fn notes_after_the_end_of_an_rle_are_kept() {
    let input = "#C before\nx = 3, y = 3\nbo$2bo$3o! found in 1969\nIt moves.\n#C tagged\n\x1a";
    let written =
        run(input, "-g 0").prints(&["#C before\n#C found in 1969\n#C It moves.\n#C tagged\nx ="]).ok();
    assert_eq!(run(&written, "-g 0").ok(), written);
    let two = run("x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n", "-g 0").says(&["second pattern"]);
    let written = two.prints(&["#C x = 2, y = 1\n#C 2o!\n"]).ok();
    assert_eq!(run(&written, "-g 0").ok(), written);
}
