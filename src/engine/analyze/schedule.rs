//! Which generations are looked at. A look costs far more than a step, so a large pattern gets few.
//!
//! The run is cut into rounds, each a quarter as long as all before it. A round opens with a *window*,
//! in which every generation is looked at and remembered, and goes on in strides of the window's length.
//! Whatever the period, some stride then lands on a repeat of a generation in the window: this is
//! Shanks's baby-step giant-step method.

const SHORTEST_ROUND: u64 = 32;
/// On the plane, where `settled` needs a whole period in one window. It is enough for 120, which
/// the periods of nearly all of Life's common objects divide.
pub const SHORTEST_WINDOW: u64 = 128;
/// The work that a longer window may take, and the fixed part of a look's, both in live cells visited.
pub const WINDOW_WORK: u64 = 1 << 20;
const LOOK_WORK: u64 = 400;
/// The cells of a bounded grid that are hashed in the time that one live cell takes on the plane.
const DENSE_CELLS_A_VISIT: u128 = 32;

#[derive(Clone, Copy)]
pub struct Round {
    start: u64,
    window: u64,
    pub end: u64,
}

impl Round {
    /// The round from `start`, in a run over `first..=last`.
    pub fn new(start: u64, (first, last): (u64, u64), population: u64) -> Round {
        let end = start.saturating_add(((start - first) / 4).max(SHORTEST_ROUND));
        // A pattern that settles late gets one more window.
        let last_start = last.saturating_sub(SHORTEST_WINDOW);
        let end = end.min(if start < last_start { last_start } else { last });
        Round { start, window: (WINDOW_WORK / (population + LOOK_WORK)).max(SHORTEST_WINDOW), end }
    }

    /// The same round on a bounded grid of so many `cells`, where only repeats matter. The fewest looks
    /// are then those of a window as long as the root of the round.
    pub fn on_grid(self, cells: u128) -> Round {
        let affordable = WINDOW_WORK / ((cells / DENSE_CELLS_A_VISIT) as u64 + LOOK_WORK);
        Round { window: affordable.max((self.end - self.start).isqrt()).max(1), ..self }
    }

    /// The same round, with no look before its end.
    pub fn skipped(self) -> Round {
        Round { window: 0, ..self }
    }

    pub fn is_in_window(self, generation: u64) -> bool {
        generation - self.start < self.window
    }

    pub fn look_after(self, generation: u64) -> u64 {
        let stride = match self.window {
            0 => u64::MAX,
            _ if self.is_in_window(generation) => 1,
            window => window - (generation - self.start) % window,
        };
        generation.saturating_add(stride).min(self.end)
    }
}
