//! The proof that a pattern has fallen apart for good, into debris and ships that leave.
//!
//! Follow the pattern for p generations, and split all the cells that lived in that time into clusters which are
//! out of each other's range. Each cluster then ran as if it were alone. If each has come back, moved or not, it
//! will do the same in the next p generations, and so on, unless two clusters come within range. As they move
//! in straight lines, that can be worked out for all time.

use std::ops::{Range, RangeInclusive};

use sim_model::Result;
use sim_model::grid::{Rect, Sparse};

use super::automaton::{Automaton, Generation, Shift};
use super::clusters::{Envelope, add_runs};
use super::rounds::{BABY_STEP_BUDGET, FEWEST_BABY_STEPS};

/// An attempt at the proof. It is shown one generation after another, and so tries each p in turn.
pub struct SeparationProof {
    pub start: Generation,
    /// The population of each generation from `start` on.
    pub populations: Vec<u64>,
    envelope: Envelope,
    /// How many squares its comparisons have visited.
    work: u64,
}

/// How far an attempt has come.
pub enum ProofStatus {
    /// It needs more generations.
    NotYet,
    /// Further tries would cost too much.
    GaveUp,
    /// Every cluster repeats, but two are on their way to each other.
    Converging,
    /// Every cluster moves alike, so the pattern repeats as a whole.
    Whole,
    /// The proof holds. `debris` is what doesn't move, as it was at the start.
    Apart { debris: Generation, ships: usize },
}

/// A cluster's box, and how far that moves in each period.
#[derive(Clone, Copy)]
struct MovingBox {
    bounds: Rect,
    shift: Shift,
}

impl SeparationProof {
    pub fn new(automaton: &Automaton, start: Generation) -> SeparationProof {
        let mut envelope = Envelope::new(automaton);
        envelope.add(&start.cells);
        SeparationProof { populations: vec![start.cells.population()], start, envelope, work: 0 }
    }

    /// How many generations it has recorded. This is the p that it tries next, or that it has just proven.
    pub fn period(&self) -> u64 {
        self.populations.len() as u64
    }

    /// The generation that it must be shown next.
    pub fn next_generation(&self) -> u64 {
        self.start.number + self.period()
    }

    /// Takes the `cells` of the next generation.
    pub fn follow(&mut self, automaton: &Automaton, cells: &Sparse, population: u64) -> Result<ProofStatus> {
        self.envelope.add(cells);
        let is_in_phase = automaton.background_phase(self.next_generation())
            == automaton.background_phase(self.start.number);
        if is_in_phase && population == self.populations[0] {
            self.work += self.envelope.size() as u64;
            if let Some(status) = self.compare_with_start(automaton, cells)? {
                return Ok(status);
            }
        }
        self.populations.push(population);
        if self.work > BABY_STEP_BUDGET && self.period() > FEWEST_BABY_STEPS {
            return Ok(ProofStatus::GaveUp);
        }
        Ok(ProofStatus::NotYet)
    }

    /// Returns `None` unless every cluster has come back.
    fn compare_with_start(&mut self, automaton: &Automaton, cells: &Sparse) -> Result<Option<ProofStatus>> {
        let clusters = self.envelope.clusters();
        let runs_at_start = clusters.split(&self.start.cells);
        let runs_now = clusters.split(cells);
        let mut boxes = Vec::new();
        for (cluster, &bounds) in clusters.boxes.iter().enumerate() {
            let at_start = runs_at_start[cluster].iter().copied();
            let now = runs_now[cluster].iter().copied();
            let Some(shift) = automaton.shift_between(at_start, now) else { return Ok(None) };
            boxes.push(MovingBox { bounds, shift });
        }
        if boxes.iter().all(|moving| moving.shift == boxes[0].shift) {
            return Ok(Some(ProofStatus::Whole));
        }

        let mut debris = Generation { number: self.start.number, cells: Sparse::new() };
        let mut ships = 0;
        for (cluster, &moving) in boxes.iter().enumerate() {
            automaton.cancel.check()?;
            if moving.shift == Shift::NONE {
                add_runs(&mut debris.cells, &runs_at_start[cluster])?;
            } else if boxes.iter().any(|&other| will_meet(moving, other, automaton.interaction_range())) {
                return Ok(Some(ProofStatus::Converging));
            } else {
                ships += 1;
            }
        }
        Ok(Some(ProofStatus::Apart { debris, ships }))
    }
}

/// Whether two boxes are within `range` of each other in any later period.
fn will_meet(one: MovingBox, other: MovingBox, range: usize) -> bool {
    // Boxes that move alike stay as far apart as they are.
    if one.shift == other.shift {
        return false;
    }
    let near_one = one.bounds.grown(range);
    let along_x = periods_of_overlap(
        near_one.origin.x..near_one.end().x,
        other.bounds.origin.x..other.bounds.end().x,
        one.shift.east - other.shift.east,
    );
    let along_y = periods_of_overlap(
        near_one.origin.y..near_one.end().y,
        other.bounds.origin.y..other.bounds.end().y,
        one.shift.south - other.shift.south,
    );
    // They meet if they overlap along both axes in the same period.
    let first = *along_x.start().max(along_y.start());
    let last = *along_x.end().min(along_y.end());
    first.max(1) <= last
}

/// The periods in which the interval `moving` overlaps the interval `fixed`, if it gains `speed` cells in each.
/// Period 0 is now.
fn periods_of_overlap(moving: Range<i64>, fixed: Range<i64>, speed: i64) -> RangeInclusive<i128> {
    // They overlap while it has gained from `least` to `most` cells.
    let mut least = i128::from(fixed.start) - i128::from(moving.end) + 1;
    let mut most = i128::from(fixed.end) - i128::from(moving.start) - 1;
    if speed == 0 {
        let overlap_now = least <= 0 && 0 <= most;
        let last = if overlap_now { i128::MAX } else { 0 };
        return 1..=last;
    }
    if speed < 0 {
        // Seen in a mirror, it moves forwards.
        (least, most) = (-most, -least);
    }
    let speed = i128::from(speed.abs());
    let rounded_up = (least + speed - 1).div_euclid(speed);
    rounded_up..=most.div_euclid(speed)
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use sim_model::grid::Point;

    use super::*;

    #[test]
    fn meetings_are_those_found_by_moving_the_boxes() {
        let target = Rect { origin: Point::default(), rows: 2, cols: 4 };
        for (x, y, east, south) in iproduct!(-14..=14, -14..=14, -3..=3, -3..=3) {
            let after = |periods: i64| {
                let origin = Point { x: x + periods * east, y: y + periods * south };
                Rect { origin, rows: 3, cols: 1 }
            };
            let moves = east != 0 || south != 0;
            let meets =
                moves && (1..30).any(|periods| !after(periods).grown(2).intersection(target).is_empty());

            // Only the difference between the two shifts may matter, so both boxes also drift east.
            let one = MovingBox { bounds: after(0), shift: Shift { east: east + 1, south } };
            let other = MovingBox { bounds: target, shift: Shift { east: 1, south: 0 } };
            assert_eq!(will_meet(one, other, 2), meets);
        }
    }
}
