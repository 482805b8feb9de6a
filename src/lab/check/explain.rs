//! Puts a verdict into words, with the evidence.

use std::collections::BTreeMap;

use sim_model::grid::Grid;
use sim_model::transition::Neighborhood;
use sim_model::wording::count;
use sim_model::{Reference, Result};

use super::any_grid::{AnyGrid, Difference};
use super::finding::{Finding, Mark};
use super::solution::{Change, Solution};
use super::verdict::Verdict;

/// `change` is the most that any of the check's grids changes, or `None` if none was to be stepped. The finding
/// has no causes yet.
pub fn explain(
    solution: &Solution,
    change: Option<Change>,
    file: &str,
    verdict: &Verdict,
) -> Result<Finding> {
    let (result, text) = match verdict {
        Verdict::Right | Verdict::Unplaced if change == Some(Change::None) => {
            (Mark::Right, "right, but so is a copy of the input, which comes back unchanged".into())
        }
        Verdict::Unplaced if change == Some(Change::Position) && solution.change() == Change::Position => {
            let text = "the right cells, but they are the input's too, and it gives no position to show that \
                        they have moved; write one, as RLE does with `#CXRLE Pos=x,y`";
            (Mark::Position, text.into())
        }
        Verdict::Right => (Mark::Right, "right".into()),
        Verdict::Unplaced => {
            (Mark::Right, "the right cells; it gives no position, so that was not checked".into())
        }
        Verdict::Layout(how) => (Mark::Layout, format!("the right cells in the wrong layout: {how}")),
        Verdict::Misplaced(found) => {
            let wanted = solution.expected.bounds().origin;
            let text = format!(
                "the right cells at {}, {}, and they should be at {}, {}",
                found.x, found.y, wanted.x, wanted.y
            );
            (Mark::Position, text)
        }
        Verdict::Oversized(rows, cols) => (Mark::Size, wrong_size(solution, (*rows, *cols))),
        Verdict::Malformed(cause) => (Mark::Malformed, format!("malformed: {cause}")),
        Verdict::Missing(cause) => (Mark::Missing, format!("missing: {cause}")),
        Verdict::Failed(how) => (Mark::Failed, format!("the program {how}")),
        Verdict::Wrong(actual) => {
            let has_right_size = actual.size() == solution.expected.size();
            match has_right_size.then(|| actual.difference(&solution.expected)).flatten() {
                Some(difference) => return explain_cells(solution, file, actual, difference),
                None => (Mark::Size, wrong_size(solution, actual.size())),
            }
        }
    };
    Ok(Finding::new(file, result, &text))
}

fn wrong_size(solution: &Solution, actual: (usize, usize)) -> String {
    let what = if solution.metadata().topology.is_bounded() { "it has" } else { "the live cells span" };
    let size = |(rows, cols): (usize, usize)| format!("{} of {}", count(rows, "row"), count(cols, "cell"));
    format!(
        "the wrong size: {what} {}, where {} would be right",
        size(actual),
        size(solution.expected.size())
    )
}

fn explain_cells(
    solution: &Solution,
    file: &str,
    actual: &AnyGrid,
    difference: Difference,
) -> Result<Finding> {
    let Difference { cells: differing, row, col } = difference;
    let label =
        |grid: &AnyGrid| grid.part((row, col), 1, 1).map(|cell| solution.rulebook.label(cell.cells[0]));
    let (found, wanted) = (label(actual)?, label(&solution.expected)?);
    let summary = format!(
        "{differing} of {} {}; the first, at row {}, column {}, is `{found}` and should be `{wanted}`",
        count(actual.bounds().area(), "cell"),
        if differing == 1 { "differs" } else { "differ" },
        row + 1,
        col + 1
    );
    let entries = match (solution.start.as_dense(), solution.expected.as_dense(), actual.as_dense()) {
        (Some(start), Some(expected), Some(actual))
            if solution.generations == 1 && solution.metadata().topology.is_bounded() =>
        {
            faulty_entries(solution, start, expected, actual)
        }
        _ => String::new(),
    };
    Ok(Finding {
        differing_cells: Some(differing),
        first_row: Some(row + 1),
        first_col: Some(col + 1),
        evidence: side_by_side(solution, actual, row, col)?,
        entries,
        ..Finding::new(file, Mark::Wrong, &summary)
    })
}

/// Both grids around a cell, and a map of where they differ.
fn side_by_side(solution: &Solution, actual: &AnyGrid, row: usize, col: usize) -> Result<String> {
    let around = |middle: usize, reach: usize, len: usize| {
        let start = middle.saturating_sub(reach).min(len.saturating_sub(2 * reach + 1));
        start..len.min(start + 2 * reach + 1)
    };
    let (rows, cols) = (around(row, 3, actual.size().0), around(col, 10, actual.size().1));
    let part = |grid: &AnyGrid| grid.part((rows.start, cols.start), rows.len(), cols.len());
    let (expected, actual) = (part(&solution.expected)?, part(actual)?);
    let cell_width = solution
        .metadata()
        .rule
        .transition
        .each_state()
        .map(|state| solution.rulebook.label(state).chars().count())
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
    for (row, (wanted, found)) in rows.zip(expected.each_row().zip(actual.each_row())) {
        let pane = |cell: &dyn Fn(usize) -> String| {
            (0..cols.len()).map(|col| format!("{:>cell_width$}", cell(col))).collect()
        };
        let marks = pane(&|col| if wanted[col] == found[col] { " " } else { "^" }.into());
        text += &line(
            &format!("row {}", row + 1),
            [
                pane(&|col| solution.rulebook.label(wanted[col])),
                pane(&|col| solution.rulebook.label(found[col])),
                marks,
            ],
        );
    }
    Ok(text + "\n")
}

/// The entries of the rule's table that the wrong cells of one step should have followed, commonest first.
fn faulty_entries(solution: &Solution, start: &Grid, expected: &Grid, actual: &Grid) -> String {
    const MOST_SHOWN: usize = 12;
    let (transition, Grid { rows, cols, cells, .. }) = (&solution.metadata().rule.transition, start);
    let Some(table) = transition.as_sum() else { return String::new() };
    let reference =
        Reference { transition, edges: solution.metadata().topology.as_bounded(), rows: *rows, cols: *cols };
    let mut faults = BTreeMap::new();
    for at in (0..cells.len()).filter(|&at| actual.cells[at] != expected.cells[at]) {
        *faults
            .entry((cells[at], reference.sums(table, cells, at / cols, at % cols), actual.cells[at]))
            .or_insert(0usize) += 1;
    }
    let mut faults: Vec<_> = faults.into_iter().collect();
    faults.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    let mut text = "the wrong cells, by state and sum:\n".to_owned();
    for &((state, (sum, outer), became), times) in faults.iter().take(MOST_SHOWN) {
        let [right, state, became] =
            [table.next(state, sum, outer), state, became].map(|state| solution.rulebook.label(state));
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
