//! All that a file and the options say about a grid, beside its cells.

use sim_worker::table::Edges;

use super::Format;
use crate::grid::Point;
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Bounded(Edges),
    /// The infinite plane. The grid is then the live cells' bounding box.
    Plane,
}

impl Space {
    /// The edges of a finite grid that stands for it.
    pub fn edges(self) -> Edges {
        match self {
            Space::Bounded(edges) => edges,
            Space::Plane => Edges::Dead,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Space::Bounded(edges) => edges.name(),
            Space::Plane => "unbounded",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scene {
    /// The format that it was read in.
    pub format: Format,
    pub rule: Rule,
    pub space: Space,
    /// Of the cells as they were read, from `#CXRLE Gen=`.
    pub generation: u64,
    /// How a matrix spells the states: as the input did, or else as the rule does.
    pub symbols: Option<Vec<u8>>,
    /// The dead and the alive symbol in which a `board` file asks to be shown.
    pub display: Option<[char; 2]>,
    /// Where on a bounded grid a pattern's top-left cell was put.
    pub corner: Point,
}

impl Scene {
    /// A bounded grid with the rule's own edges and symbols.
    pub fn new(format: Format, rule: Rule) -> Scene {
        Scene {
            format,
            space: Space::Bounded(rule.edges),
            generation: 0,
            symbols: rule.symbols.clone(),
            display: None,
            corner: Point::default(),
            rule,
        }
    }
}
