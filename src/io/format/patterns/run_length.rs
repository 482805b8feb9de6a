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
//!
//! Finding a run's tile takes longer than reading the run. So where a pattern is crowded, the runs are
//! collected in a buffer, which goes into the pattern as a row.

use sim_model::grid::{Point, Run, tile};
use sim_model::{Error, Result};

use super::pattern::{Pattern, is_too_far};
use super::short_runs::{self, RunBuffer};
use crate::text::{Line, TextWindow};

/// The letters `A` to `X` stand for this many states, and each further prefix adds as many.
pub const STATES_FOR_EACH_PREFIX: u8 = 24;
/// This many prefixes reach state 255.
const PREFIXES: u8 = 10;
/// A longer run than this is not buffered, so that the gaps of a sparse pattern cost no time.
const LONGEST_BUFFERED_RUN: u64 = 64;
/// The buffer opens after so many successive runs that it could have taken. For a lone glider, it is no gain.
const RUNS_BEFORE_BUFFERING: usize = 12;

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
    /// The cells before the next one that are not in the pattern yet.
    buffer: RunBuffer,
    /// Where the buffer's first cell lies. It is `None` while the buffer is closed, and takes no runs.
    buffer_start: Option<Point>,
    /// How many runs have come since the last long run or narrow row, while the buffer was closed.
    unbuffered_runs: usize,
}

impl RunDecoder {
    pub fn new(dialect: RunDialect) -> RunDecoder {
        RunDecoder {
            dialect,
            row: 0,
            col: 0,
            count: None,
            prefix: None,
            buffer: RunBuffer::new(),
            buffer_start: None,
            unbuffered_runs: 0,
        }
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
    ///
    /// In RLE, `line` may be several lines. Call [`flush`](Self::flush) after the last line.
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
        // The offset in the text of the next byte.
        let mut next = line.at;
        loop {
            if self.buffer_start.is_some() && !self.is_within_a_run() {
                next += self.read_short_runs(line.starting_at(next));
            }
            let at = next;
            let Some(&tag) = line.bytes.get(at - line.at) else { return Ok(None) };
            next += 1;
            if tag.is_ascii_whitespace() {
                continue;
            }
            if let Some(prefix) = self.prefix.take() {
                // An error points at the prefix, unless that is on the line above.
                let backwards = line.before(at - line.at).bytes.iter().rev();
                let prefix_at = if next_in_line(backwards).is_some() { at - 1 } else { at };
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
                b'$' => self.end_rows(text, pattern)?,
                b'!' => return Ok(Some(line.starting_at(next).trimmed())),
                b'.' => self.read_plain_tag(text, at, 0, pattern)?,
                b'b' if is_rle => self.read_plain_tag(text, at, 0, pattern)?,
                b'o' if is_rle => self.read_plain_tag(text, at, 1, pattern)?,
                b'A'..=b'X' => self.read_plain_tag(text, at, tag - b'A' + 1, pattern)?,
                // Some two-state files mark a part of their live cells with these.
                b'x' | b'y' if is_rle && !starts_with_capital(line.starting_at(next)) => {
                    self.add_cells(text, at, at, 1, pattern)?;
                }
                _ if prefixes.contains(&tag) => self.prefix = Some(tag),
                _ => return Err(self.dialect.unknown_tag(text, at)),
            }
        }
    }

    /// Moves the buffer's cells into `pattern`, and closes the buffer.
    #[inline(always)]
    pub fn flush(&mut self, text: TextWindow, pattern: &mut Pattern) -> Result<()> {
        if let Some(start) = self.buffer_start.take() {
            pattern.add_row(text, start, self.buffer.states())?;
            self.buffer.clear();
        }
        Ok(())
    }

    /// Lets the buffer take as many runs from the start of `rest` as it can. Returns how many bytes that is.
    fn read_short_runs(&mut self, rest: Line) -> usize {
        let decoded = self.buffer.decode(rest.bytes);
        self.col += decoded.cells as u64;
        self.count = decoded.count;
        decoded.bytes
    }

    /// Reads a tag of one byte, at the offset `at`, that means `state` wherever it stands.
    #[inline(always)]
    fn read_plain_tag(
        &mut self,
        text: TextWindow,
        at: usize,
        state: u8,
        pattern: &mut Pattern,
    ) -> Result<()> {
        // Only the first cell in a state has to be noted, so the buffer can take this tag from now on.
        if self.buffer_start.is_some() {
            self.buffer.learn(text.bytes[at], state);
        }
        self.add_cells(text, at, at, state, pattern)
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

    fn end_rows(&mut self, text: TextWindow, pattern: &mut Pattern) -> Result<()> {
        let rows = self.take_count();
        self.row = self.row.saturating_add(rows);
        let is_narrow = self.col < tile::SIDE as u64;
        if is_narrow {
            self.unbuffered_runs = 0;
        }
        self.col = 0;
        self.flush(text, pattern)
    }

    /// Adds a run of cells in `state`. Its tag has its first and its last byte at these offsets.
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
        let col = self.col;
        self.col = col.saturating_add(len);
        // MCell's reader renumbers some states later, and checks them itself.
        if self.dialect == RunDialect::Rle {
            pattern.note_state(text, tag_first, state);
        }

        if self.buffer_start.is_some() {
            if len <= LONGEST_BUFFERED_RUN && self.buffer.has_room_for(len as usize) {
                self.buffer.push(len as usize, state);
                return Ok(());
            }
            self.flush(text, pattern)?;
        }
        self.unbuffered_runs = if len <= LONGEST_BUFFERED_RUN { self.unbuffered_runs + 1 } else { 0 };
        if state == 0 {
            return Ok(());
        }

        let corner = pattern.extent.origin;
        let start =
            Point { x: corner.x.saturating_add_unsigned(col), y: corner.y.saturating_add_unsigned(self.row) };
        pattern.add_run(text, tag_last, Run { start, len: len as usize, state })?;
        if self.unbuffered_runs >= RUNS_BEFORE_BUFFERING {
            self.open_buffer(start.moved(len as i64, 0));
        }
        Ok(())
    }

    /// Lets the buffer take the cells from `start` on, unless they are so far out that each run must be checked.
    fn open_buffer(&mut self, start: Point) {
        if !is_too_far(start, short_runs::CAPACITY) {
            self.buffer_start = Some(start);
        }
    }
}

fn starts_with_capital(rest: Line) -> bool {
    next_in_line(rest.bytes).is_some_and(u8::is_ascii_uppercase)
}

/// The first of `bytes` that isn't white space, unless the line ends before it.
fn next_in_line<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> Option<&'a u8> {
    bytes.into_iter().take_while(|byte| !b"\r\n".contains(byte)).find(|byte| !byte.is_ascii_whitespace())
}
