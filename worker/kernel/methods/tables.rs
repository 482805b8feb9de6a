//! What several methods share, mostly for building their look-up tables.

use sim_model::transition::SumTable;

// The 3x3 neighbourhoods as constant parameters, which can't be enums.
pub const MOORE: u8 = 0;
pub const VON_NEUMANN: u8 = 1;
pub const HEXAGONAL: u8 = 2;

/// Stores each distinct line once. Returns where each line starts in the store, and the store.
pub fn classify(lines: impl Iterator<Item = Vec<u8>>) -> (Vec<usize>, Vec<u8>) {
    let mut store: Vec<u8> = Vec::new();
    let starts = lines
        .map(|line| match store.chunks(line.len()).position(|known| known == line) {
            Some(class) => class * line.len(),
            None => {
                store.extend(&line);
                store.len() - line.len()
            }
        })
        .collect();
    (starts, store)
}

/// The lightest and the heaviest weight, if no two states weigh the same.
pub fn distinct_weights(table: &SumTable) -> Option<(i8, i8)> {
    let weights = table.weights();
    let distinct = weights.iter().enumerate().all(|(state, weight)| !weights[..state].contains(weight));
    weights.iter().copied().min().zip(weights.iter().copied().max()).filter(|_| distinct)
}

/// The code of a Generations state: the live one has the highest, and dying cells count down to 0.
pub fn countdown(states: usize, state: u8) -> u8 {
    ((states - usize::from(state)) % states) as u8
}
