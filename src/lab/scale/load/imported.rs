//! Makes an experiment out of runs that were timed elsewhere.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;
use sim_model::wording::path_name;

use crate::scale::experiment::{Experiment, ScaleSetting, TimedRun};
use crate::scale::series::{ProgramKind, ScaleSeries};

/// The times that a run can have: a clock counts nanoseconds, and `--timeout` is below a billion seconds.
pub const POSSIBLE_SECONDS: RangeInclusive<f64> = 1e-9..=1e9;
/// A cluster may have run far more processes than `sim` would.
const POSSIBLE_PROCESSES: RangeInclusive<f64> = 1.0..=1e9;

/// One run, as a file from elsewhere gives it.
pub struct ImportedRun {
    /// The program's name, if the file has names.
    pub program: Option<String>,
    pub processes: usize,
    /// Its time, or else why it has none.
    pub seconds: Result<f64, String>,
}

/// Reads a number of processes. pandas and spreadsheets may write 4 as `4.0`.
pub fn parse_processes(text: &str) -> Option<usize> {
    let number: f64 = text.parse().ok()?;
    if POSSIBLE_PROCESSES.contains(&number) && number.fract() == 0.0 { Some(number as usize) } else { None }
}

pub fn parse_seconds(text: &str) -> Option<f64> {
    text.parse().ok().filter(|seconds| POSSIBLE_SECONDS.contains(seconds))
}

/// The experiment of the `runs` in the file called `file_name`.
pub fn experiment(file_name: &str, runs: &[ImportedRun]) -> Experiment {
    let file_stem = path_name(Path::new(Path::new(file_name).file_stem().unwrap_or_default()));
    let mut settings = Vec::new();
    for program in runs.iter().map(|run| &run.program).unique() {
        let own_runs: Vec<&ImportedRun> = runs.iter().filter(|run| run.program == *program).collect();
        settings.extend(settings_of(program.as_ref().unwrap_or(&file_stem), &own_runs));
    }
    // A large job often can't run on one process, so the baseline needn't be 1.
    let timed = settings.iter().filter(|setting| !setting.runs.is_empty() && !setting.series.is_serial());
    let baseline = timed.map(|setting| setting.processes).min().unwrap_or(1);
    Experiment { complete: true, baseline, settings, ..Experiment::unknown(file_name) }
}

/// A setting for each number of processes in the `runs` of one program.
fn settings_of(name: &str, runs: &[&ImportedRun]) -> Vec<ScaleSetting> {
    let is_serial = name.eq_ignore_ascii_case("serial") && runs.iter().all(|run| run.processes == 1);
    let series = ScaleSeries::of(if is_serial { ProgramKind::Serial } else { ProgramKind::Command }, name);
    let mut settings = BTreeMap::new();
    for run in runs {
        let setting =
            settings.entry(run.processes).or_insert_with(|| ScaleSetting::new(series.clone(), run.processes));
        match &run.seconds {
            _ if setting.failure.is_some() => {}
            Ok(seconds) => setting.runs.push(TimedRun { seconds: *seconds, ..TimedRun::default() }),
            Err(reason) => setting.give_up(reason.clone()),
        }
    }
    settings.into_values().collect()
}
