//! Bad input is refused with its place, its cause and a way to mend it.

use sim_test_support::Rng;

use crate::support::{Sandbox, run};

#[test]
fn each_fault_is_shown_at_its_place() {
    for (input, phrases) in [
        ("", &["empty"][..]),
        (" \n\n", &["empty"]),
        (",,\n", &["empty"]),
        ("oo.\no?.\n", &["in, line 2, column 2", "`?`", "help:"]),
        ("oo.\no\u{41e}.\n", &["line 2, column 2", "U+041E"]),
        ("oo.\no\x1b.\n", &["line 2, column 2", "\\u{1b}"]),
        ("oo.\noo\nooo\n", &["line 2, column 3", "2 cells", "--pad"]),
        ("oo\nooo\nooo\n", &["line 1, column 3"]),
        ("ooo\nooo\noooo\n", &["line 3, column 4"]),
        ("oo.. ..xx\n", &["line 1, column 5"]),
        ("inf,1,0\n0,1,1\n", &["line 1"]),
        ("\u{ff10},\u{ff11}\n0,1\n", &["line 1, column 1", "U+FF10"]),
        ("0,1\n,\n0,1\n", &["line 2", "missing"]),
        ("o,,x\n", &["line 1, column 3", "missing"]),
        ("ooo\n\nooo\n", &["line 2", "blank line"]),
        ("qwe\nooo\nooo\n", &["line 1, column 1", "`q`"]),
        ("abc\ncab\n", &["cs3361-fall2023"]),
        ("-+-\n++-\n", &["cs3361-fall2022"]),
        ("3\n3\n010\n010\n", &["3 rows", "only 2", "--pad"]),
        ("10\n10\n0101010101\n", &["10 rows", "only 1"]),
        ("2\n3\n01\n01\n01\n", &["line 3", "the header says 3"]),
        ("1\n3\n010\n010\n", &["line 4", "1 row"]),
        ("2\n3\n010\n020\n", &["line 4, column 2", "`2`"]),
        ("2,2\n@,-\nox\no@\n", &["line 4, column 2"]),
        ("3,2\noxo\noxo\n", &["line 2", "display symbols"]),
        ("x = 3, y = 1\n2oz!", &["line 2, column 3", "`z`"]),
        ("x = 1, y = 1\n9999999999999999999o!", &["line 2, column 20", "2^61"]),
        ("x = 3, y = one\no!", &["line 1, column 12"]),
        ("x = 1, y = 1\nB!", &["line 2, column 1", "state 2"]),
        ("101\n110\n01\n", &["line 3", "other rows have 3"]),
        (".oOx # first row\n.oOx\n.oOx\n", &["line 1"]),
        ("Time Step #0.oOxX.\n.oOxX.\n.oOxX.\n", &["line 1"]),
        ("3 3 # rows and columns\n010\n010\n", &["line 1"]),
        ("!\n O\n  O\nOOO\n", &["line 3", "indented"]),
        ("oo.\noo!\n", &["line 2, column 3", "`!`"]),
        ("101\n1$1\n", &["line 2, column 2", "`$`"]),
        ("x = 1, y = 1, rule = NoSuchRule\no!", &["line 1, column 22", "NoSuchRule"]),
        ("x = 1, y = 1, rule = B3/S23:Q4\no!", &["line 1, column 22", "suffix"]),
        ("!\n.O\n.Z\n", &["line 3, column 2"]),
        ("#Life 1.06\n1 2\n3\n", &["line 3"]),
        ("#Life 1.07\n", &["1.05 and 1.06"]),
    ] {
        run(input, "").refuses(phrases);
    }
}

#[test]
fn a_fault_deep_in_a_large_file_is_placed_and_the_older_output_stays() {
    let clean = Rng::new(1).matrix(".oOxX", 400, 99);
    // Each line takes 100 bytes.
    for (offset, fault, place) in [
        (30_007, "q", "line 301, column 8"),
        (30_098, "\no", "line 301, column 99"),
        (39_998, "0", "line 400, column 99"),
    ] {
        let mut input = clean.clone();
        input.replace_range(offset..offset + fault.len(), fault);
        let sandbox = Sandbox::with_input(input);
        sandbox.write("out", "old");
        sandbox.sim("-i in -o out -p 4").refuses(&[place]);
        assert_eq!(sandbox.read("out"), "old");
        assert_eq!(sandbox.list(""), ["in", "out"]);
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_told_its_true_fault() {
    let sandbox = Sandbox::with_input("oO\nxX\n");
    for picture in ["in.png", "in.gif"] {
        sandbox.sim(&format!("-i in -o {picture} -g 0")).ok();
        sandbox.sim(&format!("-i {picture} -o -")).refuses(&["can't read", "PGM"]);
    }
    sandbox.write("pairs", "5,5\n5,6\n5,7\n");
    sandbox.sim("-i pairs -o -").refuses(&["without a header"]);
    sandbox.write("weighted", "#MCell 4.20\n#GAME Weighted Life\n#RULE NW1,NN2\n#L A\n");
    sandbox.sim("-i weighted -o -").refuses(&["line 2", "`Weighted Life`"]);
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

#[test]
fn bad_images_and_coordinates_are_refused_with_the_cause() {
    for (input, phrases) in [
        (&b"P5 3 2 255\n\0\0\0\0"[..], &["2 rows of 3 pixels", "end in row 2", "cut short"][..]),
        (b"P5 1 1 255\n\0\0", &["more pixels"]),
        (b"P5\r\n1 1\r\n255\r\n\0", &["CRLF"]),
        (b"P5 1 1 9\n\x0a", &["row 1", "pixel of 10"]),
        (b"P5 1 0 255\n", &["column 6", "`0`"]),
        (b"P5 1 1 70000\n", &["65535"]),
        (b"P5 3", &["incomplete"]),
        (b"P6 1 1 255\n\0\0", &["cut short"]),
        (b"P2 2 1 9\n3 10\n", &["line 2, column 3", "0 to 9"]),
        (b"P1 2 1\n011\n", &["line 2, column 3", "more pixels"]),
        (b"4\n5\n2\n1 1\n4 2\n", &["line 5, column 1", "4 rows"]),
        (b"4\n5\n2\n1 1\n2 5\n", &["line 5, column 3", "5 columns"]),
        (b"4\n5\n2\n1 1\n2 -1\n", &["line 5, column 3", "`-1`"]),
        (b"4\n5\n9\n3\n1 1\n2 2\n", &["line 4", "3 live cells", "has 2"]),
        (b"4\n5\n2\n1 1\n2", &["line 5", "no column"]),
    ] {
        run(input, "").refuses(phrases);
    }
    run("0 1\n2 2\n", "--from coords").refuses(&["--rows and --cols"]);
    run("P1 1 1 1", "--rule ox").refuses(&["two-state"]);
}
