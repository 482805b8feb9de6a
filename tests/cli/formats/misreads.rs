//! Files that could pass for another grid than they are. Each gives the right one, or a refusal with the cause.

use crate::support::{Rng, Sandbox, rows, run};

#[test]
fn blanks_and_empty_cells_for_dead_ones_are_refused_as_that() {
    for (input, phrase) in [
        ("\t1\t\n\t1\t\n\t1\t\n", "no dead cells"),
        ("\t1\n1\t1\n", "no dead cells"),
        ("1\t\t1\n1\t\t1\n", "a cell is missing"),
        ("\t\t\n1\t1\t1\n\t\t\n", "no dead cells"),
        ("1\t1\t\n1\t1\t\n", "no dead cells"),
        ("X\t\tX\n\tX\tX\n", "no dead cells"),
        ("\t\t\t\n\to\tX\t\n\tO\tx\t\n\t\t\t\n", "no dead cells"),
        (",1,\n,1,\n", "no dead cells"),
        ("1,1,\n1,1,\n", "no dead cells"),
        ("0\t1\t\t1\n0\t1\t\t1\n", "line 1, column 5: a cell is missing"),
        ("0\t1\n\t0\t1\n", "line 2, column 1: a cell is missing"),
        ("\t0\t1\n0\t1\n", "cells are missing"),
        ("1.0,,1.0\n0.0,1.0,1.0\n", "a cell is missing"),
        (" * \n * \n * \n", "no dead cells"),
        (" *\n  *\n***\n", "no dead cells"),
        ("   \n***\n   \n", "no dead cells"),
        ("## #\n#  #\n", "no dead cells"),
        ("oX o\n OxX\n", "no dead cells"),
        ("3 3\n * \n * \n * \n", "no dead cells"),
    ] {
        run(input, "-g 0").refuses(&[phrase, "write every dead cell"]);
    }
    assert_eq!(
        run("* *\n* *\n", "-g 0").says(&["warning", "spaces were read as separators"]).ok(),
        "**\n**\n"
    );
    for full in ["  1 1\n  1 1\n", "1\t1\n1\t1\n", "1, 1\n1, 1\n", "11 \n11\n"] {
        assert_eq!(run(full, "-g 0").ok(), "11\n11\n", "{full:?}");
    }
}

#[test]
fn an_empty_cell_is_found_deep_in_a_large_file() {
    let spaced =
        Rng::new(1).matrix("01", 3000, 60).replace('0', "0\t").replace('1', "1\t").replace("\t\n", "\n");
    let row = "\t1".repeat(60);
    run(format!("{spaced}{row}\n"), "-g 0").refuses(&["line 3001, column 1", "a cell is missing"]);
}

#[test]
fn decimal_commas_are_not_taken_for_separators() {
    run("1,0;0,0\n0,0;1,0\n", "-g 0").refuses(&["both commas and semicolons"]);
    assert_eq!(run("0,1;\n1,1;\n", "-g 0").ok(), "01\n11\n");
}

#[test]
fn an_image_of_zeros_and_ones_has_live_cells_whatever_its_white() {
    let options = "-g 0 --to matrix -p 2";
    assert_eq!(run("P2 3 1 255\n0 1 1\n", options).says(&["1 was read as alive"]).ok(), "011\n");
    assert_eq!(run(b"P5 3 1 65535\n\0\0\0\x01\0\x01", options).ok(), "011\n");
    let large = Rng::new(2).matrix("01", 300, 200);
    let mut image = b"P5 200 300 255\n".to_vec();
    image.extend(large.bytes().filter(|&byte| byte != b'\n').map(|digit| digit - b'0'));
    assert_eq!(run(&image, options).ok(), large);
    // One white pixel at the very end makes all the others nearly black.
    *image.last_mut().unwrap() = 255;
    let dead = large.replace('1', "0");
    assert_eq!(run(&image, options).ok(), format!("{}1\n", &dead[..dead.len() - 2]));
}

#[test]
fn an_image_whose_cells_would_all_be_alike_is_refused() {
    run("P2 3 1 255\n0 100 0\n", "").refuses(&["every cell would be dead", "0 to 100"]);
    run("P2 3 1 255\n200 255 200\n", "").refuses(&["every cell would be alive"]);
    run("P3 2 1 255\n255 0 0 255 255 255\n", "").refuses(&["every cell would be alive"]);
    assert_eq!(run("P2 2 1 255\n100 100\n", "-g 0 --to matrix").ok(), "00\n");
}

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
fn an_mcell_state_that_the_rule_lacks_is_refused() {
    run("#MCell 4.00\n#RULE 23/3\n#L .A$.AC\n", "").refuses(&["row 2, column 3", "state 3", "0 to 1"]);
}

#[test]
fn a_first_pair_is_not_taken_for_generations_and_a_count() {
    let pairs = "10 10\n4 3\n4 4\n4 5\n4 6\n";
    run(pairs, "").refuses(&["line 2", "could be the first live cell", "--from coords"]);
    let written = run(pairs, "--from coords -g 0").says(&["warning"]).ok();
    assert_eq!(written, "10 10\n4\n3\n4 4\n4 5\n4 6\n");
    assert_eq!(run(&written, "-g 0").ok(), written);
    let plain = "10 10\n40 3\n4 4\n4 5\n4 6\n";
    assert_eq!(run(plain, "-g 0").ok(), plain);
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

#[test]
fn dots_and_one_symbol_of_ox_run_as_ox_with_a_warning() {
    for alive in ["X", "x", "O", "o"] {
        let start = rows(".#./.#./.#.").replace('#', alive);
        let ran =
            run(&start, "-g 1 -q").says(&["warning", &format!("only `.` and `{alive}`"), "life", "--rule"]);
        assert_eq!(ran.ok(), run(&start, "-g 1 --rule ox").ok());
    }
}

#[test]
fn a_flashing_background_survives_every_pattern_format() {
    let start = "x = 4, y = 3, rule = B013/S12\nb2o$2obo$bo!\n";
    let sandbox = Sandbox::with_input(start);
    let expected = sandbox.sim("-i in -o - -g 6 --to life106").ok();
    for name in ["odd.rle", "odd.cells", "odd.lif"] {
        assert_eq!(sandbox.sim(&format!("-i in -o {name} -g 3")).exits(0).err, "");
        assert_eq!(sandbox.sim(&format!("-i {name} -o - -g 3 --to life106")).ok(), expected, "{name}");
    }
}

#[test]
fn a_refusal_names_the_real_cause() {
    for (input, phrase) in [
        ("4 2\n0110\n0100\n", "swapped; it gives the number of rows, and then"),
        ("2 3\n0 1\n1 1\n0 0\n", "swapped"),
        ("2,4\n@,-\nxoox\nxoxx\n", "swapped; it gives the width, and then"),
        ("3\n0 1 0\n0 1 0\n0 1 0\n", "only one number"),
        ("4 3 1\n4 4 1\n4 5 1\n", "`x y 1`"),
        ("10 10\n0 3 1\n4 4 1\n4 5 1\n", "line 2, column 1: these lines have three numbers"),
        ("10,10,3\n4,3,1\n4,4,1\n4,5,1\n", "`x y 1`"),
        ("0 1 2\n2 2 0\n", "name their rule with --rule"),
        ("12 3 4\n0 1 2\n3 3 3\n", "name their rule with --rule"),
        ("0.5 1.0\n1.0 0.0\n", "`0.5` is not the number of a state"),
    ] {
        let ran = run(input, "").exits(2).says(&[phrase]);
        assert!(!ran.err.contains("extra cells"), "{}", ran.err);
    }
}
