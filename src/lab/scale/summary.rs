//! The figures of one experiment, or of several side by side.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::busy_cores::Plateau;
use super::experiment::Experiment;
use super::fit::Fit;
use super::flag::Flag;
use super::prediction::ASSUMPTIONS;
use super::row::ScaleRow;

/// All that is worked out from the raw times. The tables, the exports and the plot are made from it.
pub struct Summary<'a> {
    experiments: Vec<ExperimentFigures<'a>>,
}

/// One experiment and its figures, as `--json` has them.
#[derive(Serialize)]
struct ExperimentFigures<'a> {
    #[serde(flatten)]
    experiment: &'a Experiment,
    #[serde(rename = "settings")]
    rows: Vec<ScaleRow<'a>>,
    /// There is one fit for each series.
    fits: Vec<Fit<'a>>,
    /// What its predicted rows take for granted, if it has any.
    assumptions: &'static [&'static str],
}

/// The rows of one series, of which there is at least one, and the law that fits them.
#[derive(Clone, Copy)]
pub(super) struct SeriesFigures<'a> {
    pub rows: &'a [ScaleRow<'a>],
    pub fit: &'a Fit<'a>,
}

impl SeriesFigures<'_> {
    /// The name of the series. It is empty if there is no other series to tell it from.
    pub fn label(&self) -> String {
        self.rows[0].label()
    }

    /// That name, or else the program's.
    pub fn name(&self) -> String {
        let label = self.label();
        if label.is_empty() { self.rows[0].setting.series.name.clone() } else { label }
    }
}

impl<'a> Summary<'a> {
    pub fn new(experiments: &'a [Experiment]) -> Summary<'a> {
        Summary { experiments: experiments.iter().map(ExperimentFigures::new).collect() }
    }

    pub(super) fn experiments(&self) -> impl Iterator<Item = &'a Experiment> {
        self.experiments.iter().map(|figures| figures.experiment)
    }

    /// The rows of all the experiments.
    pub(super) fn rows(&self) -> impl Iterator<Item = &ScaleRow<'a>> {
        self.experiments.iter().flat_map(|figures| &figures.rows)
    }

    /// The series of all the experiments.
    pub(super) fn series(&self) -> Vec<SeriesFigures<'_>> {
        let mut series = Vec::new();
        for figures in &self.experiments {
            for (rows, fit) in figures.rows.chunk_by(are_in_one_series).zip(&figures.fits) {
                series.push(SeriesFigures { rows, fit });
            }
        }
        series
    }

    pub(super) fn has_times(&self) -> bool {
        self.experiments().any(Experiment::has_times)
    }

    pub(super) fn has_flag(&self, flag: Flag) -> bool {
        self.rows().any(|row| row.is(flag))
    }

    /// Whether any series has a time both at its baseline and at another count.
    pub(super) fn has_relative_speedups(&self) -> bool {
        self.rows().any(|row| !row.is_baseline() && row.whole.is_some_and(|timing| timing.speedup.is_some()))
    }

    /// Whether any of the user's parallel programs can be compared with a serial one.
    pub(super) fn has_absolute_speedups(&self) -> bool {
        self.rows().any(|row| !row.setting.series.is_serial() && row.absolute_speedup.is_some())
    }

    /// The title that the experiments share, or else one that counts them.
    pub(super) fn title(&self) -> String {
        match self.experiments().map(Experiment::title).all_equal_value() {
            Ok(title) => title,
            Err(_) => format!("Scaling: {} experiments", self.experiments.len()),
        }
    }
}

impl<'a> ExperimentFigures<'a> {
    fn new(experiment: &'a Experiment) -> ExperimentFigures<'a> {
        let mut rows: Vec<ScaleRow> =
            experiment.settings.iter().map(|setting| ScaleRow::new(experiment, setting)).collect();
        for series_rows in rows.chunk_by_mut(are_in_one_series) {
            flag_if_not_parallel(series_rows);
        }
        let fits = rows.chunk_by(are_in_one_series).map(Fit::new).collect();
        let has_predictions = experiment.settings.iter().any(|setting| setting.predicted);
        let assumptions: &[&str] = if has_predictions { &ASSUMPTIONS } else { &[] };
        ExperimentFigures { experiment, rows, fits, assumptions }
    }
}

/// Flags those of a series' `rows` that have several workers, if they never keep more than one core busy.
fn flag_if_not_parallel(rows: &mut [ScaleRow]) {
    if Plateau::find(rows).is_some_and(|plateau| plateau.is_serial()) {
        for row in rows.iter_mut().filter(|row| row.workers > 1 && row.whole.is_some()) {
            row.flags.push(Flag::NotParallel);
        }
    }
}

fn are_in_one_series(left: &ScaleRow, right: &ScaleRow) -> bool {
    left.setting.series == right.setting.series
}

/// The JSON is an object for one experiment, and a list of objects for several.
impl Serialize for Summary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.experiments[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}
