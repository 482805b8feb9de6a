//! Two generations that are a period apart, as someone sees them who travels with the source.

use sim_model::Result;
use sim_model::grid::{Point, Rect, Sparse};

use crate::analyze::automaton::{Automaton, Generation};
use crate::analyze::motion::Motion;

/// A live cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub at: Point,
    pub state: u8,
}

impl Cell {
    /// The rectangle of only this cell.
    pub fn rect(self) -> Rect {
        Rect { origin: self.at, rows: 1, cols: 1 }
    }

    pub fn is_in(self, rect: Rect) -> bool {
        !rect.intersection(self.rect()).is_empty()
    }
}

/// An earlier generation, and a later one that has been moved back by the source's motion.
pub struct Comparison<'a> {
    pub automaton: &'a Automaton,
    /// The source's motion from the one generation to the other.
    pub motion: Motion,
    /// The live cells of the earlier generation, in reading order.
    pub before: Vec<Cell>,
    /// Those of the later one.
    pub after: Vec<Cell>,
    /// The cells of `before` that aren't in `after`.
    pub lost: Vec<Cell>,
    /// The cells of `after` that aren't in `before`.
    pub gained: Vec<Cell>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        automaton: &'a Automaton,
        earlier: &Generation,
        later: &Generation,
        motion: Motion,
    ) -> Result<Comparison<'a>> {
        let moved_back = later.cells.moved(-motion.shift.east, -motion.shift.south)?;
        let before = list_cells(&earlier.cells);
        let after = list_cells(&moved_back);
        let lost = missing_from(&moved_back, &before);
        let gained = missing_from(&earlier.cells, &after);
        Ok(Comparison { automaton, motion, before, after, lost, gained })
    }

    /// Two cells that are further apart than this can't both affect a third within the period.
    pub fn range(&self) -> usize {
        self.automaton.interaction_range() * self.motion.period as usize
    }
}

/// The live `cells`, in reading order.
pub fn list_cells(cells: &Sparse) -> Vec<Cell> {
    cells.cells().map(|(at, state)| Cell { at, state }).collect()
}

fn missing_from(pattern: &Sparse, cells: &[Cell]) -> Vec<Cell> {
    cells.iter().copied().filter(|cell| pattern.state(cell.at) != cell.state).collect()
}

/// Those of the `cells` that lie in `rect`. They must be in reading order.
pub fn cells_in(cells: &[Cell], rect: Rect) -> impl Iterator<Item = Cell> {
    let first = cells.partition_point(|cell| cell.at.y < rect.origin.y);
    let end = cells.partition_point(|cell| cell.at.y < rect.end().y);
    cells[first..end].iter().copied().filter(move |cell| cell.is_in(rect))
}
