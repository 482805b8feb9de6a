//! The results of an experiment for people: as text for the terminal, and as Markdown.

use itertools::Itertools;
use sim_model::wording::printable;
use strum::IntoEnumIterator;

use super::experiment::Experiment;
use super::flag::Flag;
use super::row::ScaleRow;
use super::summary::Summary;
use super::timing::{RunPart, Timing};
use crate::table::{Table, TableCell, TableRow, markdown_text};

/// Below this many cell updates a second, two decimal places of Gcell/s would show too little.
const SLOW_RATE: f64 = 1e8;

/// One of the report's tables, under its title.
struct TitledTable {
    title: &'static str,
    table: Table,
}

impl Summary<'_> {
    /// The report that the command prints.
    pub fn text(&self) -> String {
        let mut text = format!("{}\n{}\n", self.title(), self.opening_lines().join("\n"));
        for TitledTable { title, table } in self.tables() {
            text += &format!("\n{title}\n{}", table.aligned());
        }
        text += &format!("\n{}\n", self.closing_lines().join("\n"));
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
        text += &markdown_list(&self.closing_lines());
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
        lines.push(format!("Input: {}", experiment.input));
        lines.push(format!("Machine: {}", experiment.machine()));
        if let Some(command) = &experiment.command {
            lines.push(format!("Command: {command}"));
        }
        if experiment.baseline > 1 {
            lines.push(format!("Baseline: -p {}", experiment.baseline));
        }
        if !experiment.complete {
            lines.push("Interrupted: these are the runs that had finished.".into());
        }
        lines
    }

    /// The three tables, without those that have no rows.
    fn tables(&self) -> Vec<TitledTable> {
        let mut tables = vec![
            TitledTable { title: "The whole run", table: self.whole_run_table() },
            TitledTable { title: "Stepping alone", table: self.stepping_table() },
            TitledTable { title: "Where the time goes, in seconds", table: self.split_table() },
        ];
        tables.retain(|titled| !titled.table.is_empty());
        tables
    }

    fn whole_run_table(&self) -> Table {
        let mut lines = Vec::new();
        for row in self.rows() {
            let Some(timing) = &row.whole else { continue };
            let other_cpus = if row.is(Flag::Busy) { row.other_cpus } else { None };
            let mut cells = setting_cells(row);
            cells.extend(timing_cells(timing));
            cells.push(("sim s", TableCell::decimal(self.sim_seconds_beside(row), 3)));
            cells.push(("other CPUs", TableCell::decimal(other_cpus, 1)));
            cells.push(("flags", TableCell::text(row.flag_names())));
            lines.push(cells);
        }
        Table(lines)
    }

    fn stepping_table(&self) -> Table {
        let mut lines = Vec::new();
        for row in self.rows() {
            let Some(timing) = &row.stepping else { continue };
            let mut cells = setting_cells(row);
            cells.extend(timing_cells(timing));
            lines.push(cells);
        }
        Table(lines)
    }

    fn split_table(&self) -> Table {
        let mut lines = Vec::new();
        for row in self.rows() {
            let Some(split) = row.split else { continue };
            let mut cells = setting_cells(row);
            for part in RunPart::iter() {
                cells.push((part.into(), TableCell::decimal(split.seconds(part), 3)));
            }
            cells.push(("imbalance", TableCell::percent(row.imbalance)));
            lines.push(cells);
        }
        Table(lines)
    }

    /// For a row of the user's program, the median time of `sim` on the same grid with the same `-p`.
    fn sim_seconds_beside(&self, row: &ScaleRow) -> Option<f64> {
        if !row.setting.series.is_command() {
            return None;
        }
        let sim_row = self.rows().find(|other| {
            std::ptr::eq(other.experiment, row.experiment)
                && !other.setting.series.is_command()
                && other.setting.series.size == row.setting.series.size
                && other.setting.processes == row.setting.processes
        })?;
        Some(sim_row.whole?.median)
    }

    /// The lines under the tables: the fits, the failures, and the meanings of the flags that occur.
    fn closing_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for series in self.series() {
            lines.push(with_name(&series.label(), &series.fit.describe()));
        }
        for row in self.rows() {
            if let Some(failure) = &row.setting.failure {
                let reason = failure.lines().map(printable).join("\n");
                let line = format!("-p {} failed, and has no time: {reason}", row.setting.processes);
                lines.push(with_name(&row.label(), &line));
            }
        }
        for flag in Flag::iter() {
            if let Some(meaning) = flag.meaning()
                && self.rows().any(|row| row.is(flag))
            {
                lines.push(format!("{flag}: {meaning}"));
            }
        }
        lines
    }
}

/// The cells with which a row starts in every table.
fn setting_cells(row: &ScaleRow) -> TableRow {
    vec![
        ("setting", TableCell::text(row.label())),
        ("-p", TableCell::count(row.setting.processes)),
        ("workers", TableCell::count(row.workers)),
    ]
}

fn timing_cells(timing: &Timing) -> TableRow {
    let spread = timing.stddev.map(|stddev| stddev / timing.median);
    let rate_places = if timing.cell_updates_per_second < SLOW_RATE { 5 } else { 2 };
    vec![
        ("median s", TableCell::decimal(timing.median, 3)),
        ("spread", TableCell::percent(spread)),
        ("Gcell/s", TableCell::decimal(timing.cell_updates_per_second / 1e9, rate_places)),
        ("speed-up", TableCell::decimal(timing.speedup, 2)),
        ("efficiency", TableCell::percent(timing.efficiency)),
        ("Karp-Flatt", TableCell::decimal(timing.karp_flatt, 3)),
    ]
}

fn markdown_list(lines: &[String]) -> String {
    lines.iter().map(|line| format!("- {}\n", markdown_text(line))).collect()
}

/// Puts `name: ` before `text`, unless the name is empty.
fn with_name(name: &str, text: &str) -> String {
    if name.is_empty() { text.to_owned() } else { format!("{name}: {text}") }
}
