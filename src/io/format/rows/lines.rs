//! Small questions about the lines and the words of a grid file.

use sim_model::Result;
use sim_model::grid::LONGEST_SIDE;
use sim_model::wording::quoted;

use crate::format::contents::is_separator;
use crate::text::{Line, TextWindow};

/// This many bytes at the start of a grid, the *sample*, decide how all its rows are read.
pub const SAMPLE_LEN: usize = 16 << 10;
/// The sample has at least this many rows, however long they are.
const FEWEST_SAMPLED_ROWS: usize = 3;

/// The rows of the sample, for a grid that starts at the offset `start`.
pub fn first_rows(text: TextWindow<'_>, start: usize) -> Vec<Line<'_>> {
    let mut rows = Vec::new();
    for row in text.filled_lines(start) {
        if rows.len() >= FEWEST_SAMPLED_ROWS && row.at >= start + SAMPLE_LEN {
            break;
        }
        rows.push(row);
    }
    rows
}

/// The words from the offset `start` on, across lines.
pub fn words(text: TextWindow<'_>, start: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    text.filled_lines(start).flat_map(|line| line.words(is_separator))
}

/// Whether `word` is one or more digits, and nothing else.
pub fn is_digits(word: Line) -> bool {
    !word.is_empty() && word.bytes.iter().all(u8::is_ascii_digit)
}

/// Whether `line` has only separators, as `,,,` does. That is how a spreadsheet writes an empty row.
pub fn is_empty_row(line: Line) -> bool {
    line.bytes.iter().all(is_separator)
}

/// The spaces and tabs that were trimmed from the start of `line`.
pub fn indentation<'a>(text: TextWindow<'a>, line: Line) -> &'a [u8] {
    let before = &text.bytes[..line.at];
    let len = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
    &before[before.len() - len..]
}

/// Refuses blank lines between two rows. `blanks` says how many there are above `line`.
pub fn check_no_blank_lines(text: TextWindow, line: Line, blanks: usize) -> Result<()> {
    if blanks == 0 {
        return Ok(());
    }
    let previous_row_end = text.bytes[..line.at].trim_ascii_end().len();
    let first_blank = text.lines_from(previous_row_end).nth(1).unwrap_or(line);
    Err(text.error(first_blank.at, "a blank line among the rows", "remove it; a file holds one grid"))
}

/// Reads a number of rows or columns in a header.
pub fn parse_side(text: TextWindow, word: Line) -> Result<usize> {
    if let Some(side @ 1..=LONGEST_SIDE) = word.parse() {
        return Ok(side);
    }
    let problem = format!("{} can't be a number of rows or columns", quoted(word.bytes));
    let remedy = format!("the header gives two whole numbers from 1 to {LONGEST_SIDE}");
    Err(text.error(word.at, problem, remedy))
}
