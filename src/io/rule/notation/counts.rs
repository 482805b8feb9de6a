//! Rules that only count live neighbours: Life-like (`B36/S23`) and Generations (`345/2/4`).

use std::fmt::{self, Display};

use itertools::Itertools;
use sim_model::transition::{Neighborhood, SumTable, next_with_decay};

/// A Life-like or Generations rule, by its numbers of live neighbours. It displays as its rule string.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    /// The counts that bring a dead cell to life, in order.
    born: Vec<i32>,
    /// The counts that keep a live cell alive, in order.
    survives: Vec<i32>,
    pub states: usize,
    pub neighborhood: Neighborhood,
}

impl Counts {
    /// The rule of this kind that makes the same changes as `table`, if there is one.
    pub fn of(table: &SumTable) -> Option<Counts> {
        let neighborhood = table.neighborhood();
        let states = table.states();
        if neighborhood == Neighborhood::FiveByFive || states < 2 {
            return None;
        }
        let only_live_cells_weigh = table.weights()[2..].iter().all(|&weight| weight == 0);
        if !only_live_cells_weigh {
            return None;
        }

        // Read the counts off states 0 and 1, and then check that they explain the whole table.
        let every_count = 0..=neighborhood.inner_cells();
        let next_in_table = |state: u8, count: i32| table.next(state, count * table.weight(1), 0);
        let born = every_count.clone().filter(|&count| next_in_table(0, count) == 1).collect();
        let survives = every_count.clone().filter(|&count| next_in_table(1, count) == 1).collect();
        let counts = Counts { born, survives, states, neighborhood };
        for state in table.each_state() {
            for count in every_count.clone() {
                if counts.next(state, count) != next_in_table(state, count) {
                    return None;
                }
            }
        }
        Some(counts)
    }

    /// The next state of a cell in `state` that has `count` live neighbours.
    pub fn next(&self, state: u8, count: i32) -> u8 {
        let counts = if state == 0 { &self.born } else { &self.survives };
        next_with_decay(state, counts.contains(&count), self.states)
    }
}

impl Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let born = self.born.iter().join("");
        let survives = self.survives.iter().join("");
        out.write_str(&rule_string(&born, &survives, self.states, self.neighborhood))
    }
}

/// Puts a rule string together in the form that Golly writes.
pub fn rule_string(born: &str, survives: &str, states: usize, neighborhood: Neighborhood) -> String {
    let letter = match neighborhood {
        Neighborhood::VonNeumann => "V",
        Neighborhood::Hexagonal => "H",
        Neighborhood::Moore | Neighborhood::FiveByFive => "",
    };
    if states == 2 {
        format!("B{born}/S{survives}{letter}")
    } else {
        format!("{survives}/{born}/{states}{letter}")
    }
}
