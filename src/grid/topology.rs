//! The space in which cells lie.

use sim_worker::model::Edges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Bounded(Edges),
    /// The infinite plane. The grid is then the live cells' bounding box.
    Plane,
    /// Infinite along the side that is 0, and centred on the origin along the other. If it wraps, it is a tube.
    Strip {
        edges: Edges,
        rows: usize,
        cols: usize,
    },
}

impl Topology {
    pub fn is_bounded(self) -> bool {
        matches!(self, Topology::Bounded(_))
    }

    /// The edges of a finite grid that stands for it.
    pub fn edges(self) -> Edges {
        match self {
            Topology::Bounded(edges) | Topology::Strip { edges, .. } => edges,
            Topology::Plane => Edges::Dead,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Topology::Bounded(edges) => edges.name(),
            Topology::Plane => "unbounded",
            Topology::Strip { edges: Edges::Dead, .. } => "strip",
            Topology::Strip { .. } => "tube",
        }
    }
}
