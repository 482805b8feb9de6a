//! The *ends* of a gun or a puffer: the places at which a period changes it, as seen from the source.
//!
//! An end is the head of a stream of ships, the start of a trail of debris, or a lone object that drifts off.

use itertools::Itertools;
use sim_model::grid::Rect;

use super::comparison::{Cell, Comparison, cells_in};
use crate::analyze::automaton::Shift;

/// With more ends than this, the guess is surely wrong, and comparing each with each would be slow.
const MOST_ENDS: usize = 512;

/// A place that changes, and whose surroundings come back unchanged in another place.
#[derive(Clone, Copy)]
pub struct End {
    /// A box around the cells that change.
    pub changes: Rect,
    /// A box around all that is within range of the changes, of this period and of the last.
    pub surroundings: Rect,
    /// How far it gets from the source in a period.
    pub shift: Shift,
    /// Whether the box leaves live cells behind as it moves on. They are a stream, or a trail.
    pub has_stream: bool,
}

impl End {
    /// The end with these `changes`, if its surroundings have come back moved by `shift`.
    pub fn confirm(comparison: &Comparison, changes: Rect, shift: Shift) -> Option<End> {
        let surroundings = changes.union(shift.reversed().applied_to(changes)).grown(comparison.range());
        let next_surroundings = shift.applied_to(surroundings);
        let expected = cells_in(&comparison.before, surroundings)
            .map(|cell| Cell { at: cell.at.moved(shift.east, shift.south), ..cell });
        if !expected.eq(cells_in(&comparison.after, next_surroundings)) {
            return None;
        }
        let has_stream =
            cells_in(&comparison.before, surroundings).any(|cell| !cell.is_in(next_surroundings));
        Some(End { changes, surroundings, shift, has_stream })
    }
}

/// Ends that hold all the changes between them, if there are such.
pub fn find_ends(comparison: &Comparison) -> Option<Vec<End>> {
    let boxes = boxes_around_changes(comparison)?;
    // A stream that passes close by can hide an end's own move, so each end also tries those of the others.
    let mut shifts = Vec::new();
    for &changes in &boxes {
        shifts.extend(moves_of_outermost_cells(comparison, changes));
    }
    let shifts: Vec<Shift> = shifts.into_iter().unique().collect();

    let mut ends = Vec::new();
    for changes in boxes {
        ends.push(shifts.iter().find_map(|&shift| End::confirm(comparison, changes, shift))?);
    }
    Some(ends)
}

/// Gathers the changed cells in boxes that are out of each other's range.
fn boxes_around_changes(comparison: &Comparison) -> Option<Vec<Rect>> {
    let range = comparison.range();
    let mut boxes: Vec<Rect> = Vec::new();
    for cell in comparison.lost.iter().chain(&comparison.gained) {
        let mut joined = comparison.automaton.spanning_width(cell.rect());
        while let Some(near) =
            boxes.iter().position(|&other| !joined.grown(range).intersection(other).is_empty())
        {
            joined = joined.union(boxes.swap_remove(near));
        }
        boxes.push(joined);
        if boxes.len() > MOST_ENDS {
            return None;
        }
    }
    Some(boxes)
}

/// How the outermost cells around `changes` have moved. One of them leads the way, and so has moved as the end has.
fn moves_of_outermost_cells(comparison: &Comparison, changes: Rect) -> Vec<Shift> {
    let around = changes.grown(comparison.range());
    let before = outermost_cells(&comparison.before, around);
    let after = outermost_cells(&comparison.after, around);
    let mut shifts = Vec::new();
    for (from, to) in before.into_iter().zip(after) {
        let shift = Shift::between(from.at, to.at);
        let true_shift = shift.then(comparison.motion.shift);
        if shift != Shift::NONE && comparison.automaton.allows(true_shift, comparison.motion.period) {
            shifts.push(shift);
        }
    }
    shifts
}

/// The northernmost, southernmost, westernmost and easternmost of the `cells` in `rect`, if there are any.
fn outermost_cells(cells: &[Cell], rect: Rect) -> Vec<Cell> {
    let by_row = cells_in(cells, rect).minmax_by_key(|cell| (cell.at.y, cell.at.x)).into_option();
    let by_column = cells_in(cells, rect).minmax_by_key(|cell| (cell.at.x, cell.at.y)).into_option();
    match (by_row, by_column) {
        (Some((north, south)), Some((west, east))) => vec![north, south, west, east],
        _ => Vec::new(),
    }
}
