//! The tables that people see. A column that has no value in any row is not shown.

use strum::IntoEnumIterator;

use super::flag::Flag;
use super::pop::PopMetric;
use super::prediction::PredictedParts;
use super::row::ScaleRow;
use super::statistics::median_of;
use super::summary::Summary;
use super::timing::{RunPart, TimeKind};
use crate::table::{Table, TableCell, TableRow};

/// Times and rates have so many significant digits, since those of one table may differ a thousandfold.
const DIGITS: usize = 3;

/// One of the report's tables, under its title.
pub struct TitledTable {
    pub title: &'static str,
    pub table: Table,
}

impl Summary<'_> {
    /// All the tables that have rows.
    pub(super) fn tables(&self) -> Vec<TitledTable> {
        let mut tables = vec![
            self.table("The whole run", |row| self.whole_run_cells(row)),
            self.table("What each program used", usage_cells),
            self.table("Stepping alone", |row| self.stepping_cells(row)),
            self.table("POP's metrics, for the stepping", pop_cells),
            self.table("Where the time goes, in seconds", split_cells),
            self.table("The parts of the predicted runs, in seconds", prediction_cells),
        ];
        tables.retain(|titled| !titled.table.is_empty());
        tables
    }

    /// A table with a line for each row for which `cells_of` has cells.
    fn table(&self, title: &'static str, cells_of: impl Fn(&ScaleRow) -> Option<TableRow>) -> TitledTable {
        let workers_differ = self.rows().any(|row| row.workers != row.setting.processes);
        let mut lines = Vec::new();
        for row in self.rows() {
            let Some(cells) = cells_of(row) else { continue };
            let mut line = vec![
                ("setting", TableCell::text(row.label())),
                ("-p", TableCell::count(row.setting.processes)),
                ("workers", TableCell::count(if workers_differ { Some(row.workers) } else { None })),
            ];
            line.extend(cells);
            lines.push(line);
        }
        TitledTable { title, table: Table(lines) }
    }

    fn whole_run_cells(&self, row: &ScaleRow) -> Option<TableRow> {
        if row.whole.is_none() && !row.is(Flag::Failed) {
            return None;
        }
        let other_cpus = if row.is(Flag::Busy) { row.other_cpus } else { None };
        let mut cells = vec![("runs", TableCell::count(row.setting.runs.len()))];
        cells.extend(self.timing_cells(row, TimeKind::WholeRun));
        cells.push(("other CPUs", TableCell::decimal(other_cpus, 1)));
        cells.push(("flags", TableCell::text(row.flag_names())));
        Some(cells)
    }

    fn stepping_cells(&self, row: &ScaleRow) -> Option<TableRow> {
        row.stepping?;
        let mut cells = self.timing_cells(row, TimeKind::Stepping);
        cells.push(oversubscribed_cell(row));
        Some(cells)
    }

    fn timing_cells(&self, row: &ScaleRow, kind: TimeKind) -> TableRow {
        let timing = row.timing(kind);
        let rate = timing.and_then(|timing| timing.cell_updates_per_second);
        // With one count, every speed-up is 1 by definition.
        let (speedup, efficiency) = if self.has_relative_speedups() {
            (timing.and_then(|timing| timing.speedup), row.shown_efficiency(kind))
        } else {
            (None, None)
        };
        // Too few CPUs would pass for a serial part. The metric comes from Amdahl's law, which is for strong scaling.
        let has_karp_flatt = !row.is(Flag::Oversubscribed) && !row.experiment.weak && row.ratio > 1.0;
        let karp_flatt = if has_karp_flatt { timing.and_then(|timing| timing.karp_flatt) } else { None };
        let has_absolute = self.has_absolute_speedups();
        let speedup_heading = if has_absolute { "relative speed-up" } else { "speed-up" };
        let absolute = if has_absolute { row.absolute_speedup } else { None };
        vec![
            ("median s", TableCell::significant(timing.map(|timing| timing.median), DIGITS)),
            ("spread", TableCell::percent(timing.and_then(|timing| timing.spread()))),
            ("Gcell/s", TableCell::significant(rate.map(|rate| rate / 1e9), DIGITS)),
            (speedup_heading, TableCell::significant(speedup, DIGITS)),
            ("absolute speed-up", TableCell::significant(absolute, DIGITS)),
            ("efficiency", TableCell::percent(efficiency)),
            ("Karp-Flatt", TableCell::decimal(karp_flatt, 3)),
        ]
    }
}

fn oversubscribed_cell(row: &ScaleRow) -> (&'static str, TableCell) {
    let flag = if row.is(Flag::Oversubscribed) { Flag::Oversubscribed.to_string() } else { String::new() };
    ("flags", TableCell::text(flag))
}

fn usage_cells(row: &ScaleRow) -> Option<TableRow> {
    Some(vec![
        ("CPU s", TableCell::significant(row.cpu_seconds?, DIGITS)),
        ("busy cores", TableCell::decimal(row.busy_cores, 2)),
        ("peak MB", TableCell::decimal(row.setting.peak_megabytes, 1)),
    ])
}

/// One worker has nobody to be balanced against or to talk to, so it gets no line.
fn pop_cells(row: &ScaleRow) -> Option<TableRow> {
    if row.load_balance.is_none() || row.workers == 1 {
        return None;
    }
    Some(
        PopMetric::iter().map(|metric| (metric.into(), TableCell::percent(row.pop_metric(metric)))).collect(),
    )
}

/// Workers that take turns on the CPUs can't tell computing from waiting, so their line has neither.
fn split_cells(row: &ScaleRow) -> Option<TableRow> {
    let split = row.split?;
    let has_own_cpus = !row.is(Flag::Oversubscribed);
    let mut cells = Vec::new();
    for part in RunPart::iter() {
        let seconds = if has_own_cpus || !part.is_stepping() { Some(split.seconds(part)) } else { None };
        cells.push((part.into(), seconds_cell(seconds)));
    }
    let imbalance = if has_own_cpus && row.workers > 1 { row.imbalance } else { None };
    cells.push(("imbalance", TableCell::percent(imbalance)));
    cells.push(oversubscribed_cell(row));
    Some(cells)
}

fn prediction_cells(row: &ScaleRow) -> Option<TableRow> {
    let all_parts: Vec<PredictedParts> = row.setting.runs.iter().filter_map(|run| run.parts).collect();
    let first = all_parts.first()?;
    let median_cell =
        |seconds_of: fn(&PredictedParts) -> f64| seconds_cell(median_of(all_parts.iter().map(seconds_of)));
    Some(vec![
        ("timed on", TableCell::text(format!("{} x {} rows", first.timed_bands, first.band_rows))),
        ("start-up", median_cell(|parts| parts.startup)),
        ("reading", median_cell(|parts| parts.read)),
        ("stepping", median_cell(|parts| parts.step)),
        ("writing", median_cell(|parts| parts.write)),
        ("coordinator, for the other bands", median_cell(|parts| parts.coordinator)),
    ])
}

/// The parts of a run may take well under a millisecond.
fn seconds_cell(seconds: Option<f64>) -> TableCell {
    TableCell::decimal(seconds, 4)
}
