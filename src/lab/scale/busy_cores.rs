//! Tells a program whose workers don't run at the same time from one that only scales badly.
//!
//! Both have a flat speed-up. But the first also keeps no more cores busy, which shows in its CPU time.

use super::flag::Flag;
use super::row::ScaleRow;
use super::timing::{TimeKind, speedup};

/// The busy cores have grown if they gain this share of the cores that the added workers could use.
const LEAST_GAIN: f64 = 0.1;
/// Work that we can't see, as in a container, keeps no core busy either. But then the speed-up is at least this.
const CLEAR_SPEEDUP: f64 = 1.3;

/// Whether the user's program had more cores to use in the row `more` than in `fewer`, and kept no more of them busy.
/// It is `None` if the two rows can't tell.
fn keeps_no_more_cores_busy(fewer: &ScaleRow, more: &ScaleRow) -> Option<bool> {
    let usable_cores = more.workers.min(more.experiment.cores?);
    if more.setting.series.is_sim() || usable_cores <= fewer.workers {
        return None;
    }
    // A jump from 1 worker to 16 needs no larger gain than one from 1 to 2.
    let added_cores = (usable_cores - fewer.workers).min(fewer.workers);
    let gain = more.busy_cores? - fewer.busy_cores?;
    let speedup = speedup(TimeKind::WholeRun, more.experiment, more.setting, fewer.setting)?;
    if gain >= LEAST_GAIN * added_cores as f64 || speedup >= CLEAR_SPEEDUP {
        return Some(false);
    }
    // A lack of gain may be the fault of start-up, or of other programs that took the cores.
    let is_doubtful = |row: &ScaleRow| row.is(Flag::Short) || row.is(Flag::Busy);
    if is_doubtful(fewer) || is_doubtful(more) { None } else { Some(true) }
}

/// Where in a series more workers stop keeping more cores busy.
pub struct Plateau<'a> {
    /// No row after this one keeps more cores busy.
    start: &'a ScaleRow<'a>,
    /// The last row that shows it.
    end: &'a ScaleRow<'a>,
}

impl<'a> Plateau<'a> {
    /// Finds the earliest plateau among the `rows` of one series.
    pub fn find(rows: &'a [ScaleRow<'a>]) -> Option<Plateau<'a>> {
        for start in rows {
            let comparable_rows: Vec<&ScaleRow> =
                rows.iter().filter(|row| keeps_no_more_cores_busy(start, row).is_some()).collect();
            if let Some(end) = comparable_rows.last()
                && comparable_rows.iter().all(|row| keeps_no_more_cores_busy(start, row) == Some(true))
            {
                return Some(Plateau { start, end });
            }
        }
        None
    }

    /// Whether the program never kept more than about one core busy.
    pub fn is_serial(&self) -> bool {
        self.start.busy_cores.is_some_and(|cores| cores < 1.0 + LEAST_GAIN)
    }

    /// Whether the program used clearly more cores than it was asked to.
    fn starts_with_extra_cores(&self) -> bool {
        self.start.busy_cores.is_some_and(|cores| cores > self.start.workers as f64 + 0.5)
    }

    pub fn describe(&self) -> String {
        let figure =
            |row: &ScaleRow| format!("{:.2} at -p {}", row.busy_cores.unwrap_or_default(), row.workers);
        let how_many = if self.is_serial() { "no" } else { "hardly any" };
        let fact = format!(
            "More workers kept {how_many} more cores busy: {}, and {}.",
            figure(self.start),
            figure(self.end)
        );
        let mostly_waits = self.start.busy_cores.is_some_and(|cores| cores < 0.5);
        let meaning = if self.starts_with_extra_cores() {
            "That is more cores than workers, so see whether it heeds {p}."
        } else if mostly_waits {
            "It mostly waits, or its work is done by processes that it didn't start."
        } else if self.is_serial() {
            "It hardly ran in parallel. That is usual for Python's threads, for a pool that gets one task at a time, \
             and for a program that ignores {p}."
        } else {
            "The added workers mostly wait."
        };
        format!("{fact} {meaning}")
    }
}
