//! `--load`: reads our own saved experiments, and timings from elsewhere. Only the runs are taken, and all figures are
//! worked out anew.

mod hyperfine;
mod imported;
mod json;
mod saved;
mod spreadsheet;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use sim_io::format::{Notices, Source};
use sim_io::text::Text;
use sim_model::wording::{either, path_name};
use sim_model::{Result, refuse};

use super::experiment::{Experiment, ScaleSetting};
use super::series::ScaleSeries;

const HELP: &str = "--load takes what `sim scale --json` wrote, hyperfine's JSON, or a CSV with the columns \
                    `processes` and `seconds`";

/// What the user says about the files, beside what they say themselves.
#[derive(Clone, Copy)]
pub struct LoadOptions {
    /// It replaces their own baselines.
    pub baseline: Option<usize>,
    /// Whether the job grew with the processes, in the timings from elsewhere.
    pub weak: bool,
}

/// An experiment, and the file that it came from.
struct LoadedExperiment<'a> {
    path: &'a Path,
    experiment: Experiment,
}

/// Reads the experiments in `paths`. If there are several, each gets a name of its own.
pub fn load(paths: &[PathBuf], options: LoadOptions, notices: &mut Notices) -> Result<Vec<Experiment>> {
    let mut all = Vec::new();
    for path in paths {
        let source = Source::open(path)?;
        for mut experiment in parse(Text { name: &source.name, bytes: &source.text()? }, notices)? {
            sort_by_series(&mut experiment.settings);
            apply(options, &mut experiment).map_err(|error| error.about(&source.name))?;
            all.push(LoadedExperiment { path, experiment });
        }
    }
    if all.len() > 1 {
        let names = distinct_names(&all);
        for (loaded, name) in all.iter_mut().zip(names) {
            loaded.experiment.name = Some(name);
        }
    }
    Ok(all.into_iter().map(|loaded| loaded.experiment).collect())
}

/// Parses a file of any of the three kinds.
fn parse(text: Text, notices: &mut Notices) -> Result<Vec<Experiment>> {
    match text.bytes.trim_ascii_start().first() {
        None => refuse!("{} is empty", text.name; help: "{HELP}"),
        Some(b'{') if hyperfine::is_its_export(text) => Ok(vec![hyperfine::parse(text, notices)?]),
        Some(b'{' | b'[') => saved::parse(text),
        Some(_) => Ok(vec![spreadsheet::parse(text, notices)?]),
    }
}

/// Groups the settings by series, in the order in which the series first appear. In each, the measured ones come first,
/// by their workers.
fn sort_by_series(settings: &mut [ScaleSetting]) {
    let order: Vec<ScaleSeries> = settings.iter().map(|setting| &setting.series).unique().cloned().collect();
    settings.sort_by_cached_key(|setting| {
        let first_appearance = order.iter().position(|series| *series == setting.series);
        (first_appearance, setting.predicted, setting.processes)
    });
}

fn apply(options: LoadOptions, experiment: &mut Experiment) -> Result<()> {
    if options.weak {
        if experiment.verified && !experiment.weak {
            refuse!("it was measured on one grid for all counts, which is not weak scaling"; help: "leave --weak out");
        }
        experiment.weak = true;
    }
    let Some(baseline) = options.baseline else { return Ok(()) };
    let measured =
        experiment.settings.iter().filter(|setting| !setting.predicted && !setting.series.is_serial());
    let counts: Vec<usize> = measured.map(|setting| setting.processes).sorted().dedup().collect();
    if !counts.is_empty() && !counts.contains(&baseline) {
        refuse!("it has no -p {baseline} to measure speed-ups from"; help: "give --baseline {}", either(counts));
    }
    experiment.baseline = baseline;
    Ok(())
}

/// The shortest kind of name that tells all the experiments apart: `a`, else `old/a.json`, else `a (1)`.
fn distinct_names(all: &[LoadedExperiment]) -> Vec<String> {
    let short_names: Vec<String> = all.iter().map(LoadedExperiment::short_name).collect();
    if short_names.iter().all_unique() {
        return short_names;
    }
    let long_names: Vec<String> = all.iter().map(LoadedExperiment::long_name).collect();
    if long_names.iter().all_unique() {
        return long_names;
    }
    numbered(&short_names)
}

/// Tells equal `names` apart by their places: `a (1)`, `a (2)`.
fn numbered(names: &[String]) -> Vec<String> {
    names.iter().enumerate().map(|(index, name)| format!("{name} ({})", index + 1)).collect()
}

impl LoadedExperiment<'_> {
    /// The name that it was saved with, or else its file's name without the folder and the extension.
    fn short_name(&self) -> String {
        match (&self.experiment.name, self.path.file_stem()) {
            (None, Some(stem)) => path_name(Path::new(stem)),
            _ => self.long_name(),
        }
    }

    /// The name that it was saved with, or else its file's path.
    fn long_name(&self) -> String {
        match &self.experiment.name {
            Some(name) => name.clone(),
            None => path_name(self.path),
        }
    }
}
