//! The labels that pandas' `to_csv` and R's `write.csv` put above the columns, and before each row.
//!
//! ```text
//! ,0,1,2
//! 0,0,1,0
//! 1,0,1,0
//! ```

use super::row_text::{USUAL_SYMBOLS, indentation};
use super::separator::{Separator, is_separator};
use crate::text::{Line, Window};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    ColumnsAndRows,
    /// The line `0,1,2` and so on, up to a number that is no state.
    Columns,
    /// A first column of 0, 1, 2 and so on, up to a number that is no state.
    Rows,
}

fn whole_number(word: Line) -> Option<usize> {
    str::from_utf8(word.bytes).ok()?.trim_matches('"').parse().ok()
}

/// How many numbers `line` has, if they are 0, 1, 2 and so on.
pub fn counts_from_zero(line: Line) -> Option<usize> {
    let numbers = line.words(is_separator).map(whole_number);
    numbers.clone().zip(0..).all(|(number, nth)| number == Some(nth)).then(|| numbers.count())
}

/// How many `rows` there are, if they are those of a table and start with 0, 1, 2 and so on.
pub fn numbered_rows(rows: &[Line]) -> Option<usize> {
    // With fewer columns, they could be the places of cells.
    let is_table = |row: &Line| {
        Separator::in_row(row.bytes) != Some(Separator::Space) && row.words(is_separator).nth(3).is_some()
    };
    let is_numbered =
        |(nth, row): (usize, &Line)| row.words(is_separator).next().and_then(whole_number) == Some(nth);
    (rows.iter().enumerate().all(is_numbered) && rows.iter().all(is_table)).then_some(rows.len())
}

impl Labels {
    /// Those of the table at `start`, whose cells have so many `states`.
    pub fn find(text: Window, start: usize, states: usize) -> Option<Labels> {
        if numbered_rows(&Vec::from_iter(text.filled_lines(start).take(states + 1))) > Some(states) {
            return Some(Labels::Rows);
        }
        let mut lines = text.filled_lines(start);
        let (header, rows) = (lines.next()?, Vec::from_iter(lines.take(3)));
        let (has_empty_corner, names) = match header.bytes {
            [b'"', b'"', b',' | b';', ..] => (true, header.after(3)),
            [b',' | b';', ..] => (true, header.after(1)),
            _ => (indentation(text, header) == b"\t", header),
        };
        if !header.bytes.iter().any(is_separator) && !has_empty_corner {
            return None;
        }
        let cols = names.words(is_separator).count();
        let has_width =
            |width| !rows.is_empty() && rows.iter().all(|row| row.words(is_separator).count() == width);
        if has_width(cols) {
            let is_table = Separator::in_row(header.bytes) != Some(Separator::Space);
            let is_no_row = cols > states && counts_from_zero(names).is_some();
            return (is_table && is_no_row && !has_empty_corner).then_some(Labels::Columns);
        }
        let is_name =
            |word: Line| word.bytes.iter().any(|byte| !USUAL_SYMBOLS.contains(byte) && *byte != b'"');
        let has_names = counts_from_zero(names).is_some() || names.words(is_separator).all(is_name);
        let index: Option<Vec<usize>> =
            rows.iter().map(|row| whole_number(row.words(is_separator).next()?)).collect();
        let has_index = index.is_some_and(|index| index.is_sorted_by(|above, below| above < below));
        (has_empty_corner && has_width(cols + 1) && has_names && has_index).then_some(Labels::ColumnsAndRows)
    }

    /// The cells of `row`.
    pub fn strip(self, row: Line) -> Line {
        match row.bytes.iter().position(is_separator) {
            Some(label_len) if self != Labels::Columns => row.after(label_len + 1),
            _ => row,
        }
    }
}
