//! Classes of students with planted mistakes: how many get their true cause, and that none gets a false one.

use itertools::iproduct;
use serde_json::{Value, json};
use sim_test_support::Rng;
use sim_test_support::student::Slip::{self, *};
use sim_test_support::student::{FALL_2025, OX, SPRING_2024, SPRING_2026, Student, TERMS, Term};

use crate::support::Sandbox;

/// How `sim check` should name a mistake.
struct TrueCause {
    /// Its entry in `cause_ids`.
    id: &'static str,
    /// A phrase of its sentence in `causes`.
    phrase: &'static str,
}

/// There is none for a mistake that `sim check` doesn't know.
fn true_cause(slip: Slip) -> Option<TrueCause> {
    let (id, phrase) = match slip {
        OtherEdges => ("edges", "the other kind of edge"),
        NegativeIndex => ("negative-index", "top and left"),
        SkipsBorder => ("edges", "outermost"),
        OneTooFew => ("generations", "too few"),
        InPlace => ("in-place", "in place"),
        CountsItself => ("counts-itself", "counts itself"),
        Transposes => ("transposed", "transposed"),
        OneIsPrime => ("rule-mistake", "1 was counted as prime"),
        TwoIsNotPrime | OneIsNoPowerOfTwo | LosesAbs | OffByOne | Entry { .. } => ("rule-mistake", "rule"),
        NoHalos { .. } => ("halo", "never exchanged halos: each saw dead cells"),
        StaleHalos { .. } => ("halo", "starting rows beyond"),
        HalosOnlyDown { .. } => ("halo", "only travelled down"),
        LeftoverRows { .. } => ("leftover-rows", "never changed"),
        ForgetsOneNeighbour | SkipsLastColumn => return None,
    };
    Some(TrueCause { id, phrase })
}

/// The mistakes of each student in a class: first each known one, then unknown ones and pairs.
fn class_of(term: Term) -> Vec<Vec<Slip>> {
    let mut slips =
        vec![OtherEdges, NegativeIndex, SkipsBorder, OneTooFew, InPlace, CountsItself, Transposes];
    slips.extend([OneIsPrime, TwoIsNotPrime, OneIsNoPowerOfTwo, LosesAbs, OffByOne]);
    // In a 5x5 rule, a state and a sum are a whole line of entries.
    if term.radius == 1 {
        slips.push(Entry { symbol: term.symbols.as_bytes()[1], sum: 3 });
    }
    slips.extend([NoHalos { workers: 3 }, StaleHalos { workers: 4 }, HalosOnlyDown { workers: 2 }]);
    slips.extend([LeftoverRows { workers: 4 }, ForgetsOneNeighbour, SkipsLastColumn]);

    let mut class: Vec<Vec<Slip>> = slips.into_iter().map(|slip| vec![slip]).collect();
    class.push(vec![OtherEdges, OneIsPrime]);
    class.push(vec![NoHalos { workers: 3 }, CountsItself]);
    class.push(vec![InPlace, NegativeIndex]);
    class.push(vec![OffByOne, LeftoverRows { workers: 4 }]);
    class
}

/// What a class is asked to compute: so many generations of a random grid.
struct Assignment {
    term: Term,
    rows: usize,
    cols: usize,
    generations: u64,
    seed: u64,
}

impl Assignment {
    fn input(&self) -> String {
        Rng::new(self.seed).matrix(self.term.symbols, self.rows, self.cols)
    }

    /// The output of a student who makes these `slips`.
    fn solve(&self, slips: &[Slip]) -> String {
        Student { term: self.term, slips }.run(&self.input(), self.generations)
    }

    /// What `sim check` finds in the output of each student of the `class`.
    fn check(&self, class: &[Vec<Slip>]) -> Value {
        let sandbox = Sandbox::with_input(self.input());
        let mut arguments =
            format!("check -i in --rule {} -g {} --json j --actual", self.term.name, self.generations);
        for (number, slips) in class.iter().enumerate() {
            sandbox.write(&number.to_string(), self.solve(slips));
            arguments += &format!(" {number}");
        }
        sandbox.write("right", self.solve(&[]));
        sandbox.sim(&format!("{arguments} right")).exits(1);
        let findings = sandbox.json("j");
        assert_eq!(findings[class.len()]["result"], "right", "{}", self.term.name);
        findings
    }

    /// The causes that would be true of a student's output. Of two mistakes, one may have had no effect.
    fn true_causes(&self, slips: &[Slip]) -> Vec<TrueCause> {
        let mut causes = Vec::new();
        for &slip in slips {
            if slips.len() == 1 || self.solve(&[slip]) == self.solve(slips) {
                causes.extend(true_cause(slip));
            }
        }
        causes
    }
}

/// What became of the wrong outputs.
#[derive(Debug, Default)]
struct Tally {
    /// How many got their true cause.
    named: usize,
    /// Those that got no cause, though their mistake is a known one.
    unnamed: Vec<String>,
    /// How many rightly got no cause, as their mistakes are unknown.
    left_alone: usize,
    /// Those that got a false cause.
    misnamed: Vec<String>,
}

impl Tally {
    /// Checks a whole class's solutions to the `assignment`, and counts the wrong ones.
    fn add(&mut self, assignment: &Assignment) {
        let Assignment { term, rows, cols, seed, .. } = assignment;
        let class = class_of(*term);
        let findings = assignment.check(&class);
        for (number, slips) in class.iter().enumerate() {
            let finding = &findings[number];
            if finding["result"] == "right" {
                continue;
            }
            let causes = finding["causes"].to_string();
            let story = format!("{} {rows} x {cols}, seed {seed}, {slips:?}: {causes}", term.name);
            let true_causes = assignment.true_causes(slips);
            let is_named = |cause: &TrueCause| {
                finding["cause_ids"] == json!([cause.id]) && causes.contains(cause.phrase)
            };
            if true_causes.iter().any(is_named) {
                self.named += 1;
            } else if causes != "[]" {
                self.misnamed.push(story);
            } else if true_causes.is_empty() {
                self.left_alone += 1;
            } else {
                self.unnamed.push(story);
            }
        }
    }
}

#[test]
fn every_usual_mistake_is_named_at_100_generations_and_no_other_is() {
    for term in [OX, SPRING_2024] {
        let mut tally = Tally::default();
        tally.add(&Assignment { term, rows: 19, cols: 22, generations: 100, seed: 1 });
        assert!(tally.misnamed.is_empty() && tally.unnamed.is_empty(), "{tally:#?}");
        assert!(tally.named >= 14 && tally.left_alone >= 4, "{tally:#?}");
    }
}

#[test]
fn a_grid_far_larger_than_a_light_cone_gets_the_same_causes() {
    for term in [OX, FALL_2025, SPRING_2026] {
        let mut tally = Tally::default();
        tally.add(&Assignment { term, rows: 47, cols: 90, generations: 4, seed: 2 });
        assert!(tally.misnamed.is_empty() && tally.unnamed.is_empty() && tally.named >= 14, "{tally:#?}");
    }
}

#[test]
#[ignore = "slow; run it with --nocapture for the figures"]
fn over_all_terms_and_sizes_no_mistake_is_misnamed() {
    let mut misnamed = Vec::new();
    for (rows, cols, seeds) in [(6, 6, 4), (10, 10, 4), (21, 40, 2), (59, 59, 1)] {
        let mut tally = Tally::default();
        for (term, seed) in iproduct!(TERMS, 0..seeds) {
            tally.add(&Assignment { term, rows, cols, generations: 100, seed });
        }
        let Tally { named, unnamed, left_alone, .. } = &tally;
        let known = named + unnamed.len();
        println!("{rows} x {cols}: {named} of {known} named; {left_alone} unlisted ones left alone");
        // On the small grids many mistakes can't be told apart, which is no news.
        if rows > 10 {
            for story in unnamed {
                println!("  unnamed: {story}");
            }
        }
        misnamed.extend(tally.misnamed);
    }
    assert!(misnamed.is_empty(), "{misnamed:#?}");
}
