//! The proof that a pattern has fallen apart for good, into debris and ships that leave.
//!
//! Follow it for p generations, and split all the cells that lived in that time into clusters which are
//! out of each other's reach. Each then ran as if it were alone. If each has come back, moved or not, it
//! will do the same in the next p generations, and so on, unless two clusters come within reach. As
//! they move in straight lines, that can be worked out for all time.

use sim_model::Result;
use sim_model::grid::{Rect, Sparse};

use super::schedule::{SHORTEST_WINDOW, WINDOW_WORK};
use crate::analyze::objects::{Envelope, Moment, Shift, Universe};

/// An attempt at the proof, which tries each p in turn.
pub struct Separation {
    pub start: Moment,
    /// Of each generation from the start.
    pub populations: Vec<u64>,
    envelope: Envelope,
    work: u64,
}

pub enum Finding {
    NotYet,
    /// Further tries would cost too much.
    GaveUp,
    /// Every cluster repeats, but two are on their way to each other.
    Converging,
    /// `debris` is what doesn't move, as it was at the start.
    Apart {
        debris: Moment,
        ships: usize,
    },
    /// Every cluster moves alike.
    Whole,
}

impl Separation {
    pub fn new(universe: &Universe, start: Moment) -> Separation {
        let mut envelope = Envelope::new(universe);
        envelope.add(&start.cells);
        Separation { populations: vec![start.cells.population()], start, envelope, work: 0 }
    }

    /// How many generations it has recorded: the p that it tries next, or has just found.
    pub fn period(&self) -> u64 {
        self.populations.len() as u64
    }

    /// Takes the next generation.
    pub fn follow(&mut self, universe: &Universe, cells: &Sparse, population: u64) -> Result<Finding> {
        self.envelope.add(cells);
        let [first_phase, phase] = [0, self.period()].map(|age| universe.phase(self.start.generation + age));
        if population == self.populations[0] && phase == first_phase {
            self.work += self.envelope.squares() as u64;
            if let Some(finding) = self.compare(universe, cells)? {
                return Ok(finding);
            }
        }
        self.populations.push(population);
        Ok(if self.work > WINDOW_WORK && self.period() > SHORTEST_WINDOW {
            Finding::GaveUp
        } else {
            Finding::NotYet
        })
    }

    /// `None` unless every cluster has come back.
    fn compare(&mut self, universe: &Universe, cells: &Sparse) -> Result<Option<Finding>> {
        let clusters = self.envelope.clusters();
        let (before, after) = (clusters.split(&self.start.cells), clusters.split(cells));
        let shifts = before
            .iter()
            .zip(&after)
            .map(|(old, new)| universe.shift(old.iter().copied(), new.iter().copied()));
        let Some(shifts) = shifts.collect::<Option<Vec<Shift>>>() else { return Ok(None) };
        if shifts.iter().all(|&shift| shift == shifts[0]) {
            return Ok(Some(Finding::Whole));
        }
        let paths = || clusters.boxes.iter().copied().zip(shifts.iter().copied());
        let (mut debris, mut ships) = (Sparse::new(), 0);
        for (path, runs) in paths().zip(&before) {
            universe.cancel.check()?;
            if path.1 == (0, 0) {
                runs.iter().try_for_each(|run| debris.set_run(run.start, run.len, run.state))?;
            } else if paths().any(|other| will_meet(path, other, universe.reach())) {
                return Ok(Some(Finding::Converging));
            } else {
                ships += 1;
            }
        }
        Ok(Some(Finding::Apart {
            debris: Moment { generation: self.start.generation, cells: debris },
            ships,
        }))
    }
}

/// Whether two clusters' boxes, each moving by its shift a period, are within `reach` in any later period.
fn will_meet((one, own): (Rect, Shift), (other, its): (Rect, Shift), reach: usize) -> bool {
    // Clusters that move alike stay as far apart as they are.
    if own == its {
        return false;
    }
    let (one, (mut first, mut last)) = (one.grown(reach), (1, i128::MAX));
    let along_x = (one.origin.x, one.end().x, other.origin.x, other.end().x, own.0 - its.0);
    let along_y = (one.origin.y, one.end().y, other.origin.y, other.end().y, own.1 - its.1);
    for (start, end, other_start, other_end, speed) in [along_x, along_y] {
        // They overlap along this axis while `one` has gained from `least` to `most` cells on `other`.
        let least = i128::from(other_start) - i128::from(end) + 1;
        let most = i128::from(other_end) - i128::from(start) - 1;
        let (least, most) = if speed < 0 { (-most, -least) } else { (least, most) };
        match i128::from(speed.abs()) {
            0 if least > 0 || most < 0 => return false,
            0 => {}
            speed => {
                (first, last) = (first.max(-(-least).div_euclid(speed)), last.min(most.div_euclid(speed)))
            }
        }
    }
    first <= last
}

#[cfg(test)]
mod tests {
    use super::*;
    use sim_model::grid::Point;

    #[test]
    fn meetings_are_those_found_by_moving_the_boxes() {
        let other = Rect { origin: Point::default(), rows: 2, cols: 4 };
        let pairs = |most: i64| (-most..=most).flat_map(move |x| (-most..=most).map(move |y| (x, y)));
        for ((x, y), shift) in pairs(14).flat_map(|at| pairs(3).map(move |shift| (at, shift))) {
            let at =
                |k: i64| Rect { origin: Point { x: x + k * shift.0, y: y + k * shift.1 }, rows: 3, cols: 1 };
            let meets = shift != (0, 0) && (1..30).any(|k| !at(k).grown(2).intersection(other).is_empty());
            assert_eq!(will_meet((at(0), (shift.0 + 1, shift.1)), (other, (1, 0)), 2), meets);
        }
    }
}
