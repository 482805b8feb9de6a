//! Puts a verdict into words, with the evidence.

use std::collections::BTreeMap;

use sim_worker::reference::Reference;
use sim_worker::table::Window;

use super::{Finding, Problem, Verdict};
use crate::error::Result;
use crate::format::Space;
use crate::grid::Grid;
use crate::wording::count;

impl Problem<'_> {
    pub(super) fn explain(&self, file: String, verdict: Verdict) -> Result<Finding> {
        let plain = |result, text: String| Finding {
            explanation: format!("{file}: {text}\n"),
            summary: text.lines().next().unwrap_or_default().to_owned(),
            file: file.clone(),
            result,
            differing_cells: matches!(result, "right" | "layout").then_some(0),
            first_row: None,
            first_col: None,
            causes: Vec::new(),
        };
        let actual = match verdict {
            Verdict::Right => return Ok(plain("right", "right".into())),
            Verdict::Unplaced => {
                return Ok(plain(
                    "right",
                    "the right cells; it gives no position, so that was not checked".into(),
                ));
            }
            Verdict::Layout(how) => {
                return Ok(plain("layout", format!("the right cells in the wrong layout: {how}")));
            }
            Verdict::Malformed(cause) => return Ok(plain("malformed", format!("malformed: {cause}"))),
            Verdict::Missing(cause) => return Ok(plain("missing", format!("missing: {cause}"))),
            Verdict::Failed(how) => return Ok(plain("failed", format!("the program {how}"))),
            Verdict::Wrong(actual) => actual,
        };
        let (expected, is_plane) = (&self.expected, self.scene.space == Space::Plane);
        let mut finding = if (actual.rows, actual.cols) != (expected.rows, expected.cols) {
            let what = if is_plane { "the live cells span" } else { "it has" };
            let size = |grid: &Grid| format!("{} of {}", count(grid.rows, "row"), count(grid.cols, "cell"));
            plain(
                "size",
                format!("the wrong size: {what} {}, where {} would be right", size(&actual), size(expected)),
            )
        } else if let Some(first) =
            actual.cells.iter().zip(&expected.cells).position(|(actual, expected)| actual != expected)
        {
            let differing = actual
                .cells
                .iter()
                .zip(&expected.cells)
                .filter(|(actual, expected)| actual != expected)
                .count();
            let (row, col) = (first / actual.cols, first % actual.cols);
            let (found, wanted) = (self.label(actual.cells[first]), self.label(expected.cells[first]));
            let summary = format!(
                "{differing} of {} {}; the first, at row {}, column {}, is `{found}` and should be `{wanted}`",
                count(actual.cells.len(), "cell"),
                if differing == 1 { "differs" } else { "differ" },
                row + 1,
                col + 1
            );
            let mut finding = plain("wrong", summary);
            (finding.differing_cells, finding.first_row, finding.first_col) =
                (Some(differing), Some(row + 1), Some(col + 1));
            finding.explanation += &self.side_by_side(&actual, row, col);
            finding
        } else {
            let (found, wanted) = (actual.origin, expected.origin);
            plain(
                "position",
                format!(
                    "the right cells at {}, {}, and they should be at {}, {}",
                    found.x, found.y, wanted.x, wanted.y
                ),
            )
        };
        let causes = self.causes(&actual)?;
        for (cause, number) in causes.found.iter().zip(0..) {
            finding.explanation +=
                &format!("{}: {cause}\n", if number == 0 { "likely cause" } else { "or else" });
        }
        if causes.found.is_empty() {
            finding.explanation += &format!(
                "no known mistake reproduces it{}\n",
                causes.untried.map(|what| format!(" ({what})")).unwrap_or_default()
            );
        }
        if finding.result == "wrong" && self.generations == 1 && !is_plane {
            finding.explanation += &self.faulty_entries(&actual);
        }
        Ok(Finding { causes: causes.found, ..finding })
    }

    fn label(&self, state: u8) -> String {
        let symbols =
            crate::format::fixed_width(self.scene.format, self.scene, 1, 1).map(|(_, symbols)| symbols);
        symbols.map_or_else(
            || self.scene.rule.state_label(state),
            |symbols| char::from(symbols[usize::from(state)]).into(),
        )
    }

    /// Both grids around a cell, and a map of where they differ.
    fn side_by_side(&self, actual: &Grid, row: usize, col: usize) -> String {
        let around = |middle: usize, reach: usize, len: usize| {
            let start = middle.saturating_sub(reach).min(len.saturating_sub(2 * reach + 1));
            start..len.min(start + 2 * reach + 1)
        };
        let (rows, cols) = (around(row, 3, actual.rows), around(col, 10, actual.cols));
        let cell_width = self
            .scene
            .rule
            .table
            .each_state()
            .map(|state| self.label(state).len())
            .max()
            .filter(|&len| len > 1)
            .map_or(1, |len| len + 1);
        let width = (cols.len() * cell_width).max("expected".len());
        let line = |head: &str, panes: [String; 3]| {
            format!("{head:>10}  {:width$}   {:width$}   {}", panes[0], panes[1], panes[2])
                .trim_end()
                .to_owned()
                + "\n"
        };
        let mut text = format!(
            "\n{}",
            line(&format!("col {}", cols.start + 1), ["expected", "actual", "differs"].map(String::from))
        );
        for row in rows {
            let pane = |cell: &dyn Fn(usize) -> String| {
                cols.clone().map(|col| format!("{:>cell_width$}", cell(col))).collect()
            };
            let (wanted, found) = (self.expected.row(row), actual.row(row));
            let marks = pane(&|col| if wanted[col] == found[col] { " " } else { "^" }.into());
            text += &line(
                &format!("row {}", row + 1),
                [pane(&|col| self.label(wanted[col])), pane(&|col| self.label(found[col])), marks],
            );
        }
        text + "\n"
    }

    /// The entries of the rule's table that one wrong step got wrong, commonest first.
    fn faulty_entries(&self, actual: &Grid) -> String {
        const MOST_SHOWN: usize = 12;
        let (table, Grid { rows, cols, cells, .. }) = (&self.scene.rule.table, &self.start);
        let reference = Reference { table, edges: self.scene.space.edges(), rows: *rows, cols: *cols };
        let mut faults = BTreeMap::new();
        for at in (0..cells.len()).filter(|&at| actual.cells[at] != self.expected.cells[at]) {
            *faults
                .entry((cells[at], reference.neighbors(cells, at / cols, at % cols), actual.cells[at]))
                .or_insert(0usize) += 1;
        }
        let mut faults: Vec<_> = faults.into_iter().collect();
        faults.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
        let mut text = "the table entries at fault:\n".to_owned();
        for &((state, (sum, outer), became), times) in faults.iter().take(MOST_SHOWN) {
            let [right, state, became] =
                [table.next(state, sum, outer), state, became].map(|state| self.label(state));
            let outer = if table.window() == Window::FiveByFive {
                format!(" and outer {outer:+}")
            } else {
                String::new()
            };
            text += &format!(
                "  `{state}` with sum {sum:+}{outer} became `{became}` {}; the rule says `{right}`\n",
                count(times, "time")
            );
        }
        if faults.len() > MOST_SHOWN {
            text += &format!("  and {} more\n", faults.len() - MOST_SHOWN);
        }
        text
    }
}
