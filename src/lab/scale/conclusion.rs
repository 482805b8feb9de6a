//! Says in words how a series scales. A cause is named only if it stands out from the noise, in most of the runs.

use std::hash::Hash;

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::busy_cores::Plateau;
use super::flag::Flag;
use super::pop::PopMetric;
use super::row::ScaleRow;
use super::timing::{RunPart, TimeKind, TimeSplit, Timing};
use crate::table::significant;

/// A smaller share of the efficiency is no loss that needs explaining.
const SMALLEST_LOSS: f64 = 0.03;
/// Python, Java or `mpirun` may take a good part of so many seconds just to start.
const BRIEF_SECONDS: f64 = 1.0;

/// The sentences on the `rows` of one series. `fit_in_words` is one of them, if there is any speed-up to fit.
pub fn conclusion(rows: &[ScaleRow], fit_in_words: String) -> String {
    let setting = rows[0].setting;
    let timed_rows: Vec<&ScaleRow> =
        rows.iter().filter(|row| row.whole.is_some() && !row.setting.predicted).collect();
    if setting.series.is_serial() || timed_rows.is_empty() {
        return String::new();
    }
    let Some(baseline) = timed_rows.iter().find(|row| row.is_baseline()) else {
        return "It has no time at the baseline, and so no relative speed-ups.".into();
    };
    if timed_rows.iter().all(|row| row.workers == baseline.workers) {
        return "It was timed at only one number of workers, which says nothing of how it scales.".into();
    }

    let mut sentences = Vec::new();
    match Plateau::find(rows) {
        Some(plateau) if plateau.is_serial() => sentences.push(plateau.describe()),
        plateau => {
            if let Some(largest) = rows.iter().rfind(|row| row.is_fitted() && row.ratio > 1.0) {
                sentences.extend(Comparison { baseline, row: largest }.sentences());
            }
            sentences.extend(plateau.map(|plateau| plateau.describe()));
            sentences.push(fit_in_words);
        }
    }
    let is_brief = baseline.whole.is_some_and(|timing| !timing.is_short() && timing.median < BRIEF_SECONDS);
    if is_brief && !setting.series.is_sim() {
        sentences
            .push("Runs of under a second may be mostly start-up, so try a larger job to be sure.".into());
    }
    sentences.join(" ")
}

/// A row with more workers than the baseline, beside that baseline.
struct Comparison<'a> {
    baseline: &'a ScaleRow<'a>,
    row: &'a ScaleRow<'a>,
}

impl Comparison<'_> {
    /// Gives the efficiency, and says what limits it.
    fn sentences(&self) -> Vec<String> {
        let efficiency = self.row.whole.and_then(|timing| timing.efficiency).unwrap_or_default();
        let compared = match self.baseline.workers {
            1 => String::new(),
            workers => format!(", compared with {workers}"),
        };
        let mut sentences = vec![format!(
            "At {} workers the efficiency is {:.0}%{compared}.",
            self.row.workers,
            100.0 * efficiency
        )];
        if let Some(doubt) = self.doubt() {
            sentences.push(doubt.into());
            return sentences;
        }
        if self.row.is(Flag::SharedCores) {
            sentences.push("Some of them shared a core.".into());
        }
        if self.row.setting.series.is_sim() {
            sentences.push(self.largest_loss(efficiency));
            sentences.push(self.lowest_metric());
        } else {
            sentences.extend(self.use_of_cores());
        }
        sentences
    }

    /// Why these two rows can bear no cause at all, if that is so.
    fn doubt(&self) -> Option<&'static str> {
        let either_is = |flag| self.baseline.is(flag) || self.row.is(flag);
        if either_is(Flag::Busy) {
            Some("The machine was busy with other work, so no cause can be named.")
        } else if self.is_short(TimeKind::WholeRun) {
            Some("The runs are too short to name a cause.")
        } else if either_is(Flag::SingleRun) && self.row.setting.series.is_sim() {
            Some("One run is too few to name a cause.")
        } else {
            None
        }
    }

    fn is_short(&self, kind: TimeKind) -> bool {
        self.baseline.timing(kind).is_some_and(Timing::is_short)
    }

    /// Whether a `loss`, as a share of the efficiency, is larger than the spread of that `kind` of time.
    fn stands_out(&self, loss: f64, kind: TimeKind) -> bool {
        let spread = |row: &ScaleRow| row.timing(kind).and_then(|timing| timing.spread()).unwrap_or_default();
        loss > SMALLEST_LOSS.max(spread(self.baseline).hypot(spread(self.row)))
    }

    /// What the CPU times say of the user's program: whether cores stood idle, and whether the work grew.
    fn use_of_cores(&self) -> Option<String> {
        let growth = self.row.experiment.growth(self.row.setting, self.baseline.setting);
        let baseline_seconds = self.baseline.cpu_seconds.filter(|&seconds| seconds > 0.0)?;
        let work = self.row.cpu_seconds? / baseline_seconds / growth;
        Some(format!(
            "They kept {:.1} cores busy, and the same work took {work:.2} times the CPU time of -p {}.",
            self.row.busy_cores?, self.baseline.workers
        ))
    }

    /// Names the part of the run that is furthest from its ideal time.
    fn largest_loss(&self, efficiency: f64) -> String {
        if !self.stands_out(1.0 - efficiency, TimeKind::WholeRun) {
            return "No loss stands out from the noise.".into();
        }
        let worst_part = |split: TimeSplit| {
            RunPart::iter()
                .max_by(|&a, &b| self.lost_seconds(split, a).total_cmp(&self.lost_seconds(split, b)))
        };
        let worst_parts = self.row.setting.runs.iter().filter_map(TimeSplit::of_run).filter_map(worst_part);
        let (Some(part), Some(split)) = (agreed_on(worst_parts.collect()), self.row.split) else {
            return "The runs disagree on where most time is lost.".into();
        };
        format!(
            "The largest loss, {} s, is {}.",
            significant(self.lost_seconds(split, part), 2),
            cause_of_loss(part)
        )
    }

    /// The seconds by which one `part` of a run with this `split` took longer than it would under ideal scaling.
    fn lost_seconds(&self, split: TimeSplit, part: RunPart) -> f64 {
        let growth = self.row.experiment.growth(self.row.setting, self.baseline.setting);
        let baseline_seconds = self.baseline.split.map_or(0.0, |split| split.seconds(part));
        split.seconds(part) - baseline_seconds * growth / self.row.ratio
    }

    /// Names the one of POP's metrics that costs the most.
    fn lowest_metric(&self) -> String {
        if self.is_short(TimeKind::Stepping) {
            return "The stepping is too short to say which of POP's metrics costs the most.".into();
        }
        let ScaleRow { experiment, setting, .. } = *self.row;
        let value = |metric| self.row.pop_metric(metric).unwrap_or(1.0);
        if !PopMetric::iter().any(|metric| self.stands_out(1.0 - value(metric), TimeKind::Stepping)) {
            return "None of POP's metrics costs more than the noise.".into();
        }
        let mut lowest_metrics = Vec::new();
        for report in setting.reports() {
            let value_in_run = |metric: PopMetric| metric.of_run(experiment, setting, report).unwrap_or(1.0);
            lowest_metrics
                .extend(PopMetric::iter().min_by(|&a, &b| value_in_run(a).total_cmp(&value_in_run(b))));
        }
        match agreed_on(lowest_metrics) {
            Some(metric) => format!(
                "Of POP's metrics, {metric} costs the most, at {:.0}%: {}.",
                100.0 * value(metric),
                metric.meaning()
            ),
            None => "The runs disagree on which of POP's metrics costs the most.".into(),
        }
    }
}

/// The answer that at least two thirds of the runs give, if there is one.
fn agreed_on<T: Eq + Hash>(answers: Vec<T>) -> Option<T> {
    let runs = answers.len();
    let (answer, _) = answers.into_iter().counts().into_iter().find(|&(_, votes)| 3 * votes >= 2 * runs)?;
    Some(answer)
}

fn cause_of_loss(part: RunPart) -> &'static str {
    match part {
        RunPart::StartUp => "starting and ending the processes",
        RunPart::Reading => "reading the input",
        RunPart::Computing => "longer computing",
        RunPart::Waiting => "waiting for halos and for the slowest worker",
        RunPart::Writing => "writing the output",
    }
}
