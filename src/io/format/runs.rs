//! Run-length encoded cells, as RLE and MCell files have them.
//!
//! A count may precede any tag. `.` is dead, `A` to `X` are states 1 to 24, and a prefix adds 24 for each
//! letter from the first. `$` ends a row. RLE also has `b` for dead, `o` for state 1, and `!` at the end.

use std::io::{self, Write};

use sim_model::Result;
use sim_model::grid::{Point, Run};

use super::pattern::Pattern;
use crate::text::{Line, Window};

const STATES_A_PREFIX: u8 = 24;
const LONGEST_LINE: usize = 70;

/// Reads runs, line by line.
#[derive(Default)]
pub struct Decoder {
    is_mcell: bool,
    /// From the pattern's corner.
    row: u64,
    col: u64,
    count: Option<u64>,
    prefix: Option<u8>,
}

impl Decoder {
    pub fn for_mcell() -> Decoder {
        Decoder { is_mcell: true, ..Decoder::default() }
    }

    /// Whether a count or a prefix still waits for its tag.
    pub fn is_within_a_run(&self) -> bool {
        self.count.is_some() || self.prefix.is_some()
    }

    /// How many rows have been ended, or have a run.
    pub fn rows(&self) -> u64 {
        self.row.saturating_add(u64::from(self.col > 0))
    }

    /// If the pattern ends on this line, returns the rest of the line.
    pub fn read<'a>(
        &mut self,
        text: Window,
        line: Line<'a>,
        pattern: &mut Pattern,
    ) -> Result<Option<Line<'a>>> {
        let (first_prefix, tags) = match self.is_mcell {
            true => (b'a', "the tags are `.` (dead), `A` to `jO` (states 1 to 255) and `$`"),
            false => {
                (b'p', "the tags are `b` or `.` (dead), `o` or `A` to `yO` (states 1 to 255), `$` and `!`")
            }
        };
        let unknown = |at| text.error(at, format!("unknown tag {}", text.found(at)), tags);
        self.count.take_if(|_| self.is_mcell);
        for (at, &tag) in (line.at..).zip(line.bytes).filter(|(_, tag)| !tag.is_ascii_whitespace()) {
            let start = if self.prefix.is_some() { at.saturating_sub(1).max(line.at) } else { at };
            let state = match (self.prefix.take(), tag) {
                (Some(prefix), b'A'..=b'X') => ((prefix - first_prefix + 1) * STATES_A_PREFIX)
                    .checked_add(tag - b'A' + 1)
                    .ok_or_else(|| unknown(start))?,
                (Some(_), _) => return Err(unknown(start)),
                (_, b'0'..=b'9') => {
                    self.count =
                        Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add((tag - b'0').into()));
                    continue;
                }
                _ if self.count == Some(0) => {
                    return Err(text.error(at, "a run of 0 cells or rows", "counts start at 1"));
                }
                (_, b'$') => {
                    (self.row, self.col) = (self.row.saturating_add(self.count.take().unwrap_or(1)), 0);
                    continue;
                }
                (_, b'.') => 0,
                (_, b'A'..=b'X') => tag - b'A' + 1,
                // Some two-state files mark a part of their cells with these.
                (_, b'x' | b'y')
                    if !self.is_mcell
                        && !line
                            .after(at + 1 - line.at)
                            .trimmed()
                            .bytes
                            .first()
                            .is_some_and(u8::is_ascii_uppercase) =>
                {
                    1
                }
                _ if (first_prefix..first_prefix + 10).contains(&tag) => {
                    self.prefix = Some(tag);
                    continue;
                }
                (_, b'b') => 0,
                (_, b'o') if !self.is_mcell => 1,
                (_, b'!') => return Ok(Some(line.after(at + 1 - line.at).trimmed())),
                _ => return Err(unknown(at)),
            };
            let len = self.count.take().unwrap_or(1);
            if state > 0 {
                let Point { x, y } = pattern.extent.origin;
                let place =
                    Point { x: x.saturating_add_unsigned(self.col), y: y.saturating_add_unsigned(self.row) };
                if !self.is_mcell {
                    pattern.note_state(text, start, state);
                }
                pattern.plot(text, at, Run { start: place, len: len as usize, state })?;
            }
            self.col = self.col.saturating_add(len);
        }
        Ok(None)
    }
}

/// Writes the body of an RLE file.
pub struct Encoder {
    has_two_states: bool,
    line: Vec<u8>,
    left: i64,
    /// The cell after the last run.
    next: Point,
}

impl Encoder {
    pub fn new(states: usize, corner: Point) -> Encoder {
        Encoder { has_two_states: states <= 2, line: Vec::new(), left: corner.x, next: corner }
    }

    /// Runs must come in reading order.
    pub fn run(&mut self, out: &mut impl Write, Run { start, len, state }: Run) -> io::Result<()> {
        if start.y > self.next.y {
            self.tag(out, start.y.abs_diff(self.next.y), b"$")?;
            self.next.x = self.left;
        }
        if start.x > self.next.x {
            self.tag(out, start.x.abs_diff(self.next.x), if self.has_two_states { b"b" } else { b"." })?;
        }
        self.next = start.moved(len as i64, 0);
        let (prefix, letter) = ((state - 1) / STATES_A_PREFIX, b'A' + (state - 1) % STATES_A_PREFIX);
        match prefix {
            _ if self.has_two_states => self.tag(out, len as u64, b"o"),
            0 => self.tag(out, len as u64, &[letter]),
            _ => self.tag(out, len as u64, &[b'o' + prefix, letter]),
        }
    }

    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.tag(out, 1, b"!")?;
        self.line.push(b'\n');
        out.write_all(&self.line)
    }

    fn tag(&mut self, out: &mut impl Write, count: u64, tag: &[u8]) -> io::Result<()> {
        let start = self.line.len();
        match count {
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(tag);
        if self.line.len() > LONGEST_LINE {
            out.write_all(&self.line[..start])?;
            out.write_all(b"\n")?;
            self.line.drain(..start);
        }
        Ok(())
    }
}
