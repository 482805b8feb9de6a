//! How many generations HashLife takes at once, and when it collects its garbage.
//!
//! A longer leap is never much slower for each generation, and often far faster. But nobody sees any progress before it
//! ends, and its garbage can only be collected then. So the leaps start short, and each doubles the generations so far.

use std::time::Duration;

/// Once a leap has taken this long, the next takes only a part of what is left, so that the progress bar moves.
const SLOW_LEAP: Duration = Duration::from_secs(2);
const PARTS_OF_THE_REST: u64 = 8;
/// Garbage is left alone while all fits in this much memory, or in what so many leaps would take.
const LITTLE_MEMORY: usize = 256 << 20;
const LEAPS_BETWEEN_COLLECTIONS: usize = 16;

/// What has been learned from the leaps so far.
pub struct Leaps {
    /// The generations since the pattern was loaded.
    done: u64,
    /// The generations of the first leap.
    unit: u64,
    last_generations: u64,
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
    pub fn new(unit: u64) -> Leaps {
        Leaps {
            done: 0,
            unit,
            last_generations: 0,
            last_took: Duration::ZERO,
            longest: u64::MAX,
            bytes_when_full: 0,
            most_added_bytes: 0,
        }
    }

    /// Makes the next leap at least about so many `generations` long.
    pub fn skip_to(&mut self, generations: u64) {
        self.done = self.done.max(generations);
    }

    /// The generations of the next leap, if so many are `left`. It has no more than `most`, unless the unit has.
    pub fn next(&self, left: u64, most: u64) -> u64 {
        let mut most = most.min(self.done).min(self.longest);
        if self.last_took > SLOW_LEAP {
            most = most.min((left / PARTS_OF_THE_REST).max(self.last_generations));
        }
        // A node keeps the future of its full leap, and that is the unit times a power of two.
        let full_leap = self.unit << (most / self.unit).max(1).ilog2();
        let length = full_leap.min(self.longest);
        // An odd remainder needs new futures at every level. So it is taken first, while the pattern is young and small.
        if left.is_multiple_of(length) { length } else { left % length }
    }

    /// Learns that a leap of so many `generations` `took` so long, and has added so many bytes.
    pub fn note_success(&mut self, generations: u64, took: Duration, added_bytes: usize) {
        self.done = self.done.saturating_add(generations);
        self.last_generations = generations;
        self.last_took = took;
        self.most_added_bytes = self.most_added_bytes.max(added_bytes);
        if generations > self.longest / 2 && self.most_added_bytes < self.bytes_when_full / 8 {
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
