//! A title above a grid is skipped, but never a row or a rule that looks like one.

use crate::support::{rows, run};

#[test]
fn a_rule_is_never_skipped_with_a_title() {
    let runs = "\nbo$2bo$3o!\n";
    for first_line in ["my ship: x = 3, y = 3, rule = B36/S23", "#N ship x=3,y=3,rule=B36/S23"] {
        run(format!("{first_line}{runs}"), "").refuses(&["line 1", "before this RLE header"]);
    }
    for input in [
        format!("HighLife (B36/S23)\nx = 3, y = 3{runs}"),
        format!("x = 3, y = 3, rul = B36/S23{runs}"),
        "Rule: 23/36\n010\n011\n".into(),
        "Rule 23/36\n010\n011\n".into(),
        "# rule: B3/S23:T5,5\n010\n011\n".into(),
    ] {
        run(&input, "").refuses(&["line 1", "would run as life", "--rule"]);
        run(&input, "--rule B36/S23").ok();
    }
    assert_eq!(run("Life, B3/S23, saved 12/25\n010\n", "-g 0").says(&["skipped the title"]).ok(), "010\n");
}

#[test]
fn a_first_row_with_a_remark_is_no_title() {
    for (input, place) in [
        (". o O // first row\nx X .\n. . o\n", "line 1, column 7"),
        (".oO// first row\nxX.\n", "line 1, column 4"),
        (".oO the first row\nxX.\n", "line 1, column 5"),
        ("0,1 # the top row of the grid\n1,1\n", "line 1, column 5"),
        ("0 1 0 <- first row\n0 1 0 <- second row\n", "line 1, column 7"),
        ("* (only cell here)\n.\n", "line 1, column 3"),
        ("0,1,0,first row\n0,1,0,\n", "line 1, column 7"),
        (".;o;O;\"top\"\nx;X;.;\n", "line 1, column 8"),
        (".oO - first row\nxX.\n", "line 1, column 5"),
        (".*. first row\n...\n", "line 1, column 5"),
        (".oO: first row\nxX.\n", "line 1, column 4"),
        (".oO#first row\nxX.\n", "line 1, column 4"),
        ("010, first row\n011\n", "line 1, column 6"),
        (".*. ← first row\n.*.\n", "line 1, column 5"),
        ("010\n010 % last row\n", "line 2, column 5"),
    ] {
        run(input, "-g 0").refuses(&[place, "a remark"]);
    }
    for input in [
        "first row: . o O\nx X .\n",
        "grid = 010\n011\n",
        "010nan\n1010\n",
        "about 0,1,0,0\n0,1,1,0\n",
        "0.0 1.0 # first row of it\n0.0 1.0\n",
        "1.0 0.0 1.0 first row\n0.0 1.0 1.0\n",
        "bo$2bo$ // the top\n3o!\n",
    ] {
        run(input, "-g 0").refuses(&["line 1"]);
    }
    for title in ["Generation: 100", "10 generations", "# my grid", "# 2 3", "--- Step 0 ---"] {
        assert_eq!(run(format!("{title}\n010\n011\n"), "-g 0").ok(), rows("010/011"), "{title}");
    }
}

#[test]
fn words_that_only_resemble_a_row_or_a_header_are_still_skipped() {
    assert_eq!(run("100 generations later\n.oO\nxX.\n", "-g 0").ok(), ".oO\nxX.\n");
    assert_eq!(run("Step 0\n# . #\n. . .\n", "-g 0").ok(), "#.#\n...\n");
    assert_eq!(run("10x10 board\n0101010101\n", "-g 0").ok(), "0101010101\n");
    run("#C found at x=10, y=20\nbo$2bo$3o!\n", "-g 0").exits(0).prints(&["#C found at x=10, y=20"]);
}
