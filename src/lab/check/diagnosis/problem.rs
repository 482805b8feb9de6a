//! A starting grid, and what it must become.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use sim_engine::Simulation;
use sim_engine::bands::Settings;
use sim_io::format::{Cells, Metadata};
use sim_model::grid::Grid;
use sim_model::{Cancel, Result};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::rulebook::Rulebook;

/// Cell updates beyond which a copy of the grid at every generation takes too long.
const LONGEST_HISTORY: u128 = 2_000_000_000;

pub struct Problem {
    pub rulebook: Arc<Rulebook>,
    pub start: Arc<Grid>,
    pub generations: u64,
    pub expected: Arc<Grid>,
    pub cancel: Cancel,
    /// What each mistake gave and cost, so that a class pays for it once.
    pub(super) replays: Mutex<HashMap<u64, (Option<u64>, u128)>>,
    history: OnceLock<Vec<(u64, u64)>>,
}

/// Of the size and the cells, and not of the position.
pub fn fingerprint(grid: &Grid) -> u64 {
    xxh3_64_with_seed(&grid.cells, grid.cols as u64)
}

impl Problem {
    pub fn new(
        rulebook: &Arc<Rulebook>,
        start: Arc<Grid>,
        generations: u64,
        expected: Arc<Grid>,
        cancel: &Cancel,
    ) -> Problem {
        let (rulebook, cancel, (replays, history)) = (rulebook.clone(), cancel.clone(), Default::default());
        Problem { rulebook, start, generations, expected, cancel, replays, history }
    }

    pub fn metadata(&self) -> &Metadata {
        &self.rulebook.metadata
    }

    /// The cell updates that it takes.
    pub fn work(&self) -> u128 {
        self.start.cells.len().max(self.expected.cells.len()) as u128 * u128::from(self.generations)
    }

    /// The number and the fingerprint of each generation at which a program might have stopped.
    pub(super) fn history(&self) -> Result<&[(u64, u64)]> {
        if let Some(history) = self.history.get() {
            return Ok(history);
        }
        let wanted = self.generations;
        let (first, last) = match self.work() <= LONGEST_HISTORY && wanted <= 10_000 {
            true => (0, 2 * wanted + 10),
            false => (wanted.saturating_sub(2), wanted.saturating_add(2)),
        };
        let (cells, settings) = (Cells::Grid(Grid::clone(&self.start)), Settings::in_process(&self.cancel));
        let (mut simulation, mut history) =
            (Simulation::start(self.metadata().clone(), cells, settings)?, Vec::new());
        for generation in first..=last {
            simulation.step(generation - simulation.generation())?;
            history.push((generation, fingerprint(&simulation.cells()?)));
        }
        Ok(self.history.get_or_init(|| history))
    }
}
