//! Helps the methods to build their look-up tables.

use sim_model::transition::SumTable;

use crate::vector::ByteTable;

pub fn byte_table(entries: impl IntoIterator<Item = u8>) -> ByteTable {
    let mut table = [0; 256];
    for (slot, entry) in table.iter_mut().zip(entries) {
        *slot = entry;
    }
    table
}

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
