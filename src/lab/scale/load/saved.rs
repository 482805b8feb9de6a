//! Reads the experiments that `sim scale --json` stored, in this release or in an earlier one.

use serde::Deserialize;
use serde_json::value::RawValue;
use sim_io::text::Text;
use sim_model::{Result, refuse};
use sim_worker::band::Schedule;

use super::imported::POSSIBLE_SECONDS;
use super::{HELP, json};
use crate::scale::experiment::{Experiment, ScaleSetting};
use crate::scale::series::{InputSize, ProgramKind};

const EXPECTED: &str = "a scaling experiment";

/// The text of each setting of an experiment, which tells its place in the file.
#[derive(Deserialize)]
struct SettingTexts<'a> {
    #[serde(borrow)]
    settings: Vec<&'a RawValue>,
}

/// Parses a file that holds one experiment, or a list of them.
pub fn parse(text: Text) -> Result<Vec<Experiment>> {
    let mut experiments: Vec<Experiment> = parse_one_or_more(text)?;
    if experiments.is_empty() {
        refuse!("{} holds no experiment", text.name; help: "{HELP}");
    }
    let all_texts: Vec<SettingTexts> = parse_one_or_more(text)?;
    for (experiment, texts) in experiments.iter_mut().zip(all_texts) {
        if experiment.settings.is_empty() {
            refuse!("{} has an experiment with no settings", text.name; help: "{HELP}");
        }
        if let Some(field) = missing_field(experiment) {
            let problem = format!("it is not {EXPECTED}: missing field `{field}`");
            return Err(text.error(json::offset_of(texts.settings[0], text), problem, HELP));
        }
        for (setting, setting_text) in experiment.settings.iter().zip(texts.settings) {
            if let Some(fault) = fault_in(setting, experiment.verified) {
                return Err(text.error(
                    json::offset_of(setting_text, text),
                    format!("this setting {fault}"),
                    HELP,
                ));
            }
        }
        complete(experiment);
    }
    Ok(experiments)
}

fn parse_one_or_more<'a, T: Deserialize<'a>>(text: Text<'a>) -> Result<Vec<T>> {
    if text.bytes.trim_ascii_start().starts_with(b"[") {
        json::parse(text, EXPECTED)
    } else {
        Ok(vec![json::parse(text, EXPECTED)?])
    }
}

/// Only timings from elsewhere may lack the job and the machine. An experiment that we measured is damaged without them.
fn missing_field(experiment: &Experiment) -> Option<&'static str> {
    if !experiment.verified {
        return None;
    }
    let fields = [
        ("cpu", experiment.cpu.is_some()),
        ("cores", experiment.cores.is_some()),
        ("rule", experiment.rule.is_some()),
        ("edges", experiment.edges.is_some()),
        ("generations", experiment.generations.is_some()),
    ];
    let (name, _) = fields.into_iter().find(|&(_, is_present)| !is_present)?;
    Some(name)
}

/// Finds what no measurement gives. The text completes "this setting ...".
fn fault_in(setting: &ScaleSetting, is_verified: bool) -> Option<String> {
    for (name, count) in
        [("processes", Some(setting.processes)), ("rows", setting.rows), ("cols", setting.cols)]
    {
        if count == Some(0) {
            return Some(format!("has 0 {name}"));
        }
        if count.is_none() && is_verified {
            return Some(format!("lacks the field `{name}`"));
        }
    }
    for run in &setting.runs {
        let stepping_seconds = run.report.as_ref().map(|report| report.seconds.step);
        let mut times = std::iter::once(run.seconds).chain(stepping_seconds);
        if let Some(seconds) = times.find(|seconds| !POSSIBLE_SECONDS.contains(seconds)) {
            return Some(format!("has a run of {seconds:?} seconds"));
        }
        if let Some(seconds) = run.cpu_seconds.filter(|&seconds| seconds < 0.0) {
            return Some(format!("has a run of {seconds:?} CPU seconds"));
        }
        let has_empty_report = run.report.as_ref().is_some_and(|report| report.workers.is_empty());
        if has_empty_report || run.parts.is_some_and(|parts| parts.workers == 0) {
            return Some("has a run with no workers".into());
        }
    }
    None
}

/// Fills in what earlier releases didn't store.
fn complete(experiment: &mut Experiment) {
    let first = &experiment.settings[0];
    let first_size = first.rows.zip(first.cols).map(InputSize::from);
    for ScaleSetting { series, .. } in &mut experiment.settings {
        if series.size.is_none() {
            series.size = first_size;
        }
        if series.schedule.is_none() && series.is_sim() {
            series.schedule = Some(Schedule::Blocked.name().into());
        }
        if series.name.is_empty() {
            series.name = series.program.to_string();
        }
        if series.command.is_none() && series.program == ProgramKind::Command {
            series.command = experiment.command.clone();
        }
    }
}
