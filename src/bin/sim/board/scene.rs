//! A copy of one generation, with all that is needed to show it.

use sim_engine::analyze::{Fate, Generation, Outcome, ShipSpotter};
use sim_engine::{Checkpoint, Simulation};
use sim_model::grid::{Point, Quadtree, Rect};
use sim_model::{Result, memory};

use super::analysis::LARGEST_POPULATION;
use super::{around, middle};

/// It never changes, so threads can share it.
pub struct Scene {
    pub checkpoint: Checkpoint,
    /// How many cells are in each state from state 1 on.
    pub live_populations: Vec<u128>,
    /// What should be in view: a bounded grid, a spaceship, or all that a pattern has done apart from its ships.
    pub subject: Rect,
    is_spaceship: bool,
}

impl Scene {
    /// Copies a generation of whose past nothing is known.
    pub fn first(simulation: &mut Simulation) -> Result<Scene> {
        let checkpoint = simulation.checkpoint()?;
        let states = simulation.metadata().rule.transition.states();
        Ok(Scene {
            live_populations: checkpoint.cells.populations(states).split_off(1),
            subject: simulation.area().unwrap_or_else(|| checkpoint.cells.bounds()),
            is_spaceship: false,
            checkpoint,
        })
    }

    /// Copies a later generation than this one. `fate` is what is known of it.
    pub fn later(
        &self,
        simulation: &mut Simulation,
        fate: Option<&Fate>,
        spotter: &mut ShipSpotter,
    ) -> Result<Scene> {
        let mut later = Scene::first(simulation)?;
        if simulation.area().is_some() {
            return Ok(later);
        }
        let bounds = later.subject;
        later.is_spaceship = fate.is_some_and(|fate| fate.outcome == Outcome::Spaceship);
        if later.is_spaceship {
            // The subject keeps the size of the ship's largest phase, or the zoom might flicker.
            let so_far = if self.is_spaceship { self.subject } else { bounds };
            later.subject =
                around(middle(bounds), bounds.rows.max(so_far.rows), bounds.cols.max(so_far.cols));
            return Ok(later);
        }
        later.subject = self.subject.union(bounds);
        // The spotter fails on a ship that is about to leave the plane. The subject then holds the ships too.
        if later.subject != self.subject
            && later.population() <= LARGEST_POPULATION
            && let Ok(without_ships) = spotter.widen(self.subject, &Generation::of(simulation)?)
        {
            later.subject = without_ships;
        }
        Ok(later)
    }

    /// A copy in which `cell` has the next state. After the last state comes state 0.
    pub fn with_toggled(&self, cell: Point) -> Result<Scene> {
        let states = self.live_populations.len() + 1;
        let old_state = usize::from(self.state(cell)?);
        let new_state = (old_state + 1) % states;

        let mut checkpoint = self.copy_checkpoint()?;
        // A tree may have only as many bit planes as its highest state needs.
        if new_state >> checkpoint.cells.nodes.depth() != 0 {
            checkpoint.cells = Quadtree::new(checkpoint.cells.nodes.depth() + 1);
            checkpoint.cells.set_tree(&self.checkpoint.cells)?;
        }
        checkpoint.cells.set_window(only(cell), &[new_state as u8])?;

        let mut live_populations = self.live_populations.clone();
        if old_state != 0 {
            live_populations[old_state - 1] -= 1;
        }
        if new_state != 0 {
            live_populations[new_state - 1] += 1;
        }
        Ok(Scene {
            checkpoint,
            live_populations,
            subject: self.subject.union(only(cell)),
            is_spaceship: false,
        })
    }

    /// Unlike a plain `clone`, this fails with a message if memory is short.
    pub fn copy_checkpoint(&self) -> Result<Checkpoint> {
        let bytes = self.bytes() as u128;
        memory::check("a copy of the pattern", bytes, bytes)?;
        Ok(self.checkpoint.clone())
    }

    pub fn generation(&self) -> u64 {
        self.checkpoint.generation
    }

    pub fn population(&self) -> u128 {
        self.live_populations.iter().sum()
    }

    pub fn state(&self, cell: Point) -> Result<u8> {
        Ok(self.checkpoint.cells.window(only(cell))?.cells[0])
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Scene>() + size_of_val(&self.live_populations[..]) + self.checkpoint.cells.nodes.bytes()
    }
}

/// The rectangle of one `cell`.
fn only(cell: Point) -> Rect {
    Rect { origin: cell, rows: 1, cols: 1 }
}
