//! Puts a verdict into words, and shows where a grid is wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use sim_model::grid::Grid;
use sim_model::wording::count;
use sim_model::{Reference, Result};

use super::any_grid::{AnyGrid, Difference};
use super::diagnosis::Rulebook;
use super::finding::{Finding, Mark};
use super::solution::{GridChange, Solution};
use super::verdict::Verdict;
use crate::cover::TableEntry;

/// How many rows and columns are shown on each side of the first wrong cell.
const CONTEXT_ROWS: usize = 3;
const CONTEXT_COLS: usize = 10;
/// The longest list of entries of the rule's table.
const MOST_ENTRIES_SHOWN: usize = 12;

/// The finding for `file`, as yet without causes.
///
/// `most_change` is the most that any grid of the whole check changes, or `None` if none was to be stepped.
pub fn explain(
    solution: &Solution,
    most_change: Option<GridChange>,
    file: &str,
    verdict: &Verdict,
) -> Result<Finding> {
    let only_moves =
        || most_change == Some(GridChange::Position) && solution.change() == GridChange::Position;
    let (mark, text) = match verdict {
        Verdict::Right | Verdict::Unplaced if most_change == Some(GridChange::None) => {
            (Mark::Right, "right, but so is a copy of the input, which comes back unchanged".into())
        }
        Verdict::Right => (Mark::Right, "right".into()),
        Verdict::Unplaced if only_moves() => {
            let text = "the right cells, but they are the input's too, and it gives no position to show that \
                        they have moved; write one, as RLE does with `#CXRLE Pos=x,y`";
            (Mark::Position, text.into())
        }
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
        Verdict::Wrong(actual) => {
            if actual.has_size_of(&solution.expected)
                && let Some(difference) = actual.difference(&solution.expected)
            {
                return explain_wrong_cells(solution, file, actual, difference);
            }
            let bounds = actual.bounds();
            (Mark::Size, describe_wrong_size(solution, bounds.rows, bounds.cols))
        }
        Verdict::Oversized { rows, cols } => (Mark::Size, describe_wrong_size(solution, *rows, *cols)),
        Verdict::Malformed(cause) => (Mark::Malformed, format!("malformed: {cause}")),
        Verdict::Missing(cause) => (Mark::Missing, format!("missing: {cause}")),
        Verdict::Failed(how) => (Mark::Failed, format!("the program {how}")),
    };
    Ok(Finding::new(file, mark, &text))
}

fn describe_wrong_size(solution: &Solution, rows: usize, cols: usize) -> String {
    let subject = if solution.metadata().topology.is_bounded() { "it has" } else { "the live cells span" };
    let right = solution.expected.bounds();
    let found = describe_size(rows, cols);
    let wanted = describe_size(right.rows, right.cols);
    format!("the wrong size: {subject} {found}, where {wanted} would be right")
}

fn describe_size(rows: usize, cols: usize) -> String {
    format!("{} of {}", count(rows, "row"), count(cols, "cell"))
}

fn explain_wrong_cells(
    solution: &Solution,
    file: &str,
    actual: &AnyGrid,
    difference: Difference,
) -> Result<Finding> {
    let Difference { cells, row, col } = difference;
    let found = solution.rulebook.label(actual.part(row, col, 1, 1)?.cells[0]);
    let wanted = solution.rulebook.label(solution.expected.part(row, col, 1, 1)?.cells[0]);
    let all_cells = count(actual.bounds().area(), "cell");
    let differ = if cells == 1 { "differs" } else { "differ" };
    let summary = format!(
        "{cells} of {all_cells} {differ}; the first, at row {}, column {}, is `{found}` and should be `{wanted}`",
        row + 1,
        col + 1
    );
    Ok(Finding {
        differing_cells: Some(cells),
        first_row: Some(row + 1),
        first_col: Some(col + 1),
        details: side_by_side(solution, actual, row, col)?,
        wrong_entries: list_wrong_entries(solution, actual).unwrap_or_default(),
        ..Finding::new(file, Mark::Wrong, &summary)
    })
}

/// Both grids around the cell at `row`, `col`, and a map of where they differ:
///
/// ```text
///      col 1  expected   actual     differs
///      row 1  ..oO.x     ..oo.x        ^
/// ```
fn side_by_side(solution: &Solution, actual: &AnyGrid, row: usize, col: usize) -> Result<String> {
    let rulebook = &solution.rulebook;
    let rows = range_around(row, CONTEXT_ROWS, actual.bounds().rows);
    let cols = range_around(col, CONTEXT_COLS, actual.bounds().cols);
    let expected = solution.expected.part(rows.start, cols.start, rows.len(), cols.len())?;
    let actual = actual.part(rows.start, cols.start, rows.len(), cols.len())?;

    let cell_width = cell_width(rulebook);
    let pane_width = (cols.len() * cell_width).max("expected".len());
    let line = |heading: &str, left: &str, middle: &str, right: &str| {
        let padded = format!("{heading:>10}  {left:pane_width$}   {middle:pane_width$}   {right}");
        format!("{}\n", padded.trim_end())
    };

    let mut text = "\n".to_owned();
    text += &line(&format!("col {}", cols.start + 1), "expected", "actual", "differs");
    for (row_in_part, row) in rows.enumerate() {
        let mut expected_pane = String::new();
        let mut actual_pane = String::new();
        let mut marks = String::new();
        for (&wanted, &found) in expected.row(row_in_part).iter().zip(actual.row(row_in_part)) {
            expected_pane += &format!("{:>cell_width$}", rulebook.label(wanted));
            actual_pane += &format!("{:>cell_width$}", rulebook.label(found));
            marks += &format!("{:>cell_width$}", if wanted == found { " " } else { "^" });
        }
        text += &line(&format!("row {}", row + 1), &expected_pane, &actual_pane, &marks);
    }
    Ok(text + "\n")
}

/// The indices within `reach` of `middle`. Near an end of `0..len`, the range moves rather than shrinks.
fn range_around(middle: usize, reach: usize, len: usize) -> Range<usize> {
    let size = 2 * reach + 1;
    let start = middle.saturating_sub(reach).min(len.saturating_sub(size));
    start..len.min(start + size)
}

/// The characters that one cell takes. Labels that are longer than one character get a space between them.
fn cell_width(rulebook: &Rulebook) -> usize {
    let states = rulebook.metadata.rule.transition.each_state();
    let longest = states.map(|state| rulebook.label(state).chars().count()).max().unwrap_or(1);
    if longest > 1 { longest + 1 } else { 1 }
}

/// Lists the entries of the rule's table that the wrong cells should have followed, the commonest first.
/// That takes a single step on a bounded grid, under a rule that adds its neighbours up.
fn list_wrong_entries(solution: &Solution, actual: &AnyGrid) -> Option<String> {
    let edges = solution.metadata().topology;
    if solution.generations != 1 || !edges.is_bounded() {
        return None;
    }
    let transition = &solution.metadata().rule.transition;
    let table = transition.as_sum()?;
    let start: &Grid = solution.start.as_dense()?;
    let expected = solution.expected.as_dense()?;
    let actual = actual.as_dense()?;

    // A fault is an entry together with the wrong state that came of it.
    let reference = Reference { transition, edges, rows: start.rows, cols: start.cols };
    let mut times_by_fault: BTreeMap<(TableEntry, u8), usize> = BTreeMap::new();
    for (index, (&found, &wanted)) in actual.cells.iter().zip(&expected.cells).enumerate() {
        if found != wanted {
            let entry = TableEntry::of_cell(&reference, table, start, index / start.cols, index % start.cols);
            *times_by_fault.entry((entry, found)).or_default() += 1;
        }
    }
    let mut faults: Vec<_> = times_by_fault.into_iter().collect();
    faults.sort_by_key(|&(_, times)| Reverse(times));

    let mut text = "the wrong cells, by state and sum:\n".to_owned();
    for &((entry, found), times) in faults.iter().take(MOST_ENTRIES_SHOWN) {
        let state = solution.rulebook.label(entry.state);
        let sums = entry.describe_sums(table);
        let found = solution.rulebook.label(found);
        let times = count(times, "time");
        let right = solution.rulebook.label(entry.next_state(table));
        text += &format!("  `{state}` with {sums} became `{found}` {times}; the rule says `{right}`\n");
    }
    if faults.len() > MOST_ENTRIES_SHOWN {
        text += &format!("  and {} more\n", faults.len() - MOST_ENTRIES_SHOWN);
    }
    Some(text)
}
