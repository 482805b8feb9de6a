//! The proof that a pattern grows in the same way for ever.
//!
//! Travel with the source, and look once in each period of p generations. The source then stands still, and so does
//! its output, as each ship or block takes the place of the one before. Only the far *ends* change:
//!
//! ```text
//! now              GUN  >  >  >  >  > [>  >  >      ]
//! a period later   GUN  >  >  >  >  >  > [>  >  >      ]
//! ```
//!
//! In p generations, a cell can only be affected from p times the rule's radius away. Put a box around each end, with
//! a margin of twice that distance around its changes and around those of the period before. Then check:
//!
//! 1. Every cell that has changed belongs to an end.
//! 2. The contents of each box have come back cell for cell, moved by some shift.
//! 3. As a box moves on by that shift, it never reaches a live cell that is outside the boxes now.
//! 4. Nor does it ever reach another box, or the stream that another box leaves behind.
//!
//! Suppose that the last period changed only the ends, and left each box with its old contents. In the next period, a
//! cell that none of those changes can affect sees what it saw last time, and so stays as it is. Any other cell sees
//! only the inside of one box, and so does what the cell at that place of the box did last time. That moves the
//! contents on, onto ground that is empty by 3 and 4. So the next period too changes only the ends, and leaves each box
//! with its old contents. By induction, all later periods do: nothing ever comes back to the source, or collides in a
//! new way. If a box leaves live cells behind, the pattern gains as many in every period.

use itertools::iproduct;
use sim_model::grid::Rect;

use super::comparison::Comparison;
use super::ends::{End, find_ends};
use crate::analyze::automaton::Shift;
use crate::analyze::moving_box::{MovingBox, will_meet};

/// The ends of the pattern, if the proof holds and at least one of them has a stream.
pub fn prove(comparison: &Comparison) -> Option<Vec<End>> {
    let ends = keep_apart(comparison, find_ends(comparison)?)?;
    let grows = ends.iter().any(|end| end.has_stream);
    if grows && ways_are_clear(comparison, &ends) { Some(ends) } else { None }
}

/// Check 3: whether no end will reach a cell that stays with the source.
fn ways_are_clear(comparison: &Comparison, ends: &[End]) -> bool {
    for cell in &comparison.before {
        if ends.iter().any(|end| cell.is_in(end.surroundings)) {
            continue;
        }
        let obstacle = MovingBox { bounds: cell.rect(), shift: Shift::NONE };
        if ends
            .iter()
            .any(|end| will_meet(MovingBox { bounds: end.surroundings, shift: end.shift }, obstacle, 0))
        {
            return false;
        }
    }
    true
}

/// Check 4: returns ends that stay apart for ever. Two that don't, but move alike, are joined into one.
fn keep_apart(comparison: &Comparison, mut unchecked: Vec<End>) -> Option<Vec<End>> {
    let mut apart: Vec<End> = Vec::new();
    while let Some(end) = unchecked.pop() {
        let too_close =
            apart.iter().position(|&other| !stays_clear_of(end, other) || !stays_clear_of(other, end));
        let Some(too_close) = too_close else {
            apart.push(end);
            continue;
        };
        let other = apart.swap_remove(too_close);
        if other.shift != end.shift {
            return None;
        }
        unchecked.push(End::confirm(comparison, end.changes.union(other.changes), end.shift)?);
    }
    Some(apart)
}

/// Whether the box of `end` never reaches the box or the stream of `other`.
///
/// That is so if, in some direction, `end` is wholly ahead and never loses ground. A stream stays where it was laid,
/// so against that it must not move backwards at all. The directions that are worth a try are the axes, and those at
/// right angles to a motion.
fn stays_clear_of(end: End, other: End) -> bool {
    let mut directions = vec![Shift { east: 1, south: 0 }, Shift { east: 0, south: 1 }];
    for motion in [end.shift, other.shift, end.shift.then(other.shift.reversed())] {
        directions.push(Shift { east: -motion.south, south: motion.east });
    }
    for direction in directions.iter().flat_map(|&direction| [direction, direction.reversed()]) {
        let rear_of_end = -front(ground_covered(end), direction.reversed());
        let is_ahead = rear_of_end > front(ground_covered(other), direction);
        let speed = along(direction, end.shift.east, end.shift.south);
        let outruns_box = speed >= along(direction, other.shift.east, other.shift.south);
        let outruns_stream = speed >= 0 || !other.has_stream;
        if is_ahead && outruns_box && outruns_stream {
            return true;
        }
    }
    false
}

/// The box of `end`, at the start and at the close of a period.
fn ground_covered(end: End) -> Rect {
    end.surroundings.union(end.shift.applied_to(end.surroundings))
}

/// How far the foremost corner of `rect` lies in `direction`.
fn front(rect: Rect, direction: Shift) -> i128 {
    let corners = iproduct!([rect.origin.x, rect.end().x], [rect.origin.y, rect.end().y]);
    corners.map(|(x, y)| along(direction, x, y)).fold(i128::MIN, i128::max)
}

/// How far (`x`, `y`) lies in `direction`: their dot product.
fn along(direction: Shift, x: i64, y: i64) -> i128 {
    i128::from(direction.east) * i128::from(x) + i128::from(direction.south) * i128::from(y)
}
