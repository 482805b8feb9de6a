//! Files longer than the reader's buffer, from a file, a pipe and gzip alike.

use sim_test_support::Rng;

use crate::support::{Sandbox, run};

/// The exit code, the output and the messages, which are the same whichever way the bytes come.
fn by_every_way(input: impl AsRef<[u8]>, options: &str) -> (i32, String, String) {
    let sandbox = Sandbox::with_input(input);
    let ways = ["$SIM -i in", "cat in | $SIM -i -", "gzip -1 < in | $SIM -i -"].map(|way| {
        let ran = sandbox.shell(&format!("set +o pipefail; {way} -o - -g 0 -p 2 {options}"));
        (ran.status.code().unwrap(), ran.out, ran.err.replace("standard input", "in"))
    });
    assert!(ways[0] == ways[1] && ways[1] == ways[2], "{:?}", ways.map(|way| (way.0, way.2)));
    ways[0].clone()
}

#[test]
fn long_grids_of_every_shape_come_through_whole() {
    let mut rng = Rng::new(1);
    for (symbols, rows, cols) in
        [(".oOxX", 900, 701), ("01", 3, 300_001), ("01", 50_000, 7), (".oOxX", 200_000, 1)]
    {
        let grid = rng.matrix(symbols, rows, cols);
        for end in ["\n", "\r\n", "\r"] {
            assert!(by_every_way(grid.replace('\n', end), "").1 == grid, "{rows} x {cols}, {end:?}");
        }
    }
    let grid = rng.matrix("01", 1000, 300);
    let (counted, spaced) = (format!("1000\n300\n{grid}"), grid.replace('0', "0 ").replace('1', "1 "));
    assert!(by_every_way(&spaced, "").1 == grid);
    for body in [spaced.clone(), spaced.replace(' ', "\n"), grid.replace('\n', ""), grid.replace('\n', " ")] {
        assert!(by_every_way(format!("1000 300\n{body}"), "").1 == counted);
    }
    let column = format!("1000000\n1\n{}", rng.matrix("01", 1_000_000, 1));
    assert!(run(&column, "-g 0").ok() == column);
    for format in ["rle", "cells", "life106", "coords", "board"] {
        assert!(
            run(run(&grid, &format!("-g 0 --to {format}")).ok(), "-g 0 --to matrix").ok() == grid,
            "{format}"
        );
    }
}

#[test]
fn the_alphabet_may_show_only_late() {
    let stars = Rng::new(2).matrix(".", 1000, 300) + &Rng::new(2).matrix(".*", 10, 300);
    assert!(by_every_way(&stars, "--rule life").1 == stars);
    assert!(by_every_way(&stars, "--rule life --to cells").1.ends_with(&stars.replace('*', "O")));
    assert!(by_every_way(&stars, "--to cells").1.ends_with(&stars.replace('*', "O")));
    let mixed = Rng::new(2).matrix(".O", 1000, 300) + &Rng::new(2).matrix("*", 1, 300);
    assert!(by_every_way(mixed, "--rule life").2.contains("line 1001, column 1"));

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
            let (code, _, message) = by_every_way(format!("{lines}{fault}\n").replace('\n', end), "");
            assert!(code == 2 && message.contains(place), "{end:?}: {message}");
        }
    }
    assert!(by_every_way(format!("{lines}{}ooo\n", "\n".repeat(600_000)), "").2.contains("line 3001"));
    let padded = by_every_way(format!("{lines}{}\n", "x".repeat(200)), "--pad");
    assert!(padded.2.contains("3000 short rows") && padded.1.starts_with(&lines.replace('\n', ".\n")));
}
