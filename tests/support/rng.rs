//! Seeded random numbers, so that a test that fails once fails again.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub struct Rng(ChaCha8Rng);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn states(&mut self, states: usize, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.below(states) as u8).collect()
    }

    pub fn matrix(&mut self, symbols: &str, rows: usize, cols: usize) -> String {
        (0..rows)
            .map(|_| (0..cols).map(|_| char::from(self.pick(symbols.as_bytes()))).collect::<String>() + "\n")
            .collect()
    }
}
