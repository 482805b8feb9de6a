//! Reads the experiments that `--json` stored. Only the runs are taken: the figures are worked out anew.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::error::Category;
use sim_io::format::Source;
use sim_io::text::Text;
use sim_model::wording::{either, path_name, printable};
use sim_model::{Error, Result, refuse};
use sim_worker::band::Schedule;

use super::experiment::{Experiment, InputSize, ScaleSeries, ScaleSetting};

const HELP: &str = "--load takes files that `sim scale --json` wrote";
/// The times that a run can have: the clock counts nanoseconds, and `--timeout` is below a billion seconds.
const POSSIBLE_SECONDS: RangeInclusive<f64> = 1e-9..=1e9;

/// An experiment, and the file that it came from.
struct LoadedExperiment<'a> {
    path: &'a Path,
    experiment: Experiment,
}

/// Reads the experiments in `paths`. If there are several, each gets a name of its own.
/// A given `baseline` replaces theirs.
pub fn load(paths: &[PathBuf], baseline: Option<usize>) -> Result<Vec<Experiment>> {
    let mut all = Vec::new();
    for path in paths {
        let source = Source::open(path)?;
        for mut experiment in parse(Text { name: &source.name, bytes: &source.text()? })? {
            if let Some(baseline) = baseline {
                experiment.baseline = baseline;
            }
            check_and_complete(&mut experiment).map_err(|error| error.about(&source.name))?;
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

/// Parses a file that holds one experiment, or a list of them.
fn parse(text: Text) -> Result<Vec<Experiment>> {
    let parsed = match text.bytes.trim_ascii_start().first() {
        None => refuse!("{} is empty", text.name; help: "{HELP}"),
        Some(b'[') => serde_json::from_slice(text.bytes),
        Some(_) => serde_json::from_slice(text.bytes).map(|experiment| vec![experiment]),
    };
    let experiments = parsed.map_err(|error| explain_json_error(text, &error))?;
    if experiments.is_empty() {
        refuse!("{} holds no experiment", text.name; help: "{HELP}");
    }
    Ok(experiments)
}

/// Turns the JSON parser's error into one that points at its place in `text`.
fn explain_json_error(text: Text, error: &serde_json::Error) -> Error {
    // The parser counts lines and columns from 1.
    let lines = text.bytes.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(error.line().saturating_sub(1)).map(|line| line.len()).sum();
    let offset = line_start + error.column().saturating_sub(1);

    // Its message ends in "at line 3 column 7", which our own error shows already.
    let message = error.to_string();
    let cause = match message.rsplit_once(" at line ") {
        Some((cause, _)) => printable(cause),
        None => printable(&message),
    };
    let problem = match error.classify() {
        Category::Eof => "it is cut short".to_owned(),
        Category::Data => format!("it is not a scaling experiment: {cause}"),
        Category::Syntax | Category::Io => format!("it is not JSON: {cause}"),
    };
    text.error(offset.min(text.end()), problem, HELP)
}

/// Refuses what no measurement gives, and fills in what earlier versions didn't store.
fn check_and_complete(experiment: &mut Experiment) -> Result<()> {
    let Some(first) = experiment.settings.first() else { refuse!("it has no settings"; help: "{HELP}") };
    let first_size = InputSize { rows: first.rows, cols: first.cols };
    for (index, setting) in experiment.settings.iter_mut().enumerate() {
        if let Err(error) = check_setting(setting) {
            return Err(error.about(format_args!("setting {}", index + 1)).with_help(HELP));
        }
        let series = &mut setting.series;
        if series.size.is_none() {
            series.size = Some(first_size);
        }
        if series.schedule.is_none() && !series.is_command() {
            series.schedule = Some(Schedule::Blocked.name().into());
        }
    }
    sort_by_series(&mut experiment.settings);
    check_baselines(experiment)
}

fn check_setting(setting: &ScaleSetting) -> Result<()> {
    for (name, count) in [("processes", setting.processes), ("rows", setting.rows), ("cols", setting.cols)] {
        if count == 0 {
            refuse!("it has 0 {name}");
        }
    }
    for run in &setting.runs {
        if let Some(report) = &run.report {
            check_seconds(report.seconds.step)?;
        }
        check_seconds(run.seconds)?;
        if run.report.as_ref().is_some_and(|report| report.workers.is_empty()) {
            refuse!("a run's report has no workers");
        }
    }
    Ok(())
}

fn check_seconds(seconds: f64) -> Result<()> {
    if !POSSIBLE_SECONDS.contains(&seconds) {
        refuse!("no run takes {seconds:?} seconds");
    }
    Ok(())
}

/// Groups the settings by series, in the order in which the series first appear, and sorts each by its
/// workers.
fn sort_by_series(settings: &mut [ScaleSetting]) {
    let order: Vec<ScaleSeries> = settings.iter().map(|setting| setting.series.clone()).collect();
    settings.sort_by_cached_key(|setting| {
        let first_appearance = order.iter().position(|series| *series == setting.series);
        (first_appearance, setting.processes)
    });
}

/// Refuses an experiment in which a series has no setting at the baseline.
fn check_baselines(experiment: &Experiment) -> Result<()> {
    for settings in experiment.settings.chunk_by(|left, right| left.series == right.series) {
        if experiment.baseline_of(&settings[0].series).is_none() {
            let counts = either(settings.iter().map(|setting| setting.processes));
            refuse!("it has no -p {} to measure speed-ups from", experiment.baseline;
                help: "give --baseline {counts}");
        }
    }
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
    short_names.iter().enumerate().map(|(index, name)| format!("{name} ({})", index + 1)).collect()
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
