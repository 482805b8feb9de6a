//! Decodes run-length encoded cells, as RLE and MCell files have them. A glider is `bo$2bo$3o!`.
//!
//! Each *tag* may have a count before it, which repeats it.
//!
//! | tag | meaning |
//! | --- | --- |
//! | `.`, and in RLE `b` | a dead cell |
//! | `A` to `X`, and in RLE `o` for `A` | a cell in state 1 to 24 |
//! | a *prefix* and `A` to `X` | a higher state: in RLE, `pA` is 25 and `qA` is 49 |
//! | `$` | the end of a row |
//! | `!` | the end of the pattern |

use sim_model::grid::{Point, Run};
use sim_model::{Error, Result};

use super::pattern::Pattern;
use crate::text::{Line, TextWindow};

/// The letters `A` to `X` stand for this many states, and each further prefix adds as many.
pub const STATES_FOR_EACH_PREFIX: u8 = 24;
/// This many prefixes reach state 255.
const PREFIXES: u8 = 10;

/// The two formats differ in a few tags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunDialect {
    Rle,
    MCell,
}

impl RunDialect {
    /// The prefix of the states from 25 to 48. The next prefixes follow it in the alphabet.
    pub fn first_prefix(self) -> u8 {
        match self {
            RunDialect::Rle => b'p',
            RunDialect::MCell => b'a',
        }
    }

    /// The error for the tag at the offset `at`.
    fn unknown_tag(self, text: TextWindow, at: usize) -> Error {
        let remedy = match self {
            RunDialect::Rle => {
                "the tags are `b` or `.` (dead), `o` or `A` to `yO` (states 1 to 255), `$` and `!`"
            }
            RunDialect::MCell => "the tags are `.` (dead), `A` to `jO` (states 1 to 255) and `$`",
        };
        text.error(at, format!("unknown tag {}", text.found(at)), remedy)
    }
}

/// Reads runs line by line. A run may start on one line and end on the next.
pub struct RunDecoder {
    dialect: RunDialect,
    /// The row of the next cell, counted from the pattern's corner.
    row: u64,
    /// The column of the next cell, counted from the pattern's corner.
    col: u64,
    /// A count that waits for its tag.
    count: Option<u64>,
    /// A prefix that waits for its letter.
    prefix: Option<u8>,
}

impl RunDecoder {
    pub fn new(dialect: RunDialect) -> RunDecoder {
        RunDecoder { dialect, row: 0, col: 0, count: None, prefix: None }
    }

    /// Whether a count or a prefix still waits for its tag.
    pub fn is_within_a_run(&self) -> bool {
        self.count.is_some() || self.prefix.is_some()
    }

    /// How many rows have been ended, or have a run.
    pub fn rows(&self) -> u64 {
        if self.col > 0 { self.row.saturating_add(1) } else { self.row }
    }

    /// Adds the runs in `line` to `pattern`. If the pattern ends there, returns what follows its `!`.
    pub fn read_line<'a>(
        &mut self,
        text: TextWindow,
        line: Line<'a>,
        pattern: &mut Pattern,
    ) -> Result<Option<Line<'a>>> {
        let is_rle = self.dialect == RunDialect::Rle;
        let prefixes = self.dialect.first_prefix()..self.dialect.first_prefix() + PREFIXES;
        if !is_rle {
            // In MCell, a count doesn't carry over from the line above.
            self.count = None;
        }
        for (at, &tag) in (line.at..).zip(line.bytes) {
            if tag.is_ascii_whitespace() {
                continue;
            }
            if let Some(prefix) = self.prefix.take() {
                // An error points at the prefix, unless that is on the line above.
                let prefix_at = if at > line.at { at - 1 } else { at };
                let Some(state) = self.prefixed_state(prefix, tag) else {
                    return Err(self.dialect.unknown_tag(text, prefix_at));
                };
                self.add_cells(text, prefix_at, at, state, pattern)?;
                continue;
            }
            match tag {
                b'0'..=b'9' => self.add_digit(tag - b'0'),
                _ if self.count == Some(0) => {
                    return Err(text.error(at, "a run of 0 cells or rows", "counts start at 1"));
                }
                b'$' => self.end_rows(),
                b'!' => return Ok(Some(line.starting_at(at + 1).trimmed())),
                b'.' => self.skip_dead_cells(),
                b'b' if is_rle => self.skip_dead_cells(),
                b'o' if is_rle => self.add_cells(text, at, at, 1, pattern)?,
                b'A'..=b'X' => self.add_cells(text, at, at, tag - b'A' + 1, pattern)?,
                // Some two-state files mark a part of their live cells with these.
                b'x' | b'y' if is_rle && !starts_with_capital(line.starting_at(at + 1)) => {
                    self.add_cells(text, at, at, 1, pattern)?;
                }
                _ if prefixes.contains(&tag) => self.prefix = Some(tag),
                _ => return Err(self.dialect.unknown_tag(text, at)),
            }
        }
        Ok(None)
    }

    /// The state of a tag such as `pA`, if there is such a state.
    fn prefixed_state(&self, prefix: u8, letter: u8) -> Option<u8> {
        if !(b'A'..=b'X').contains(&letter) {
            return None;
        }
        let lower_states = (prefix - self.dialect.first_prefix() + 1) * STATES_FOR_EACH_PREFIX;
        lower_states.checked_add(letter - b'A' + 1)
    }

    fn add_digit(&mut self, digit: u8) {
        let so_far = self.count.unwrap_or(0);
        self.count = Some(so_far.saturating_mul(10).saturating_add(digit.into()));
    }

    /// Uses up the waiting count. A tag without one stands once.
    fn take_count(&mut self) -> u64 {
        self.count.take().unwrap_or(1)
    }

    fn end_rows(&mut self) {
        let rows = self.take_count();
        self.row = self.row.saturating_add(rows);
        self.col = 0;
    }

    fn skip_dead_cells(&mut self) {
        let len = self.take_count();
        self.col = self.col.saturating_add(len);
    }

    /// Adds a run of live cells in `state`. Its tag has its first and its last byte at these offsets.
    #[inline(always)]
    fn add_cells(
        &mut self,
        text: TextWindow,
        tag_first: usize,
        tag_last: usize,
        state: u8,
        pattern: &mut Pattern,
    ) -> Result<()> {
        let len = self.take_count();
        let corner = pattern.extent.origin;
        let x = corner.x.saturating_add_unsigned(self.col);
        let y = corner.y.saturating_add_unsigned(self.row);
        self.col = self.col.saturating_add(len);
        // MCell's reader renumbers some states later, and checks them itself.
        if self.dialect == RunDialect::Rle {
            pattern.note_state(text, tag_first, state);
        }
        pattern.add_run(text, tag_last, Run { start: Point { x, y }, len: len as usize, state })
    }
}

fn starts_with_capital(rest: Line) -> bool {
    rest.trimmed().bytes.first().is_some_and(u8::is_ascii_uppercase)
}
