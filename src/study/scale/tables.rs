//! An experiment's results as text, Markdown and CSV.

use super::summary::{Fit, Row, Split, Summary, Timing};
use crate::study::sheet::{Cell, Sheet, markdown_text};

const FLAG_MEANINGS: [(&str, &str); 5] = [
    ("oversubscribed", "more workers than CPUs; left out of the fit"),
    ("short", "under 0.1 s, too short to mean much; use a larger grid or more generations"),
    ("noisy", "the spread is over a tenth of the median; use more --runs or a quieter machine"),
    ("single-run", "one run has no spread"),
    ("superlinear", "efficiency over 100%, in the whole run or in stepping; shown as measured"),
];

type Cells = Vec<(&'static str, Cell)>;

fn timing_cells(timing: &Timing) -> Cells {
    vec![
        ("median s", Cell::decimal(timing.median, 3)),
        ("spread", Cell::percent(timing.stddev.map(|stddev| stddev / timing.median))),
        (
            "Gcell/s",
            Cell::decimal(
                timing.cell_updates_per_second / 1e9,
                if timing.cell_updates_per_second < 1e8 { 5 } else { 2 },
            ),
        ),
        ("speed-up", Cell::decimal(timing.speedup, 2)),
        ("efficiency", Cell::percent(timing.efficiency)),
        ("Karp-Flatt", Cell::decimal(timing.karp_flatt, 3)),
    ]
}

impl Summary<'_> {
    /// A table of the rows for which `figures` has any.
    fn sheet(&self, figures: impl Fn(&Row) -> Option<Cells>) -> Sheet {
        let line = |row: &Row| {
            let mut cells = vec![
                ("setting", Cell::text(self.experiment.label(&row.setting.series))),
                ("-p", Cell::count(row.setting.processes)),
                ("workers", Cell::count(row.workers)),
            ];
            cells.extend(figures(row)?);
            Some(cells)
        };
        Sheet(self.settings.iter().filter_map(line).collect())
    }

    fn sections(&self) -> impl Iterator<Item = (&'static str, Sheet)> {
        let whole = self.sheet(|row| {
            let is_beside = |other: &&Row| {
                other.setting.series.program != row.setting.series.program
                    && other.setting.processes == row.setting.processes
            };
            let ours =
                self.settings.iter().find(is_beside).filter(|_| row.setting.series.transport.is_none());
            let mut cells = timing_cells(row.whole.as_ref()?);
            cells.push(("sim s", Cell::decimal(ours.and_then(|ours| Some(ours.whole.as_ref()?.median)), 3)));
            cells.push(("flags", Cell::text(row.flags.join(" "))));
            Some(cells)
        });
        let split = self.sheet(|row| {
            let parts =
                Split::NAMES.into_iter().zip(row.split?.parts().map(|seconds| Cell::decimal(seconds, 3)));
            Some(parts.chain([("imbalance", Cell::percent(row.imbalance))]).collect())
        });
        let stepping = self.sheet(|row| row.stepping.as_ref().map(timing_cells));
        [("The whole run", whole), ("Stepping alone", stepping), ("Where the time goes, in seconds", split)]
            .into_iter()
            .filter(|(_, sheet)| !sheet.0.is_empty())
    }

    fn preamble(&self) -> Vec<String> {
        let experiment = self.experiment;
        let mut lines =
            vec![format!("Input: {}", experiment.input), format!("Machine: {}", experiment.machine())];
        lines.extend(experiment.command.iter().map(|command| format!("Command: {command}")));
        lines.extend(
            (!experiment.complete).then(|| "Interrupted: these are the runs that had finished.".into()),
        );
        lines
    }

    fn remarks(&self) -> Vec<String> {
        let named = |series, text: String| match self.experiment.label(series) {
            label if label.is_empty() => text,
            label => format!("{label}: {text}"),
        };
        let fitted = |fit: &Fit| {
            let law = if self.experiment.weak { "Gustafson" } else { "Amdahl" };
            let stepping = fit.stepping_serial_fraction.filter(|&fraction| fraction <= 1.0);
            let stepping =
                stepping.map(|fraction| format!(" ({fraction:.3} for stepping alone)")).unwrap_or_default();
            match fit.serial_fraction {
                Some(fraction) if fraction > 1.0 => {
                    format!("More workers made it slower, which no serial fraction in {law}'s law explains. ")
                }
                Some(fraction) => format!("{law}'s law fits a serial fraction of {fraction:.3}{stepping}. "),
                None => String::new(),
            }
        };
        let fits = self.fits.iter().map(|fit| named(fit.series, fitted(fit) + &fit.conclusion));
        let failures = self.settings.iter().map(|row| row.setting).filter_map(|setting| {
            Some(named(
                &setting.series,
                format!("-p {} failed, and has no time: {}", setting.processes, setting.failure.as_ref()?),
            ))
        });
        let is_used = |(flag, _): &&(&str, &str)| self.settings.iter().any(|row| row.flags.contains(flag));
        fits.chain(failures)
            .chain(FLAG_MEANINGS.iter().filter(is_used).map(|(flag, meaning)| format!("{flag}: {meaning}")))
            .collect()
    }

    pub fn text(&self) -> String {
        let sections: String =
            self.sections().map(|(title, sheet)| format!("\n{title}\n{}", sheet.aligned())).collect();
        format!(
            "{}\n{}\n{sections}\n{}\n",
            self.experiment.title(),
            self.preamble().join("\n"),
            self.remarks().join("\n")
        )
    }

    pub fn markdown(&self) -> String {
        let list = |lines: Vec<String>| {
            lines.iter().map(|line| format!("- {}\n", markdown_text(line))).collect::<String>()
        };
        let sections: String =
            self.sections().map(|(title, sheet)| format!("\n## {title}\n\n{}", sheet.markdown())).collect();
        format!(
            "# {}\n\n{}{sections}\n{}",
            markdown_text(&self.experiment.title()),
            list(self.preamble()),
            list(self.remarks())
        )
    }

    /// One row a setting. Scripts depend on these columns: add at the end, and never change one.
    pub fn csv(&self) -> Sheet {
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
            let (experiment, setting, series) = (self.experiment, row.setting, &row.setting.series);
            let mut cells = vec![
                ("input", Cell::text(&experiment.input)),
                (
                    "program",
                    Cell::text(
                        experiment
                            .command
                            .as_deref()
                            .filter(|_| series.transport.is_none())
                            .unwrap_or(series.program),
                    ),
                ),
                ("transport", Cell::text(series.transport.unwrap_or_default())),
                ("halo_depth", Cell::count(series.halo_depth)),
                ("kernel", Cell::text(series.kernel.unwrap_or_default())),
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
            cells.push(("flags", Cell::text(row.flags.join(" "))));
            cells
        };
        Sheet(self.settings.iter().map(line).collect())
    }
}
