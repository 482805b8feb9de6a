//! Boxes that move in straight lines, and whether two of them will ever meet.

use std::ops::{Range, RangeInclusive};

use sim_model::grid::Rect;

use super::automaton::Shift;

/// A box, and how far it moves in each period.
#[derive(Clone, Copy)]
pub struct MovingBox {
    pub bounds: Rect,
    pub shift: Shift,
}

/// Whether two boxes are within `range` of each other in any later period.
pub fn will_meet(one: MovingBox, other: MovingBox, range: usize) -> bool {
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
