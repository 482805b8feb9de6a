//! The lines under the figure's title. A figure goes into a report alone, so it must carry its own warnings.

use itertools::Itertools;

use crate::scale::experiment::Experiment;
use crate::scale::flag::Flag;
use crate::scale::prediction::ASSUMPTIONS;
use crate::scale::row::ScaleRow;
use crate::scale::summary::{SeriesFigures, Summary};
use crate::scale::timing::{SHORT_SECONDS, Timing};

/// Where each experiment ran and what it ran, what to beware of, and how to read the points.
pub fn notes(summary: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    for experiment in summary.experiments() {
        notes.extend(experiment_notes(experiment, &summary.title()));
    }
    notes.extend(summary.series().into_iter().filter_map(failure_note));

    for workers in summary.rows().map(|row| row.baseline_workers).unique().filter(|&workers| workers > 1) {
        if let Some(names) = series_with(summary, |row| row.baseline_workers == workers && row.ratio != 1.0) {
            notes.push(format!(
                "Speed-up, efficiency and f are measured from {workers} workers, and not from one: {names}."
            ));
        }
    }
    // Many workers may make a long job short. That is what the figure is to show.
    let is_short = |row: &ScaleRow| row.ratio == 1.0 && row.whole.is_some_and(Timing::is_short);
    if let Some(names) = series_with(summary, is_short) {
        notes.push(format!("These take under {SHORT_SECONDS} s, which is too short to mean much: {names}."));
    }
    if let Some(names) = series_with(summary, |row| row.is(Flag::NotParallel)) {
        notes
            .push(format!("More workers kept no more cores busy, so these hardly ran in parallel: {names}."));
    }
    if summary.has_flag(Flag::Predicted) {
        notes.push("Crosses are predicted, and not measured. They assume this:".into());
        notes.extend(ASSUMPTIONS.map(|assumption| format!("– {assumption}")));
    }
    notes.push(how_to_read(summary).into());
    if summary.has_times() {
        notes.push(
            "Time, speed-up and workers are on logarithmic axes. Points that coincide stand side by side."
                .into(),
        );
    }
    notes
}

/// A line with an experiment's machine and input, and its title if the figure has another. Then one for each command.
fn experiment_notes(experiment: &Experiment, figure_title: &str) -> Vec<String> {
    let mut parts = Vec::new();
    if experiment.title() != figure_title {
        parts.push(experiment.title());
    }
    parts.extend(experiment.machine());
    if !experiment.complete {
        parts.push("interrupted".into());
    }
    if experiment.verified {
        parts.push(experiment.input.clone());
    } else {
        parts.push("timed elsewhere, so the results weren't verified".into());
    }
    let mut lines = vec![parts.join("; ")];
    lines.extend(experiment.commands());
    match &experiment.name {
        Some(name) => lines.iter().map(|line| format!("{name}: {line}")).collect(),
        None => lines,
    }
}

/// Says which settings of `series` failed, if any did.
fn failure_note(series: SeriesFigures) -> Option<String> {
    let failed_rows = series.rows.iter().filter(|row| row.is(Flag::Failed));
    let counts = failed_rows.map(|row| row.setting.processes).join(",");
    if counts.is_empty() {
        None
    } else {
        Some(format!("{} has no time at -p {counts}: it failed.", series.name()))
    }
}

/// The names of the series that have such a row, if there are any.
fn series_with(summary: &Summary, is_such: impl Fn(&ScaleRow) -> bool) -> Option<String> {
    let such_series = summary.series().into_iter().filter(|series| series.rows.iter().any(&is_such));
    let names = such_series.map(|series| series.name()).join(", ");
    if names.is_empty() { None } else { Some(names) }
}

fn how_to_read(summary: &Summary) -> &'static str {
    match summary.rows().map(|row| row.setting.runs.len()).max() {
        None | Some(0) => "No run has a time, so there is nothing to draw.",
        Some(1) => "Each point is a single run, so its spread is unknown.",
        _ => "Points are medians of the whole run, and their bars reach from the fastest run to the slowest.",
    }
}
