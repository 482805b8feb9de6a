//! What part of the plane a GIF shows. Its size must be known before the first frame, so a copy of the
//! pattern makes the run beforehand.

use sim_model::Result;
use sim_model::grid::Rect;

use crate::analyze::{Automaton, Generation, Motion, Rerun, Shift, ShipSpotter};
use crate::observer::next_multiple;

/// The longest period of a spaceship that the camera follows.
const LONGEST_PERIOD: u64 = 1024;
/// How many live cells may be stepped in all to find that period.
const SEARCH_BUDGET: u64 = 1 << 22;
/// This margin is wide enough to see a ship leave.
const NARROWEST_MARGIN: usize = 8;

/// Says which rectangle each frame shows. They all have one size.
pub struct Camera {
    first_view: Rect,
    followed_ship: Option<FollowedShip>,
    /// The highest population of any frame.
    pub population: u64,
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
    pub fn fixed(view: Rect, population: u64) -> Camera {
        Camera { first_view: view, followed_ship: None, population }
    }

    /// A camera for frames of `start`, of the multiples of `every`, and of generation `last`.
    pub fn plan(automaton: &Automaton, start: Generation, last: u64, every: u64) -> Result<Camera> {
        let mut rerun = automaton.rerun_from(&start)?;
        let mut spotter = ShipSpotter::new(automaton.clone());
        let mut camera = Camera::fixed(start.cells.bounds(), 0);
        let mut frames = Vec::new();
        let mut now = start;
        loop {
            let view_before = camera.first_view;
            frames.push(TrialFrame { generation: now.number, bounds: now.cells.bounds(), view_before });
            camera.first_view = spotter.widen(view_before, &now)?;
            camera.population = camera.population.max(now.cells.population());
            if now.number >= last {
                break;
            }
            now = rerun.generation_at(next_multiple(now.number, every).min(last))?;
        }

        let longest_period = (SEARCH_BUDGET / (now.cells.population() + 1)).min(LONGEST_PERIOD);
        if let Some(motion) = Motion::of_spaceship(automaton, &now, longest_period)? {
            let hull = hull_of_ship(&mut rerun, last, motion)?;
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
            let hull_then = moved_back(hull.grown(1), motion.shift_after(last - frame.generation));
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
        Rect { origin: self.first_view.origin.moved(shift.east, shift.south), ..self.first_view }
    }
}

/// What a ship covers in the period from generation `first` on, as seen by someone who flies along.
fn hull_of_ship(rerun: &mut Rerun, first: u64, motion: Motion) -> Result<Rect> {
    let mut hull = Rect::default();
    for phase in 0..motion.period {
        let bounds = rerun.generation_at(first + phase)?.cells.bounds();
        hull = hull.union(moved_back(bounds, motion.shift_after(phase)));
    }
    Ok(hull)
}

fn moved_back(rect: Rect, shift: Shift) -> Rect {
    Rect { origin: rect.origin.moved(-shift.east, -shift.south), ..rect }
}
