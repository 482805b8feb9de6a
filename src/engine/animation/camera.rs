//! What part of the plane a GIF shows. Its size must be known before the first frame, so a copy of the
//! pattern makes the run beforehand.

use sim_model::grid::Rect;
use sim_model::{Result, memory};

use crate::analyze::{Automaton, Generation, Motion, ShipSpotter};
use crate::observer::next_multiple;
use crate::settings::Settings;
use crate::simulation::Simulation;

/// The longest period of a spaceship that the camera follows.
const LONGEST_PERIOD: u64 = 1024;
/// How many live cells may be stepped in all to find that period.
const SEARCH_BUDGET: u128 = 1 << 22;
/// A pattern with more cells than this isn't searched for ships, and is shown whole.
const MOST_CELLS_WITH_SHIPS: u128 = 1 << 20;
/// This margin is wide enough to see a ship leave.
const NARROWEST_MARGIN: usize = 8;

/// Says which rectangle each frame shows. They all have one size.
pub struct Camera {
    first_view: Rect,
    followed_ship: Option<FollowedShip>,
    /// The highest population of any frame.
    pub population: u128,
}

/// A pattern that becomes a spaceship, with which the camera flies along.
#[derive(Clone, Copy)]
struct FollowedShip {
    /// The generation at which the camera starts to move.
    since: u64,
    motion: Motion,
}

/// What the trial run has seen at one frame.
struct TrialFrame {
    generation: u64,
    /// The live cells' bounding box.
    bounds: Rect,
    /// A rectangle around all that the earlier frames must show.
    view_before: Rect,
}

impl Camera {
    /// A camera that always shows `view`.
    pub fn fixed(view: Rect, population: u128) -> Camera {
        Camera { first_view: view, followed_ship: None, population }
    }

    /// A camera for frames of the present generation, of the multiples of `every`, and of generation `last`.
    pub fn plan(simulation: &mut Simulation, last: u64, every: u64) -> Result<Camera> {
        let count = u128::from(last / every) + 2;
        let bytes = count * size_of::<TrialFrame>() as u128;
        memory::check(format!("planning a GIF of {count} frames"), bytes, bytes)
            .map_err(|error| error.with_help("take fewer frames, with --every"))?;
        let automaton = Automaton::of(simulation);
        let settings =
            Settings { engine: simulation.settings.engine, ..Settings::in_process(simulation.cancel()) };
        let trial = &mut simulation.duplicate_with(Settings { expected_generations: last, ..settings })?;
        let mut spotter = ShipSpotter::new(automaton.clone());
        let mut camera = Camera::fixed(trial.bounds()?, 0);
        let mut frames = Vec::new();
        loop {
            let generation = trial.generation();
            let bounds = trial.bounds()?;
            let population = trial.population()?;
            let view_before = camera.first_view;
            frames.push(TrialFrame { generation, bounds, view_before });
            camera.population = camera.population.max(population);
            camera.first_view = if population <= MOST_CELLS_WITH_SHIPS {
                spotter.widen(view_before, &Generation::of(trial)?)?
            } else {
                view_before.union(bounds)
            };
            if generation >= last {
                break;
            }
            trial.step(next_multiple(generation, every).min(last) - generation)?;
        }

        let longest_period = ((SEARCH_BUDGET / (trial.population()? + 1)) as u64).min(LONGEST_PERIOD);
        if longest_period > 0
            && let Some(motion) = Motion::of_spaceship(&automaton, &Generation::of(trial)?, longest_period)?
        {
            let hull = hull_of_ship(trial, motion)?;
            camera.follow_ship(&frames, last, hull, motion);
        }
        let view = camera.first_view;
        camera.first_view = view.grown((view.rows.max(view.cols) / 32).max(NARROWEST_MARGIN));
        Ok(camera)
    }

    /// Follows the ship that lies in `hull` at generation `last`. Going back from there, the camera starts to
    /// move at the earliest frame that shows nothing but the ship.
    fn follow_ship(&mut self, frames: &[TrialFrame], last: u64, hull: Rect, motion: Motion) {
        for frame in frames.iter().rev() {
            // The extra cell allows for the rounding of the shift.
            let hull_then = motion.shift_after(last - frame.generation).reversed().applied_to(hull.grown(1));
            if hull_then.union(frame.bounds) != hull_then {
                break;
            }
            self.first_view = frame.view_before.union(hull_then);
            self.followed_ship = Some(FollowedShip { since: frame.generation, motion });
        }
    }

    pub fn follows_a_ship(&self) -> bool {
        self.followed_ship.is_some()
    }

    /// The rectangle that the frame of `generation` shows.
    pub fn view(&self, generation: u64) -> Rect {
        let Some(ship) = self.followed_ship else { return self.first_view };
        let shift = ship.motion.shift_after(generation.saturating_sub(ship.since));
        shift.applied_to(self.first_view)
    }
}

/// What the ship in `simulation` covers in its next period, as seen by someone who flies along.
fn hull_of_ship(simulation: &mut Simulation, motion: Motion) -> Result<Rect> {
    let mut hull = simulation.bounds()?;
    for phase in 1..motion.period {
        simulation.step(1)?;
        hull = hull.union(motion.shift_after(phase).reversed().applied_to(simulation.bounds()?));
    }
    Ok(hull)
}
