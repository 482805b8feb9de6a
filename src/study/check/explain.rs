//! Puts a verdict into words, with the evidence.

use std::collections::BTreeMap;

use sim_worker::model::{Neighborhood, Reference};

use super::diagnosis::Problem;
use super::finding::{Finding, Mark};
use super::verdict::Verdict;
use crate::grid::Grid;
use crate::wording::count;

/// The finding has no causes yet.
pub fn explain(problem: &Problem, file: &str, verdict: &Verdict) -> Finding {
    let (result, text) = match verdict {
        Verdict::Right => (Mark::Right, "right".into()),
        Verdict::Unplaced => {
            (Mark::Right, "the right cells; it gives no position, so that was not checked".into())
        }
        Verdict::Layout(how) => (Mark::Layout, format!("the right cells in the wrong layout: {how}")),
        Verdict::Malformed(cause) => (Mark::Malformed, format!("malformed: {cause}")),
        Verdict::Missing(cause) => (Mark::Missing, format!("missing: {cause}")),
        Verdict::Failed(how) => (Mark::Failed, format!("the program {how}")),
        Verdict::Wrong(actual) => return explain_grid(problem, file, actual),
    };
    Finding::new(file, result, &text)
}

fn explain_grid(problem: &Problem, file: &str, actual: &Grid) -> Finding {
    let (expected, is_bounded) = (&problem.expected, problem.metadata().topology.is_bounded());
    if (actual.rows, actual.cols) != (expected.rows, expected.cols) {
        let what = if is_bounded { "it has" } else { "the live cells span" };
        let size = |grid: &Grid| format!("{} of {}", count(grid.rows, "row"), count(grid.cols, "cell"));
        let text =
            format!("the wrong size: {what} {}, where {} would be right", size(actual), size(expected));
        return Finding::new(file, Mark::Size, &text);
    }
    let differs = || actual.cells.iter().zip(&expected.cells).map(|(actual, expected)| actual != expected);
    let Some(first) = differs().position(|differs| differs) else {
        let (found, wanted) = (actual.origin, expected.origin);
        let text = format!(
            "the right cells at {}, {}, and they should be at {}, {}",
            found.x, found.y, wanted.x, wanted.y
        );
        return Finding::new(file, Mark::Position, &text);
    };
    let (differing, row, col) =
        (differs().filter(|&differs| differs).count(), first / actual.cols, first % actual.cols);
    let [found, wanted] = [actual, expected].map(|grid| problem.rulebook.label(grid.cells[first]));
    let summary = format!(
        "{differing} of {} {}; the first, at row {}, column {}, is `{found}` and should be `{wanted}`",
        count(actual.cells.len(), "cell"),
        if differing == 1 { "differs" } else { "differ" },
        row + 1,
        col + 1
    );
    Finding {
        differing_cells: Some(differing),
        first_row: Some(row + 1),
        first_col: Some(col + 1),
        evidence: side_by_side(problem, actual, row, col),
        entries: if problem.generations == 1 && is_bounded {
            faulty_entries(problem, actual)
        } else {
            String::new()
        },
        ..Finding::new(file, Mark::Wrong, &summary)
    }
}

/// Both grids around a cell, and a map of where they differ.
fn side_by_side(problem: &Problem, actual: &Grid, row: usize, col: usize) -> String {
    let around = |middle: usize, reach: usize, len: usize| {
        let start = middle.saturating_sub(reach).min(len.saturating_sub(2 * reach + 1));
        start..len.min(start + 2 * reach + 1)
    };
    let (rows, cols) = (around(row, 3, actual.rows), around(col, 10, actual.cols));
    let cell_width = problem
        .metadata()
        .rule
        .transition
        .each_state()
        .map(|state| problem.rulebook.label(state).len())
        .max()
        .filter(|&len| len > 1)
        .map_or(1, |len| len + 1);
    let width = (cols.len() * cell_width).max("expected".len());
    let line = |head: &str, panes: [String; 3]| {
        format!("{head:>10}  {:width$}   {:width$}   {}", panes[0], panes[1], panes[2]).trim_end().to_owned()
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
        let (wanted, found) = (problem.expected.row(row), actual.row(row));
        let marks = pane(&|col| if wanted[col] == found[col] { " " } else { "^" }.into());
        text += &line(
            &format!("row {}", row + 1),
            [
                pane(&|col| problem.rulebook.label(wanted[col])),
                pane(&|col| problem.rulebook.label(found[col])),
                marks,
            ],
        );
    }
    text + "\n"
}

/// The entries of the rule's table that the wrong cells of one step should have followed, commonest first.
fn faulty_entries(problem: &Problem, actual: &Grid) -> String {
    const MOST_SHOWN: usize = 12;
    let (transition, Grid { rows, cols, cells, .. }) = (&problem.metadata().rule.transition, &problem.start);
    let Some(table) = transition.as_sum() else { return String::new() };
    let reference =
        Reference { transition, edges: problem.metadata().topology.edges(), rows: *rows, cols: *cols };
    let mut faults = BTreeMap::new();
    for at in (0..cells.len()).filter(|&at| actual.cells[at] != problem.expected.cells[at]) {
        *faults
            .entry((cells[at], reference.sums(table, cells, at / cols, at % cols), actual.cells[at]))
            .or_insert(0usize) += 1;
    }
    let mut faults: Vec<_> = faults.into_iter().collect();
    faults.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    let mut text = "the wrong cells, by state and sum:\n".to_owned();
    for &((state, (sum, outer), became), times) in faults.iter().take(MOST_SHOWN) {
        let [right, state, became] =
            [table.next(state, sum, outer), state, became].map(|state| problem.rulebook.label(state));
        let outer = if table.neighborhood() == Neighborhood::FiveByFive {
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
