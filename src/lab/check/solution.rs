//! A starting grid, and the right result after so many generations.

use std::sync::Arc;

use sim_engine::Simulation;
use sim_engine::bands::Settings;
use sim_io::format::Metadata;
use sim_model::{Cancel, Result};

use super::any_grid::AnyGrid;
use super::diagnosis::{Observation, Problem, Rulebook};
use super::verdict::Verdict;

/// What a grid can show of a program that only copies it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// The result is the start.
    None,
    /// The same cells lie elsewhere on the plane.
    Position,
    Cells,
}

pub struct Solution {
    pub rulebook: Arc<Rulebook>,
    pub start: AnyGrid,
    pub generations: u64,
    pub expected: AnyGrid,
    /// For the search for a cause, which takes dense grids.
    problem: Option<Problem>,
}

impl Solution {
    pub fn solve(
        rulebook: &Arc<Rulebook>,
        start: AnyGrid,
        generations: u64,
        cancel: &Cancel,
    ) -> Result<Solution> {
        let mut simulation = start_simulation(&rulebook.metadata, &start, cancel)?;
        simulation.step(generations)?;
        let expected = AnyGrid::of_simulation(&mut simulation)?;
        Ok(Solution::new(rulebook, start, generations, expected, cancel))
    }

    pub fn new(
        rulebook: &Arc<Rulebook>,
        start: AnyGrid,
        generations: u64,
        expected: AnyGrid,
        cancel: &Cancel,
    ) -> Solution {
        let problem = start.as_dense().zip(expected.as_dense()).map(|(start, expected)| {
            Problem::new(rulebook, start.clone(), generations, expected.clone(), cancel)
        });
        Solution { rulebook: rulebook.clone(), start, generations, expected, problem }
    }

    pub fn metadata(&self) -> &Metadata {
        &self.rulebook.metadata
    }

    /// The cell updates that it takes.
    pub fn work(&self) -> u128 {
        self.start.stored_cells().max(self.expected.stored_cells()) as u128 * u128::from(self.generations)
    }

    pub fn change(&self) -> Change {
        if !self.start.looks_like(&self.expected) {
            Change::Cells
        } else if !self.metadata().topology.is_bounded() && self.start.bounds() != self.expected.bounds() {
            Change::Position
        } else {
            Change::None
        }
    }

    /// The grid behind `verdict` as evidence of a mistake, if there is one and it is small enough.
    pub fn observe<'a>(&'a self, verdict: &'a Verdict, workers: Option<usize>) -> Option<Observation<'a>> {
        Some(Observation::new(self.problem.as_ref()?, verdict.grid(&self.expected)?.as_dense()?, workers))
    }
}

pub fn start_simulation(metadata: &Metadata, start: &AnyGrid, cancel: &Cancel) -> Result<Simulation> {
    Simulation::start(metadata.clone(), start.to_cells()?, Settings::in_process(cancel))
}
