//! The tallies of a rule that is given as a decision diagram.
//!
//! Many such rules only count. WireWorld asks how many neighbours are electron heads, and not which ones. Those
//! get a tally for each class of states. Any other rule gets one for each neighbour, with its class as its weight.

use std::collections::BTreeMap;

use sim_model::transition::{Cell, Diagram, NeighbourClasses, NodeId};

use super::{Offset, Tally, TallyTable, cells_to_tally};

/// Each class but the background's needs adders of its own, so with more classes counting doesn't pay.
const MOST_COUNTED_CLASSES: usize = 6;

/// For each combination of totals, the node at which the neighbours leave the diagram. That node asks for the centre.
type NodeByTotals = BTreeMap<Vec<i32>, NodeId>;

impl From<Cell> for Offset {
    fn from(cell: Cell) -> Offset {
        let (south, east) = cell.offset();
        Offset { south, east }
    }
}

pub fn of_diagram(diagram: &Diagram, most_entries: usize) -> Option<TallyTable> {
    let classes = NeighbourClasses::of(diagram);
    let cells: Vec<Offset> = classes.cells.iter().map(|&cell| cell.into()).collect();
    let class_of_each_state = classes.class_of_state.iter().map(|&class| i32::from(class));
    let most_combinations = most_entries / diagram.states();

    let mut weightings = Vec::new();
    let mut tallies = Vec::new();
    let nodes;
    if let Some(nodes_by_counts) = nodes_by_counts(diagram, &classes) {
        for counted in 1..classes.examples.len() as i32 {
            tallies.push(Tally { weighting: weightings.len(), cells: cells_to_tally(cells.clone()) });
            weightings.push(class_of_each_state.clone().map(|class| i32::from(class == counted)).collect());
        }
        nodes = nodes_by_counts;
    } else {
        if classes.examples.len().checked_pow(cells.len() as u32)? > most_combinations {
            return None;
        }
        weightings.push(class_of_each_state.collect());
        tallies.extend(cells.iter().map(|&cell| Tally { weighting: 0, cells: vec![cell] }));
        nodes = follow(diagram, &classes, Vec::new(), |totals, class| totals.push(class as i32))?;
    }
    if nodes.len() > most_combinations {
        return None;
    }

    let (totals, nodes): (Vec<Vec<i32>>, Vec<NodeId>) = nodes.into_iter().unzip();
    let next =
        |state: u8, index: usize| diagram.children(Cell::Centre, nodes[index])[usize::from(state)] as u8;
    Some(TallyTable::new(&weightings, tallies, &totals, diagram.states(), 1, next))
}

/// Returns `None` unless the counts of the classes are all that the rule asks of the neighbours.
fn nodes_by_counts(diagram: &Diagram, classes: &NeighbourClasses) -> Option<NodeByTotals> {
    if classes.examples.len() > MOST_COUNTED_CLASSES {
        return None;
    }
    let no_neighbours = vec![0; classes.examples.len() - 1];
    follow(diagram, classes, no_neighbours, |counts, class| {
        if class > 0 {
            counts[class - 1] += 1;
        }
    })
}

/// Takes every way down the diagram, while `tally` adds each neighbour's class to the totals. Returns `None` if two
/// ways give the same totals and different nodes, as the totals then don't say enough.
fn follow(
    diagram: &Diagram,
    classes: &NeighbourClasses,
    start: Vec<i32>,
    tally: impl Fn(&mut Vec<i32>, usize),
) -> Option<NodeByTotals> {
    let mut nodes = NodeByTotals::from([(start, 0)]);
    for &cell in &classes.cells {
        let mut next_nodes = NodeByTotals::new();
        for (totals, &node) in &nodes {
            for (class, &state) in classes.examples.iter().enumerate() {
                let mut totals = totals.clone();
                tally(&mut totals, class);
                let child = diagram.children(cell, node)[usize::from(state)];
                if *next_nodes.entry(totals).or_insert(child) != child {
                    return None;
                }
            }
        }
        nodes = next_nodes;
    }
    Some(nodes)
}
