//! Damaged rule strings and `.rule` files never cause a panic, and what is accepted reads back the same.

use itertools::Itertools;
use sim_io::rule::{GridBounds, Lookup};
use sim_io::text::Text;
use sim_test_support::Rng;

use crate::support::damage::damaged;
use crate::support::fixture_text;

/// A good rule string of each family, most with a suffix.
const STRINGS: [&str; 9] = [
    "B2-a3cq/S1e24:T8+2,5",
    "345/2a/4:K8*+1,6",
    "b2s34h:S9",
    "MAPAAD//w==/3:P0,4",
    "W110:C4,5",
    "B36/S23VHistory",
    "R2,C3,M1,S4..9,B6..8,NC:T9,9-3",
    "R3,C2,S0,7-12,B8,N+",
    "5,34,45,34,58",
];

/// Numbers at the limits of the readers, and text that has a meaning in some rule.
const AWKWARD: [&str; 13] =
    ["0", "1", "9", "256", "99999999999999999999", "é", "\n", "\r", "@", "\0", " ", "a", "var "];

/// A copy of `text` with a few edits.
fn damaged_text(rng: &mut Rng, text: &str) -> Vec<u8> {
    damaged(rng, text.as_bytes(), &AWKWARD, &[text.as_bytes()])
}

/// A `.rule` file with a table and one with a tree, both for a rule named `R` and without comments.
fn good_files() -> [String; 2] {
    let table = fixture_text("WireWorld.rule").replace("WireWorld", "R");
    let tree = Lookup::default().find("W30").unwrap().to_text().unwrap().replace("W30", "R");
    [table, tree].map(|file| file.lines().filter(|line| !line.starts_with('#')).join("\n"))
}

/// Whether `string` is accepted as a rule.
/// If so, this asserts that the rule is the same when it is written and read.
fn accepts_string(string: &str) -> bool {
    let Ok((name, bound)) = GridBounds::split(string) else { return false };
    let Ok(rule) = Lookup::default().find(name) else { return false };
    let mut written = rule.portable_name().unwrap();
    if let Some(bound) = &bound {
        written += &bound.to_string();
    }
    let (name_again, bound_again) = GridBounds::split(&written).unwrap();
    let again = Lookup::default().find(name_again).unwrap_or_else(|error| panic!("{string}: {error}"));
    assert_eq!(again.transition, rule.transition, "{string}");
    assert_eq!(bound_again, bound, "{string}");
    true
}

/// Whether `bytes` are accepted as the file of the rule `R`.
/// If not, this asserts that the error has its line.
fn accepts_file(bytes: &[u8]) -> bool {
    let lookup = Lookup { embedded: Some(Text { name: "file", bytes }), ..Lookup::default() };
    let Err(error) = lookup.find("R") else { return true };
    assert!(error.line().is_some() || error.to_string().contains("no `R.rule`"), "{error:#}");
    false
}

/// Reads so many damaged strings and files.
/// Some of each must be accepted and some refused, or this proves little.
fn read_damaged_rules(rounds: usize) {
    let mut rng = Rng::new(17);
    let files = good_files();
    let mut accepted_strings = 0;
    let mut accepted_files = 0;
    for _ in 0..rounds {
        let string = rng.pick(&STRINGS);
        if accepts_string(&String::from_utf8_lossy(&damaged_text(&mut rng, string))) {
            accepted_strings += 1;
        }
        let file = &files[rng.below(files.len())];
        if accepts_file(&damaged_text(&mut rng, file)) {
            accepted_files += 1;
        }
    }
    for accepted in [accepted_strings, accepted_files] {
        assert!((3..90).contains(&(100 * accepted / rounds)), "{accepted} of {rounds} were accepted");
    }
}

#[test]
fn damaged_rules_are_read_or_refused() {
    read_damaged_rules(1000);
}

#[test]
#[ignore = "takes some seconds"]
fn many_damaged_rules_are_read_or_refused() {
    read_damaged_rules(40_000);
}
