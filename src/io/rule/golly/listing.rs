//! From the lines of a rule table to a plain list of cases, with every symmetry spelled out.

use sim_model::transition::{Case, CaseTable, Cell, StateSet};

use super::line::TableLine;
use super::symmetry::{Symmetry, turned};

/// `None` if there are too many.
pub fn list_cases(
    states: usize,
    ring: &[Cell],
    symmetry: Symmetry,
    lines: &[TableLine],
) -> Option<CaseTable> {
    let set = |states: &[u8]| StateSet::of(states.iter().copied());
    let mut allowed = [StateSet::of(0..=(states - 1) as u8); 9];
    let mut cases = Vec::new();
    for binding in lines.iter().flat_map(TableLine::bindings) {
        allowed[Cell::Centre as usize] = set(binding.centre);
        let neighbours: Vec<StateSet> = binding.neighbours.into_iter().map(set).collect();
        let orders = match symmetry {
            Symmetry::Turns { rotations, reflects } => turned(&neighbours, rotations, reflects),
            Symmetry::Permute => permutations(neighbours),
        };
        if cases.len() + orders.len() > CaseTable::MOST_CASES {
            return None;
        }
        for order in orders {
            ring.iter().zip(order).for_each(|(&cell, set)| allowed[cell as usize] = set);
            cases.push(Case { allowed, next: binding.next });
        }
    }
    Some(CaseTable::new(states, cases))
}

/// Every distinct order of `items`, by stepping through them as a dictionary would.
fn permutations<T: Copy + Ord>(mut items: Vec<T>) -> Vec<Vec<T>> {
    items.sort_unstable();
    let mut all = vec![items.clone()];
    while let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) {
        let larger = items.iter().rposition(|&item| item > items[pivot]).expect("the next item is larger");
        items.swap(pivot, larger);
        items[pivot + 1..].reverse();
        all.push(items.clone());
    }
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_items_are_not_swapped() {
        assert_eq!(super::permutations(vec![2, 1, 1]), [[1, 1, 2], [1, 2, 1], [2, 1, 1]]);
        assert_eq!(super::permutations(vec![3, 1, 2, 4, 4]).len(), 60);
    }
}
