//! The metrics of the POP centre (Performance Optimisation and Productivity), which say why efficiency is lost.
//!
//! They come from the time in which each worker did *useful computation*. Each is 1 at best, and their product is the
//! efficiency, if the baseline is one worker. We take them over the stepping, since that is the part which is shared out.
//! The definitions are at <https://co-design.pop-coe.eu/metrics/>.

use sim_engine::report::Report;

use super::experiment::{Experiment, ScaleSetting};
use super::statistics::{longest, mean, median_of};
use super::timing::compute_seconds;

#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumIter, strum::IntoStaticStr)]
pub enum PopMetric {
    /// The workers' mean useful time, over the longest.
    #[strum(serialize = "load balance")]
    LoadBalance,
    /// The longest useful time, over the time of the stepping.
    #[strum(serialize = "communication efficiency")]
    CommunicationEfficiency,
    /// The useful time of all the baseline's workers, over that of all these workers, for the same work.
    #[strum(serialize = "computation scaling")]
    ComputationScaling,
}

impl PopMetric {
    /// The median over the runs of `setting`. `None` if they have no reports.
    pub fn of(self, experiment: &Experiment, setting: &ScaleSetting) -> Option<f64> {
        median_of(setting.reports().filter_map(|report| self.of_run(experiment, setting, report)))
    }

    /// The metric in the one run of `setting` that wrote `report`.
    pub fn of_run(self, experiment: &Experiment, setting: &ScaleSetting, report: &Report) -> Option<f64> {
        let useful_seconds = compute_seconds(report);
        let value = match self {
            PopMetric::LoadBalance => mean(&useful_seconds) / longest(&useful_seconds),
            PopMetric::CommunicationEfficiency => longest(&useful_seconds) / report.seconds.step,
            PopMetric::ComputationScaling => {
                let baseline = experiment.baseline_of(&setting.series)?;
                let baseline_total = median_of(baseline.reports().map(total_useful_seconds))?;
                experiment.growth(setting, baseline) * baseline_total / total_useful_seconds(report)
            }
        };
        if value.is_finite() { Some(value) } else { None }
    }

    /// What it means when this metric is low.
    pub fn meaning(self) -> &'static str {
        match self {
            PopMetric::LoadBalance => "some workers compute longer than others",
            PopMetric::CommunicationEfficiency => "even the busiest worker waits for halos",
            PopMetric::ComputationScaling => "the same work takes the workers longer in total",
        }
    }
}

fn total_useful_seconds(report: &Report) -> f64 {
    compute_seconds(report).iter().sum()
}
