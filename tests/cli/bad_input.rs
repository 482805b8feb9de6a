//! Bad input gets its place, its cause and a way to mend it, and costs nothing.

use crate::support::{Rng, Sandbox, run};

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
    let damage = |at: usize, with: &str| format!("{}{with}{}", &clean[..at], &clean[at + with.len()..]);
    for (damaged, place) in [
        (damage(30_007, "q"), "line 301, column 8"),
        (damage(30_098, "\no"), "line 301, column 99"),
        (damage(39_998, "0"), "line 400, column 99"),
    ] {
        let sandbox = Sandbox::with_input(damaged);
        sandbox.write("out", "old");
        sandbox.sim("-i in -o out -p 4").refuses(&[place]);
        assert_eq!((sandbox.read("out"), sandbox.list("").len()), ("old".into(), 2));
    }
}

#[test]
fn bad_usage_is_refused_before_any_work() {
    let sandbox = Sandbox::with_input("oO\n");
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (arguments, phrase) in [
        ("-i in", "--output"),
        ("-i nowhere -o out", "nowhere"),
        ("-i . -o out", "directory"),
        ("-i in -o nowhere/out", "nowhere/out"),
        ("-i in -o .", "directory"),
        ("-i in -o out -p 0", "1 to 1024"),
        ("-i in -o out -p 1025", "1 to 1024"),
        (&format!("-i in -o out --kernel {lacking}"), lacking),
        ("-i in -o out.cells", "5 states"),
        ("-i in -o out --rule life", "unknown symbol"),
        ("-i in -o out --resume", "--snapshots"),
        ("-i in -o out --every 5", "--snapshots"),
        ("-i in -o out --report out", "named twice"),
        ("-i in -o out --report in", "named twice"),
        ("-i in -o out --cols 1", "doesn't fit"),
    ] {
        sandbox.sim(&format!("{arguments} -g 1000000000000")).refuses(&[phrase]);
    }
    assert_eq!(sandbox.list(""), ["in"]);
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
