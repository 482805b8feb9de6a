//! Macrocell and MCell files. Unless macrocell is asked for, the output is RLE.

use crate::support::patterns::tower;
use crate::support::run;

#[test]
fn macrocell_has_both_kinds_of_leaf() {
    let two_states =
        run("[M2] (x)\n#R B36/S23\n#G 12\n#C hi\n.*$..*$***$\n4 0 0 0 1\n5 2 0 0 0\n", "-g 0").ok();
    assert_eq!(two_states, "#CXRLE Pos=-8,-7 Gen=12\n#C hi\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n");
    let more = run("[M2]\n#R /2/3\n1 1 0 2 1\n2 0 1 1 0\n", "-g 0").ok();
    assert_eq!(more, "#CXRLE Pos=-2,-1\nx = 4, y = 4, rule = /2/3\n2.A$2.BA$A$BA!\n");
}

#[test]
fn macrocell_is_written_with_the_kind_of_leaf_that_golly_reads_for_the_rule() {
    let glider = "#CXRLE Pos=0,1 Gen=12\n#C hi\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";
    let nodes = ".*$..*$***$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n7 0 0 0 4\n";
    assert_eq!(
        run(glider, "-g 0 --to macrocell").ok(),
        format!("[M2] (sim)\n#R B36/S23\n#G 12\n#C hi\n{nodes}")
    );
    let many_states = "#CXRLE Pos=0,1\nx = 2, y = 1, rule = /2/200\nAwA!\n";
    let written =
        run(many_states, "-g 0 --to macrocell").exits(0).prints(&["\n1 1 193 0 0\n2 1 0 0 0\n"]).ok();
    assert_eq!(run(written, "-g 0").ok(), many_states);
}

#[test]
fn a_macrocell_is_measured_before_it_is_expanded() {
    run(tower(53, "N N N N"), "--engine tiles").refuses(&["memory", "expanding"]);
    run(tower(53, "N N N N"), "").refuses(&["rle format", "--to macrocell"]);
    run(tower(100, "N 0 0 0"), "").refuses(&["2^61"]);
    run(tower(41, "N 0 0 0"), "-g 0").exits(0).prints(&["Pos=-1099511627776,-1099511627775"]);
}

#[test]
fn mcell_is_placed_on_its_board_as_golly_places_it() {
    let file =
        |more: &str| format!("#MCell 4.00\n#GAME Generations\n#RULE /2/30\n{more}#D hi\n#L A.2B$\n#L aAA\n");
    let runs = "A.2B$pAA!\n";
    assert_eq!(
        run(file(""), "-g 0").ok(),
        format!("#CXRLE Pos=0,0\n#C hi\nx = 4, y = 2, rule = /2/30\n{runs}")
    );
    run(file("#BOARD 9x6\n#WRAP 1\n"), "-g 0").exits(0).prints(&[":T9,6\n2$3.A.2B$3.pAA!\n"]);
}

#[test]
fn a_fault_has_its_line_and_cause() {
    for (input, phrases) in [
        ("[M2]\n*$\n4 1 0 0 2\n", &["line 3, column 9", "earlier node"][..]),
        ("[M2]\n*$\n5 1 0 0 0\n", &["line 3, column 3", "level 4"]),
        ("[M2]\n*$\n4 1 0 0\n", &["line 3", "five numbers"]),
        ("[M2]\n.........*$\n", &["line 2, column 9", "8 x 8"]),
        ("[M2]\n*o$\n", &["line 2, column 2", "`o`"]),
        ("[M2]\n1 0 0 2 0\n", &["line 2, column 7", "state 2"]),
        ("[M2]\n1 0 0 256 0\n", &["line 2, column 7", "255"]),
        ("[M2]\n999 0 0 0 0\n", &["line 2, column 1", "level"]),
        ("[M2]\n#G soon\n", &["line 2", "generation"]),
        ("#MCell\n#L 2Az\n", &["line 2, column 6", "`z`"]),
        ("#MCell\n#BOARD 60\n", &["line 2", "60x40"]),
        ("#MCell\n#RULE 9/9/9/9\n", &["line 2, column 7"]),
        ("#MCell\n#L A\nAA\n", &["line 3", "#L"]),
    ] {
        run(input, "").refuses(phrases);
    }
}

#[test]
fn an_mcell_state_that_the_rule_lacks_is_refused() {
    run("#MCell 4.00\n#RULE 23/3\n#L .A$.AC\n", "").refuses(&["row 2, column 3", "state 3", "0 to 1"]);
}
