//! Files longer than the reader's buffer, from a file, a pipe and gzip alike.

use sim_test_support::Rng;

use crate::support::{Ran, Sandbox, run};

/// Reads `input` from a file, from a pipe and through gzip, and asserts that all three runs end alike.
fn by_every_way(input: impl AsRef<[u8]>, options: &str) -> Ran {
    let sandbox = Sandbox::with_input(input);
    let job = format!("-o - -g 0 -p 2 {options}");
    let from_file = sandbox.sim(&format!("-i in {job}"));
    for writer in ["cat in", "gzip -1 < in"] {
        // The writer fails if `sim` refuses the input before its end.
        let piped = sandbox.shell(&format!("set +o pipefail; {writer} | $SIM -i - {job}"));
        assert_eq!(piped.err.replace("standard input", "in"), from_file.err, "{writer}");
        assert!(piped.status == from_file.status && piped.out == from_file.out, "{writer}");
    }
    from_file
}

#[test]
fn long_grids_of_every_shape_come_through_whole() {
    let mut rng = Rng::new(1);
    for (symbols, rows, cols) in
        [(".oOxX", 900, 701), ("01", 3, 300_001), ("01", 50_000, 7), (".oOxX", 200_000, 1)]
    {
        let grid = rng.matrix(symbols, rows, cols);
        for end in ["\n", "\r\n", "\r"] {
            assert!(by_every_way(grid.replace('\n', end), "").ok() == grid, "{rows} x {cols}, {end:?}");
        }
    }
    let grid = rng.matrix("01", 1000, 300);
    let counted = format!("1000\n300\n{grid}");
    let spaced = grid.replace('0', "0 ").replace('1', "1 ");
    assert!(by_every_way(&spaced, "").ok() == grid);
    for body in [spaced.clone(), spaced.replace(' ', "\n"), grid.replace('\n', ""), grid.replace('\n', " ")] {
        assert!(by_every_way(format!("1000 300\n{body}"), "").ok() == counted);
    }
    let column = format!("1000000\n1\n{}", rng.matrix("01", 1_000_000, 1));
    assert!(run(&column, "-g 0").ok() == column);
    for format in ["rle", "cells", "life106", "coords", "board"] {
        let written = run(&grid, &format!("-g 0 --to {format}")).ok();
        assert!(run(written, "-g 0 --to matrix").ok() == grid, "{format}");
    }
}

#[test]
fn the_alphabet_may_show_only_late() {
    let stars = Rng::new(2).matrix(".", 1000, 300) + &Rng::new(2).matrix(".*", 10, 300);
    assert!(by_every_way(&stars, "--rule life").ok() == stars);
    assert!(by_every_way(&stars, "--rule life --to cells").ok().ends_with(&stars.replace('*', "O")));
    assert!(by_every_way(&stars, "--to cells").ok().ends_with(&stars.replace('*', "O")));
    let mixed = Rng::new(2).matrix(".O", 1000, 300) + &Rng::new(2).matrix("*", 1, 300);
    by_every_way(mixed, "--rule life").refuses(&["line 1001, column 1"]);

    // Here `.` is alive until `*` shows that the file is in another alphabet.
    let sandbox = Sandbox::with_input(&stars);
    sandbox.write("r.toml", "[[states]]\nsymbol = '@'\nweight = 0\n[[states]]\nsymbol = '.'\nweight = 1\n");
    assert!(sandbox.shell("cat in | $SIM -i - -o - -g 0 --rule r.toml").ok() == stars);
}

#[test]
fn a_late_fault_has_its_line() {
    let lines = Rng::new(3).matrix(".oOxX", 3000, 199);
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        for (fault, place) in [
            ("\nooo", "line 3001, column 1: a blank"),
            ("ooo", "line 3001, column 4"),
            ("o?", "line 3001, column 2"),
        ] {
            by_every_way(format!("{lines}{fault}\n").replace('\n', end), "").refuses(&[place]);
        }
    }
    by_every_way(format!("{lines}{}ooo\n", "\n".repeat(600_000)), "").refuses(&["line 3001"]);
    let padded = by_every_way(format!("{lines}{}\n", "x".repeat(200)), "--pad");
    assert!(padded.says(&["3000 short rows"]).ok().starts_with(&lines.replace('\n', ".\n")));
}
