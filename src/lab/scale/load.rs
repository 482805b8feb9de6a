//! Reads the experiments that `--json` stored. Only the runs are taken: the figures are worked out anew.

use std::path::{Path, PathBuf};

use sim_io::format::Source;
use sim_io::text::Text;
use sim_model::wording::{either, path_name, printable};
use sim_model::{Error, Result, refuse};
use sim_worker::band::Schedule;

use super::experiment::{Experiment, Setting};

const REMEDY: &str = "--load takes files that `sim scale --json` wrote";

/// The experiments in `paths`, each under a name of its own if there are several. `baseline` overrules theirs.
pub fn load(paths: &[PathBuf], baseline: Option<usize>) -> Result<Vec<Experiment>> {
    let mut all = Vec::new();
    for path in paths {
        let source = Source::open(path)?;
        for mut experiment in parse(Text { name: &source.name, bytes: &source.text()? })? {
            experiment.baseline = baseline.unwrap_or(experiment.baseline);
            settle(&mut experiment).map_err(|error| error.about(&source.name))?;
            all.push((path.as_path(), experiment));
        }
    }
    if all.len() > 1 {
        give_names(&mut all);
    }
    Ok(all.into_iter().map(|(_, experiment)| experiment).collect())
}

fn parse(text: Text) -> Result<Vec<Experiment>> {
    let parsed = match text.bytes.trim_ascii_start().first() {
        None => refuse!("{} is empty", text.name; help: "{REMEDY}"),
        Some(b'[') => serde_json::from_slice(text.bytes),
        Some(_) => serde_json::from_slice(text.bytes).map(|only| vec![only]),
    };
    let experiments = parsed.map_err(|error| {
        let lines_before =
            text.bytes.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let at = lines_before.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
        let cause = error.to_string();
        let cause = printable(cause.rsplit_once(" at line ").map_or(&cause, |(cause, _)| cause));
        let problem = match error.classify() {
            serde_json::error::Category::Eof => "it is cut short".into(),
            serde_json::error::Category::Data => format!("it is not a scaling experiment: {cause}"),
            _ => format!("it is not JSON: {cause}"),
        };
        text.error(at.min(text.end()), problem, REMEDY)
    })?;
    if experiments.is_empty() {
        refuse!("{} holds no experiment", text.name; help: "{REMEDY}");
    }
    Ok(experiments)
}

/// Fills in what earlier versions didn't store, and refuses what no measurement gives.
fn settle(experiment: &mut Experiment) -> Result<()> {
    let Some(first) = experiment.settings.first() else { refuse!("it has no settings"; help: "{REMEDY}") };
    let size = (first.rows, first.cols);
    for (number, setting) in (1..).zip(&mut experiment.settings) {
        check(setting).map_err(|error| error.about(format_args!("setting {number}")).with_help(REMEDY))?;
        let series = &mut setting.series;
        series.size.get_or_insert(size);
        if !series.is_command() {
            series.schedule.get_or_insert_with(|| Schedule::Blocked.name().into());
        }
    }
    let order: Vec<_> = experiment.settings.iter().map(|setting| setting.series.clone()).collect();
    experiment
        .settings
        .sort_by_cached_key(|it| (order.iter().position(|series| *series == it.series), it.processes));
    for settings in experiment.settings.chunk_by(|a, b| a.series == b.series) {
        if experiment.baseline_of(&settings[0].series).is_none() {
            let counts = either(settings.iter().map(|setting| setting.processes));
            refuse!("it has no -p {} to measure speed-ups from", experiment.baseline; help: "give --baseline {counts}");
        }
    }
    Ok(())
}

fn check(setting: &Setting) -> Result<()> {
    /// The clock counts nanoseconds, and `--timeout` ends at this many seconds.
    const LONGEST: f64 = 1e9;
    let counts = [("processes", setting.processes), ("rows", setting.rows), ("cols", setting.cols)];
    if let Some((name, _)) = counts.iter().find(|(_, count)| *count == 0) {
        refuse!("it has 0 {name}");
    }
    for run in &setting.runs {
        let mut times = run.report.iter().map(|report| report.seconds.step).chain([run.seconds]);
        if let Some(seconds) = times.find(|seconds| !(1.0 / LONGEST..=LONGEST).contains(seconds)) {
            return Err(Error::refused(format_args!("no run takes {seconds:?} seconds")));
        } else if run.report.as_ref().is_some_and(|report| report.workers.is_empty()) {
            refuse!("a run's report has no workers");
        }
    }
    Ok(())
}

/// Takes the shortest kind of name that tells all the experiments apart.
fn give_names(all: &mut [(&Path, Experiment)]) {
    let names_by = |file_name: fn(&Path) -> &Path| -> Vec<String> {
        all.iter().map(|(path, it)| it.name.clone().unwrap_or_else(|| path_name(file_name(path)))).collect()
    };
    let are_distinct = |names: &Vec<String>| (1..names.len()).all(|at| !names[..at].contains(&names[at]));
    let (stems, paths) = (names_by(|path| path.file_stem().map_or(path, Path::new)), names_by(|path| path));
    let numbered = stems.iter().zip(1..).map(|(stem, number)| format!("{stem} ({number})")).collect();
    let names = [stems, paths].into_iter().find(are_distinct).unwrap_or(numbered);
    for ((_, experiment), name) in all.iter_mut().zip(names) {
        experiment.name = Some(name);
    }
}
