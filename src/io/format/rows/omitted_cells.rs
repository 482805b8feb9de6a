//! Refuses grids that leave their dead cells out, as drawings and spreadsheets do.
//!
//! ```text
//!  #        ,1,
//!   #       ,,1
//! ###       1,1,1
//! ```
//!
//! Spaces also separate cells and indent rows, so such a grid would shrink unnoticed. Its true size is
//! anyone's guess.

use sim_model::Result;

use super::lines::indentation;
use super::splitting::{FILL_IN_DEAD_CELLS, USUAL_SYMBOLS, missing_cell, remark_start, row_width};
use crate::format::contents::is_separator;
use crate::text::{Line, TextWindow};

/// Refuses the rows from `start` on if they lack the `dead` symbol, and have gaps where it would be.
/// Returns a warning for rows such as `# # #`, where the spaces may be separators or dead cells.
pub fn check_first_rows(text: TextWindow, start: usize, dead: u8) -> Result<Option<String>> {
    let body = &text.bytes[start..];
    let has_dead_cells = memchr::memchr3(dead, b'.', b'0', body).is_some();
    if has_dead_cells {
        return Ok(None);
    }
    let Some(first_row) = text.filled_lines(start).next() else { return Ok(None) };
    let mut symbols = body.iter().filter(|byte| !is_separator(byte) && !byte.is_ascii_whitespace());
    let Some(&symbol) = symbols.next() else { return Ok(None) };
    // A drawing has only one symbol. Nobody draws with a digit, but a spreadsheet has digits.
    let may_be_drawn = symbols.all(|&other| other == symbol) && !symbol.is_ascii_digit();

    let search = GapSearch { text, first_row, may_be_drawn };
    if let Some(gap) = text.lines_from(start).find_map(|line| search.gap_in(line)) {
        let problem = "the grid has no dead cells, and this gap seems to stand for one";
        return Err(text.error(gap, problem, FILL_IN_DEAD_CELLS));
    }
    if may_be_drawn && first_row.bytes.contains(&b' ') {
        return Ok(Some(format!(
            "{} has only `{}`, and the spaces were read as separators; if they are dead cells, write them \
             as `.`",
            text.name,
            symbol.escape_ascii()
        )));
    }
    Ok(None)
}

/// Looks for a gap that stands for a dead cell, in a grid without any. Its methods return the gap's offset.
struct GapSearch<'a> {
    text: TextWindow<'a>,
    first_row: Line<'a>,
    /// Whether the grid may be a drawing, with spaces for its dead cells.
    may_be_drawn: bool,
}

impl GapSearch<'_> {
    /// Looks in a `line` that has not been trimmed.
    fn gap_in(&self, line: Line) -> Option<usize> {
        let row = line.trimmed();
        if row.is_empty() {
            return self.gap_in_blank_line(line);
        }
        self.gap_at_an_end(line).or_else(|| self.uneven_gap(row))
    }

    /// A blank line is a dead row if it has tabs, or in a drawing if it has a row's worth of spaces.
    fn gap_in_blank_line(&self, line: Line) -> Option<usize> {
        if let Some(tab) = line.find(b'\t') {
            return Some(tab);
        }
        if self.may_be_drawn && line.len() >= self.first_row.len() { Some(line.at) } else { None }
    }

    /// Finds a separator before the first cell or after the last, as in `,1,1`. A space counts only before
    /// the first cell, and only in a drawing.
    fn gap_at_an_end(&self, line: Line) -> Option<usize> {
        let row = line.trimmed();
        let tabs_may_be_cells = self.may_be_drawn || row.len() == 1 || row.bytes.contains(&b'\t');
        match line.bytes {
            [b'\t', ..] | [.., b'\t'] if !tabs_may_be_cells => None,
            [b'\t' | b',' | b';', ..] => Some(line.at),
            [b' ', ..] if self.may_be_drawn => Some(line.at),
            [.., b'\t' | b',' | b';'] => Some(line.end() - 1),
            _ => None,
        }
    }

    /// Finds a space in `row` that can't be a separator, as in `## #`, or that the first row has elsewhere.
    fn uneven_gap(&self, row: Line) -> Option<usize> {
        let indent = indentation(self.text, row);
        if indent != indentation(self.text, self.first_row) {
            return Some(row.at - indent.len());
        }
        let has_delimiters = row.bytes.iter().any(|byte| b",;".contains(byte));
        if has_delimiters || remark_start(row, |byte| USUAL_SYMBOLS.contains(&byte)).is_some() {
            // If anything is wrong with such a row, its own error says more.
            return None;
        }
        if row_width(row).is_none() {
            return row.find(b' ');
        }
        let mut columns = row.bytes.iter().zip(self.first_row.bytes);
        let col = columns.position(|(&here, &above)| (here == b' ') != (above == b' '))?;
        Some(row.at + col)
    }
}

/// Follows the tabs before each row. Where tabs separate the cells, one more than usual is an empty cell.
#[derive(Default)]
pub struct LeadingTabs {
    /// How many tabs came before the first row that was checked.
    usual: Option<usize>,
}

impl LeadingTabs {
    /// Refuses a `row` that has more or fewer tabs before it than the rows above.
    pub fn check(&mut self, text: TextWindow, row: Line) -> Result<()> {
        let may_be_tab_separated = row.len() <= 1 || row.bytes[1] == b'\t';
        if !may_be_tab_separated {
            return Ok(());
        }
        let tabs = indentation(text, row).iter().filter(|&&byte| byte == b'\t').count();
        let usual = *self.usual.get_or_insert(tabs);
        if tabs > usual {
            let last_tab = memchr::memrchr(b'\t', &text.bytes[..row.at]).unwrap_or(0);
            return Err(missing_cell(text, last_tab));
        }
        if tabs < usual {
            let problem = "the rows above start with more tabs than this one, so cells are missing there";
            return Err(text.error(row.at, problem, FILL_IN_DEAD_CELLS));
        }
        Ok(())
    }
}
