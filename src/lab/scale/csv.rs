//! The results of an experiment as CSV.

use super::row::ScaleRow;
use super::summary::Summary;
use crate::table::{Table, TableCell, TableRow};

impl Summary<'_> {
    /// The table for `--csv`, with one row for each setting.
    pub fn csv(&self) -> Table {
        Table(self.rows().map(cells).collect())
    }
}

/// Scripts depend on these columns: add at the end, and never change one.
fn cells(row: &ScaleRow) -> TableRow {
    let ScaleRow { experiment, setting, whole, stepping, split, .. } = *row;
    let series = &setting.series;
    let program = series.command.as_ref().unwrap_or(&series.name);
    let is_pinned = experiment.pin && series.is_sim();
    vec![
        ("input", TableCell::text(&experiment.input)),
        ("program", TableCell::text(program)),
        ("transport", optional_text(&series.transport)),
        ("halo_depth", TableCell::count(series.halo_depth)),
        ("kernel", optional_text(&series.kernel)),
        ("processes", TableCell::count(setting.processes)),
        ("workers", TableCell::count(row.workers)),
        ("rows", TableCell::count(setting.rows)),
        ("cols", TableCell::count(setting.cols)),
        ("generations", TableCell::count(experiment.generations.map(|generations| generations as usize))),
        ("runs", TableCell::count(setting.runs.len())),
        ("median_seconds", number(whole.map(|timing| timing.median))),
        ("min_seconds", number(whole.map(|timing| timing.min))),
        ("max_seconds", number(whole.map(|timing| timing.max))),
        ("stddev_seconds", number(whole.and_then(|timing| timing.stddev))),
        ("cell_updates_per_second", number(whole.and_then(|timing| timing.cell_updates_per_second))),
        ("speedup", number(whole.and_then(|timing| timing.speedup))),
        ("efficiency", number(whole.and_then(|timing| timing.efficiency))),
        ("karp_flatt", number(whole.and_then(|timing| timing.karp_flatt))),
        ("step_median_seconds", number(stepping.map(|timing| timing.median))),
        ("step_min_seconds", number(stepping.map(|timing| timing.min))),
        ("step_max_seconds", number(stepping.map(|timing| timing.max))),
        ("step_stddev_seconds", number(stepping.and_then(|timing| timing.stddev))),
        ("step_cell_updates_per_second", number(stepping.and_then(|timing| timing.cell_updates_per_second))),
        ("step_speedup", number(stepping.and_then(|timing| timing.speedup))),
        ("step_efficiency", number(stepping.and_then(|timing| timing.efficiency))),
        ("step_karp_flatt", number(stepping.and_then(|timing| timing.karp_flatt))),
        ("startup_seconds", number(split.map(|split| split.startup))),
        ("read_seconds", number(split.map(|split| split.read))),
        ("compute_seconds", number(split.map(|split| split.compute))),
        ("wait_seconds", number(split.map(|split| split.wait))),
        ("write_seconds", number(split.map(|split| split.write))),
        ("imbalance", number(row.imbalance)),
        ("flags", TableCell::text(row.flag_names())),
        ("schedule", optional_text(&series.schedule)),
        ("pin", TableCell::text(is_pinned.to_string())),
        (
            "baseline",
            TableCell::count(row.baseline().map_or(experiment.baseline, |baseline| baseline.processes)),
        ),
        ("other_cpus", number(row.other_cpus)),
        ("experiment", optional_text(&experiment.name)),
        ("machine", optional_text(&experiment.machine())),
        ("name", TableCell::text(&series.name)),
        ("cpu_seconds", number(row.cpu_seconds)),
        ("peak_megabytes", number(setting.peak_megabytes)),
        ("busy_cores", number(row.busy_cores)),
        ("load_balance", number(row.load_balance)),
        ("communication_efficiency", number(row.communication_efficiency)),
        ("computation_scaling", number(row.computation_scaling)),
        ("absolute_speedup", number(row.absolute_speedup)),
    ]
}

/// CSV gets a number in full, so the decimal places don't matter here.
fn number(value: Option<f64>) -> TableCell {
    TableCell::decimal(value, 6)
}

fn optional_text(text: &Option<String>) -> TableCell {
    TableCell::text(text.as_deref().unwrap_or_default())
}
