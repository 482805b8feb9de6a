//! The size of a band and its place among the others.

use serde::{Deserialize, Serialize};
use sim_model::Topology;

use super::time_blocking::TimeBlocking;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    /// Where the top and bottom edges are twisted, the first band does the twisting for both. The other
    /// bands are then given a plain torus.
    pub edges: Topology,
    /// Whether there is a band to the north, and to the south. On a torus it may be this one.
    pub neighbours: [bool; 2],
    pub blocking: TimeBlocking,
}
