//! The helpers that the tests share.
//!
//! Most tests make a `Sandbox`, run `sim` in it, and check the `Ran` that comes back:
//! `Sandbox::with_input("o?\n").sim("-i in -o out").refuses(&["line 1, column 2"])`.

pub mod damage;
pub mod images;
pub mod json;
pub mod patterns;
pub mod process;
pub mod quirks;
mod ran;
mod sandbox;
pub mod terminal;
pub mod trace;

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use sim_test_support::Rng;
use sim_test_support::oracle::{Edges, OX_RULE};

pub use ran::{Ran, assert_has};
pub use sandbox::Sandbox;

/// The path of the binary under test.
pub const SIM: &str = env!("CARGO_BIN_EXE_sim");

/// Runs `sim` with `options` on a file that holds `input`, and has the result written to standard output.
pub fn run(input: impl AsRef<[u8]>, options: &str) -> Ran {
    Sandbox::with_input(input).sim(&format!("-i in -o - {options}"))
}

/// Turns `010/111` into the text of a file with those two rows.
pub fn rows(slashed: &str) -> String {
    slashed.replace('/', "\n") + "\n"
}

/// The path of a file in `fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

pub fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

/// The path of a file that nobody here wrote, in `../shared/data`.
pub fn public_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}

/// The settings of a property test that tries the same `cases` in every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

/// A job whose result is known.
pub struct OxJob {
    /// It has a random grid of `ox` in the file `in`.
    pub sandbox: Sandbox,
    /// The text of the right output.
    pub expected: String,
}

impl OxJob {
    pub fn new(rows: usize, cols: usize, generations: u64) -> OxJob {
        let start = Rng::new(1).matrix(OX_RULE.symbols, rows, cols);
        OxJob {
            sandbox: Sandbox::with_input(&start),
            expected: OX_RULE.run(&start, generations, Edges::Dead),
        }
    }
}
