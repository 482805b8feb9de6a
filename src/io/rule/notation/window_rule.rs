//! What the Life-like, Hensel, MAP and Wolfram notations have in common.

use sim_model::transition::{Cell, Diagram, Neighborhood, Transition};

use super::counts::aged;
use crate::rule::definition::Rule;
use crate::rule::simplify::as_sum;

/// Which cells of the 3x3 window are live, a bit each.
pub type Arrangement = u16;

pub const fn bit(cell: Cell) -> Arrangement {
    1 << cell as usize
}

/// The bits of `cells` as a number, the first cell highest.
pub fn index(arrangement: Arrangement, cells: &[Cell]) -> usize {
    cells.iter().fold(0, |index, &cell| 2 * index + usize::from(arrangement & bit(cell) != 0))
}

/// Only state 1 is live. With more than two states, a cell that dies passes through the others.
pub struct WindowRule {
    pub name: String,
    pub window: Neighborhood,
    pub states: usize,
    /// For each arrangement, whether the centre is born or survives.
    pub lives: [bool; 512],
}

impl WindowRule {
    pub fn diagram(&self) -> Diagram {
        let read = |&(live, _): &(Arrangement, u8), cell, state| {
            (if state == 1 { live | bit(cell) } else { live }, if cell == Cell::Centre { state } else { 0 })
        };
        let next =
            |&(live, centre): &(Arrangement, u8)| aged(centre, self.lives[usize::from(live)], self.states);
        Diagram::from_automaton(self.states, (0, 0), read, next).expect("512 arrangements are few")
    }

    pub fn compile(&self) -> Rule {
        // Snapshot folders know a rule by its table, so even `B/S` keeps its own neighbours and weights.
        let weights = (0..self.states).map(|state| i8::from(state == 1)).collect();
        let diagram = self.diagram();
        let transition =
            as_sum(&diagram, self.window, weights).map_or(Transition::Arrangement(diagram), Transition::Sum);
        Rule::new(self.name.clone(), transition)
    }
}

/// The number of states of a Generations rule.
pub fn parse_states(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(states @ 2..=256) => Ok(states),
        _ => Err("a Generations rule has from 2 to 256 states".into()),
    }
}
