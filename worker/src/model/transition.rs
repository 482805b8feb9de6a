//! How a cell's next state follows from the cells around it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::case_table::CaseTable;
use super::diagram::{Cell, Diagram};
use super::range_rule::RangeRule;
use super::sum_table::SumTable;

/// A rule as the kernels know it: a table, with no names or expressions. State 0 is the background.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Transition {
    /// By the weighted sum of the neighbours.
    Sum(SumTable),
    /// By the arrangement of states in the 3x3 window.
    Arrangement(Diagram),
    /// By the number of live cells within a range.
    Range(RangeRule),
    /// By the arrangement too, for a rule whose diagram would be too large.
    Cases(CaseTable),
}

impl Transition {
    pub fn states(&self) -> usize {
        match self {
            Transition::Sum(table) => table.states(),
            Transition::Arrangement(diagram) => diagram.states(),
            Transition::Range(rule) => rule.states(),
            Transition::Cases(table) => table.states(),
        }
    }

    /// Every state, background first.
    pub fn each_state(&self) -> RangeInclusive<u8> {
        0..=(self.states() - 1) as u8
    }

    /// How many rows or columns away a neighbour can be.
    pub fn radius(&self) -> usize {
        match self {
            Transition::Sum(table) => table.neighborhood().radius(),
            Transition::Arrangement(_) | Transition::Cases(_) => 1,
            Transition::Range(rule) => rule.shape().range(),
        }
    }

    /// What a cell becomes when it and all its neighbours are in `state`.
    pub fn next_of_uniform(&self, state: u8) -> u8 {
        match self {
            Transition::Sum(table) => {
                let (weight, neighborhood) = (table.weight(state), table.neighborhood());
                table.next(state, weight * neighborhood.inner_cells(), weight * neighborhood.outer_cells())
            }
            Transition::Arrangement(diagram) => diagram.next([state; 9]),
            Transition::Cases(table) => table.next([state; 9]),
            Transition::Range(rule) => {
                rule.next(state, if state == 1 { rule.shape().cells() - 1 } else { 0 })
            }
        }
    }

    pub fn as_sum(&self) -> Option<&SumTable> {
        match self {
            Transition::Sum(table) => Some(table),
            _ => None,
        }
    }

    /// Bytes that tell it from every other transition. Snapshot folders keep their hash, so they are
    /// spelled out rather than derived from a type's layout, and must never change. The first byte tells the
    /// kinds apart: 4, 6 or 8 for a sum, and a letter for the others.
    pub fn identity(&self) -> Vec<u8> {
        match self {
            Transition::Sum(table) => {
                let neighborhood = table.neighborhood();
                let mut bytes = vec![neighborhood.inner_cells() as u8, neighborhood.outer_cells() as u8];
                for state in table.each_state() {
                    bytes.push(table.weight(state) as u8);
                    for sum in table.sums() {
                        bytes.extend(table.outers().map(|outer| table.next(state, sum, outer)));
                    }
                }
                bytes
            }
            Transition::Arrangement(diagram) => {
                let levels = Cell::ORDER.map(|cell| diagram.level(cell));
                let lens = levels.map(|level| level.len() as u32);
                spell(b'A', lens.into_iter().chain(levels.into_iter().flatten().copied()))
            }
            Transition::Range(rule) => {
                let sizes = [rule.states(), rule.shape().range(), rule.born().len()];
                let sizes = sizes.iter().chain(rule.shape().half_widths()).map(|&size| size as u32);
                let runs = rule.born().iter().chain(rule.survives());
                spell(b'R', sizes.chain(runs.flat_map(|run| [*run.start(), *run.end()])))
            }
            Transition::Cases(table) => {
                let cases = table.cases().iter();
                let numbers = cases
                    .flat_map(|case| case.allowed.iter().flat_map(|set| set.0).chain([case.next.into()]));
                spell(b'C', numbers.chain([table.states() as u32]))
            }
        }
    }
}

fn spell(kind: u8, numbers: impl Iterator<Item = u32>) -> Vec<u8> {
    std::iter::once(kind).chain(numbers.flat_map(u32::to_le_bytes)).collect()
}
