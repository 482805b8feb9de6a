//! `worker/examples/textbook.rs` is the first code that a reader sees, so it must give the result of `sim`.

use sim_test_support::Rng;

use crate::support::{Ran, Sandbox, fixture_text};

/// A sandbox with the program `textbook` in it. Plain `rustc` builds it, which shows that it needs no crate.
fn sandbox_with_textbook() -> Sandbox {
    let sandbox = Sandbox::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/worker/examples/textbook.rs");
    let mut rustc = sandbox.program("rustc", "--edition 2024 -C opt-level=1 -C overflow-checks");
    Ran::from(rustc.arg(source).output().unwrap()).ok();
    sandbox
}

#[test]
fn the_textbook_program_writes_what_sim_writes() {
    let sandbox = sandbox_with_textbook();
    let mut rng = Rng::new(1);
    let longer_than_a_pipe = 70_000;
    let cases = [
        (fixture_text("ox.txt"), 5),
        (fixture_text("ox.txt").replace('\n', "\r\n"), 1),
        (rng.matrix(".oOxX", 23, 31), 4),
        (rng.matrix(".oOxX", 9, 40), 16),
        (rng.matrix(".oOxX", 1, 1), 2),
        (rng.matrix(".oOxX", 3, longer_than_a_pipe), 3),
    ];
    for (index, (grid, workers)) in cases.into_iter().enumerate() {
        sandbox.write("in", &grid);
        sandbox.shell(&format!("timeout 100 ./textbook in out {workers}")).ok();
        let expected = sandbox.sim("-i in -o - --rule ox").ok().replace('\r', "");
        assert!(sandbox.read("out") == expected, "case {index}");
    }
}

#[test]
fn the_textbook_program_names_the_cause_of_bad_input() {
    let sandbox = sandbox_with_textbook();
    let cases = [
        ("oo\no?\n", "in out 2", "in: line 2 has '?'"),
        ("oo\no\n", "in out 2", "in: line 2 is not as long as line 1"),
        ("\n", "in out 2", "in: the file has no cells"),
        ("oo\n", "in out 0", "\"0\" can't be a number of workers"),
        ("oo\n", "missing out 2", "missing: No such file"),
        ("oo\n", "in out", "usage: "),
    ];
    for (grid, arguments, cause) in cases {
        sandbox.write("in", grid);
        sandbox.shell(&format!("./textbook {arguments}")).exits(1).says(&[cause]);
        assert!(!sandbox.path("out").exists());
    }
}
