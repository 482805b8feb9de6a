//! How a worker waits for its neighbours.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A worker whose neighbour has gone wakes after this long, and finds that the run is over.
pub const LONGEST_SLEEP: Duration = Duration::from_millis(250);

/// Yields are judged by the recent past, so that they soon stop when another program starts.
const MOST_SAVED: Duration = Duration::from_millis(16);
const SHORTEST_BACK_OFF: u32 = 16;

/// What a worker does between finding nothing to do and going to sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitPolicy {
    /// It has a CPU to itself, and a neighbour is seldom far behind: look again for a moment.
    Spin,
    /// Workers outnumber CPUs: offer the CPU to the others a few times, which costs less than sleeping.
    Yield,
}

/// A policy, and what has come of it so far.
pub struct Waiter {
    policy: WaitPolicy,
    /// The turns of spinning that take about as long as going to sleep and being woken.
    spins: u32,
    /// What quick yields have saved, less what slow ones have cost.
    saved: Duration,
    no_yields_until: Instant,
    /// How many times as long as a slow yield took we then do without.
    back_off: u32,
}

impl Waiter {
    pub fn new(policy: WaitPolicy, spins: u32) -> Waiter {
        Waiter {
            policy,
            spins,
            saved: MOST_SAVED / 4,
            no_yields_until: Instant::now(),
            back_off: SHORTEST_BACK_OFF,
        }
    }

    /// Passes a little time and returns true, or returns false when it is time to sleep.
    /// `idle_turns` counts the calls since anything moved.
    pub fn linger(&mut self, idle_turns: u32) -> bool {
        const YIELDS: u32 = 4;
        match self.policy {
            WaitPolicy::Spin if idle_turns < self.spins => std::hint::spin_loop(),
            WaitPolicy::Yield if idle_turns < YIELDS => return self.try_to_yield(),
            _ => return false,
        }
        true
    }

    /// A yield to another worker returns as soon as that one has to wait. A yield to a busy program gives it a
    /// whole time slice, while our neighbours wait for us. So once the slow ones have cost more than the quick
    /// ones saved, we only sleep for a while.
    fn try_to_yield(&mut self) -> bool {
        const SLOW: Duration = Duration::from_micros(700);
        /// With the neighbours that needn't be woken.
        const SAVING: Duration = Duration::from_micros(50);
        const LONGEST_BACK_OFF: u32 = 1024;
        let start = Instant::now();
        if start < self.no_yields_until {
            return false;
        }
        std::thread::yield_now();
        let took = start.elapsed();
        if took <= SLOW {
            self.saved = MOST_SAVED.min(self.saved + SAVING);
            self.back_off = if self.saved == MOST_SAVED { SHORTEST_BACK_OFF } else { self.back_off };
        } else if let Some(left) = self.saved.checked_sub(took) {
            self.saved = left;
        } else {
            self.saved = Duration::ZERO;
            self.no_yields_until = start + took.min(10 * SLOW) * self.back_off;
            self.back_off = LONGEST_BACK_OFF.min(8 * self.back_off);
        }
        true
    }
}
