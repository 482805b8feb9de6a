//! What a panel shows against the workers, and its values for one row.

use crate::scale::row::ScaleRow;
use crate::scale::summary::Summary;
use crate::scale::timing::{TimeKind, Timing};

/// The quantities, in the order of the panels.
#[derive(Clone, Copy, PartialEq, strum::EnumIter)]
pub enum Quantity {
    Time,
    /// The speed-up over the same program at the baseline.
    Speedup,
    /// The speed-up over the serial program.
    AbsoluteSpeedup,
    /// The efficiency is drawn in per cent.
    Efficiency,
    BusyCores,
}

/// A quantity at the median run of a setting, and at its fastest and slowest runs.
#[derive(Clone, Copy)]
pub struct ErrorBar {
    pub median: f64,
    pub fastest: f64,
    pub slowest: f64,
}

impl Quantity {
    /// Whether its panel would have anything to say.
    pub fn is_shown_for(self, summary: &Summary) -> bool {
        match self {
            Quantity::Time => summary.has_times(),
            Quantity::Speedup | Quantity::Efficiency => summary.has_relative_speedups(),
            Quantity::AbsoluteSpeedup => summary.has_absolute_speedups(),
            // For `sim` alone, the bars of the time split tell more.
            Quantity::BusyCores => summary
                .rows()
                .any(|row| !row.setting.series.is_sim() && row.workers > 1 && row.busy_cores.is_some()),
        }
    }

    /// Its values in `row`, for one `kind` of time. `None` if the row lacks them, as when its baseline failed.
    pub fn in_row(self, row: &ScaleRow, kind: TimeKind) -> Option<ErrorBar> {
        let Timing { median, min, max, speedup, .. } = row.timing(kind)?;
        let at_median = match (self, kind) {
            (Quantity::Time, _) => return Some(ErrorBar { median, fastest: min, slowest: max }),
            (Quantity::Speedup, _) => speedup?,
            (Quantity::Efficiency, _) => 100.0 * row.shown_efficiency(kind)?,
            (Quantity::AbsoluteSpeedup, TimeKind::WholeRun) => row.absolute_speedup?,
            (Quantity::BusyCores, TimeKind::WholeRun) => {
                let cores = row.busy_cores?;
                return Some(ErrorBar { median: cores, fastest: cores, slowest: cores });
            }
            (_, TimeKind::Stepping) => return None,
        };
        // Speed-up and efficiency are inversely proportional to the time.
        let at = |seconds: f64| at_median * median / seconds;
        Some(ErrorBar { median: at_median, fastest: at(min), slowest: at(max) })
    }
}
