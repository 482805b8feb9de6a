//! Which generations the analyzer looks at. A look costs far more than a step, so a large pattern gets few.
//!
//! The run is cut into *rounds*, each a quarter as long as all before it. A round opens with some *baby steps*,
//! at which every generation is looked at and remembered. It goes on in *giant steps*, each as long as all the
//! baby steps together. Whatever the period, some giant step then lands on a repeat of a remembered generation.
//! This is Shanks's baby-step giant-step method.
//!
//! ```text
//! ||||||||       |       |       |       ||||||||       |       |       |
//! baby steps     giant steps             the next round
//! ```

const SHORTEST_ROUND: u64 = 32;
/// The fewest baby steps on the plane, where the proof of `settled` needs a whole period of them. This is
/// enough for period 120, which the periods of nearly all of Life's common objects divide.
pub const FEWEST_BABY_STEPS: u64 = 128;
/// The work that more baby steps than that may take together, in live cells visited.
pub const BABY_STEP_BUDGET: u64 = 1 << 20;
/// The work of a look at no cells, in the same unit.
const WORK_OF_A_LOOK: u64 = 400;
/// So many cells of a bounded grid are hashed in the time that one live cell takes on the plane.
const DENSE_CELLS_A_VISIT: u128 = 32;

/// The generations from `start` to `end`.
#[derive(Clone, Copy)]
pub struct Round {
    start: u64,
    baby_steps: u64,
    pub end: u64,
}

impl Round {
    /// The round from `start` on, in a run from generation `first` to `last`.
    pub fn new(start: u64, first: u64, last: u64, population: u128) -> Round {
        let length = ((start - first) / 4).max(SHORTEST_ROUND);
        // One more round starts shortly before the end, for a pattern that settles late.
        let start_of_last_round = last.saturating_sub(FEWEST_BABY_STEPS);
        let latest_end = if start < start_of_last_round { start_of_last_round } else { last };
        let affordable = (u128::from(BABY_STEP_BUDGET) / (population + u128::from(WORK_OF_A_LOOK))) as u64;
        Round {
            start,
            baby_steps: affordable.max(FEWEST_BABY_STEPS),
            end: start.saturating_add(length).min(latest_end),
        }
    }

    /// Adapts the round to a bounded grid of so many `cells`, where only repeats matter. It then takes the
    /// fewest looks if there are as many baby steps as giant steps.
    pub fn adapt_to_bounded_grid(&mut self, cells: u128) {
        let affordable = BABY_STEP_BUDGET / ((cells / DENSE_CELLS_A_VISIT) as u64 + WORK_OF_A_LOOK);
        let balanced = (self.end - self.start).isqrt();
        self.baby_steps = affordable.max(balanced).max(1);
    }

    /// Leaves the round with no look before its end.
    pub fn skip(&mut self) {
        self.baby_steps = 0;
    }

    pub fn is_skipped(self) -> bool {
        self.baby_steps == 0
    }

    pub fn is_baby_step(self, generation: u64) -> bool {
        generation - self.start < self.baby_steps
    }

    /// The first generation after this one that is to be looked at.
    pub fn next_look(self, generation: u64) -> u64 {
        if self.is_skipped() {
            return self.end;
        }
        let step = if self.is_baby_step(generation) {
            1
        } else {
            self.baby_steps - (generation - self.start) % self.baby_steps
        };
        generation.saturating_add(step).min(self.end)
    }
}
