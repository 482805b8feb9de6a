//! Finds out whether a rule of the 3x3 window only counts its neighbours, as WireWorld does.
//!
//! Such a rule is turned into a table of sums, which has faster kernels than a decision diagram.

use sim_model::transition::{Cell, Diagram, Neighborhood, NodeId, SumTable, Transition};

/// A table of sums if the diagram only counts the neighbours that are in some set of states, and else
/// the diagram itself.
pub fn simplest(diagram: Diagram) -> Transition {
    let weights: Vec<i8> =
        (0..diagram.states()).map(|state| i8::from(differs_from_background(&diagram, state))).collect();
    for neighborhood in [Neighborhood::Moore, Neighborhood::Hexagonal, Neighborhood::VonNeumann] {
        if let Some(table) = as_sum(&diagram, neighborhood, weights.clone()) {
            return Transition::Sum(table);
        }
    }
    Transition::Arrangement(diagram)
}

/// Whether a neighbour in `state` ever has another effect than a neighbour in state 0.
fn differs_from_background(diagram: &Diagram, state: usize) -> bool {
    for cell in Cell::NEIGHBOURS {
        for children in diagram.level(cell).chunks(diagram.states()) {
            if children[state] != children[0] {
                return true;
            }
        }
    }
    false
}

/// The weights of a rule with so many `states` that counts the neighbours in state 1.
pub fn weights_counting_live_cells(states: usize) -> Vec<i8> {
    (0..states).map(|state| i8::from(state == 1)).collect()
}

/// The table that acts as `diagram` does, if there is one with these weights. Each weight is 0 or 1.
pub fn as_sum(diagram: &Diagram, neighborhood: Neighborhood, weights: Vec<i8>) -> Option<SumTable> {
    // No two nodes of a level act alike. So in a rule that only counts, all the ways to reach one count
    // lead to the same node. Follow the counts down from the root, which is node 0.
    let mut node_by_count: Vec<NodeId> = vec![0];
    for cell in Cell::NEIGHBOURS {
        let mut child_by_count = Vec::new();
        for (count, &node) in node_by_count.iter().enumerate() {
            for (state, &child) in diagram.children(cell, node).iter().enumerate() {
                let is_counted = weights[state] == 1 && neighborhood.includes(cell);
                let new_count = count + usize::from(is_counted);
                if new_count == child_by_count.len() {
                    child_by_count.push(child);
                } else if child_by_count[new_count] != child {
                    return None;
                }
            }
        }
        node_by_count = child_by_count;
    }
    Some(SumTable::from_fn(neighborhood, weights, |state, count, _outer| {
        let next_states = diagram.children(Cell::Centre, node_by_count[count as usize]);
        next_states[usize::from(state)] as u8
    }))
}
