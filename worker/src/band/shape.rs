//! The size of a band, and its place among the others.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sim_model::Topology;

use super::schedule::TimeBlocking;
use crate::halo::BySide;

/// All that a worker must know to make its band, apart from the rule.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BandShape {
    /// The row of the grid at which the band starts.
    pub first_row: usize,
    pub rows: usize,
    pub cols: usize,
    /// Where the top and bottom edges are twisted, the first band does the twisting for both. The other
    /// bands are then given a plain torus.
    pub edges: Topology,
    /// Whether there is a band to the north, and to the south. On a torus it may be this one.
    pub neighbours: BySide<bool>,
    pub blocking: TimeBlocking,
    /// Whether the boundary to the north can move, and the one to the south. It takes the blocked schedule.
    pub movable: BySide<bool>,
    /// The band may grow to so many rows.
    pub most_rows: usize,
}

impl BandShape {
    pub fn rows_of_grid(self) -> Range<usize> {
        self.first_row..self.first_row + self.rows
    }

    pub(super) fn cells(self) -> u64 {
        self.rows as u64 * self.cols as u64
    }

    /// This shape, with a schedule that its edges allow.
    pub(super) fn with_allowed_schedule(self) -> BandShape {
        BandShape { blocking: self.blocking.for_edges(self.edges), ..self }
    }
}
