//! Finds out whether a rule of the 3x3 window only counts, as WireWorld does. Sums have faster kernels.

use std::convert::Infallible;

use sim_model::transition::{Cell, Diagram, Neighborhood, SumTable, Transition};

/// Whether `cell` is one of the neighbours in `window`.
pub fn is_neighbour(window: Neighborhood, cell: Cell) -> bool {
    match cell {
        Cell::Centre => false,
        Cell::NorthEast | Cell::SouthWest => window == Neighborhood::Moore,
        Cell::NorthWest | Cell::SouthEast => window != Neighborhood::VonNeumann,
        Cell::North | Cell::West | Cell::East | Cell::South => true,
    }
}

/// A sum if the diagram goes by how many neighbours are in some set of states, and else the diagram.
pub fn simplest(diagram: Diagram) -> Transition {
    let nodes = || Cell::ORDER[..8].iter().flat_map(|&cell| diagram.level(cell).chunks(diagram.states()));
    let counts = |state: usize| nodes().any(|children| children[state] != children[0]);
    let weights: Vec<i8> = (0..diagram.states()).map(|state| counts(state).into()).collect();
    let windows = [Neighborhood::Moore, Neighborhood::Hexagonal, Neighborhood::VonNeumann];
    match windows.into_iter().find_map(|window| as_sum(&diagram, window, weights.clone())) {
        Some(table) => Transition::Sum(table),
        None => Transition::Arrangement(diagram),
    }
}

/// The table that acts as `diagram` does, if there is one with these weights. Each is 0 or 1.
pub fn as_sum(diagram: &Diagram, window: Neighborhood, weights: Vec<i8>) -> Option<SumTable> {
    let (states, neighbours) = (diagram.states(), &Cell::ORDER[..8]);
    // No two nodes of a level act alike, so in a rule that counts, each count leads to one node.
    let mut node_by_count = vec![0];
    for &cell in neighbours {
        let mut next_by_count = Vec::new();
        for (count, &node) in node_by_count.iter().enumerate() {
            for (state, &child) in diagram.level(cell)[node as usize * states..][..states].iter().enumerate()
            {
                match next_by_count
                    .get(count + usize::from(weights[state] == 1 && is_neighbour(window, cell)))
                {
                    None => next_by_count.push(child),
                    Some(&known) if known == child => {}
                    Some(_) => return None,
                }
            }
        }
        node_by_count = next_by_count;
    }
    let Ok(table) = SumTable::build(window, weights, |state, count, _| {
        let node = node_by_count[count as usize] as usize;
        Ok::<_, Infallible>(diagram.level(Cell::Centre)[node * states + usize::from(state)] as u8)
    });
    Some(table)
}
