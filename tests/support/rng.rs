//! Seeded random numbers, so that a test that fails once fails again.

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng as _, SeedableRng};

/// A source of random numbers that gives the same ones for the same seed.
pub struct Rng(ChaCha8Rng);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number from 0 to `limit - 1`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    /// True in one of `times` calls, on average.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of the `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// `count` cells, each in one of so many `states`.
    pub fn states(&mut self, states: usize, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.below(states) as u8).collect()
    }

    /// The text of a grid file, with a line for each row. A symbol that is listed twice comes twice as often.
    pub fn matrix(&mut self, symbols: &str, rows: usize, cols: usize) -> String {
        let mut text = String::with_capacity(rows * (cols + 1));
        for _ in 0..rows {
            for _ in 0..cols {
                text.push(char::from(self.pick(symbols.as_bytes())));
            }
            text.push('\n');
        }
        text
    }
}
