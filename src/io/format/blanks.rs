//! Grids that leave their dead cells out, as drawings and spreadsheets do.
//!
//! Blanks also separate cells and indent rows, so such a grid would shrink unnoticed. Its true size is
//! anyone's guess, and it is refused.

use sim_model::Result;

use super::row_text::{
    FILL_IN_DEAD_CELLS, USUAL_SYMBOLS, cells_before_remark, indentation, missing_cell, width,
};
use super::separator::is_separator;
use crate::text::{Line, Window};

/// Refuses the rows from `start` on if they lack the `dead` symbol, and have gaps where it would be.
/// Returns a warning if every second cell may be such a gap.
pub fn check_first_rows(text: Window, start: usize, dead: u8) -> Result<Option<String>> {
    if memchr::memchr3(dead, b'.', b'0', &text.bytes[start..]).is_some() {
        return Ok(None);
    }
    let Some(first) = text.filled_lines(start).next() else { return Ok(None) };
    let mut symbols =
        text.bytes[start..].iter().filter(|byte| !is_separator(byte) && !byte.is_ascii_whitespace());
    let Some(&symbol) = symbols.next() else { return Ok(None) };
    let has_one_symbol = symbols.all(|&other| other == symbol);
    // Nobody draws with digits, but a spreadsheet has them.
    let may_be_drawn = has_one_symbol && !symbol.is_ascii_digit();

    for line in text.lines_from(start) {
        let row = line.trimmed();
        let gap = if row.bytes.is_empty() {
            let is_as_long_as_a_row = line.bytes.len() >= first.bytes.len();
            first_tab(line).or((may_be_drawn && is_as_long_as_a_row).then_some(line.at))
        } else if let Some(at) = gap_at_an_end(line, may_be_drawn) {
            Some(at)
        } else {
            uneven_gap(text, row, first)
        };
        if let Some(at) = gap {
            let problem = "the grid has no dead cells, and this gap seems to stand for one";
            return Err(text.error(at, problem, FILL_IN_DEAD_CELLS));
        }
    }
    Ok((may_be_drawn && first.bytes.contains(&b' ')).then(|| {
        format!(
            "{} has only `{}`, and the spaces were read as separators; if they are dead cells, write them as `.`",
            text.name,
            symbol.escape_ascii()
        )
    }))
}

fn first_tab(line: Line) -> Option<usize> {
    line.bytes.iter().position(|&byte| byte == b'\t').map(|nth| line.at + nth)
}

/// The place of a separator before the first cell or after the last. Spaces count only before it, in a drawing.
fn gap_at_an_end(line: Line, may_be_drawn: bool) -> Option<usize> {
    let row = line.trimmed().bytes;
    let has_tabs_between_cells = row.len() == 1 || row.contains(&b'\t');
    match line.bytes {
        [b'\t', ..] | [.., b'\t'] if !has_tabs_between_cells && !may_be_drawn => None,
        [b'\t' | b',' | b';', ..] => Some(line.at),
        [b' ', ..] if may_be_drawn => Some(line.at),
        [.., b'\t' | b',' | b';'] => Some(line.end() - 1),
        _ => None,
    }
}

/// The place of a space in `row` that can't be a separator, or that the `first` row has elsewhere.
fn uneven_gap(text: Window, row: Line, first: Line) -> Option<usize> {
    let first_space = row.bytes.iter().position(|&byte| byte == b' ').map(|nth| row.at + nth);
    let has_marks = row.bytes.iter().any(|byte| b",;".contains(byte));
    if indentation(text, row) != indentation(text, first) {
        Some(row.at - indentation(text, row).len())
    } else if has_marks || cells_before_remark(row, |byte| USUAL_SYMBOLS.contains(&byte)).is_some() {
        // The row's own error says more.
        None
    } else if width(text, row).is_none() {
        first_space
    } else {
        let mut pairs = row.bytes.iter().zip(first.bytes);
        pairs.position(|(&own, &above)| (own == b' ') != (above == b' ')).map(|nth| row.at + nth)
    }
}

/// Follows the tabs before each row. Where they separate cells, one more than usual is an empty cell.
#[derive(Default)]
pub struct LeadingTabs(Option<usize>);

impl LeadingTabs {
    pub fn check(&mut self, text: Window, row: Line) -> Result<()> {
        if row.bytes.len() > 1 && row.bytes[1] != b'\t' {
            return Ok(());
        }
        let indentation = indentation(text, row);
        let tabs = indentation.iter().filter(|&&byte| byte == b'\t').count();
        let usual = *self.0.get_or_insert(tabs);
        if tabs > usual {
            return Err(missing_cell(
                text,
                text.bytes[..row.at].iter().rposition(|&byte| byte == b'\t').unwrap_or(0),
            ));
        } else if tabs < usual {
            let problem = "the rows above start with more tabs than this one, so cells are missing there";
            return Err(text.error(row.at, problem, FILL_IN_DEAD_CELLS));
        }
        Ok(())
    }
}
