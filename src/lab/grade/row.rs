//! One submission's row in the table of a class. The table is for the instructor, and may tell of hidden tests.

use itertools::Itertools;
use serde::Serialize;

use super::outcome::{Grade, Setback};
use super::points::Points;
use crate::check::{Assessment, CauseId, DemandOutcome, Mark, Observation, Test, TestResult};
use crate::program::Parallelism;
use crate::table::{TableCell, TableRow};

/// The columns of the table for people. A last one, `why`, sums up the others of the CSV.
const BRIEF_COLUMNS: [&str; 10] = [
    "student",
    "result",
    "points",
    "max_points",
    "passed",
    "cases",
    "parallel",
    "busy_workers",
    "seconds",
    "speedup",
];

/// The result of one submission. The fields are those of `--csv` and `--json`.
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
    /// What doesn't count against it.
    notes: Vec<String>,
    student: String,
    /// It is `None` for a submission that has no mark.
    points: Option<Points>,
    max_points: Points,
    busy_workers: Option<usize>,
    observations: Vec<Observation>,
    student_id: Option<String>,
}

impl GradeRow {
    pub fn new(grade: &Grade) -> GradeRow {
        let mut row = GradeRow {
            program: grade.submission.label.to_string_lossy().into(),
            result: Mark::Ungraded,
            passed: grade.results().iter().map(TestResult::passed).sum(),
            cases: grade.tests.iter().map(Test::planned).sum(),
            cause_ids: Vec::new(),
            causes: Vec::new(),
            parallel: Parallelism::None,
            seconds: None,
            speedup: None,
            summary: String::new(),
            notes: grade.notes.clone(),
            student: grade.submission.student.clone(),
            points: grade.points(),
            max_points: grade.max_points(),
            busy_workers: None,
            observations: Vec::new(),
            student_id: grade.submission.student_id.clone(),
        };
        match &grade.outcome {
            Ok(assessment) => row.fill_in(assessment),
            Err(Setback::Rejected(mark, text)) => {
                row.result = *mark;
                row.summary = text.lines().next().unwrap_or_default().to_owned();
            }
            Err(Setback::Ungraded(_)) => {}
        }
        if let Some(why) = grade.why_unmarked() {
            row.result = Mark::Ungraded;
            row.summary = why;
        }
        row
    }

    fn fill_in(&mut self, assessment: &Assessment) {
        for finding in assessment.findings() {
            self.cause_ids.extend(&finding.cause_ids);
            self.causes.extend(finding.causes.iter().cloned());
            self.observations.extend(finding.observations.iter().cloned());
        }
        self.cause_ids = self.cause_ids.drain(..).unique().collect();
        self.causes = self.causes.drain(..).unique().collect();
        self.observations = self.observations.drain(..).unique_by(|observation| observation.id).collect();
        self.result = assessment.worst_mark();
        self.parallel = assessment.parallelism();
        self.seconds = assessment.measurement.seconds;
        self.speedup = assessment.measurement.speedup;
        self.busy_workers = assessment.measurement.busy_workers.map(|busy| busy.count);
        let missed_demand = assessment.results.iter().find_map(|result| match &result.demand {
            DemandOutcome::Missed(shortfall) => Some(result.test.introduce(shortfall)),
            _ => None,
        });
        self.summary = assessment.worst_failure().or(missed_demand).unwrap_or_default();
    }

    /// The row with all its columns, for the CSV.
    pub fn cells(&self) -> TableRow {
        let observations = self.observations.iter().map(|observation| observation.id).join(" ");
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
            ("student", TableCell::text(&self.student)),
            ("points", self.points.map_or(TableCell::Empty, cell_of_points)),
            ("max_points", cell_of_points(self.max_points)),
            ("busy_workers", TableCell::count(self.busy_workers)),
            ("observations", TableCell::text(observations)),
            ("student_id", TableCell::text(self.student_id.as_deref().unwrap_or_default())),
        ]
    }

    /// A shorter row, for the terminal and for Markdown.
    pub fn brief_cells(&self) -> TableRow {
        let all_cells = self.cells();
        let mut cells = TableRow::new();
        for wanted in BRIEF_COLUMNS {
            cells.extend(all_cells.iter().find(|(heading, _)| *heading == wanted).cloned());
        }
        cells.push(("why", TableCell::text(self.why())));
        cells
    }

    /// The first cause or else what was observed, the worst failure unless a cause explains it, and the notes.
    fn why(&self) -> String {
        let mut reasons = Vec::new();
        match self.causes.first() {
            Some(cause) => reasons.push(cause.clone()),
            None => reasons.extend(self.observations.iter().map(|seen| format!("observed: {}", seen.words))),
        }
        // A crash on one shape matters even when a cause explains the others.
        let is_explained =
            !self.causes.is_empty() && (self.result.has_wrong_cells() || self.cause_ids.is_empty());
        if !self.summary.is_empty() && (!is_explained || self.result == Mark::Ungraded) {
            reasons.push(self.summary.clone());
        }
        reasons.extend(self.notes.iter().cloned());
        reasons.join("; ")
    }
}

fn cell_of_points(points: Points) -> TableCell {
    TableCell::Number { exact: points.0.to_string(), rounded: points.to_string() }
}
