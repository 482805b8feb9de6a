//! How many generations are stepped at a time.
//!
//! A short stretch needs only narrow margins, and a long one copies cells less often. Above all, whatever
//! has a period that divides the stretch sleeps: at 30 generations, so do the Gosper gun and its whole
//! stream of gliders. So other lengths get a trial now and then, and the cheapest is kept.

use sim_kernel::{Kernel, Packing};

pub struct Stretch {
    /// The lengths in the order of their next trials, after the one in use.
    lengths: Vec<u64>,
    /// What copying a cell out and back costs, in generations of stepping it.
    copying: u64,
    /// During a trial: what a generation cost before it.
    to_beat: Option<u64>,
    /// Since the last trial.
    spent: u64,
    /// How many times its price must be spent before the next trial.
    patience: u64,
    radius: u64,
}

const FIRST_PATIENCE: u64 = 4;

impl Stretch {
    pub fn new(kernel: &Kernel) -> Stretch {
        let radius = kernel.radius() as u64;
        // Most of Life's oscillators and guns have periods that divide 12, 30 or 46.
        let (lengths, copying) = match (kernel.packing(), radius) {
            (Packing::Bits, _) => (vec![12, 30, 46], 24),
            (Packing::Bytes, 1) => (vec![6, 12, 30], 6),
            (Packing::Bytes, 2..=8) => (vec![2, 6], 2),
            (Packing::Bytes, _) => (vec![1, 2], 1),
        };
        Stretch { lengths, copying, to_beat: None, spent: 0, patience: FIRST_PATIENCE, radius }
    }

    pub fn longest(&self) -> u64 {
        self.lengths.iter().copied().fold(1, u64::max)
    }

    pub fn usual(&self) -> u64 {
        self.lengths[0]
    }

    /// A change of length wakes every cell. So a short step is cut into equal stretches if it can be, and
    /// these are their generations.
    pub fn dividing(&self, generations: u64) -> Option<u64> {
        let usual = self.usual();
        if !(usual..50 * usual).contains(&generations) || generations.is_multiple_of(usual) {
            return None;
        }
        let divisors = (usual.div_ceil(3)..usual).filter(|&length| generations.is_multiple_of(length));
        divisors.max_by_key(|&length| (length % 2 == 0, length))
    }

    /// What a generation costs, if a usual stretch steps so many `cells`.
    pub fn cost(&self, cells: u64) -> u64 {
        cells * (self.usual() + self.copying) / self.usual()
    }

    /// Hears that a usual stretch stepped so many `cells`, after another usual one. The pattern has so
    /// many `tiles`, and so many generations are `left` to step.
    pub fn learn(&mut self, cells: u64, tiles: usize, left: u64) {
        let cost = self.cost(cells);
        self.spent = self.spent.saturating_add(cost * self.usual());
        match self.to_beat.take() {
            Some(before) if cost < before => (self.spent, self.patience) = (0, FIRST_PATIENCE),
            Some(_) => {
                self.lengths.swap(0, 1);
                self.lengths[1..].rotate_left(1);
                (self.spent, self.patience) = (0, self.patience.saturating_mul(2));
            }
            None => {
                // A trial wakes all the tiles, steps them again, and may wake them once more.
                let next = self.lengths[1];
                let cells = tiles as u64 * (64 + 2 * next * self.radius).pow(2);
                let price = 3 * cells * (next + self.copying);
                if self.spent / self.patience > price && left > 16 * next {
                    self.to_beat = Some(cost);
                    self.lengths.swap(0, 1);
                }
            }
        }
    }
}
