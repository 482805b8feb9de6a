//! The size of a band, and its place among the others.

use serde::{Deserialize, Serialize};
use sim_model::Topology;

use super::schedule::TimeBlocking;
use crate::halo::BySide;

/// All that a worker must know to make its band, apart from the rule.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BandShape {
    pub rows: usize,
    pub cols: usize,
    /// Where the top and bottom edges are twisted, the first band does the twisting for both. The other
    /// bands are then given a plain torus.
    pub edges: Topology,
    /// Whether there is a band to the north, and to the south. On a torus it may be this one.
    pub neighbours: BySide<bool>,
    pub blocking: TimeBlocking,
}

impl BandShape {
    /// This shape, with a schedule that its edges allow.
    pub(super) fn with_allowed_schedule(self) -> BandShape {
        BandShape { blocking: self.blocking.for_edges(self.edges), ..self }
    }
}
