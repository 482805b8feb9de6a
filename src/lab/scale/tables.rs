//! The results as text and Markdown.

use sim_model::wording::printable;

use super::row::{Flag, Row, Split, Timing};
use super::summary::Summary;
use crate::table::{Cell, Table, markdown_text};

const FLAG_MEANINGS: [(Flag, &str); 7] = [
    (Flag::Oversubscribed, "more workers than CPUs; left out of the fit"),
    (Flag::Short, "under 0.1 s, too short to mean much; use a larger grid or more generations"),
    (Flag::Noisy, "the spread is over a tenth of the median; use more --runs or a quieter machine"),
    (Flag::SingleRun, "one run has no spread"),
    (Flag::Superlinear, "efficiency over 100%, in the whole run or in stepping; shown as measured"),
    (Flag::SharedCores, "more workers than physical cores; a core's second thread adds far less than a core"),
    (Flag::Busy, "other work kept CPUs busy, so the time may be too long; measure again on a quiet machine"),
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
    fn table(&self, figures: impl Fn(&Row) -> Option<Cells>) -> Table {
        let line = |row: &Row| {
            let mut cells = vec![
                ("setting", Cell::text(row.label())),
                ("-p", Cell::count(row.setting.processes)),
                ("workers", Cell::count(row.workers)),
            ];
            cells.extend(figures(row)?);
            Some(cells)
        };
        Table(self.rows().filter_map(line).collect())
    }

    fn sections(&self) -> impl Iterator<Item = (&'static str, Table)> {
        let whole = self.table(|row| {
            let is_beside = |ours: &&Row| {
                let job = |row: &Row| (row.setting.series.size, row.setting.processes);
                row.setting.series.is_command()
                    && !ours.setting.series.is_command()
                    && std::ptr::eq(ours.experiment, row.experiment)
                    && job(ours) == job(row)
            };
            let ours = self.rows().find(is_beside);
            let mut cells = timing_cells(row.whole.as_ref()?);
            cells.push(("sim s", Cell::decimal(ours.and_then(|ours| Some(ours.whole.as_ref()?.median)), 3)));
            cells.push(("other CPUs", Cell::decimal(row.other_cpus.filter(|_| row.is(Flag::Busy)), 1)));
            cells.push(("flags", Cell::text(row.flag_names())));
            Some(cells)
        });
        let split = self.table(|row| {
            let parts =
                Split::NAMES.into_iter().zip(row.split?.parts().map(|seconds| Cell::decimal(seconds, 3)));
            Some(parts.chain([("imbalance", Cell::percent(row.imbalance))]).collect())
        });
        let stepping = self.table(|row| row.stepping.as_ref().map(timing_cells));
        [("The whole run", whole), ("Stepping alone", stepping), ("Where the time goes, in seconds", split)]
            .into_iter()
            .filter(|(_, table)| !table.0.is_empty())
    }

    fn preamble(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for experiment in self.experiments() {
            let own = [
                Some(experiment.title()).filter(|title| *title != self.title()),
                Some(format!("Input: {}", experiment.input)),
                Some(format!("Machine: {}", experiment.machine())),
                experiment.command.as_ref().map(|command| format!("Command: {command}")),
                (experiment.baseline > 1).then(|| format!("Baseline: -p {}", experiment.baseline)),
                (!experiment.complete).then(|| "Interrupted: these are the runs that had finished.".into()),
            ];
            let name = experiment.name.as_deref().unwrap_or_default();
            lines.extend(own.into_iter().flatten().map(|line| printable(&named(name, line))));
        }
        lines
    }

    fn notices(&self) -> Vec<String> {
        let fits = self.series().map(|(rows, fit)| named(&rows[0].label(), fit.finding() + &fit.conclusion));
        let failures = self.rows().filter_map(|row| {
            let why: Vec<String> = row.setting.failure.as_ref()?.lines().map(printable).collect();
            let line = format!("-p {} failed, and has no time: {}", row.setting.processes, why.join("\n"));
            Some(named(&row.label(), line))
        });
        let used = FLAG_MEANINGS.into_iter().filter(|&(flag, _)| self.rows().any(|row| row.is(flag)));
        fits.chain(failures).chain(used.map(|(flag, meaning)| named(flag.into(), meaning.into()))).collect()
    }

    pub fn text(&self) -> String {
        let sections: String =
            self.sections().map(|(title, table)| format!("\n{title}\n{}", table.aligned())).collect();
        format!(
            "{}\n{}\n{sections}\n{}\n",
            self.title(),
            self.preamble().join("\n"),
            self.notices().join("\n")
        )
    }

    pub fn markdown(&self) -> String {
        let list = |lines: Vec<String>| {
            lines.iter().map(|line| format!("- {}\n", markdown_text(line))).collect::<String>()
        };
        let sections: String =
            self.sections().map(|(title, table)| format!("\n## {title}\n\n{}", table.markdown())).collect();
        format!(
            "# {}\n\n{}{sections}\n{}",
            markdown_text(&self.title()),
            list(self.preamble()),
            list(self.notices())
        )
    }
}

fn named(name: &str, text: String) -> String {
    if name.is_empty() { text } else { format!("{name}: {text}") }
}
