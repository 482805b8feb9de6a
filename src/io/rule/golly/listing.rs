//! Turns the lines of a rule table into a plain list of cases, with a case for every symmetry.

use itertools::Itertools;
use sim_model::transition::{Case, CaseTable, Cell, StateSet};

use super::line::{Binding, TableLine};
use super::settings::TableSettings;
use super::symmetry::{Symmetry, rotations_and_reflections};

/// Whether the table has few enough cases for a [`CaseTable`]. Counting them is quicker than listing them.
pub fn can_be_listed(settings: &TableSettings, lines: &[TableLine]) -> bool {
    let mut cases = 0;
    for binding in lines.iter().flat_map(TableLine::bindings) {
        let neighbours = neighbour_sets(&binding);
        cases += match settings.symmetry {
            Symmetry::Rotate { rotations, reflects } => {
                rotations_and_reflections(&neighbours, rotations, reflects).len()
            }
            Symmetry::Permute => count_distinct_permutations(&neighbours),
        };
        if cases > CaseTable::MOST_CASES {
            return false;
        }
    }
    true
}

/// The cases of a table that [`can_be_listed`].
pub fn list_cases(settings: &TableSettings, lines: &[TableLine]) -> CaseTable {
    // A cell that is not in the neighbourhood may be in any state.
    let mut allowed = [StateSet::of(settings.each_state()); 9];
    let mut cases = Vec::new();
    for binding in lines.iter().flat_map(TableLine::bindings) {
        allowed[Cell::Centre as usize] = state_set(binding.centre);
        let neighbours = neighbour_sets(&binding);
        let orders = match settings.symmetry {
            Symmetry::Rotate { rotations, reflects } => {
                rotations_and_reflections(&neighbours, rotations, reflects)
            }
            Symmetry::Permute => distinct_permutations(&neighbours),
        };
        for order in orders {
            for (&cell, states) in settings.neighborhood.ring.iter().zip(order) {
                allowed[cell as usize] = states;
            }
            cases.push(Case { allowed, next: binding.next });
        }
    }
    CaseTable::new(settings.states, cases)
}

fn state_set(states: &[u8]) -> StateSet {
    StateSet::of(states.iter().copied())
}

fn neighbour_sets(binding: &Binding) -> Vec<StateSet> {
    binding.neighbours.iter().map(|states| state_set(states)).collect()
}

/// Every distinct order of `items`, sorted.
///
/// `Itertools::permutations` would go through all 40,320 orders of eight items even if seven are equal.
/// So this takes each group of equal items in turn, and chooses a combination of places for it.
fn distinct_permutations<T: Copy + Ord>(items: &[T]) -> Vec<Vec<T>> {
    let mut distinct_items = Vec::new();
    // An order holds indices into `distinct_items`, which are much quicker to sort than the items.
    let mut orders: Vec<Vec<u8>> = vec![Vec::new()];
    let mut len = 0;
    for (copies, &item) in items.iter().sorted().dedup_with_count() {
        let index = distinct_items.len() as u8;
        distinct_items.push(item);
        len += copies;
        let mut longer_orders = Vec::new();
        for places in (0..len).combinations(copies) {
            for order in &orders {
                let mut longer = Vec::with_capacity(len);
                longer.extend_from_slice(order);
                for &place in &places {
                    longer.insert(place, index);
                }
                longer_orders.push(longer);
            }
        }
        orders = longer_orders;
    }
    orders.sort();

    let mut permutations = Vec::new();
    for order in orders {
        permutations.push(order.iter().map(|&index| distinct_items[usize::from(index)]).collect());
    }
    permutations
}

/// The multinomial coefficient: `n!` orders, divided by `k!` for each group of `k` equal items.
fn count_distinct_permutations<T: Ord>(items: &[T]) -> usize {
    let mut count = factorial(items.len());
    for (copies, _) in items.iter().sorted().dedup_with_count() {
        count /= factorial(copies);
    }
    count
}

fn factorial(n: usize) -> usize {
    (1..=n).product()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_items_are_not_swapped() {
        assert_eq!(distinct_permutations(&[2, 1, 1]), [[1, 1, 2], [1, 2, 1], [2, 1, 1]]);

        let items = [3, 1, 2, 4, 4];
        let expected: Vec<Vec<i32>> = items.into_iter().permutations(5).unique().sorted().collect();
        assert_eq!(distinct_permutations(&items), expected);
        assert_eq!(expected.len(), 60);
        assert_eq!(count_distinct_permutations(&items), 60);
    }
}
