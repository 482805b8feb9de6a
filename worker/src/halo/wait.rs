//! How a worker waits for its neighbours, on either transport. It goes through three stages:
//!
//! | stage | suits | would waste |
//! | --- | --- | --- |
//! | *spin*: look again at once | a neighbour that is nearly ready, on another CPU | the time of a neighbour on this CPU |
//! | *yield*: offer the CPU, and look again | a neighbour on this CPU; a CPU that nobody else wants | a whole time slice, beside a busy program |
//! | *sleep* until woken | a long wait; a CPU that another program wants | the time of waking, in which the system may also move us |
//!
//! No worker knows what else the machine runs. So it watches how its waits end, and cuts short a stage that doesn't pay.
//!
//! When no CPU is idle, the system sees nothing wrong with two neighbours on one CPU, and a busy program alone on
//! another. But half of that other CPU would be more for them. So they then *keep apart*: workers with even numbers use
//! one half of the CPUs, and those with odd numbers use the other.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A worker whose neighbour has gone wakes after this long, and finds that the run is over.
pub const LONGEST_SLEEP: Duration = Duration::from_millis(250);

/// This is about what going to sleep and being woken can cost.
const LONGEST_SPIN: Duration = Duration::from_micros(64);
const SHORTEST_SPIN: Duration = Duration::from_micros(2);
/// With a CPU of its own, a worker stays awake this long. That outlasts the time slices that a neighbour may lose.
const LONGEST_AWAKE: Duration = Duration::from_millis(20);
/// Without one, it yields this often before it sleeps.
const YIELDS_IN_A_CROWD: u32 = 4;
/// After so many waits in a row that only a yield could end, the neighbour must be on this CPU.
const SIGNS_OF_SHARING: u32 = 4;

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

/// What the coordinator can tell a worker about its CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CpuShare {
    /// There is a CPU for each worker, though other programs may want it too.
    Own {
        is_odd_worker: bool,
        /// Whether there are more CPUs than workers. If not, none will be idle, so they keep apart from the start.
        has_spare_cpus: bool,
    },
    /// Workers outnumber CPUs. Spinning, or staying awake for long, would only hold the others up.
    Crowded,
}

impl CpuShare {
    /// The share of `worker`, who is one of so many `workers` on so many `cpus`.
    pub fn of(worker: usize, workers: usize, cpus: usize) -> CpuShare {
        if workers > cpus {
            return CpuShare::Crowded;
        }
        CpuShare::Own { is_odd_worker: worker % 2 == 1, has_spare_cpus: workers < cpus }
    }
}

/// Passes the time of one wait after another, and learns from each.
pub struct Waiter {
    share: CpuShare,
    keeps_apart: bool,
    wait_started: Instant,
    /// How often it has yielded in this wait, and whether the last time was quick.
    yields: u32,
    was_yield_quick: bool,
    /// How many waits in a row have ended just after their first yield. The neighbour then ran in our place.
    signs_of_sharing: u32,
    account: YieldAccount,
}

impl Waiter {
    /// It must be made in the thread that will wait.
    pub fn new(share: CpuShare) -> Waiter {
        let now = Instant::now();
        let mut waiter = Waiter {
            share,
            keeps_apart: false,
            wait_started: now,
            yields: 0,
            was_yield_quick: false,
            signs_of_sharing: 0,
            account: YieldAccount { saved: MOST_SAVED / 4, paused_until: now, back_off: SHORTEST_BACK_OFF },
        };
        if matches!(share, CpuShare::Own { has_spare_cpus: false, .. }) {
            waiter.keep_apart();
        }
        waiter
    }

    /// Passes a little time and returns true, or returns false when it is time to sleep.
    /// `idle_turns` counts the calls since any bytes moved.
    pub fn linger(&mut self, idle_turns: u32) -> bool {
        if self.share == CpuShare::Crowded {
            return idle_turns < YIELDS_IN_A_CROWD && self.try_to_yield();
        }
        if idle_turns == 0 {
            self.start_wait();
        }
        let waited = self.wait_started.elapsed();
        if waited < self.spin_time() {
            std::hint::spin_loop();
            return true;
        }
        waited < LONGEST_AWAKE && self.try_to_yield()
    }

    /// Judges the wait before, and starts the clock for the next.
    fn start_wait(&mut self) {
        let neighbour_ran_here = self.yields == 1 && self.was_yield_quick;
        self.signs_of_sharing = if neighbour_ran_here { self.signs_of_sharing.saturating_add(1) } else { 0 };
        if self.signs_of_sharing == SIGNS_OF_SHARING {
            self.keep_apart();
        }
        self.yields = 0;
        self.wait_started = Instant::now();
    }

    fn keep_apart(&mut self) {
        if let CpuShare::Own { is_odd_worker, .. } = self.share
            && !self.keeps_apart
        {
            sim_os::keep_to_every_other_cpu(usize::from(is_odd_worker));
            self.keeps_apart = true;
        }
    }

    /// Each sign that the neighbour needs this CPU halves the spinning.
    fn spin_time(&self) -> Duration {
        SHORTEST_SPIN.max(LONGEST_SPIN / 2_u32.saturating_pow(self.signs_of_sharing))
    }

    /// Yields the CPU and returns true, unless yielding is paused.
    fn try_to_yield(&mut self) -> bool {
        let start = Instant::now();
        if start < self.account.paused_until {
            return false;
        }
        std::thread::yield_now();
        let took = start.elapsed();
        self.account.add_yield(start, took);
        self.yields = self.yields.saturating_add(1);
        self.was_yield_quick = took <= SLOW_YIELD;
        true
    }
}

/// Keeps track of whether yielding pays.
///
/// A yield to another worker returns as soon as that one has to wait. A yield to a busy program gives it a whole time
/// slice, while our neighbours wait for us. So once the slow ones have cost more than the quick ones saved, yielding
/// is paused.
struct YieldAccount {
    /// What quick yields have saved, less what slow ones have cost.
    saved: Duration,
    paused_until: Instant,
    /// The next pause will be this many times as long as the slow yield that causes it.
    back_off: u32,
}

impl YieldAccount {
    fn add_yield(&mut self, start: Instant, took: Duration) {
        if took <= SLOW_YIELD {
            self.saved = MOST_SAVED.min(self.saved + SAVED_BY_QUICK_YIELD);
            if self.saved == MOST_SAVED {
                self.back_off = SHORTEST_BACK_OFF;
            }
        } else if took <= self.saved {
            self.saved -= took;
        } else {
            self.saved = Duration::ZERO;
            self.paused_until = start + took.min(10 * SLOW_YIELD) * self.back_off;
            self.back_off = LONGEST_BACK_OFF.min(BACK_OFF_GROWTH * self.back_off);
        }
    }
}
