//! Workers can't be interrupted without losing the grid. So a step that must end by a deadline is cut into pieces.

use std::time::Duration;

/// A piece has at most this many times the generations of the one before.
const FASTEST_GROWTH: f64 = 64.0;

/// Guesses how many generations fit in some time, from the piece before.
pub struct PieceLength {
    last_generations: u64,
    last_took: Duration,
}

impl PieceLength {
    /// The first piece will have one generation.
    pub const UNKNOWN: PieceLength = PieceLength { last_generations: 0, last_took: Duration::MAX };

    pub fn after(generations: u64, took: Duration) -> PieceLength {
        PieceLength { last_generations: generations, last_took: took }
    }

    /// The generations of a piece that should take about so much `time`.
    pub fn fitting(&self, time: Duration) -> u64 {
        let growth = time.div_duration_f64(self.last_took).min(FASTEST_GROWTH);
        ((self.last_generations as f64 * growth) as u64).max(1)
    }
}
