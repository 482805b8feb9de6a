//! What was found in one file, or in one run of a program.

use serde::{Serialize, Serializer};

use super::diagnosis::{CauseId, Diagnosis};
use crate::table::Cell;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Right,
    Layout,
    Position,
    Wrong,
    Size,
    Malformed,
    Missing,
    Failed,
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Mark::Right => "right",
            Mark::Layout => "layout",
            Mark::Position => "position",
            Mark::Wrong => "wrong",
            Mark::Size => "size",
            Mark::Malformed => "malformed",
            Mark::Missing => "missing",
            Mark::Failed => "failed",
        }
    }

    /// Whether there is a grid, and it has other cells than the right one.
    pub fn has_wrong_cells(self) -> bool {
        matches!(self, Mark::Wrong | Mark::Size)
    }
}

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// These are the fields of `--csv` and `--json`.
#[derive(Serialize)]
pub struct Finding {
    pub file: String,
    pub result: Mark,
    pub differing_cells: Option<usize>,
    /// Of the first cell that differs, from 1.
    pub first_row: Option<usize>,
    pub first_col: Option<usize>,
    /// The known mistakes that reproduce the file.
    pub causes: Vec<String>,
    pub summary: String,
    pub cause_ids: Vec<CauseId>,
    /// The lines under the summary: both grids, or what a program printed.
    #[serde(skip)]
    pub(super) evidence: String,
    /// After a single step, the wrong cells by state and sum.
    #[serde(skip)]
    pub(super) entries: String,
    /// Why there is no cause.
    #[serde(skip)]
    pub(super) doubt: &'static str,
}

impl Finding {
    /// The first line of `text` is the summary.
    pub(super) fn new(file: &str, result: Mark, text: &str) -> Finding {
        let (summary, evidence) = text.split_once('\n').unwrap_or((text, ""));
        Finding {
            file: file.into(),
            result,
            differing_cells: matches!(result, Mark::Right | Mark::Layout).then_some(0),
            first_row: None,
            first_col: None,
            causes: Vec::new(),
            summary: summary.into(),
            cause_ids: Vec::new(),
            evidence: evidence.lines().map(|line| format!("{line}\n")).collect(),
            entries: String::new(),
            doubt: "",
        }
    }

    pub(super) fn accept(&mut self, diagnosis: &Diagnosis) {
        if self.result.has_wrong_cells() {
            (self.causes, self.doubt) = (diagnosis.causes.clone(), diagnosis.doubt);
            self.cause_ids = Vec::from_iter(diagnosis.id);
        }
    }

    pub fn is_right(&self) -> bool {
        self.result == Mark::Right
    }

    /// The summary, with all the evidence.
    pub fn explanation(&self) -> String {
        let mut text = format!("{}: {}\n{}", self.file, self.summary, self.evidence);
        for (number, cause) in self.causes.iter().enumerate() {
            text += &format!("{}: {cause}\n", if number == 0 { "likely cause" } else { "or else" });
        }
        if self.causes.is_empty() && !self.doubt.is_empty() {
            text += &format!("{}\n", self.doubt);
        }
        // They would send someone whose edges are wrong to look at the rule.
        if self.causes.is_empty() || self.cause_ids == [CauseId::RuleMistake] {
            text += &self.entries;
        }
        text
    }

    /// For a terminal.
    pub fn brief_cells(&self) -> Vec<(&'static str, Cell)> {
        let summary = if self.summary == self.result.name() { "" } else { &self.summary };
        vec![
            ("file", Cell::text(&self.file)),
            ("result", Cell::text(self.result.name())),
            ("differing", Cell::count(self.differing_cells)),
            ("why", Cell::text(self.causes.first().map_or(summary, String::as_str))),
        ]
    }

    pub fn cells(&self) -> Vec<(&'static str, Cell)> {
        vec![
            ("file", Cell::text(&self.file)),
            ("result", Cell::text(self.result.name())),
            ("differing_cells", Cell::count(self.differing_cells)),
            ("first_row", Cell::count(self.first_row)),
            ("first_col", Cell::count(self.first_col)),
            ("causes", Cell::text(self.causes.join("; "))),
            ("summary", Cell::text(&self.summary)),
            ("cause_ids", Cell::text(CauseId::joined(&self.cause_ids))),
        ]
    }
}
