//! The populations at the start of each round, and what they tell.

use sim_model::Result;

use crate::analyze::objects::{Moment, Universe};

/// A generation and its population.
type Sample = (u64, u64);

#[derive(Default)]
pub struct History {
    /// Oldest first.
    samples: Vec<Sample>,
}

impl History {
    pub fn record(&mut self, generation: u64, population: u64) {
        self.samples.push((generation, population));
    }

    /// The samples within the first so many hundredths of the run up to `now`, and the others.
    fn split(&self, now: u64, percent: u64) -> (&[Sample], &[Sample]) {
        let first = self.samples.first().map_or(now, |sample| sample.0);
        let cut = first + (u128::from(now - first) * u128::from(percent) / 100) as u64;
        self.samples.split_at(self.samples.partition_point(|sample| sample.0 <= cut))
    }

    /// Whether `population` is well above all that were seen until a while ago.
    pub fn is_record(&self, now: u64, population: u64) -> bool {
        let highest = self.split(now, 85).0.iter().map(|sample| sample.1).max();
        highest.is_some_and(|highest| population > highest + highest / 10)
    }

    /// Cells gained a generation over the second half of the run, if each later part of the run has only
    /// populations above all of an earlier part.
    pub fn growth(&self, now: u64, population: u64) -> Option<f64> {
        let rises = |earlier, later| {
            let lowest = self.split(now, later).1.iter().map(|sample| sample.1).fold(population, u64::min);
            self.split(now, earlier).0.iter().all(|sample| sample.1 < lowest)
        };
        let &(then, before) = self.split(now, 50).0.last()?;
        (rises(25, 50) && rises(50, 85)).then(|| (population - before) as f64 / (now - then) as f64)
    }

    /// The first generation from which the population is periodic, and the population then. From
    /// `known` on, it is sure to go through `cycle` for ever.
    pub fn periodic_from(
        &self,
        universe: &Universe,
        start: &Moment,
        known: u64,
        cycle: &[u64],
    ) -> Result<(u64, u64)> {
        let period = cycle.len() as u64;
        let expected = |generation: u64| cycle[((period - (known - generation) % period) % period) as usize];
        let misfit = self.samples.iter().rfind(|&&(then, cells)| then < known && cells != expected(then));
        let earliest = misfit.map_or(start.generation, |sample| sample.0 + 1);
        let (mut replay, mut first) = (universe.replay(start)?, earliest);
        for generation in earliest..known {
            if replay.population_at(generation)? != expected(generation) {
                first = generation + 1;
            }
        }
        Ok((first, expected(first)))
    }
}
