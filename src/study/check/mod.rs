//! `sim check`: is a grid right, and if not, why not?

mod causes;
mod explain;
pub mod steps;
pub mod trials;
mod verdict;

use std::path::Path;

use serde::Serialize;
pub use verdict::Verdict;

use super::sheet::Cell;
use crate::engine;
use crate::error::Result;
use crate::format::Scene;
use crate::grid::Grid;
use crate::wording::path_name;

/// A starting grid, and what it must become.
pub struct Problem<'a> {
    pub scene: &'a Scene,
    pub start: Grid,
    pub generations: u64,
    pub expected: Grid,
}

/// What was found in one file. These are the fields of `--csv` and `--json`.
#[derive(Serialize)]
pub struct Finding {
    pub file: String,
    /// `right`, `wrong`, `layout`, `size`, `position`, `malformed`, `missing` or `failed`.
    pub result: &'static str,
    pub differing_cells: Option<usize>,
    /// Of the first cell that differs, from 1.
    pub first_row: Option<usize>,
    pub first_col: Option<usize>,
    /// The known mistakes that reproduce the file.
    pub causes: Vec<String>,
    pub summary: String,
    /// The summary, with all the evidence.
    #[serde(skip)]
    pub explanation: String,
}

impl<'a> Problem<'a> {
    pub fn solve(scene: &'a Scene, start: Grid, generations: u64) -> Result<Problem<'a>> {
        let expected = engine::run(&scene.rule.table, scene.space, start.clone(), generations)?;
        Ok(Problem { scene, start, generations, expected })
    }

    pub fn examine(&self, path: &Path) -> Result<Finding> {
        self.explain(path_name(path), Verdict::of(self.scene, &self.expected, path)?)
    }
}

impl Finding {
    pub fn is_right(&self) -> bool {
        self.result == "right"
    }

    /// For a terminal.
    pub fn brief_cells(&self) -> Vec<(&'static str, Cell)> {
        let summary = if self.summary == self.result { "" } else { &self.summary };
        vec![
            ("file", Cell::text(&self.file)),
            ("result", Cell::text(self.result)),
            ("differing", Cell::count(self.differing_cells)),
            ("why", Cell::text(self.causes.first().map_or(summary, String::as_str))),
        ]
    }

    pub fn cells(&self) -> Vec<(&'static str, Cell)> {
        vec![
            ("file", Cell::text(&self.file)),
            ("result", Cell::text(self.result)),
            ("differing_cells", Cell::count(self.differing_cells)),
            ("first_row", Cell::count(self.first_row)),
            ("first_col", Cell::count(self.first_col)),
            ("causes", Cell::text(self.causes.join("; "))),
            ("summary", Cell::text(&self.summary)),
        ]
    }
}
