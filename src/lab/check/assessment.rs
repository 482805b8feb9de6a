//! All the runs of one program, and the report on them.

use std::collections::BTreeSet;
use std::path::Path;

use sim_model::wording::count;

use super::cases::Case;
use super::finding::{Finding, Mark};
use crate::program::Parallelism;
use crate::table::{Cell, Table};

pub struct Run<'a> {
    pub(super) case: &'a Case,
    pub(super) workers: usize,
    pub finding: Finding,
    pub(super) timed_out: bool,
}

pub struct Assessment<'a> {
    pub(super) cases: &'a [Case],
    pub(super) workers: &'a [usize],
    /// By case, and then by `-p`. The last ones are missing if the program kept timing out.
    pub runs: Vec<Run<'a>>,
    /// What was seen at the highest `-p`.
    pub parallelism: Parallelism,
    /// On the largest input, at the lowest and the highest `-p`, if the result was right.
    pub seconds: [Option<f64>; 2],
    /// Weaknesses that no input of the check has, and that therefore don't count.
    pub notes: Vec<String>,
}

impl Assessment<'_> {
    pub fn planned(&self) -> usize {
        self.cases.len() * self.workers.len()
    }

    pub fn passed(&self) -> usize {
        self.findings().filter(|finding| finding.is_right()).count()
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.runs.iter().map(|run| &run.finding)
    }

    pub fn speedup(&self) -> Option<f64> {
        Some(self.seconds[0]? / self.seconds[1]?)
            .filter(|speedup| speedup.is_finite() && self.workers.len() > 1)
    }

    /// The failures, those that are easiest to follow by hand first.
    fn failures(&self) -> Vec<&Run<'_>> {
        let mut failures: Vec<&Run> = self.runs.iter().filter(|run| !run.finding.is_right()).collect();
        failures.sort_by_key(|run| {
            (run.case.solution.generations, run.case.solution.start.stored_cells(), run.workers)
        });
        failures
    }

    /// The smallest input on which it fails in the fewest generations, and whether the user gave it.
    pub fn failing_input(&self) -> Option<(&Path, bool)> {
        self.failures().first().map(|run| (run.case.input.as_path(), run.case.is_given))
    }

    /// One line on the smallest of its worst failures.
    pub fn worst_failure(&self) -> Option<String> {
        let worst = self.findings().map(|finding| finding.result).max()?;
        let finding = &self.failures().into_iter().find(|run| run.finding.result == worst)?.finding;
        Some(format!("{}: {}", finding.file, finding.summary))
    }

    /// The inputs by `-p`.
    fn table(&self) -> Table<String> {
        let mut marks = self.findings().map(|finding| finding.result.name());
        let row = |case: &Case| {
            let name = if case.is_given { &case.name } else { case.name.trim_start_matches("a ") };
            let generations = Cell::count(case.solution.generations as usize);
            let results = self
                .workers
                .iter()
                .map(|workers| (format!("-p {workers}"), Cell::text(marks.next().unwrap_or("-"))));
            [("input".into(), Cell::text(name)), ("generations".into(), generations)]
                .into_iter()
                .chain(results)
                .collect()
        };
        Table(self.cases.iter().map(row).collect())
    }

    /// The table, and the smallest failure of each kind. The failing input is `kept_as` that name.
    pub fn report(&self, kept_as: Option<&str>) -> String {
        let (passed, planned) = (self.passed(), self.planned());
        let share = if passed == planned { String::new() } else { format!("{passed} of ") };
        let mut text = format!("{}\nright in {share}{}\n", self.table().aligned(), count(planned, "run"));
        if self.runs.len() < planned {
            text += &format!(
                "it kept timing out, so it was spared the last {}\n",
                count(planned - self.runs.len(), "run")
            );
        }
        let caveat =
            self.findings().find(|finding| finding.is_right() && finding.summary != Mark::Right.name());
        text.extend(caveat.map(Finding::explanation));
        self.notes.iter().for_each(|note| text += &format!("note: {note}\n"));
        let mut shown = BTreeSet::new();
        for (number, Run { finding, timed_out, .. }) in self.failures().into_iter().enumerate() {
            if shown.insert((finding.result, timed_out, &finding.causes)) {
                text += &format!("\n{}", finding.explanation());
            }
            text.extend(kept_as.filter(|_| number == 0).map(|name| format!("the input is kept as {name}\n")));
        }
        text
    }
}
