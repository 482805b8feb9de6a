//! One program's row in the table of a class.

use std::path::Path;

use serde::Serialize;

use crate::check::{Assessment, CauseId, Mark};
use crate::program::Parallelism;
use crate::table::{TableCell, TableRow};

/// The columns of the CSV that the table for people sums up in a single one, `why`.
const DETAIL_COLUMNS: [&str; 4] = ["cause_ids", "causes", "summary", "notes"];

/// The result of one program. The fields are those of `--csv` and `--json`.
#[derive(Serialize)]
pub struct GradeRow {
    program: String,
    /// The most serious result among its runs.
    result: Mark,
    /// How many runs were right.
    passed: usize,
    /// How many runs were planned.
    cases: usize,
    /// The mistakes that explain its wrong results, for scripts.
    cause_ids: Vec<CauseId>,
    /// The mistakes in words.
    causes: Vec<String>,
    parallel: Parallelism,
    /// The time of the largest input at the lowest `-p`.
    seconds: Option<f64>,
    /// The speed-up on that input at the highest `-p`.
    speedup: Option<f64>,
    /// One line on its most serious kind of failure, on the smallest input that shows it.
    summary: String,
    /// Weaknesses that don't count against it.
    notes: Vec<String>,
}

impl GradeRow {
    pub fn new(program: &Path, assessment: &Assessment) -> GradeRow {
        let mut cause_ids = Vec::new();
        let mut causes = Vec::new();
        for finding in assessment.findings() {
            add_missing(&mut cause_ids, &finding.cause_ids);
            add_missing(&mut causes, &finding.causes);
        }
        let [seconds_at_lowest, _] = assessment.seconds;
        GradeRow {
            program: program.to_string_lossy().into(),
            result: assessment.findings().map(|finding| finding.result).max().unwrap_or(Mark::Right),
            passed: assessment.passed(),
            cases: assessment.planned(),
            cause_ids,
            causes,
            parallel: assessment.parallelism,
            seconds: seconds_at_lowest,
            speedup: assessment.speedup(),
            summary: assessment.worst_failure().unwrap_or_default(),
            notes: assessment.notes.clone(),
        }
    }

    pub fn is_right(&self) -> bool {
        self.result == Mark::Right
    }

    /// The row with all its columns, for the CSV.
    pub fn cells(&self) -> TableRow {
        vec![
            ("program", TableCell::text(&self.program)),
            ("result", TableCell::text(self.result.name())),
            ("passed", TableCell::count(self.passed)),
            ("cases", TableCell::count(self.cases)),
            ("cause_ids", TableCell::text(CauseId::joined(&self.cause_ids))),
            ("causes", TableCell::text(self.causes.join("; "))),
            ("parallel", TableCell::text(self.parallel.name())),
            ("seconds", TableCell::decimal(self.seconds, 3)),
            ("speedup", TableCell::decimal(self.speedup, 2)),
            ("summary", TableCell::text(&self.summary)),
            ("notes", TableCell::text(self.notes.join("; "))),
        ]
    }

    /// A shorter row, for the terminal and for Markdown.
    pub fn brief_cells(&self) -> TableRow {
        let mut cells = self.cells();
        cells.retain(|(heading, _)| !DETAIL_COLUMNS.contains(heading));
        cells.push(("why", TableCell::text(self.why())));
        cells
    }

    /// The first cause, the worst failure unless a cause explains it, and the notes.
    fn why(&self) -> String {
        let mut reasons: Vec<&str> = Vec::new();
        if let Some(cause) = self.causes.first() {
            reasons.push(cause);
        }
        // A crash on one shape matters even when a cause explains the others.
        let is_explained =
            !self.causes.is_empty() && (self.result.has_wrong_cells() || self.cause_ids.is_empty());
        if !is_explained && !self.summary.is_empty() {
            reasons.push(&self.summary);
        }
        for note in &self.notes {
            reasons.push(note);
        }
        reasons.join("; ")
    }
}

/// Appends those of `items` that `list` doesn't have yet.
fn add_missing<T: Clone + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}
