//! Seeded starting grids.
//!
//! A seed must give the same grid on every machine and in every release. So the generator is
//! ChaCha8, keyed by the seed's bytes, and each cell takes one 32-bit draw through integer arithmetic.

use std::hash::{BuildHasher, RandomState};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::Result;
use crate::grid::Grid;

const DRAWS: u64 = 1 << 32;

/// A seed for someone who gave none. It is short enough to type back.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

pub struct Rng(ChaCha8Rng);

/// The chance of each state.
#[derive(Clone, Copy)]
pub struct Odds {
    /// Draws below this give a cell that isn't dead.
    live_draws: u64,
    /// Spreads those draws over the live states, in units of 2^-32.
    spread: u64,
}

impl Odds {
    /// `density` is the share of cells that aren't dead. Without it, all states are equally likely.
    pub fn new(states: usize, density: Option<f64>) -> Odds {
        let live_states = states as u64 - 1;
        let even = DRAWS * live_states / states as u64;
        let live_draws =
            density.filter(|_| live_states > 0).map_or(even, |density| (density * DRAWS as f64) as u64);
        Odds { live_draws, spread: (live_states * DRAWS).checked_div(live_draws).unwrap_or(0) }
    }
}

impl Rng {
    pub fn new(seed: u64) -> Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Rng(ChaCha8Rng::from_seed(key))
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.0.next_u32() as usize % (most - least + 1)
    }

    pub fn fill(&mut self, odds: Odds, cells: &mut [u8]) {
        let mut draws = [[0; 4]; 1024];
        for cells in cells.chunks_mut(draws.len()) {
            self.0.fill_bytes(draws[..cells.len()].as_flattened_mut());
            for (cell, draw) in cells.iter_mut().zip(&draws) {
                let draw = u64::from(u32::from_le_bytes(*draw));
                let live_state = ((draw.wrapping_mul(odds.spread) >> 32) as u8).wrapping_add(1);
                *cell = live_state * u8::from(draw < odds.live_draws);
            }
        }
    }

    pub fn grid(&mut self, odds: Odds, rows: usize, cols: usize) -> Result<Grid> {
        let mut grid = Grid::new(rows, cols)?;
        self.fill(odds, &mut grid.cells);
        Ok(grid)
    }
}
