//! The figures of one experiment, or of several side by side.

use serde::{Serialize, Serializer};

use super::experiment::Experiment;
use super::fit::Fit;
use super::row::Row;

/// One experiment, as `--json` has it.
#[derive(Serialize)]
struct Figures<'a> {
    #[serde(flatten)]
    experiment: &'a Experiment,
    settings: Vec<Row<'a>>,
    /// One for each series.
    fits: Vec<Fit<'a>>,
}

pub struct Summary<'a>(Vec<Figures<'a>>);

fn by_series<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r [Row<'a>]> {
    rows.chunk_by(|a, b| a.setting.series == b.setting.series)
}

impl<'a> Summary<'a> {
    pub fn new(experiments: &'a [Experiment]) -> Summary<'a> {
        let figures = |experiment: &'a Experiment| {
            let settings: Vec<Row> = experiment.settings.iter().map(|it| Row::new(experiment, it)).collect();
            Figures { experiment, fits: by_series(&settings).map(Fit::new).collect(), settings }
        };
        Summary(experiments.iter().map(figures).collect())
    }

    pub(super) fn experiments(&self) -> impl Iterator<Item = &'a Experiment> {
        self.0.iter().map(|figures| figures.experiment)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Row<'a>> {
        self.0.iter().flat_map(|figures| &figures.settings)
    }

    /// Each has a row or more.
    pub(super) fn series(&self) -> impl Iterator<Item = (&[Row<'a>], &Fit<'a>)> {
        self.0.iter().flat_map(|figures| by_series(&figures.settings).zip(&figures.fits))
    }

    pub(super) fn title(&self) -> String {
        let mut titles: Vec<String> = self.experiments().map(Experiment::title).collect();
        titles.dedup();
        if titles.len() == 1 { titles.remove(0) } else { format!("Scaling: {} experiments", self.0.len()) }
    }
}

/// An object for one experiment, and a list of them for several.
impl Serialize for Summary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}
