//! Finds the verdict of `sim analyze` for a pattern that is being watched.
//!
//! A jump would leave the analyzer with billions of generations to search. So it has a simulation of its own,
//! which takes one generation at a time, and falls behind when the viewer leaps ahead.

use sim_engine::Simulation;
use sim_engine::analyze::{Analyzer, Fate};
use sim_model::grid::Rect;
use sim_model::{Cancel, Result};

use super::{Scene, Setup};

/// The analyzer and the ship spotter visit every live cell, so they are given no more than this.
pub const LARGEST_POPULATION: u128 = 100_000;
/// Work is counted in live cells visited. This much is done in one turn.
const WORK_OF_A_TURN: u128 = 50_000;
const WORK_OF_AN_EMPTY_GENERATION: u128 = 100;
/// So many cells of a bounded grid count as one live cell of the plane.
const BOUNDED_CELLS_A_VISIT: u128 = 64;
/// So many turns are spent on catching up with a generation that stays on the screen.
pub const MOST_TURNS: usize = 200;

/// A fate, and the generation at which it became known.
#[derive(Clone)]
pub struct Verdict {
    fate: Fate,
    known_from: u64,
}

impl Verdict {
    /// The fate, if it is known by this `generation`.
    pub fn at(&self, generation: u64) -> Option<&Fate> {
        if generation >= self.known_from { Some(&self.fate) } else { None }
    }
}

/// The search for a verdict. A pattern that is too large, or whose analysis fails, just gets none.
pub struct Analysis {
    /// This is `None` once the search has ended.
    search: Option<Search>,
    last_generation: Option<u64>,
    verdict: Option<Verdict>,
}

struct Search {
    simulation: Simulation,
    analyzer: Analyzer,
}

impl Analysis {
    /// Follows the pattern from `start` to the `last_generation`, or for ever.
    pub fn new(setup: &Setup, start: &Scene, last_generation: Option<u64>, cancel: &Cancel) -> Analysis {
        let mut search = None;
        if work_of_a_look(setup.area, start.population()) <= LARGEST_POPULATION {
            search = Search::new(setup, start, last_generation, cancel).ok();
        }
        Analysis { search, last_generation, verdict: None }
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// The fate, if it is known by this `generation`.
    pub fn fate_at(&self, generation: u64) -> Option<&Fate> {
        self.verdict()?.at(generation)
    }

    /// Whether it has more to do before it reaches `generation`.
    pub fn is_behind(&self, generation: u64) -> bool {
        self.search.as_ref().is_some_and(|search| search.simulation.generation() < generation)
    }

    /// Takes one short turn at catching up with `generation`. The last generation gets many, as no other follows.
    pub fn follow(&mut self, generation: u64) {
        let Some(mut search) = self.search.take() else { return };
        let turns = if self.last_generation == Some(generation) { MOST_TURNS } else { 1 };
        let Ok(is_small) = search.follow(generation, turns as u128 * WORK_OF_A_TURN) else { return };
        if let Some(fate) = search.analyzer.fate() {
            self.verdict = Some(Verdict { fate: fate.clone(), known_from: search.simulation.generation() });
        } else if is_small {
            self.search = Some(search);
        }
    }
}

impl Search {
    fn new(setup: &Setup, start: &Scene, last_generation: Option<u64>, cancel: &Cancel) -> Result<Search> {
        let mut simulation = setup.simulation_at(start, cancel)?;
        let generations = last_generation.map(|last| last - start.generation());
        let analyzer = Analyzer::new(&mut simulation, generations)?;
        Ok(Search { simulation, analyzer })
    }

    /// Goes towards `generation` for about so much `work`. Returns false if the pattern has grown too large.
    fn follow(&mut self, generation: u64, work: u128) -> Result<bool> {
        let mut work_done = 0;
        while self.analyzer.fate().is_none() && self.simulation.generation() < generation && work_done < work
        {
            self.simulation.step(1)?;
            let look = work_of_a_look(self.simulation.area(), self.simulation.population()?);
            if look > LARGEST_POPULATION {
                return Ok(false);
            }
            self.analyzer.observe(&mut self.simulation)?;
            work_done += WORK_OF_AN_EMPTY_GENERATION + look;
        }
        Ok(true)
    }
}

fn work_of_a_look(area: Option<Rect>, population: u128) -> u128 {
    match area {
        Some(area) => area.area() / BOUNDED_CELLS_A_VISIT,
        None => population,
    }
}
