//! The population at the start of each round, and what those numbers tell.

/// The population of one generation.
#[derive(Clone, Copy)]
struct PopulationSample {
    generation: u64,
    population: u128,
}

/// The samples of a run so far, oldest first.
#[derive(Default)]
pub struct PopulationHistory {
    samples: Vec<PopulationSample>,
}

impl PopulationHistory {
    pub fn record(&mut self, generation: u64, population: u128) {
        self.samples.push(PopulationSample { generation, population });
    }

    /// How many samples lie in the first `percent` of the run up to generation `now`.
    fn count_within(&self, now: u64, percent: u64) -> usize {
        let Some(first) = self.samples.first() else { return 0 };
        let part = u128::from(now - first.generation) * u128::from(percent) / 100;
        self.samples.partition_point(|sample| sample.generation <= first.generation + part as u64)
    }

    /// The highest population in the first `percent` of the run.
    fn highest_within(&self, now: u64, percent: u64) -> Option<u128> {
        self.samples[..self.count_within(now, percent)].iter().map(|sample| sample.population).max()
    }

    /// The lowest population after the first `percent` of the run, the present one included.
    fn lowest_after(&self, now: u64, population: u128, percent: u64) -> u128 {
        let later = &self.samples[self.count_within(now, percent)..];
        later.iter().map(|sample| sample.population).fold(population, u128::min)
    }

    /// Whether `population` is a tenth above all that were seen until a while ago.
    pub fn is_new_high(&self, now: u64, population: u128) -> bool {
        self.highest_within(now, 85).is_some_and(|highest| population > highest + highest / 10)
    }

    /// The cells gained a generation over the second half of the run, if the pattern has grown steadily. That
    /// means that its second half lies wholly above its first quarter, and its end above its first half.
    pub fn growth(&self, now: u64, population: u128) -> Option<f64> {
        let rose_early = self.lowest_after(now, population, 50) > self.highest_within(now, 25)?;
        let rose_late = self.lowest_after(now, population, 85) > self.highest_within(now, 50)?;
        if !rose_early || !rose_late {
            return None;
        }
        let halfway = self.samples[self.count_within(now, 50) - 1];
        Some((population - halfway.population) as f64 / (now - halfway.generation) as f64)
    }

    /// Whether the pattern has grown steadily, and not much faster of late than over the whole run.
    pub fn grows_linearly(&self, now: u64, population: u128) -> bool {
        /// For a population that grows with the square of time, the ratio of the two rates is about 1.5.
        const HIGHEST_RATIO: f64 = 1.35;
        let Some(recent_rate) = self.growth(now, population) else { return false };
        let overall_rate = population as f64 / (now - self.samples[0].generation) as f64;
        recent_rate <= HIGHEST_RATIO * overall_rate
    }

    /// The last generation whose population is known, and is not the `expected` one.
    pub fn last_unexpected(&self, expected: impl Fn(u64) -> u64) -> Option<u64> {
        let sample =
            self.samples.iter().rfind(|sample| sample.population != expected(sample.generation).into())?;
        Some(sample.generation)
    }
}
