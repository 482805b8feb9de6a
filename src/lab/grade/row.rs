//! One program's line in the table of a class.

use std::path::Path;

use serde::Serialize;

use crate::check::{Assessment, CauseId, Mark};
use crate::program::Parallelism;
use crate::table::Cell;

/// These are the fields of `--csv` and `--json`.
#[derive(Serialize)]
pub struct Row {
    pub program: String,
    pub result: Mark,
    passed: usize,
    cases: usize,
    cause_ids: Vec<CauseId>,
    causes: Vec<String>,
    parallel: Parallelism,
    seconds: Option<f64>,
    speedup: Option<f64>,
    /// Of the smallest of its worst failures.
    summary: String,
    notes: Vec<String>,
}

fn distinct<'a, T: Clone + PartialEq + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(item) {
            distinct.push(item.clone());
        }
    }
    distinct
}

impl Row {
    pub fn new(program: &Path, assessment: &Assessment) -> Row {
        Row {
            program: program.to_string_lossy().into(),
            result: assessment.findings().map(|finding| finding.result).max().unwrap_or(Mark::Right),
            passed: assessment.passed(),
            cases: assessment.planned(),
            cause_ids: distinct(assessment.findings().flat_map(|finding| &finding.cause_ids)),
            causes: distinct(assessment.findings().flat_map(|finding| &finding.causes)),
            parallel: assessment.parallelism,
            seconds: assessment.seconds[0],
            speedup: assessment.speedup(),
            summary: assessment.worst_failure().unwrap_or_default(),
            notes: assessment.notes.clone(),
        }
    }

    /// For people.
    pub fn brief_cells(&self) -> Vec<(&'static str, Cell)> {
        // A crash on one shape matters even when a cause explains the others.
        let is_explained =
            !self.causes.is_empty() && (self.result.has_wrong_cells() || self.cause_ids.is_empty());
        let summary = Some(&self.summary).filter(|summary| !summary.is_empty() && !is_explained);
        let why: Vec<&str> =
            self.causes.first().into_iter().chain(summary).chain(&self.notes).map(String::as_str).collect();
        let mut cells = self.cells();
        cells.retain(|(heading, _)| !["cause_ids", "causes", "summary", "notes"].contains(heading));
        cells.push(("why", Cell::text(why.join("; "))));
        cells
    }

    pub fn cells(&self) -> Vec<(&'static str, Cell)> {
        vec![
            ("program", Cell::text(&self.program)),
            ("result", Cell::text(self.result.name())),
            ("passed", Cell::count(self.passed)),
            ("cases", Cell::count(self.cases)),
            ("cause_ids", Cell::text(CauseId::joined(&self.cause_ids))),
            ("causes", Cell::text(self.causes.join("; "))),
            ("parallel", Cell::text(self.parallel.name())),
            ("seconds", Cell::decimal(self.seconds, 3)),
            ("speedup", Cell::decimal(self.speedup, 2)),
            ("summary", Cell::text(&self.summary)),
            ("notes", Cell::text(self.notes.join("; "))),
        ]
    }
}
