//! The labels that pandas' `to_csv` and R's `write.csv` put above the columns, and before each row.
//!
//! ```text
//! ,0,1,2
//! 0,0,1,0
//! 1,0,1,0
//! ```

use super::lines::indentation;
use super::splitting::{USUAL_SYMBOLS, word_count};
use crate::format::contents::{Separator, is_separator};
use crate::text::{Line, TextWindow};

/// The first line is compared with this many rows below it.
const ROWS_COMPARED: usize = 3;
/// With fewer columns than this, numbered rows could be the coordinates of cells.
const FEWEST_TABLE_COLUMNS: usize = 4;

/// Which labels a table has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    /// Both kinds, with an empty cell in the top-left corner.
    ColumnsAndRows,
    /// A first line of `0,1,2` and so on, up to a number that is no state.
    Columns,
    /// A first column of 0, 1, 2 and so on, up to a number that is no state.
    Rows,
}

impl Labels {
    /// Finds the labels of the table at the offset `start`, whose cells have this many `states`.
    pub fn find(text: TextWindow, start: usize, states: usize) -> Option<Labels> {
        let first_lines: Vec<Line> = text.filled_lines(start).take(states + 1).collect();
        if first_lines.len() > states && are_numbered_rows(&first_lines) {
            return Some(Labels::Rows);
        }

        let mut lines = text.filled_lines(start);
        let header = lines.next()?;
        let rows: Vec<Line> = lines.take(ROWS_COMPARED).collect();
        if rows.is_empty() {
            return None;
        }
        match after_empty_corner(text, header) {
            Some(names) if labels_columns_and_rows(names, &rows) => Some(Labels::ColumnsAndRows),
            None if labels_only_columns(header, &rows, states) => Some(Labels::Columns),
            _ => None,
        }
    }

    /// Whether the table's first line has labels, and no cells.
    pub fn include_columns(self) -> bool {
        self != Labels::Rows
    }

    /// The part of `row` that has its cells.
    pub fn strip(self, row: Line) -> Line {
        if self == Labels::Columns {
            return row;
        }
        match row.bytes.iter().position(is_separator) {
            Some(label_len) => row.after(label_len + 1),
            None => row,
        }
    }

    /// What has labels, as a message puts it.
    pub fn describe(self) -> &'static str {
        match self {
            Labels::ColumnsAndRows => "the columns and the rows",
            Labels::Columns => "the columns",
            Labels::Rows => "the rows",
        }
    }
}

/// If the first cell of `header` is empty, as in `,a,b` or `"",a,b`, returns what follows it.
fn after_empty_corner<'a>(text: TextWindow, header: Line<'a>) -> Option<Line<'a>> {
    match header.bytes {
        [b'"', b'"', b',' | b';', ..] => Some(header.after(3)),
        [b',' | b';', ..] => Some(header.after(1)),
        // A tab has been trimmed from the line.
        _ if indentation(text, header) == b"\t" => Some(header),
        _ => None,
    }
}

/// Whether `header` numbers the columns of `rows`, up to a number that can't be one of this many `states`.
fn labels_only_columns(header: Line, rows: &[Line], states: usize) -> bool {
    if !has_table_separator(header) {
        return false;
    }
    let cols = word_count(header);
    cols > states && counts_from_zero(header) && rows.iter().all(|&row| word_count(row) == cols)
}

/// Whether `names` label the columns of `rows`, and each row has an index before its cells.
fn labels_columns_and_rows(names: Line, rows: &[Line]) -> bool {
    let cols = word_count(names);
    let are_labels = counts_from_zero(names) || names.words(is_separator).all(is_name);
    are_labels && rows.iter().all(|&row| word_count(row) == cols + 1) && has_rising_index(rows)
}

/// Whether `word` can't be a cell, as `V1` can't.
fn is_name(word: Line) -> bool {
    word.bytes.iter().any(|byte| !USUAL_SYMBOLS.contains(byte) && *byte != b'"')
}

/// Whether each of `rows` starts with a whole number that is greater than the one above it.
fn has_rising_index(rows: &[Line]) -> bool {
    let mut indices = Vec::new();
    for &row in rows {
        let Some(index) = first_number(row) else { return false };
        indices.push(index);
    }
    indices.is_sorted_by(|above, below| above < below)
}

/// Whether the words of `line` are 0, 1, 2 and so on.
pub fn counts_from_zero(line: Line) -> bool {
    line.words(is_separator).enumerate().all(|(index, word)| whole_number(word) == Some(index))
}

/// Whether `rows` are those of a table, and start with 0, 1, 2 and so on.
pub fn are_numbered_rows(rows: &[Line]) -> bool {
    let are_numbered = rows.iter().enumerate().all(|(index, &row)| first_number(row) == Some(index));
    are_numbered
        && rows.iter().all(|&row| has_table_separator(row) && word_count(row) >= FEWEST_TABLE_COLUMNS)
}

/// Whether `line` has commas, semicolons or tabs, as a spreadsheet's rows do.
fn has_table_separator(line: Line) -> bool {
    Separator::in_row(line.bytes).is_some_and(|separator| separator != Separator::Space)
}

fn first_number(row: Line) -> Option<usize> {
    whole_number(row.words(is_separator).next()?)
}

/// The value of a word such as `7` or `"7"`.
fn whole_number(word: Line) -> Option<usize> {
    str::from_utf8(word.bytes).ok()?.trim_matches('"').parse().ok()
}
