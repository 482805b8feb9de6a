//! Turns wrong clauses into tables, and keeps those that behave in a new way.

use std::collections::HashSet;

use sim_io::rule::Clause;
use sim_io::rule::condition::{ChainLink, Expression, ExpressionKind};
use sim_model::transition::{Neighborhood, SumTable};
use sim_model::wording::printable;

/// How many values may be evaluated for all of a rule's near misses. It is about a second's work, and ample
/// for a 5x5 rule.
const MOST_WORK: usize = 1 << 28;

/// A rule with one mistake.
pub struct NearMiss {
    /// The mistake, in the words of the rule file: "1 was counted as prime".
    pub description: String,
    pub table: SumTable,
}

/// The near misses of one rule that have been found so far. No two behave alike, and none behaves like the
/// right rule.
pub(super) struct NearMissCollection<'a> {
    right_table: &'a SumTable,
    /// The right rule's clauses, for each state.
    right_clauses: &'a [Vec<Clause>],
    known_behaviours: HashSet<u128>,
    /// How many values have been evaluated.
    work: usize,
    pub near_misses: Vec<NearMiss>,
}

impl<'a> NearMissCollection<'a> {
    pub fn new(right_table: &'a SumTable, right_clauses: &'a [Vec<Clause>]) -> NearMissCollection<'a> {
        let known_behaviours = HashSet::from([hash_of_behaviour(right_table)]);
        NearMissCollection { right_table, right_clauses, known_behaviours, work: 0, near_misses: Vec::new() }
    }

    /// Adds `table`, unless a known one behaves like it.
    pub fn offer_table(&mut self, description: &str, table: SumTable) {
        let is_new = self.known_behaviours.insert(hash_of_behaviour(&table));
        if is_new {
            self.near_misses.push(NearMiss { description: printable(description), table });
        }
    }

    /// Offers the right rule with other `weights`.
    pub fn offer_weights(&mut self, description: &str, weights: &[i8]) {
        if weights != self.right_table.weights() {
            let clauses = self.right_clauses.iter().map(|of_state| Some(of_state.as_slice())).collect();
            self.offer_rule(description, weights, clauses);
        }
    }

    /// Offers the right rule with other `clauses` for every state.
    pub fn offer_clauses(&mut self, description: &str, clauses: &[Vec<Clause>]) {
        let mut changed = vec![None; clauses.len()];
        for (state, of_state) in clauses.iter().enumerate() {
            if *of_state != self.right_clauses[state] {
                changed[state] = Some(of_state.as_slice());
            }
        }
        self.offer_rule(description, self.right_table.weights(), changed);
    }

    /// Offers the right rule with other `clauses` for one `state`.
    pub fn offer_clauses_of_state(&mut self, description: &str, state: usize, clauses: &[Clause]) {
        if clauses != self.right_clauses[state] {
            let mut changed = vec![None; self.right_clauses.len()];
            changed[state] = Some(clauses);
            self.offer_rule(description, self.right_table.weights(), changed);
        }
    }

    /// Fills the table of a wrong rule, and offers it. `changed` has the clauses of each state, or `None`
    /// where the state's entries can be copied from the right table.
    fn offer_rule(&mut self, description: &str, weights: &[i8], changed: Vec<Option<&[Clause]>>) {
        if changed.iter().all(Option::is_none) {
            return;
        }
        let neighborhood = self.right_table.neighborhood();
        let mut values = 0;
        for &clauses in changed.iter().flatten() {
            for clause in clauses {
                if !is_valid(&clause.when.tree, neighborhood) {
                    return;
                }
                values += clause.when.tree.size();
            }
        }

        // Each pair of sums costs the values of the changed conditions, and an entry for every state.
        let states = weights.len();
        let pairs_of_sums = SumTable::entries(neighborhood, weights) / states;
        self.work += pairs_of_sums * (values + states);
        if self.work > MOST_WORK {
            return;
        }
        let table = SumTable::from_fn(neighborhood, weights.to_vec(), |state, sum, outer| {
            match changed[usize::from(state)] {
                Some(clauses) => next_state(clauses, state, sum, outer),
                None => self.right_table.next(state, sum, outer),
            }
        });
        self.offer_table(description, table);
    }
}

/// Whether a rule with this neighbourhood could have the condition. A slip can bring in `% 0`, or `outer`
/// where there is no outer ring.
fn is_valid(condition: &Expression, neighborhood: Neighborhood) -> bool {
    if condition.uses_outer() && neighborhood != Neighborhood::FiveByFive {
        return false;
    }
    let mut divides_by_zero = false;
    condition.walk(&mut |node| {
        if let ExpressionKind::Chain(_, links) = &node.kind {
            divides_by_zero |= links.iter().any(ChainLink::is_remainder_by_zero);
        }
    });
    !divides_by_zero
}

/// The next state by these `clauses`. A condition that has no value, as it overflows, counts as false.
fn next_state(clauses: &[Clause], state: u8, sum: i32, outer: i32) -> u8 {
    for clause in clauses {
        if clause.when.holds(sum, outer) == Ok(true) {
            return clause.to;
        }
    }
    state
}

/// A hash of all in `table` that a grid can show: the weights, and the entries for sums that can occur.
fn hash_of_behaviour(table: &SumTable) -> u128 {
    let weights = table.weights();
    let sums = SumTable::possible_totals(weights, table.neighborhood().inner_cells());
    let outers = Vec::from_iter(SumTable::possible_totals(weights, table.neighborhood().outer_cells()));
    let mut bytes: Vec<u8> = weights.iter().map(|&weight| weight as u8).collect();
    for sum in sums {
        for state in table.each_state() {
            bytes.extend(outers.iter().map(|&outer| table.next(state, sum, outer)));
        }
    }
    xxhash_rust::xxh3::xxh3_128(&bytes)
}
