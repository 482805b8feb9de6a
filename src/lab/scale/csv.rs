//! The results as CSV.

use super::row::{Row, Timing};
use super::summary::Summary;
use crate::table::{Cell, Table};

impl Summary<'_> {
    /// One row a setting. Scripts depend on these columns: add at the end, and never change one.
    pub fn csv(&self) -> Table {
        const WHOLE: [&str; 8] = [
            "median_seconds",
            "min_seconds",
            "max_seconds",
            "stddev_seconds",
            "cell_updates_per_second",
            "speedup",
            "efficiency",
            "karp_flatt",
        ];
        const STEPPING: [&str; 8] = [
            "step_median_seconds",
            "step_min_seconds",
            "step_max_seconds",
            "step_stddev_seconds",
            "step_cell_updates_per_second",
            "step_speedup",
            "step_efficiency",
            "step_karp_flatt",
        ];
        const SPLIT: [&str; 5] =
            ["startup_seconds", "read_seconds", "compute_seconds", "wait_seconds", "write_seconds"];
        let figures = |timing: &Option<Timing>| match timing {
            Some(it) => [
                Some(it.median),
                Some(it.min),
                Some(it.max),
                it.stddev,
                Some(it.cell_updates_per_second),
                it.speedup,
                it.efficiency,
                it.karp_flatt,
            ],
            None => [None; 8],
        };
        let line = |row: &Row| {
            let (experiment, setting, series) = (row.experiment, row.setting, &row.setting.series);
            let mut cells = vec![
                ("input", Cell::text(&experiment.input)),
                (
                    "program",
                    Cell::text(
                        experiment
                            .command
                            .as_deref()
                            .filter(|_| series.is_command())
                            .unwrap_or(&series.program),
                    ),
                ),
                ("transport", Cell::text(series.transport.as_deref().unwrap_or_default())),
                ("halo_depth", Cell::count(series.halo_depth)),
                ("kernel", Cell::text(series.kernel.as_deref().unwrap_or_default())),
                ("processes", Cell::count(setting.processes)),
                ("workers", Cell::count(row.workers)),
                ("rows", Cell::count(setting.rows)),
                ("cols", Cell::count(setting.cols)),
                ("generations", Cell::count(experiment.generations as usize)),
                ("runs", Cell::count(setting.runs.len())),
            ];
            let names = WHOLE.into_iter().chain(STEPPING).chain(SPLIT).chain(["imbalance"]);
            let split = row.split.map_or([None; 5], |split| split.parts().map(Some));
            let values = figures(&row.whole)
                .into_iter()
                .chain(figures(&row.stepping))
                .chain(split)
                .chain([row.imbalance]);
            cells.extend(names.zip(values.map(|value| Cell::decimal(value, 6))));
            let is_pinned = experiment.pin && !series.is_command();
            cells.extend([
                ("flags", Cell::text(row.flag_names())),
                ("schedule", Cell::text(series.schedule.as_deref().unwrap_or_default())),
                ("pin", Cell::text(is_pinned.to_string())),
                ("baseline", Cell::count(experiment.baseline)),
                ("other_cpus", Cell::decimal(row.other_cpus, 6)),
                ("experiment", Cell::text(experiment.name.as_deref().unwrap_or_default())),
                ("machine", Cell::text(experiment.machine())),
            ]);
            cells
        };
        Table(self.rows().map(line).collect())
    }
}
