//! What part of the plane a GIF shows. Its size must be known before the first frame, so a copy of the
//! pattern makes the run beforehand.

use sim_model::Result;
use sim_model::grid::Rect;

use crate::analyze::objects::{Moment, Motion, Shift, ShipSpotter, Universe};

/// The longest period of a spaceship that is followed, and the live cells that may be stepped to find it.
const LONGEST_PERIOD: u64 = 1024;
const SEARCH_WORK: u64 = 1 << 22;
/// Wide enough to see a ship leave.
const NARROWEST_MARGIN: usize = 8;

pub struct Camera {
    first_view: Rect,
    /// The generation from which the pattern is a spaceship, and its motion.
    pub follows: Option<(u64, Motion)>,
    /// The highest of any frame.
    pub population: u64,
}

/// One frame of the run.
struct Shot {
    generation: u64,
    bounds: Rect,
    /// Around all that the earlier frames must show.
    before: Rect,
}

impl Camera {
    pub fn fixed(view: Rect, population: u64) -> Camera {
        Camera { first_view: view, follows: None, population }
    }

    /// For frames of `start`, of the multiples of `every`, and of generation `last`.
    pub fn plan(universe: &Universe, start: Moment, last: u64, every: u64) -> Result<Camera> {
        let (mut replay, mut spotter) = (universe.replay(&start)?, ShipSpotter::new(universe.clone()));
        let (mut view, mut population, mut shots, mut now) = (start.cells.bounds(), 0, Vec::new(), start);
        loop {
            shots.push(Shot { generation: now.generation, bounds: now.cells.bounds(), before: view });
            view = spotter.widen(view, &now)?;
            population = population.max(now.cells.population());
            if now.generation >= last {
                break;
            }
            now = replay.moment_at((now.generation / every + 1).saturating_mul(every).min(last))?;
        }
        let longest = (SEARCH_WORK / (now.cells.population() + 1)).min(LONGEST_PERIOD);
        let mut follows = None;
        if let Some(motion) = Motion::of(universe, &now, longest)? {
            // What the ship covers in a period, as seen by someone who flies along.
            let mut hull = Rect::default();
            for age in 0..motion.period {
                hull = hull.union(back(replay.moment_at(last + age)?.cells.bounds(), motion.after(age)));
            }
            let hull_in = |shot: &Shot| back(hull.grown(1), motion.after(last - shot.generation));
            let flying =
                shots.iter().rev().take_while(|shot| hull_in(shot).union(shot.bounds) == hull_in(shot));
            if let Some(first) = flying.last() {
                (view, follows) = (first.before.union(hull_in(first)), Some((first.generation, motion)));
            }
        }
        let margin = (view.rows.max(view.cols) / 32).max(NARROWEST_MARGIN);
        Ok(Camera { first_view: view.grown(margin), follows, population })
    }

    pub fn view(&self, generation: u64) -> Rect {
        let (east, south) =
            self.follows.map_or((0, 0), |(first, motion)| motion.after(generation.saturating_sub(first)));
        Rect { origin: self.first_view.origin.moved(east, south), ..self.first_view }
    }
}

fn back(rect: Rect, (east, south): Shift) -> Rect {
    Rect { origin: rect.origin.moved(-east, -south), ..rect }
}
