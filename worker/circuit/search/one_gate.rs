//! Finds one gate that computes a wanted column from signals that exist. This is called *resubstitution*.
//!
//! Take a row in which the gate must give 1, and one in which it must give 0. Some input of the gate must differ
//! between the two. So we sample such pairs of rows, and look for up to three signals that tell all the pairs apart.
//! Then we try those on the whole table. If they fail, the two rows that show it join the sample.

use fastrand::Rng;

use super::effort::Effort;
use crate::gates::{FALSE, Gate, GateKind, Signal, Simulation, truth};

/// A set of candidates, with a bit for each.
type CandidateSet = u64;
pub const MOST_CANDIDATES: usize = CandidateSet::BITS as usize;

/// The first sample has this many rows of each kind.
const SAMPLED_ROWS: usize = 12;

/// What a gate must give: 1 in the rows of `ones`, and 0 in those of `zeros`. The other rows don't matter.
#[derive(Clone)]
pub struct Goal {
    pub ones: Vec<u64>,
    pub zeros: Vec<u64>,
}

impl Goal {
    /// The goal of equalling `column` in the rows that we `care` about.
    pub fn new(column: &[u64], care: &[u64]) -> Goal {
        Goal {
            ones: column.iter().zip(care).map(|(bits, care)| bits & care).collect(),
            zeros: column.iter().zip(care).map(|(bits, care)| !bits & care).collect(),
        }
    }

    /// What a gate's last input must give, if the `others` are chosen. Where those settle the output, it is free. For
    /// each other combination of theirs it must equal the output, or be its opposite if `inverted` has that bit set.
    pub fn of_last_input(&self, others: [Signal; 3], inverted: u8, simulation: &Simulation) -> Goal {
        let conflicts = Demands::on(others, self, simulation).conflicts();
        let [a, b, c] = others.map(|other| simulation.column(other));
        let mut last = Goal { ones: vec![0; simulation.words()], zeros: vec![0; simulation.words()] };
        for word in 0..simulation.words() {
            let rows =
                truth::apply(conflicts, a[word], b[word], c[word]) & (self.ones[word] | self.zeros[word]);
            let wanted = self.ones[word] ^ truth::apply(inverted, a[word], b[word], c[word]);
            last.ones[word] = rows & wanted;
            last.zeros[word] = rows & !wanted;
        }
        last
    }

    /// How many rows want the rarer output. The fewer, the fewer gates it tends to take.
    pub fn minority(&self) -> u32 {
        let count = |rows: &[u64]| rows.iter().map(|word| word.count_ones()).sum::<u32>();
        count(&self.ones).min(count(&self.zeros))
    }

    /// Whether a constant meets it.
    pub fn is_constant(&self) -> bool {
        is_empty(&self.ones) || is_empty(&self.zeros)
    }
}

pub fn is_empty(rows: &[u64]) -> bool {
    rows.iter().all(|&word| word == 0)
}

/// The rows of one word in which three columns have the values `a + 2b + 4c == combination`.
#[inline(always)]
fn rows_with(combination: usize, a: u64, b: u64, c: u64) -> u64 {
    let matching = |bits: u64, position: usize| if (combination >> position) & 1 == 1 { bits } else { !bits };
    matching(a, 0) & matching(b, 1) & matching(c, 2)
}

/// Which outputs a gate must give, as two truths: where it must give 1, and where 0. If they overlap, no gate will do.
pub struct Demands {
    pub ones: u8,
    pub zeros: u8,
}

impl Demands {
    pub fn on(inputs: [Signal; 3], goal: &Goal, simulation: &Simulation) -> Demands {
        let words = simulation.words();
        let [a, b, c] = inputs.map(|input| &simulation.column(input)[..words]);
        let (goal_ones, goal_zeros) = (&goal.ones[..words], &goal.zeros[..words]);
        let mut ones = [0; 8];
        let mut zeros = [0; 8];
        for word in 0..words {
            for combination in 0..8 {
                let rows = rows_with(combination, a[word], b[word], c[word]);
                ones[combination] |= rows & goal_ones[word];
                zeros[combination] |= rows & goal_zeros[word];
            }
        }
        let as_truth =
            |rows: [u64; 8]| (0..8).map(|combination| u8::from(rows[combination] != 0) << combination).sum();
        Demands { ones: as_truth(ones), zeros: as_truth(zeros) }
    }

    /// The combinations of the inputs for which both outputs are wanted.
    pub fn conflicts(&self) -> u8 {
        self.ones & self.zeros
    }

    /// A truth that meets the demands, and follows `otherwise` where there are none.
    pub fn truth(&self, otherwise: u8) -> u8 {
        self.ones | (otherwise & !self.zeros)
    }
}

/// A signal that the gate may read.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub signal: Signal,
    /// The gates that must stay if it is read, and could go otherwise, with a bit for each.
    pub keeps: u64,
}

/// The search for one gate.
pub struct GateSearch<'a> {
    pub simulation: &'a Simulation,
    pub goal: &'a Goal,
    /// There are at most [`MOST_CANDIDATES`].
    pub candidates: &'a [Candidate],
    pub kind: GateKind,
    /// The gate and the gates that it keeps may together be this many.
    pub most_gates: u32,
}

/// Up to three candidates that tell apart all pairs so far.
#[derive(Clone, Copy)]
struct Choice {
    inputs: CandidateSet,
    /// The candidates that may still join. Those that are in other choices like this one may not, so no two are equal.
    may_join: CandidateSet,
}

impl GateSearch<'_> {
    /// The gate that meets the goal and keeps the fewest others. Among equals, it takes any.
    pub fn run(&self, rng: &mut Rng, effort: &mut Effort) -> Option<Gate> {
        if self.goal.is_constant() {
            let truth = if is_empty(&self.goal.ones) { 0 } else { u8::MAX };
            return Some(Gate { inputs: [FALSE; 3], truth });
        }
        let mut choices = Choices::new(self.kind);
        for pair in self.first_sample(rng) {
            choices.tell_apart(pair, effort);
        }
        effort.spend(2 * SAMPLED_ROWS * self.candidates.len() + 500);

        let mut gates = 0;
        while gates <= self.most_gates {
            let Some(choice) = self.any_choice(&choices, gates, rng) else {
                gates += 1;
                continue;
            };
            let mut inputs = [FALSE; 3];
            for (input, index) in inputs.iter_mut().zip(members(choice)) {
                *input = self.candidates[index].signal;
            }
            let demands = Demands::on(inputs, self.goal, self.simulation);
            effort.spend(12 * self.simulation.words() + self.candidates.len() + 100);
            if demands.conflicts() == 0 {
                return Some(Gate { inputs, truth: demands.truth(0) });
            }
            let combination = demands.conflicts().trailing_zeros() as usize;
            let one = self.row_with(inputs, combination, &self.goal.ones, rng);
            let zero = self.row_with(inputs, combination, &self.goal.zeros, rng);
            choices.tell_apart(self.values_in(one) ^ self.values_in(zero), effort);
        }
        None
    }

    /// Any choice that takes at most so many `gates`.
    fn any_choice(&self, choices: &Choices, gates: u32, rng: &mut Rng) -> Option<CandidateSet> {
        let mut open = choices.open.iter().map(|choice| choice.inputs);
        if gates == 0 {
            // One signal alone needs only a wire.
            return open.find(|&inputs| inputs.is_power_of_two() && self.gates_kept_by(inputs) == 0);
        }
        let (before, after) = choices.full.split_at(rng.usize(..=choices.full.len()));
        let mut all = after.iter().copied().chain(open).chain(before.iter().copied());
        all.find(|&inputs| self.gates_kept_by(inputs) + u32::from(!inputs.is_power_of_two()) <= gates)
    }

    fn gates_kept_by(&self, inputs: CandidateSet) -> u32 {
        members(inputs).fold(0, |kept, index| kept | self.candidates[index].keeps).count_ones()
    }

    /// For some pairs of rows, the candidates that tell them apart. The pairs with the fewest come first, as they
    /// narrow the search most.
    fn first_sample(&self, rng: &mut Rng) -> Vec<CandidateSet> {
        let ones = [(); SAMPLED_ROWS].map(|()| self.values_in(any_row(&self.goal.ones, rng)));
        let zeros = [(); SAMPLED_ROWS].map(|()| self.values_in(any_row(&self.goal.zeros, rng)));
        let mut pairs = Vec::with_capacity(2 * SAMPLED_ROWS);
        for (rows, others) in [(ones, zeros), (zeros, ones)] {
            let nearest = |row: CandidateSet| {
                others.iter().map(|other| row ^ other).min_by_key(|pair| pair.count_ones())
            };
            pairs.extend(rows.into_iter().filter_map(nearest));
        }
        pairs.sort_by_key(|pair| (pair.count_ones(), *pair));
        pairs.dedup();
        pairs
    }

    /// The candidates that are 1 in `row`.
    fn values_in(&self, row: usize) -> CandidateSet {
        let mut values = 0;
        for candidate in self.candidates.iter().rev() {
            values = (values << 1) | CandidateSet::from(self.simulation.bit(candidate.signal, row));
        }
        values
    }

    /// One of `rows` in which `inputs` have this `combination` of values.
    fn row_with(&self, inputs: [Signal; 3], combination: usize, rows: &[u64], rng: &mut Rng) -> usize {
        let [a, b, c] = inputs.map(|input| self.simulation.column(input));
        let matching =
            (0..rows.len()).map(|word| rows[word] & rows_with(combination, a[word], b[word], c[word]));
        any_row(&matching.collect::<Vec<_>>(), rng)
    }
}

/// All the smallest sets of candidates that tell apart the pairs so far, and are few enough for one gate.
struct Choices {
    /// These have room for another input.
    open: Vec<Choice>,
    full: Vec<CandidateSet>,
    most_inputs: u32,
}

impl Choices {
    fn new(kind: GateKind) -> Choices {
        let nothing = Choice { inputs: 0, may_join: CandidateSet::MAX };
        Choices {
            open: vec![nothing],
            full: Vec::new(),
            most_inputs: if kind == GateKind::TwoInputs { 2 } else { 3 },
        }
    }

    /// Takes in one more pair of rows. A choice that has none of the `differing` candidates must add one, or go.
    fn tell_apart(&mut self, differing: CandidateSet, effort: &mut Effort) {
        effort.spend(2 * self.full.len() + 8 * self.open.len());
        // This is `retain` without its branch, which would be mispredicted half the time.
        let mut kept = 0;
        for index in 0..self.full.len() {
            self.full[kept] = self.full[index];
            kept += usize::from(self.full[kept] & differing != 0);
        }
        self.full.truncate(kept);

        let failing: Vec<Choice> =
            self.open.extract_if(.., |choice| choice.inputs & differing == 0).collect();
        for Choice { inputs, mut may_join } in failing {
            let joining = members(differing & may_join).map(|index| 1 << index);
            if inputs.count_ones() + 1 == self.most_inputs {
                self.full.extend(joining.map(|new: CandidateSet| inputs | new));
            } else {
                for new in joining {
                    may_join &= !new;
                    self.open.push(Choice { inputs: inputs | new, may_join });
                }
            }
        }
    }
}

/// The indices of the set bits.
fn members(mut set: CandidateSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        index
    })
}

/// One of `rows`, which must not be empty.
fn any_row(rows: &[u64], rng: &mut Rng) -> usize {
    let start = rng.usize(..rows.len());
    let word = (start..rows.len()).chain(0..start).find(|&word| rows[word] != 0).unwrap_or(0);
    let first_bit = rng.u32(..u64::BITS);
    let bit = (first_bit + rows[word].rotate_right(first_bit).trailing_zeros()) % u64::BITS;
    word * u64::BITS as usize + bit as usize
}
