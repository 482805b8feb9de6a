//! How a worker waits for its neighbours: it spins or yields for a moment, and then it sleeps.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A worker whose neighbour has gone wakes after this long, and finds that the run is over.
pub const LONGEST_SLEEP: Duration = Duration::from_millis(250);

/// How often a worker yields before it sleeps.
const YIELDS: u32 = 4;
/// A yield that takes longer than this has given the CPU to some other program.
const SLOW_YIELD: Duration = Duration::from_micros(700);
/// What a quick yield saves, as we needn't sleep and the neighbours needn't wake us.
const SAVED_BY_QUICK_YIELD: Duration = Duration::from_micros(50);
/// Savings stop here, so that yields are judged by the recent past and soon end when another program starts.
const MOST_SAVED: Duration = Duration::from_millis(16);
/// A pause in yielding lasts between these many times as long as the slow yield that caused it.
const SHORTEST_BACK_OFF: u32 = 16;
const LONGEST_BACK_OFF: u32 = 1024;
/// Each pause is this many times as long as the one before.
const BACK_OFF_GROWTH: u32 = 8;

/// What a worker does between finding nothing to do and going to sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitPolicy {
    /// The worker has a CPU to itself, and a neighbour is seldom far behind, so it looks again for a moment.
    Spin,
    /// Workers outnumber CPUs, so it offers its CPU to the others a few times, which costs less than sleeping.
    Yield,
}

/// Follows a policy, and keeps an account of whether yielding pays.
pub struct Waiter {
    policy: WaitPolicy,
    /// How many turns of spinning take about as long as going to sleep and being woken.
    spins: u32,
    /// What quick yields have saved, less what slow ones have cost.
    saved: Duration,
    no_yields_until: Instant,
    /// The next pause in yielding will be this many times as long as the slow yield that causes it.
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
    /// `idle_turns` counts the calls since any bytes moved.
    pub fn linger(&mut self, idle_turns: u32) -> bool {
        match self.policy {
            WaitPolicy::Spin if idle_turns < self.spins => {
                std::hint::spin_loop();
                true
            }
            WaitPolicy::Yield if idle_turns < YIELDS => self.try_to_yield(),
            _ => false,
        }
    }

    /// Yields the CPU and returns true, unless yielding is paused.
    ///
    /// A yield to another worker returns as soon as that one has to wait. A yield to a busy program gives it a
    /// whole time slice, while our neighbours wait for us. So once the slow ones have cost more than the quick
    /// ones saved, we only sleep for a while.
    fn try_to_yield(&mut self) -> bool {
        let start = Instant::now();
        if start < self.no_yields_until {
            return false;
        }
        std::thread::yield_now();
        let took = start.elapsed();
        if took <= SLOW_YIELD {
            self.saved = MOST_SAVED.min(self.saved + SAVED_BY_QUICK_YIELD);
            if self.saved == MOST_SAVED {
                self.back_off = SHORTEST_BACK_OFF;
            }
        } else if took <= self.saved {
            self.saved -= took;
        } else {
            self.saved = Duration::ZERO;
            self.no_yields_until = start + took.min(10 * SLOW_YIELD) * self.back_off;
            self.back_off = LONGEST_BACK_OFF.min(BACK_OFF_GROWTH * self.back_off);
        }
        true
    }
}
