//! The progress bar on standard error.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use sim_engine::Observer;

use crate::console::Console;

/// Work that ends sooner than this gets no bar.
const DELAY: Duration = Duration::from_secs(1);
/// An estimate is cut to this many seconds, so that it fits in a `Duration`.
const LONGEST_ESTIMATE: f64 = 1e12;

/// A progress bar that appears once the work has lasted a second, and goes when it is dropped.
pub struct Progress {
    /// Whether a person is there to see the bar. If not, it never appears.
    is_wanted: bool,
    started: Instant,
    /// How much was done already when the work started, as when a run is resumed.
    done_at_start: u64,
    total: u64,
    /// What is counted, such as "generations".
    unit: &'static str,
    bar: Option<ProgressBar>,
}

impl Console {
    /// A bar that counts from `done` up to `total` of `unit`.
    pub fn progress(self, done: u64, total: u64, unit: &'static str) -> Progress {
        Progress {
            is_wanted: self.is_watched(),
            started: Instant::now(),
            done_at_start: done,
            total,
            unit,
            bar: None,
        }
    }
}

impl Progress {
    /// Shows that `done` units are done, and how long the rest will take at the speed so far.
    pub fn set(&mut self, done: u64) {
        if !self.is_wanted {
            return;
        }
        let elapsed = self.started.elapsed();
        if elapsed < DELAY || done <= self.done_at_start {
            return;
        }
        let units_left = self.total.saturating_sub(done);
        let seconds_left = elapsed.as_secs_f64() * units_left as f64 / (done - self.done_at_start) as f64;
        let time_left = HumanDuration(Duration::from_secs(seconds_left.min(LONGEST_ESTIMATE).ceil() as u64));

        let bar = self.bar.get_or_insert_with(|| new_bar(self.total));
        bar.set_position(done);
        bar.set_message(format!("{}, about {time_left} left", self.unit));
    }

    /// Calls `print`, with the bar out of its way.
    pub fn while_hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

fn new_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("[{wide_bar}] {pos}/{len} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style.progress_chars("=> "))
}

impl Observer for Progress {
    fn progress(&mut self, generation: u64) {
        self.set(generation);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
