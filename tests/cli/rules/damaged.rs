//! Damaged rule strings and `.rule` files never cause a panic, and what is accepted reads back the same.

use sim_io::rule::{Bound, Lookup};
use sim_io::text::Text;
use sim_test_support::Rng;

use crate::support::fixture_text;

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

fn mutated(rng: &mut Rng, text: &str) -> Vec<u8> {
    let pieces = ["0", "1", "9", "256", "99999999999999999999", "é", "\n", "\r", "@", "\0", " ", "a", "var "];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..1 + rng.below(3) {
        let at = rng.below(bytes.len() + 1);
        let from = rng.below(text.len());
        let inserted = match rng.below(4) {
            0 => &[][..],
            1 => rng.pick(&pieces).as_bytes(),
            _ => &text.as_bytes()[from..text.len().min(from + 1 + rng.below(3))],
        };
        bytes.splice(at..bytes.len().min(at + rng.below(3)), inserted.iter().copied());
    }
    bytes
}

/// Returns how many of the strings and of the files were accepted.
fn mutate(rounds: usize) -> [usize; 2] {
    let (mut rng, mut accepted) = (Rng::new(17), [0; 2]);
    let table = fixture_text("WireWorld.rule").replace("WireWorld", "R");
    let tree = Lookup::default().find("W30").unwrap().to_text().unwrap().replace("W30", "R");
    let files = [table, tree]
        .map(|file| file.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n"));
    for _ in 0..rounds {
        let original = rng.pick(&STRINGS);
        let string = String::from_utf8_lossy(&mutated(&mut rng, original)).into_owned();
        if let Ok((name, bound)) = Bound::split(&string)
            && let Ok(rule) = Lookup::default().find(name)
        {
            let written =
                rule.portable_name().unwrap() + &bound.map(|bound| bound.to_string()).unwrap_or_default();
            let (name, bound_again) = Bound::split(&written).unwrap();
            let again = Lookup::default().find(name).unwrap_or_else(|error| panic!("{string}: {error}"));
            assert_eq!((again.transition, bound_again), (rule.transition, bound), "{string}");
            accepted[0] += 1;
        }
        let original = &files[rng.below(2)];
        let bytes = mutated(&mut rng, original);
        let lookup = Lookup { embedded: Some(Text { name: "file", bytes: &bytes }), ..Lookup::default() };
        match lookup.find("R") {
            Ok(_) => accepted[1] += 1,
            Err(error) => {
                assert!(error.line().is_some() || error.to_string().contains("no `R.rule`"), "{error:#}")
            }
        }
    }
    accepted
}

#[test]
fn damaged_rules_are_read_or_refused() {
    assert!(mutate(1000).iter().all(|accepted| (30..900).contains(accepted)));
}

#[test]
#[ignore = "takes some seconds"]
fn many_damaged_rules_are_read_or_refused() {
    assert!(mutate(40_000).iter().all(|accepted| (1200..36_000).contains(accepted)));
}
