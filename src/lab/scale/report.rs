//! The results of an experiment for people: as text for the terminal, and as Markdown.

use itertools::Itertools;
use sim_model::wording::printable;
use strum::IntoEnumIterator;

use super::experiment::Experiment;
use super::flag::Flag;
use super::prediction::ASSUMPTIONS;
use super::summary::{SeriesFigures, Summary};
use super::tables::TitledTable;
use crate::table::markdown_text;

impl Summary<'_> {
    /// The report that the command prints.
    pub fn text(&self) -> String {
        let mut text = format!("{}\n{}\n", self.title(), self.opening_lines().join("\n"));
        for TitledTable { title, table } in self.tables() {
            text += &format!("\n{title}\n{}", table.aligned());
        }
        for paragraph in self.closing_paragraphs() {
            text += &format!("\n{}\n", paragraph.join("\n"));
        }
        text
    }

    /// The same report, for `--markdown`.
    pub fn markdown(&self) -> String {
        let mut text = format!("# {}\n\n", markdown_text(&self.title()));
        text += &markdown_list(&self.opening_lines());
        for TitledTable { title, table } in self.tables() {
            text += &format!("\n## {title}\n\n{}", table.markdown());
        }
        text += "\n";
        text += &markdown_list(&self.closing_paragraphs().concat());
        text
    }

    /// The lines above the tables, which say what was measured and where.
    fn opening_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for experiment in self.experiments() {
            let name = experiment.name.as_deref().unwrap_or_default();
            for line in self.describe(experiment) {
                lines.push(printable(&with_name(name, &line)));
            }
        }
        lines
    }

    /// The opening lines of one experiment.
    fn describe(&self, experiment: &Experiment) -> Vec<String> {
        let mut lines = Vec::new();
        if experiment.title() != self.title() {
            lines.push(experiment.title());
        }
        if experiment.verified {
            lines.push(format!("Input: {}", experiment.input));
        } else if experiment.weak {
            lines.push("The job is taken to grow with the processes.".into());
        } else {
            lines.push(
                "The job is taken to be the same at every count. If it grew with them, give --weak.".into(),
            );
        }
        if let Some(machine) = experiment.machine() {
            lines.push(format!("Machine: {machine}"));
        }
        for command in experiment.commands() {
            lines.push(format!("Program {command}"));
        }
        if experiment.baseline > 1 {
            lines.push(format!("Baseline: -p {}", experiment.baseline));
        }
        if !experiment.complete {
            lines.push("Interrupted: these are the runs that had finished.".into());
        }
        lines
    }

    /// What stands under the tables: the conclusions, the failures, and how to read the tables.
    fn closing_paragraphs(&self) -> Vec<Vec<String>> {
        let mut conclusions = Vec::new();
        let mut failures = Vec::new();
        for series in self.series() {
            if !series.fit.conclusion.is_empty() {
                conclusions.push(with_name(&series.label(), &series.fit.conclusion));
            }
            failures.extend(failure_lines(series));
        }
        let mut paragraphs = vec![conclusions, failures, self.explanations()];
        paragraphs.retain(|lines| !lines.is_empty());
        paragraphs
    }

    /// Explains the columns and the flags that occur, where they need it.
    fn explanations(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.experiments().any(|experiment| experiment.weak) {
            lines.push(
                "weak scaling: each speed-up is the ratio of the times, multiplied by the growth of the job"
                    .into(),
            );
        }
        if self.has_absolute_speedups() {
            lines.push(
                "relative speed-up: over the same program at the baseline; the efficiency goes by this"
                    .into(),
            );
            lines.push("absolute speed-up: over the serial program".into());
        }
        if self.rows().any(|row| row.setting.series.has_launcher()) {
            lines.push(
                "launchers: ranks may run on other machines, so their CPU time and memory are left out"
                    .into(),
            );
        }
        for flag in Flag::iter() {
            if let Some(meaning) = flag.meaning()
                && self.has_flag(flag)
            {
                lines.push(format!("{flag}: {meaning}"));
            }
        }
        if self.has_flag(Flag::Predicted) {
            lines.extend(ASSUMPTIONS.map(|assumption| format!("assumed: {assumption}")));
        }
        lines
    }
}

/// A line for each way in which settings of `series` failed.
fn failure_lines(series: SeriesFigures) -> Vec<String> {
    let settings = series.rows.iter().map(|row| row.setting);
    let mut lines = Vec::new();
    for failure in settings.clone().filter_map(|setting| setting.failure.as_ref()).unique() {
        let failed_alike = settings.clone().filter(|setting| setting.failure.as_ref() == Some(failure));
        let counts = failed_alike.map(|setting| setting.processes).join(",");
        let reason = failure.lines().map(printable).join("\n");
        lines.push(with_name(&series.label(), &format!("-p {counts} failed, and has no time: {reason}")));
    }
    lines
}

/// A list with an item for each of `lines`. One that holds line breaks goes on in its item.
fn markdown_list(lines: &[String]) -> String {
    let mut list = String::new();
    for line in lines {
        list += &format!("- {}\n", line.lines().map(|part| markdown_text(part.trim_start())).join("<br>"));
    }
    list
}

/// Puts `name: ` before `text`, unless the name is empty.
fn with_name(name: &str, text: &str) -> String {
    if name.is_empty() { text.to_owned() } else { format!("{name}: {text}") }
}
