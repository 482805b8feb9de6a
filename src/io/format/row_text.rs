//! The cells, the numbers and the remarks in a line of text.

use sim_model::grid::LONGEST_SIDE;
use sim_model::wording::quoted;
use sim_model::{Error, Result};

use super::separator::is_separator;
use crate::text::{Line, Text, Window};

/// So many bytes at the start of a file decide how its rows are read.
pub const SAMPLE: usize = 16 << 10;
/// The symbols that most grids have.
pub const USUAL_SYMBOLS: &[u8] = b".oOxX01*#-+";
/// Those of them that start no comment.
pub const UNMISTAKABLE_SYMBOLS: &[u8] = b".oOxX01*";
pub const FILL_IN_DEAD_CELLS: &str =
    "write every dead cell, as `0` or `.`; in a spreadsheet, fill the empty ones";

/// The rows from `start` on that lie in the sample, and at least three.
pub fn first_rows(text: Window<'_>, start: usize) -> Vec<Line<'_>> {
    let rows = text.filled_lines(start).zip(0..);
    rows.take_while(|(row, nth)| *nth < 3 || row.at < start + SAMPLE).map(|(row, _)| row).collect()
}

/// Whether it may stand in a row without being a cell.
pub fn is_filler(byte: &u8) -> bool {
    is_separator(byte) || *byte == b'"'
}

/// Whether a line that isn't blank is a spreadsheet's way to write one, as `,,,` is.
pub fn is_empty_row(line: &Line) -> bool {
    line.bytes.iter().all(is_separator)
}

/// The white space that was trimmed from the start of `line`.
pub fn indentation<'a>(text: Window<'a>, line: Line) -> &'a [u8] {
    let before = &text.bytes[..line.at];
    &before[before.len() - before.iter().rev().take_while(|byte| b" \t".contains(byte)).count()..]
}

/// Follows the separators of a row, to find the cells that are missing between them.
pub struct Gaps {
    /// Whether a comma or a semicolon, and whether a tab, has come since the last cell.
    has_mark: bool,
    has_tab: bool,
    /// The comma or the semicolon that the row has had.
    mark: Option<u8>,
}

impl Gaps {
    pub fn at_start() -> Gaps {
        Gaps { has_mark: true, has_tab: true, mark: None }
    }

    pub fn pass_cell(&mut self) {
        (self.has_mark, self.has_tab) = (false, false);
    }

    /// `rest` starts with the separator.
    pub fn pass_separator(&mut self, text: Window, rest: Line) -> Result<()> {
        let separator = rest.bytes[0];
        let is_second = match separator {
            b' ' => return Ok(()),
            b'\t' => std::mem::replace(&mut self.has_tab, true),
            _ => std::mem::replace(&mut self.has_mark, true),
        };
        if is_second {
            return Err(missing_cell(text, rest.at));
        }
        let is_inner_mark = separator != b'\t' && rest.bytes.len() > 1;
        if is_inner_mark && *self.mark.get_or_insert(separator) != separator {
            let remedy = "put one row on each line, with whole numbers and one kind of separator";
            return Err(text.error(rest.at, "this row has both commas and semicolons", remedy));
        }
        Ok(())
    }
}

/// Of the empty cell before the separator at `at`.
pub fn missing_cell(text: Window, at: usize) -> Error {
    let separator = if text.bytes[at] == b'\t' { "a tab".into() } else { text.found(at) };
    text.error(at, format!("a cell is missing before {separator}"), FILL_IN_DEAD_CELLS)
}

/// Shows `visit` the place and the first byte of each cell of a trimmed line. A cell is one character. The
/// cells stand side by side, or every one of them alone, and then perhaps in quotes.
pub fn each_cell(text: Window, line: Line, mut visit: impl FnMut(usize, u8)) -> Result<()> {
    let continues_character = |at: usize| {
        let nth = at - line.at;
        line.bytes[nth] & 0xc0 == 0x80 && nth > 0 && !line.bytes[nth - 1].is_ascii()
    };
    let Some(gap) = line.bytes.iter().position(is_separator).map(|gap| line.at + gap) else {
        let cells = (line.at..).zip(line.bytes).filter(|&(at, _)| !continues_character(at));
        cells.for_each(|(at, &symbol)| visit(at, symbol));
        return Ok(());
    };
    let (mut rest, mut in_cell, mut gaps) = (line, false, Gaps::at_start());
    while let [byte, after @ ..] = rest.bytes {
        match (byte, after) {
            _ if is_separator(byte) => {
                gaps.pass_separator(text, rest)?;
                in_cell = false;
            }
            (0x80.., _) if continues_character(rest.at) => {}
            _ if in_cell => {
                let problem = format!("{} splits this row into groups of cells", text.found(gap));
                let remedy = "put one row on each line, with separators between all of its cells or none";
                return Err(text.error(gap, problem, remedy));
            }
            (b'"', [symbol, b'"', ..]) if !is_separator(symbol) => {
                visit(rest.at + 1, *symbol);
                gaps.pass_cell();
                (rest, in_cell) = (rest.after(2), true);
            }
            _ => {
                visit(rest.at, *byte);
                gaps.pass_cell();
                in_cell = true;
            }
        }
        rest = rest.after(1);
    }
    Ok(())
}

/// How many cells a line has, if it could be a row.
pub fn width(text: Window, line: Line) -> Option<usize> {
    // Without the lines above it, a failure is cheap to place.
    let alone = Window::first(Text { name: text.name, bytes: line.bytes }, true);
    let mut cells = 0;
    each_cell(alone, Line { at: 0, ..line }, |_, _| cells += 1).ok().map(|()| cells)
}

/// Where the cell in column `col` of a row stands in the text.
pub fn place_of(text: Window, line: Line, col: usize) -> Option<usize> {
    let (mut passed, mut place) = (0, None);
    let visit = |at, _| (place, passed) = (if passed == col { Some(at) } else { place }, passed + 1);
    each_cell(text, line, visit).ok().and(place)
}

/// How many bytes of `line` are cells, if words follow them, as in `.oO // first row` or `0,1,0,top`.
pub fn cells_before_remark(line: Line, is_symbol: impl Fn(u8) -> bool) -> Option<usize> {
    let mut len = line.bytes.iter().take_while(|byte| is_symbol(**byte) || is_filler(byte)).count();
    // A word may start with a letter that is a symbol, as `one` does.
    if line.bytes.get(len)?.is_ascii_alphanumeric() && line.bytes[..len].last()?.is_ascii_alphanumeric() {
        len = line.bytes[..len].iter().rposition(is_filler)? + 1;
    }
    let (cells, remark) = line.bytes.split_at(len);
    let has_a_word = remark.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    // In `0,nan,1` it is a damaged cell.
    let has_cells_after = remark.last().is_some_and(|&last| is_symbol(last)) && !remark.contains(&b' ');
    (!cells.iter().all(is_filler) && has_a_word && !has_cells_after).then_some(len)
}

/// Refuses the first of so many `blanks` above `line`.
pub fn check_no_blanks(text: Window, line: Line, blanks: usize) -> Result<()> {
    if blanks == 0 {
        return Ok(());
    }
    let blank = text.lines_from(text.bytes[..line.at].trim_ascii_end().len()).nth(1).unwrap_or(line);
    Err(text.error(blank.at, "a blank line among the rows", "remove it; a file holds one grid"))
}

/// A number of rows or columns in a header.
pub fn side(text: Window, word: Line) -> Result<usize> {
    word.parse().filter(|side| (1..=LONGEST_SIDE).contains(side)).ok_or_else(|| {
        let problem = format!("{} can't be a number of rows or columns", quoted(word.bytes));
        text.error(word.at, problem, format!("the header gives two whole numbers from 1 to {LONGEST_SIDE}"))
    })
}

/// The words from `start` on, across lines.
pub fn words(text: Window<'_>, start: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    text.filled_lines(start).flat_map(|line| line.words(is_separator))
}

pub fn is_number(word: &Line) -> bool {
    !word.bytes.is_empty() && word.bytes.iter().all(u8::is_ascii_digit)
}
