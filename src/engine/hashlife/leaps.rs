//! How many generations HashLife takes at once, and when it collects its garbage.
//!
//! A longer leap is never much slower for each generation, and often far faster. But nobody sees any progress before it
//! ends, and its garbage can only be collected then. So the leaps start short, and grow.

use std::time::Duration;

/// While the leaps are quick, each takes the run to this many times its generations so far. Later ones double them.
const QUICK_GROWTH: u64 = 8;
const QUICK_LEAP: Duration = Duration::from_millis(50);
/// Once a leap has taken this long, the rest of a step is cut into at least so many leaps, for the progress bar.
const SLOW_LEAP: Duration = Duration::from_secs(1);
const FEWEST_SLOW_LEAPS: u64 = 16;
/// Garbage is left alone while all fits in this much memory, or in what so many leaps would take.
const LITTLE_MEMORY: usize = 256 << 20;
const LEAPS_BETWEEN_COLLECTIONS: usize = 16;

/// What has been learned from the leaps so far.
pub struct Leaps {
    /// The generations since the pattern was loaded.
    done: u64,
    first: u64,
    last_took: Duration,
    /// Longer leaps have run out of memory.
    longest: u64,
    /// How many bytes there were when that last happened.
    bytes_when_full: usize,
    /// The most bytes that one leap has added since garbage was last collected, or that were left then.
    most_added_bytes: usize,
}

impl Leaps {
    /// The first leap will have so many generations.
    pub fn new(first: u64) -> Leaps {
        Leaps {
            done: 0,
            first,
            last_took: Duration::ZERO,
            longest: u64::MAX,
            bytes_when_full: 0,
            most_added_bytes: 0,
        }
    }

    /// The generations of the next leap, in a step of `all` generations.
    pub fn next(&self, all: u64) -> u64 {
        let growth = if self.last_took < QUICK_LEAP { QUICK_GROWTH } else { 2 };
        let mut generations = self.done.saturating_mul(growth - 1).max(self.first);
        if self.last_took > SLOW_LEAP {
            generations = generations.min((all / FEWEST_SLOW_LEAPS).next_power_of_two());
        }
        generations.min(self.longest)
    }

    /// Learns that a leap of so many `generations` `took` so long, and has added so many bytes.
    pub fn note_success(&mut self, generations: u64, took: Duration, added_bytes: usize) {
        self.done = self.done.saturating_add(generations);
        self.last_took = took;
        self.most_added_bytes = self.most_added_bytes.max(added_bytes);
        if generations == self.longest && self.most_added_bytes < self.bytes_when_full / 8 {
            self.longest = self.longest.saturating_mul(2);
        }
    }

    /// Learns that a leap of so many `generations` has run out of memory at so many `bytes`, even without any garbage.
    pub fn note_lack_of_memory(&mut self, generations: u64, bytes: usize) {
        self.longest = generations.div_ceil(2);
        self.bytes_when_full = bytes;
    }

    /// Whether garbage should be collected now that there are so many `bytes`. It loses all futures, so it is done seldom.
    pub fn is_collection_due(&self, bytes: usize) -> bool {
        bytes > LITTLE_MEMORY && bytes / LEAPS_BETWEEN_COLLECTIONS > self.most_added_bytes
    }

    /// Learns that garbage has been collected, and so many `bytes` are left.
    pub fn note_collection(&mut self, bytes: usize) {
        self.most_added_bytes = bytes;
    }
}
