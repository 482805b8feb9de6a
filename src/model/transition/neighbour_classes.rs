//! What a decision diagram really asks of a cell's neighbours.

use rustc_hash::FxHashMap;

use super::{Cell, Diagram, NodeId};

/// The neighbours that matter to a rule, and the states that it tells apart in them.
///
/// States that it never tells apart in a neighbour share a *class*. WireWorld has two: electron heads, and the rest.
pub struct NeighbourClasses {
    /// The neighbours that matter, in [`Cell::ORDER`]. The levels of the others can be skipped: each of their
    /// nodes leads only to the node of the same number, as one search has numbered all levels.
    pub cells: Vec<Cell>,
    /// The background is in class 0.
    pub class_of_state: Vec<u8>,
    /// One state of each class.
    pub examples: Vec<u8>,
}

impl NeighbourClasses {
    pub fn of(diagram: &Diagram) -> NeighbourClasses {
        let states = diagram.states();
        let nodes = |cell: Cell| diagram.level(cell).chunks(states);
        let matters = |&cell: &Cell| nodes(cell).any(|node| node.iter().any(|&child| child != node[0]));
        let cells: Vec<Cell> = Cell::NEIGHBOURS.into_iter().filter(matters).collect();

        let mut class_by_effect: FxHashMap<Vec<NodeId>, u8> = FxHashMap::default();
        let mut class_of_state = Vec::new();
        let mut examples = Vec::new();
        for state in 0..states {
            // A state's effect is where it leads from each node.
            let effect = cells.iter().flat_map(|&cell| nodes(cell)).map(|node| node[state]).collect();
            let class = class_by_effect.entry(effect).or_insert_with(|| {
                examples.push(state as u8);
                (examples.len() - 1) as u8
            });
            class_of_state.push(*class);
        }
        NeighbourClasses { cells, class_of_state, examples }
    }
}
