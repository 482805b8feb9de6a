//! All the runs of one program, and the report on them.

use std::collections::BTreeSet;
use std::path::Path;

use sim_model::wording::count;

use super::cases::{TrialCase, TrialInput};
use super::finding::Finding;
use crate::program::Parallelism;
use crate::table::{Table, TableCell};

/// One run of a program: one case at one `-p`.
pub(super) struct TrialRun<'a> {
    pub case: &'a TrialCase,
    pub workers: usize,
    pub finding: Finding,
    pub timed_out: bool,
}

/// How one program did in the trials.
pub struct Assessment<'a> {
    cases: &'a [TrialCase],
    workers: &'a [usize],
    /// The runs, by case and then by `-p`. The last ones are missing if the program kept timing out.
    pub(super) runs: Vec<TrialRun<'a>>,
    /// What was seen at the highest `-p`.
    pub parallelism: Parallelism,
    /// The times on the largest input at the lowest and at the highest `-p`, where the grid was right.
    pub seconds: [Option<f64>; 2],
    /// Weaknesses that no input of the check brings out, and that therefore don't count.
    pub notes: Vec<String>,
}

impl<'a> Assessment<'a> {
    /// An assessment with no runs yet.
    pub(super) fn new(cases: &'a [TrialCase], workers: &'a [usize]) -> Assessment<'a> {
        Assessment {
            cases,
            workers,
            runs: Vec::new(),
            parallelism: Parallelism::None,
            seconds: [None, None],
            notes: Vec::new(),
        }
    }

    /// How many runs there would be without time-outs.
    pub fn planned(&self) -> usize {
        self.cases.len() * self.workers.len()
    }

    /// How many runs were right.
    pub fn passed(&self) -> usize {
        self.findings().filter(|finding| finding.is_right()).count()
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.runs.iter().map(|run| &run.finding)
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.runs.into_iter().map(|run| run.finding).collect()
    }

    /// The time at the lowest `-p` over the time at the highest, if there are two such times.
    pub fn speedup(&self) -> Option<f64> {
        let [at_lowest, at_highest] = self.seconds;
        let speedup = at_lowest? / at_highest?;
        if self.workers.len() > 1 && speedup.is_finite() { Some(speedup) } else { None }
    }

    /// The runs that failed. Those that are easiest to follow by hand come first.
    fn failures(&self) -> Vec<&TrialRun<'_>> {
        let mut failures: Vec<_> = self.runs.iter().filter(|run| !run.finding.is_right()).collect();
        failures.sort_by_key(|run| {
            (run.case.solution.generations, run.case.solution.start.stored_cells(), run.workers)
        });
        failures
    }

    /// The smallest input on which the program fails in the fewest generations.
    pub fn smallest_failing_input(&self) -> Option<&TrialInput> {
        self.failures().first().map(|run| &run.case.input)
    }

    /// The path of that input, and whether the user gave it.
    pub fn failing_input(&self) -> Option<(&Path, bool)> {
        self.smallest_failing_input().map(|input| (input.path.as_path(), input.is_given))
    }

    /// One line on its most serious kind of failure, on the smallest input that shows it.
    pub fn worst_failure(&self) -> Option<String> {
        let worst = self.findings().map(|finding| finding.result).max()?;
        let run = self.failures().into_iter().find(|run| run.finding.result == worst)?;
        Some(format!("{}: {}", run.finding.file, run.finding.summary))
    }

    /// The marks, with a row for each case and a column for each `-p`.
    fn table(&self) -> Table<String> {
        let mut marks = self.findings().map(|finding| finding.result.name());
        let mut rows = Vec::new();
        for TrialCase { input, solution } in self.cases {
            let name = if input.is_given { &input.name } else { input.name.trim_start_matches("a ") };
            let mut row = vec![
                ("input".to_owned(), TableCell::text(name)),
                ("generations".to_owned(), TableCell::count(solution.generations as usize)),
            ];
            for workers in self.workers {
                row.push((format!("-p {workers}"), TableCell::text(marks.next().unwrap_or("-"))));
            }
            rows.push(row);
        }
        Table(rows)
    }

    /// The table, and the smallest failure of each kind. `kept_as` names a copy of the smallest failing input.
    pub fn report(&self, kept_as: Option<&str>) -> String {
        let mut text = format!("{}\n", self.table().aligned());
        let all_runs = count(self.planned(), "run");
        if self.passed() == self.planned() {
            text += &format!("right in {all_runs}\n");
        } else {
            text += &format!("right in {} of {all_runs}\n", self.passed());
        }
        let left_out = self.planned() - self.runs.len();
        if left_out > 0 {
            text += &format!("it kept timing out, so it was spared the last {}\n", count(left_out, "run"));
        }
        if let Some(finding) = self.findings().find(|finding| finding.has_caveat()) {
            text += &finding.explanation();
        }
        for note in &self.notes {
            text += &format!("note: {note}\n");
        }

        let mut shown_kinds = BTreeSet::new();
        for (number, run) in self.failures().into_iter().enumerate() {
            let kind = (run.finding.result, run.timed_out, &run.finding.causes);
            if shown_kinds.insert(kind) {
                text += &format!("\n{}", run.finding.explanation());
            }
            if number == 0
                && let Some(name) = kept_as
            {
                text += &format!("the input is kept as {name}\n");
            }
        }
        text
    }
}
