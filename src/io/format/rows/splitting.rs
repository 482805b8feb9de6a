//! Splits a line into cells of one character each.
//!
//! The cells stand side by side, as in `.oO`, or every one of them alone, as in `0, 1, 0` or `"0";"1"`.

use sim_model::{Error, Result};

use crate::format::contents::is_separator;
use crate::text::{Line, TextWindow, is_continuation_byte};

/// The symbols that most grids have.
pub const USUAL_SYMBOLS: &[u8] = b".oOxX01*#-+";
/// The usual symbols that can't be the start of a comment.
pub const UNMISTAKABLE_SYMBOLS: &[u8] = b".oOxX01*";
/// The remedy for a grid that leaves cells out.
pub const FILL_IN_DEAD_CELLS: &str =
    "write every dead cell, as `0` or `.`; in a spreadsheet, fill the empty ones";

/// Whether `byte` is a *filler*, which may stand in a row without being a cell: a separator or a quote.
pub fn is_filler(byte: &u8) -> bool {
    is_separator(byte) || *byte == b'"'
}

/// How many words the separators split `line` into.
pub fn word_count(line: Line) -> usize {
    line.words(is_separator).count()
}

/// Calls `visit` with the offset and the first byte of each cell of a trimmed line.
pub fn each_cell(text: TextWindow, line: Line, mut visit: impl FnMut(usize, u8)) -> Result<()> {
    if let Some(first_separator) = line.bytes.iter().position(is_separator) {
        return each_separated_cell(text, line, line.at + first_separator, visit);
    }
    for (index, &byte) in line.bytes.iter().enumerate() {
        if !continues_a_character(line, index) {
            visit(line.at + index, byte);
        }
    }
    Ok(())
}

/// As [`each_cell`], for a line that has a separator at the offset `first_separator`.
fn each_separated_cell(
    text: TextWindow,
    line: Line,
    first_separator: usize,
    mut visit: impl FnMut(usize, u8),
) -> Result<()> {
    let mut separators = SeparatorCheck::at_start_of_row();
    let mut needs_separator = false;
    let mut rest = line;
    while let [byte, following @ ..] = rest.bytes {
        if is_separator(byte) {
            separators.pass_separator(text, rest)?;
            needs_separator = false;
        } else if !byte.is_ascii() && continues_a_character(line, rest.at - line.at) {
            // The cell was visited at its first byte.
        } else if needs_separator {
            return Err(grouped_cells(text, first_separator));
        } else {
            match (byte, following) {
                (b'"', [symbol, b'"', ..]) if !is_separator(symbol) => {
                    visit(rest.at + 1, *symbol);
                    rest = rest.after(2);
                }
                _ => visit(rest.at, *byte),
            }
            separators.pass_cell();
            needs_separator = true;
        }
        rest = rest.after(1);
    }
    Ok(())
}

/// Whether the byte at `index` in `line` belongs to a UTF-8 character that started before it.
#[inline]
fn continues_a_character(line: Line, index: usize) -> bool {
    is_continuation_byte(line.bytes[index]) && index > 0 && !line.bytes[index - 1].is_ascii()
}

/// The error for a row such as `0110 1001`, which has separators between only some of its cells.
fn grouped_cells(text: TextWindow, separator_at: usize) -> Error {
    let problem = format!("{} splits this row into groups of cells", text.found(separator_at));
    let remedy = "put one row on each line, with separators between all of its cells or none";
    text.error(separator_at, problem, remedy)
}

/// The error for an empty cell before the separator at the offset `at`.
pub fn missing_cell(text: TextWindow, at: usize) -> Error {
    let separator = if text.bytes[at] == b'\t' { "a tab".into() } else { text.found(at) };
    text.error(at, format!("a cell is missing before {separator}"), FILL_IN_DEAD_CELLS)
}

/// Follows the separators of a row. It refuses a missing cell, as in `0,,1`, and a mix, as in `0,5;1,0`.
///
/// A *delimiter* here is a comma or a semicolon. Spaces may stand anywhere, in any number.
pub struct SeparatorCheck {
    has_delimiter_since_cell: bool,
    has_tab_since_cell: bool,
    /// The first delimiter in the row.
    row_delimiter: Option<u8>,
}

impl SeparatorCheck {
    /// The start of a row counts as a separator, so that `,0,1` lacks its first cell.
    pub fn at_start_of_row() -> SeparatorCheck {
        SeparatorCheck { has_delimiter_since_cell: true, has_tab_since_cell: true, row_delimiter: None }
    }

    pub fn pass_cell(&mut self) {
        self.has_delimiter_since_cell = false;
        self.has_tab_since_cell = false;
    }

    /// Checks the separator with which the `rest` of the row starts.
    #[inline]
    pub fn pass_separator(&mut self, text: TextWindow, rest: Line) -> Result<()> {
        let separator = rest.bytes[0];
        let is_second = match separator {
            b' ' => return Ok(()),
            b'\t' => std::mem::replace(&mut self.has_tab_since_cell, true),
            _ => std::mem::replace(&mut self.has_delimiter_since_cell, true),
        };
        if is_second {
            return Err(missing_cell(text, rest.at));
        }
        // The delimiter that ends a row may be another, as in `0,1,0;`.
        let is_inner_delimiter = separator != b'\t' && rest.len() > 1;
        if is_inner_delimiter && *self.row_delimiter.get_or_insert(separator) != separator {
            let remedy = "put one row on each line, with whole numbers and one kind of separator";
            return Err(text.error(rest.at, "this row has both commas and semicolons", remedy));
        }
        Ok(())
    }
}

/// How many cells `line` has, or `None` if it can't be a row.
pub fn row_width(line: Line) -> Option<usize> {
    // An error is thrown away here. Without the lines above, it is cheap to make.
    let alone = TextWindow::of_line(line);
    let mut cells = 0;
    each_cell(alone, Line { at: 0, bytes: line.bytes }, |_, _| cells += 1).ok()?;
    Some(cells)
}

/// The offset in the text of the cell in column `col` of a row.
pub fn cell_offset(text: TextWindow, line: Line, col: usize) -> Option<usize> {
    let mut cells_passed = 0;
    let mut offset = None;
    let visit = |at, _| {
        if cells_passed == col {
            offset = Some(at);
        }
        cells_passed += 1;
    };
    each_cell(text, line, visit).ok()?;
    offset
}

/// If `line` is cells followed by a *remark*, as in `.oO // first row` or `0,1,0,top`, returns how many bytes
/// come before the remark.
pub fn remark_start(line: Line, is_symbol: impl Fn(u8) -> bool) -> Option<usize> {
    let mut len = line.leading(|byte| is_symbol(*byte) || is_filler(byte)).len();
    if len == 0 || len == line.len() {
        return None;
    }
    // A word may start with a letter that is a symbol, as `one` does. Then go back to the word's start.
    if line.bytes[len - 1].is_ascii_alphanumeric() && line.bytes[len].is_ascii_alphanumeric() {
        len = line.bytes[..len].iter().rposition(is_filler)? + 1;
    }

    let (cells, remark) = line.bytes.split_at(len);
    let has_a_cell = !cells.iter().all(is_filler);
    let has_a_word = remark.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    // In `0,nan,1` the word is a damaged cell, as more cells follow it.
    let has_cells_after = remark.last().is_some_and(|&last| is_symbol(last)) && !remark.contains(&b' ');
    if has_a_cell && has_a_word && !has_cells_after { Some(len) } else { None }
}
