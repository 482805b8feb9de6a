//! How a cell's next state follows from the cells around it.

mod case_table;
mod diagram;
mod diagram_builder;
mod range_rule;
mod sum_table;

pub use case_table::{Case, CaseTable, StateSet};
pub use diagram::{Cell, Diagram};
pub use diagram_builder::DiagramTooLarge;
pub use range_rule::{RangeRule, RangeShape};
pub use sum_table::{Neighborhood, SumTable, span};

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A rule as the kernels know it: a table, with no names or expressions. State 0 is the background.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
}
