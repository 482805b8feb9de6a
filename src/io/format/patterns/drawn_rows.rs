//! Reads rows that are drawn in `.` and `O`, as `cells` and Life 1.05 files have them.

use sim_model::Result;
use sim_model::grid::Point;

use super::pattern::{Pattern, check_reach, is_too_far};
use crate::format::translation::Translation;
use crate::text::{Line, TextWindow};

const DEAD: u8 = b'.';
/// A row is translated in parts of this many cells, so that a long one takes no more memory.
const PART_LEN: usize = 4096;

/// Adds drawn rows to a pattern.
pub struct DrawnRows {
    translation: Translation,
    /// A buffer for the states of a part of a row.
    states: Vec<u8>,
}

impl DrawnRows {
    pub fn new() -> DrawnRows {
        let translation = Translation::new([(DEAD, 0), (b'O', 1), (b'o', 1), (b'*', 1), (b'X', 1)]);
        DrawnRows { translation, states: Vec::new() }
    }

    /// Adds the live cells of `row` to `pattern`. The row's first cell goes to `start`.
    pub fn read(&mut self, text: TextWindow, row: Line, start: Point, pattern: &mut Pattern) -> Result<()> {
        if is_too_far(start, row.len()) {
            // This is no fault if the cells out there are dead.
            self.refuse_first_fault(text, row, start)?;
        }
        let mut part_start = start;
        for symbols in row.bytes.chunks(PART_LEN) {
            if !self.translation.apply(symbols, &mut self.states) {
                self.refuse_first_fault(text, row, start)?;
            }
            pattern.add_row(text, part_start, &self.states)?;
            part_start.x += symbols.len() as i64;
        }
        Ok(())
    }

    /// Goes through `row` run by run, and refuses an unknown symbol or live cells that lie too far out.
    fn refuse_first_fault(&self, text: TextWindow, row: Line, start: Point) -> Result<()> {
        let mut col = 0;
        for equal_symbols in row.bytes.chunk_by(u8::eq) {
            let at = row.at + col;
            let symbol = equal_symbols[0];
            if !self.translation.knows(symbol) {
                let remedy = "a cell is `.` (dead), or `O`, `*` or `X` (alive)";
                return Err(text.error(at, format!("unknown symbol {}", text.found(at)), remedy));
            }
            if symbol != DEAD {
                check_reach(text, at, start.moved(col as i64, 0), equal_symbols.len())?;
            }
            col += equal_symbols.len();
        }
        Ok(())
    }
}
