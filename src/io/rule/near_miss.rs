//! Rules that differ from a given one by one mistake, such as a student might make.

use std::collections::HashSet;
use std::convert::Infallible;

use sim_model::transition::{SumTable, Transition};
use sim_model::wording::printable;

use super::condition::Condition;
use super::definition::{Origin, Rule, reachable};
use super::file;
use super::notation::Counts;
use super::rewording::{self, Misconception};

/// Values evaluated for all of a rule's near misses: about a second's work, and ample for a 5x5 rule.
const MOST_WORK: usize = 1 << 28;
/// Longer conditions are not a handout's, and have too many ways to be wrong.
const LONGEST_CONDITIONS: usize = 4096;

pub struct NearMiss {
    /// The mistake, in the words of the rule file: "1 was counted as prime".
    pub description: String,
    pub rule: Rule,
}

/// For each state, its conditions in order, and the state that each leads to.
type Changes = Vec<Vec<(String, u8)>>;

impl Rule {
    /// The likeliest first. No two are alike, and none is this rule. Only a rule that goes by a sum has any.
    pub fn near_misses(&self) -> Vec<NearMiss> {
        let Some(table) = self.transition.as_sum() else { return Vec::new() };
        let mut changes = match &self.origin {
            Origin::Toml(source) => file::conditions(source),
            _ => Vec::new(),
        };
        if changes.iter().flatten().map(|(when, _)| when.len()).sum::<usize>() > LONGEST_CONDITIONS {
            changes.clear();
        }
        let seen = HashSet::from([behaviour(table)]);
        let mut search = Search { rule: self, table, changes: &changes, seen, work: 0, found: Vec::new() };
        for idea in Misconception::all() {
            search.misconception_everywhere(&idea);
        }
        search.wrong_counts();
        search.slips(rewording::off_by_one);
        search.slips(rewording::lost_sign);
        for idea in Misconception::all() {
            search.misconception_in_one_place(&idea);
        }
        search.wrong_order();
        search.slips(rewording::added_sign);
        search.wrong_weights();
        search.wrong_targets();
        search.slips(rewording::wrong_word);
        search.found
    }
}

struct Search<'a> {
    rule: &'a Rule,
    table: &'a SumTable,
    changes: &'a Changes,
    seen: HashSet<u128>,
    work: usize,
    found: Vec<NearMiss>,
}

impl<'a> Search<'a> {
    /// Each condition: its state, its place among that state's, and its text.
    fn conditions(&self) -> impl Iterator<Item = (usize, usize, &'a str)> + use<'a> {
        self.changes.iter().enumerate().flat_map(|(state, changes)| {
            changes.iter().enumerate().map(move |(place, (when, _))| (state, place, when.as_str()))
        })
    }

    fn label(&self, state: usize) -> String {
        format!("`{}`", self.rule.state_label(state as u8))
    }

    fn misconception_everywhere(&mut self, idea: &Misconception) {
        let mut changes = self.changes.clone();
        for (when, _) in changes.iter_mut().flatten() {
            *when = idea.apply(when).unwrap_or(when.clone());
        }
        self.offer_changes(idea.description.clone(), self.table.weights(), &changes);
    }

    fn misconception_in_one_place(&mut self, idea: &Misconception) {
        for (state, place, when) in self.conditions() {
            if let Some(wrong) = idea.apply(when) {
                let mistake = format!("{} in `{when}`", idea.description);
                self.edit(state, mistake, |changes| changes[place].0 = wrong);
            }
        }
    }

    fn slips(&mut self, reword: fn(&str) -> Vec<String>) {
        for (state, place, when) in self.conditions() {
            for wrong in reword(when) {
                let mistake = format!("`{wrong}` was used in place of `{when}`");
                self.edit(state, mistake, |changes| changes[place].0 = wrong);
            }
        }
    }

    fn wrong_order(&mut self) {
        for (state, place, when) in self.conditions() {
            if let Some((later, _)) = self.changes[state].get(place + 1) {
                let mistake = format!("`{later}` was tried before `{when}`, or overruled it");
                self.edit(state, mistake, |changes| changes.swap(place, place + 1));
            }
            self.edit(state, format!("the case `{when}` was left out"), |changes| {
                drop(changes.remove(place))
            });
        }
    }

    fn wrong_targets(&mut self) {
        for (state, place, when) in self.conditions() {
            let right = self.label(self.changes[state][place].1.into());
            for to in self.table.each_state() {
                let mistake = format!("`{when}` led to {} in place of {right}", self.label(to.into()));
                self.edit(state, mistake, |changes| changes[place].1 = to);
            }
        }
        for state in 0..self.changes.len() {
            for to in self.table.each_state() {
                let mistake = format!("a cell that met no condition became {}", self.label(to.into()));
                self.edit(state, mistake, |changes| changes.push(("true".into(), to)));
            }
        }
    }

    fn wrong_weights(&mut self) {
        let right = self.table.weights();
        for state in 1..self.changes.len() {
            let weight = right[state];
            let near = [weight.signum(), -weight, weight.saturating_add(1), (weight - 1).max(-127), 0];
            for wrong in near.into_iter().chain(right.iter().copied()) {
                let mut weights = right.to_vec();
                weights[state] = wrong;
                let mistake = format!("{} weighed {wrong} in place of {weight}", self.label(state));
                self.offer_changes(mistake, &weights, self.changes);
            }
        }
        let mut all = |mistake: &str, weigh: fn(i8) -> i8| {
            let weights: Vec<i8> = right.iter().copied().map(weigh).collect();
            self.offer_changes(mistake.into(), &weights, self.changes);
        };
        all("every neighbour weighed 1 or -1, whatever its strength", i8::signum);
        all("the weights had the opposite signs", |weight| -weight);
        all("the weights lost their minus signs", i8::abs);
        all("neighbours were counted in place of weighed", |weight| (weight != 0).into());
    }

    /// One count more or less in a rule such as B3/S23.
    fn wrong_counts(&mut self) {
        let Some(counts) = Counts::of(self.table) else { return };
        for (state, happened, failed) in [
            (0, "a dead cell with {} was born", "a dead cell with {} was not born"),
            (1, "a live cell with {} survived", "a live cell with {} did not survive"),
        ] {
            for count in 0..=counts.window.inner_cells() {
                let was_live = counts.next(state, count) == 1;
                let wrong = if was_live { (2 * usize::from(state) % counts.states) as u8 } else { 1 };
                let Ok(table) =
                    SumTable::build(counts.window, self.table.weights().into(), |cell, sum, _| {
                        let is_changed = (cell, sum) == (state, count * self.table.weight(1));
                        Ok::<_, Infallible>(if is_changed { wrong } else { self.table.next(cell, sum, 0) })
                    });
                let neighbours = sim_model::wording::count(count, "live neighbour");
                self.offer(if was_live { failed } else { happened }.replace("{}", &neighbours), table);
            }
        }
    }

    /// Offers the rule with the conditions of `state` changed.
    fn edit(&mut self, state: usize, mistake: String, change: impl FnOnce(&mut Vec<(String, u8)>)) {
        if self.work <= MOST_WORK {
            let mut changes = self.changes.clone();
            change(&mut changes[state]);
            self.offer_changes(
                format!("for {}, {mistake}", self.label(state)),
                self.table.weights(),
                &changes,
            );
        }
    }

    fn offer_changes(&mut self, mistake: String, weights: &[i8], changes: &Changes) {
        let (right, window) = (self.table, self.table.neighborhood());
        let is_as_before = |state: usize| weights == right.weights() && changes[state] == self.changes[state];
        if (0..changes.len()).all(is_as_before) {
            return;
        }
        // `None` for a state whose part of the table can be copied.
        let mut parsed = Vec::new();
        for (state, changes) in changes.iter().enumerate() {
            let parse = |(when, to): &(String, u8)| {
                let condition = Condition::parse(when).ok()?;
                (window.outer_cells() > 0 || !condition.uses_outer).then_some((condition, *to))
            };
            let Some(conditions) = changes.iter().map(parse).collect::<Option<Vec<_>>>() else { return };
            parsed.push((!is_as_before(state)).then_some(conditions));
        }
        let values: usize = parsed.iter().flatten().flatten().map(|(condition, _)| condition.size).sum();
        self.work += SumTable::entries(window, weights) / weights.len() * (values + weights.len());
        if self.work > MOST_WORK {
            return;
        }
        let Ok(table) = SumTable::build(window, weights.into(), |state, sum, outer| {
            Ok::<_, Infallible>(match &parsed[usize::from(state)] {
                None => right.next(state, sum, outer),
                Some(conditions) => {
                    let first = conditions.iter().find(|(when, _)| when.holds(sum, outer).unwrap_or(false));
                    first.map_or(state, |&(_, to)| to)
                }
            })
        });
        self.offer(mistake, table);
    }

    fn offer(&mut self, mistake: String, table: SumTable) {
        if self.seen.insert(behaviour(&table)) {
            let transition = Transition::Sum(table);
            let rule = Rule { transition, origin: Origin::Table, file: None, ..self.rule.clone() };
            self.found.push(NearMiss { description: printable(&mistake), rule });
        }
    }
}

/// A hash of all in `table` that a grid can show.
fn behaviour(table: &SumTable) -> u128 {
    let (weights, window) = (table.weights(), table.neighborhood());
    let outers = Vec::from_iter(reachable(weights, window.outer_cells()));
    let mut bytes: Vec<u8> = weights.iter().map(|&weight| weight as u8).collect();
    for sum in reachable(weights, window.inner_cells()) {
        for state in table.each_state() {
            bytes.extend(outers.iter().map(|&outer| table.next(state, sum, outer)));
        }
    }
    xxhash_rust::xxh3::xxh3_128(&bytes)
}

#[cfg(test)]
mod tests {
    use super::super::builtin;
    use super::*;

    fn table_of(rule: &Rule, description: &str) -> SumTable {
        let misses = rule.near_misses();
        let miss = misses.iter().find(|miss| miss.description == description).expect(description);
        miss.rule.transition.as_sum().unwrap().clone()
    }

    #[test]
    fn a_near_miss_is_the_rule_file_with_that_mistake() {
        let (ox, source) = (builtin::ox(), include_str!("builtin/ox.toml"));
        for (description, edits) in [
            (
                "1 was counted as prime",
                &[("prime(sum)", "prime(sum) || sum == 1"), ("prime(-sum)", "prime(-sum) || sum == -1")][..],
            ),
            (
                "for `.`, 1 was counted as prime in `prime(-sum)`",
                &[("prime(-sum)", "prime(-sum) || sum == -1")],
            ),
            ("for `O`, `sum <= 10` was used in place of `sum < 10`", &[("< 10", "< 11")]),
            ("for `x`, `sum <= 8` was used in place of `sum <= -8`", &[("-8", "8")]),
            (
                "for `X`, `power_of_two(sum)` was used in place of `power_of_two(abs(sum))`",
                &[("abs(sum)", "sum")],
            ),
            ("for `o`, the case `sum >= 8` was left out", &[("sum >= 8", "false")]),
            ("for `o`, `sum >= 8` led to `X` in place of `O`", &[("to = \"O\"", "to = \"X\"")]),
            ("`X` weighed -1 in place of -2", &[("weight = -2", "weight = -1")]),
        ] {
            let edited = edits.iter().fold(source.to_owned(), |text, (from, to)| text.replace(from, to));
            let expected =
                file::compile(crate::text::Text { name: "", bytes: edited.as_bytes() }, "").unwrap();
            assert_eq!(Transition::Sum(table_of(&ox, description)), expected.transition, "{description}");
        }
        assert_eq!(ox.near_misses()[0].description, "1 was counted as prime");
    }

    #[test]
    fn a_life_like_rule_gains_or_loses_a_count() {
        for (description, expected) in [
            ("a dead cell with 6 live neighbours was born", "B36/S23"),
            ("a live cell with 2 live neighbours did not survive", "B3/S3"),
        ] {
            assert_eq!(Counts::of(&table_of(&builtin::life(), description)).unwrap().to_string(), expected);
        }
    }

    #[test]
    fn near_misses_differ_from_each_other_and_from_the_rule() {
        for rule in builtin::all() {
            let misses = rule.near_misses();
            let mut tables = HashSet::from([rule.transition.clone()]);
            assert!(misses.len() >= 18, "{}", rule.name);
            assert!(misses.iter().all(|miss| tables.insert(miss.rule.transition.clone())), "{}", rule.name);
        }
    }
}
