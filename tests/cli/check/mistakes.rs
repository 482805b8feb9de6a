//! Classes of planted mistakes: how many get their true cause, and that none gets a false one.

use super::student::Slip::{self, *};
use super::student::{Student, TERMS, Term};
use crate::support::{Rng, Sandbox};

fn known_slips(term: Term) -> Vec<Slip> {
    let live = term.symbols.as_bytes()[1];
    let anywhere = [OtherEdges, NegativeIndex, SkipsBorder, OneTooFew, InPlace, CountsItself, Transposes];
    let in_the_rule = [OneIsPrime, TwoIsNotPrime, OneIsNoPowerOfTwo, LosesAbs, OffByOne];
    // In a 5x5 rule, a state and a sum are a whole line of entries.
    let entry = (!term.name.ends_with("2026")).then_some(Entry(live, 3));
    let in_the_bands = [NoHalos(3), StaleHalos(4), HalosOnlyDown(2), LeftoverRows(4)];
    anywhere.into_iter().chain(in_the_rule).chain(entry).chain(in_the_bands).collect()
}

#[derive(Debug, Default)]
struct Tally {
    named: usize,
    unnamed: Vec<String>,
    /// Wrong files whose mistakes are on no list, and that rightly got no cause.
    left_alone: usize,
    misnamed: Vec<String>,
}

impl Tally {
    /// Checks one file for each of `class`, and counts those that are wrong.
    fn add(
        &mut self,
        term: Term,
        (rows, cols): (usize, usize),
        generations: u64,
        seed: u64,
        class: &[Vec<Slip>],
    ) {
        let start = Rng::new(seed).matrix(term.symbols, rows, cols);
        let (sandbox, solve) =
            (Sandbox::with_input(&start), |slips: &[Slip]| Student { term, slips }.run(&start, generations));
        sandbox.write("right", solve(&[]));
        class.iter().enumerate().for_each(|(number, slips)| sandbox.write(&number.to_string(), solve(slips)));
        let files = Vec::from_iter((0..class.len()).map(|number| number.to_string())).join(" ");
        sandbox
            .sim(&format!(
                "check -i in --rule {} -g {generations} --json j --actual {files} right",
                term.name
            ))
            .exits(1);
        let found = sandbox.json("j");
        assert_eq!(found[class.len()]["result"], "right", "{}", term.name);
        for (number, slips) in
            class.iter().enumerate().filter(|(number, _)| found[number]["result"] != "right")
        {
            let (ids, causes) = (&found[number]["cause_ids"], found[number]["causes"].to_string());
            let case = format!("{} {rows} x {cols}, seed {seed}, {slips:?}: {causes}", term.name);
            // Of two mistakes, one may have had no effect.
            let is_the_cause =
                |slip: &&Slip| slips.len() == 1 || solve(&[**slip]) == sandbox.read(&number.to_string());
            let truths = || slips.iter().filter(is_the_cause).filter_map(|slip| slip.cause());
            if truths().any(|(id, phrase)| *ids == serde_json::json!([id]) && causes.contains(phrase)) {
                self.named += 1;
            } else if causes != "[]" {
                self.misnamed.push(case);
            } else if truths().next().is_some() {
                self.unnamed.push(case);
            } else {
                self.left_alone += 1;
            }
        }
    }
}

fn one_each(slips: impl IntoIterator<Item = Slip>) -> Vec<Vec<Slip>> {
    slips.into_iter().map(|slip| vec![slip]).collect()
}

fn unlisted() -> Vec<Vec<Slip>> {
    let pairs = [
        [OtherEdges, OneIsPrime],
        [NoHalos(3), CountsItself],
        [InPlace, NegativeIndex],
        [OffByOne, LeftoverRows(4)],
    ];
    one_each([ForgetsOneNeighbour, SkipsLastColumn]).into_iter().chain(pairs.map(Vec::from)).collect()
}

#[test]
fn every_usual_mistake_is_named_at_100_generations_and_no_other_is() {
    for term in [TERMS[0], TERMS[4]] {
        let mut tally = Tally::default();
        tally.add(term, (19, 22), 100, 1, &[one_each(known_slips(term)), unlisted()].concat());
        assert!(tally.misnamed.is_empty() && tally.unnamed.is_empty(), "{tally:#?}");
        assert!(tally.named >= 14 && tally.left_alone >= 4, "{tally:#?}");
    }
}

#[test]
fn a_grid_far_larger_than_a_light_cone_gets_the_same_causes() {
    for term in &TERMS[..3] {
        let mut tally = Tally::default();
        tally.add(*term, (47, 90), 4, 2, &[one_each(known_slips(*term)), unlisted()].concat());
        assert!(tally.misnamed.is_empty() && tally.unnamed.is_empty() && tally.named >= 14, "{tally:#?}");
    }
}

#[test]
fn a_tiny_grid_gets_no_cause() {
    let sandbox = Sandbox::with_input("o\n");
    sandbox.sim("-i in -o out -g 1 --edges wrap").ok();
    let said =
        sandbox.sim("check -i in -g 1 --actual out --json j").exits(1).prints(&["try a larger grid"]).out;
    assert!(!said.contains("cause") && sandbox.json("j")[0]["cause_ids"] == serde_json::json!([]), "{said}");
}

#[test]
#[ignore = "slow; run it with --nocapture for the figures"]
fn over_all_terms_and_sizes_no_mistake_is_misnamed() {
    let mut misnamed = Vec::new();
    for (size, seeds) in [((6, 6), 4), ((10, 10), 4), ((21, 40), 2), ((59, 59), 1)] {
        let mut tally = Tally::default();
        for (term, seed) in TERMS.into_iter().flat_map(|term| (0..seeds).map(move |seed| (term, seed))) {
            tally.add(term, size, 100, seed, &[one_each(known_slips(term)), unlisted()].concat());
        }
        let Tally { named, unnamed, left_alone, .. } = &tally;
        println!(
            "{size:?}: {named} of {} named; {left_alone} unlisted ones left alone",
            named + unnamed.len()
        );
        unnamed.iter().filter(|_| size.0 > 10).for_each(|case| println!("  unnamed: {case}"));
        misnamed.extend(tally.misnamed);
    }
    assert!(misnamed.is_empty(), "{misnamed:#?}");
}
