//! How many generations are stepped at a time.
//!
//! A short batch needs only narrow margins, and a long one copies cells less often. Above all, whatever has a
//! period that divides the batch's length ends it unchanged, and needn't be stepped again. At 30 generations, that
//! holds for the Gosper gun and its whole stream of gliders. So other lengths get a trial now and then, and the
//! cheapest one is kept.

use sim_kernel::{Kernel, Packing};
use sim_model::grid::tile::SIDE;

/// At first, a trial is made once the batches since the last one have cost this many times as much as it will.
const FIRST_PATIENCE: u64 = 4;
/// A trial is only made if the run has room for this many batches of the new length.
const FEWEST_BATCHES_TO_GAIN: u64 = 16;
/// A step of this many batches is long enough that its last, shorter batch hardly matters.
const BATCHES_OF_A_LONG_STEP: u64 = 50;

/// Chooses the length of the batches by trial. All costs are in units of stepping one cell once.
pub struct BatchLength {
    /// The length in use, and then the others in the order of their next trials.
    lengths: Vec<u64>,
    /// What it costs to copy a cell out of its tile and back.
    copy_cost: u64,
    /// During a trial, this is what a generation cost before it.
    cost_to_beat: Option<u64>,
    /// What the batches since the last trial have cost.
    spent: u64,
    /// How many times the price of a trial must be spent before the next one. A failed trial doubles it.
    patience: u64,
    radius: u64,
}

impl BatchLength {
    pub fn new(kernel: &Kernel) -> BatchLength {
        let radius = kernel.radius() as u64;
        let (lengths, copy_cost) = match (kernel.packing(), radius) {
            // Most of Life's oscillators and guns have periods that divide 12, 30 or 46.
            (Packing::Planes(1), 1) => (vec![12, 30, 46], 24),
            (_, 1) => (vec![6, 12, 30], 6),
            (_, 2..=8) => (vec![2, 6], 2),
            _ => (vec![1, 2], 1),
        };
        BatchLength { lengths, copy_cost, cost_to_beat: None, spent: 0, patience: FIRST_PATIENCE, radius }
    }

    /// The length in use.
    pub fn current(&self) -> u64 {
        self.lengths[0]
    }

    /// The greatest length that may come into use.
    pub fn longest(&self) -> u64 {
        self.lengths.iter().copied().fold(1, u64::max)
    }

    /// A length that cuts a short step of so many `generations` into equal batches, if the current length
    /// doesn't. That pays, because a change of length wakes every cell.
    pub fn dividing(&self, generations: u64) -> Option<u64> {
        let current = self.current();
        let is_short = current <= generations && generations < BATCHES_OF_A_LONG_STEP * current;
        if !is_short || generations.is_multiple_of(current) {
            return None;
        }
        let divisors = (current.div_ceil(3)..current).filter(|&length| generations.is_multiple_of(length));
        // An even length comes first, as it lets the blinkers sleep.
        divisors.max_by_key(|&length| (length.is_multiple_of(2), length))
    }

    /// What a generation costs, if a batch of the current length steps so many `cells`.
    pub fn cost_of_a_generation(&self, cells: u64) -> u64 {
        cells * (self.current() + self.copy_cost) / self.current()
    }

    /// Learns that a batch of the current length steps so many `cells`, after another of that length. The
    /// pattern has so many `tiles`, and so many generations are `left` to step.
    pub fn learn(&mut self, cells: u64, tiles: usize, left: u64) {
        let cost = self.cost_of_a_generation(cells);
        self.spent = self.spent.saturating_add(cost * self.current());
        if let Some(cost_to_beat) = self.cost_to_beat.take() {
            self.end_trial(cost < cost_to_beat);
        } else if self.is_trial_due(tiles, left) {
            self.cost_to_beat = Some(cost);
            self.lengths.swap(0, 1);
        }
    }

    fn is_trial_due(&self, tiles: usize, left: u64) -> bool {
        let length = self.lengths[1];
        let tile_with_margins = SIDE as u64 + 2 * length * self.radius;
        let all_cells = tiles as u64 * tile_with_margins * tile_with_margins;
        // A trial may step all cells three times: to wake them, to measure, and to wake them if it has failed.
        let price = 3 * all_cells * (length + self.copy_cost);
        self.spent / self.patience > price && left > FEWEST_BATCHES_TO_GAIN * length
    }

    fn end_trial(&mut self, was_cheaper: bool) {
        self.spent = 0;
        if was_cheaper {
            self.patience = FIRST_PATIENCE;
        } else {
            // The earlier length comes back, and the one that has failed goes to the end of the queue.
            let failed = self.lengths.remove(0);
            self.lengths.push(failed);
            self.patience = self.patience.saturating_mul(2);
        }
    }
}
