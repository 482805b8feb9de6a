//! What the status line says of a game: its population, and whether it has settled.

use std::collections::HashMap;

use crate::game::Game;

/// Generations that are remembered, and so the longest period that is noticed.
const MEMORY: usize = 1 << 18;

#[derive(Default)]
pub struct Census {
    /// By state.
    pub population: Vec<usize>,
    /// `extinct`, `still` or `period N`.
    pub fate: Option<String>,
    last_seen: HashMap<u128, u64>,
}

impl Census {
    /// Call this for every generation.
    pub fn take(&mut self, game: &Game) {
        let (cells, rule) = (&game.grid.cells, &game.scene.rule);
        self.population = vec![0; rule.table.states()];
        cells.iter().for_each(|&state| self.population[usize::from(state)] += 1);
        if self.fate.is_some() {
            return;
        }
        if self.last_seen.len() == MEMORY {
            self.last_seen.clear();
        }
        let seen = self.last_seen.insert(xxhash_rust::xxh3::xxh3_128(cells), game.generation);
        self.fate = match seen.map(|seen| game.generation - seen) {
            _ if self.population[0] == cells.len() && rule.keeps_background() => Some("extinct".into()),
            Some(1) => Some("still".into()),
            period => period.map(|period| format!("period {period}")),
        };
    }
}
