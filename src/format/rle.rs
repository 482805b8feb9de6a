//! `rle`: Golly's extended run-length encoding.
//!
//! A count may precede any tag. `b` or `.` is dead, `o` is state 1, `A` to `X` are states 1 to 24, and
//! a prefix from `p` on adds 24 for each letter. `$` ends a row, and `!` the pattern.

use std::io::{self, Write};

use super::ReadOptions;
use super::input::Document;
use super::pattern::{self, Extent, Streak};
use crate::error::Result;
use crate::grid::{Grid, LONGEST_SIDE, Point};
use crate::place::{Line, Text};
use crate::wording::quoted;

const STATES_A_PREFIX: u8 = 24;
const LONGEST_LINE: usize = 70;

pub fn is_header(line: Line) -> bool {
    line.strip("x").is_some_and(|rest| rest.bytes.starts_with(b"="))
}

pub(super) fn read(text: Text, start: usize, options: &ReadOptions) -> Result<Document> {
    let (mut document, mut extent, mut body) = (Document::default(), Extent::default(), text.end());
    for line in text.filled_lines(start) {
        if let Some(fields) = line.strip("#CXRLE") {
            read_extension(text, fields, &mut document, &mut extent)?;
        } else if line.bytes.starts_with(b"#r ") {
            pattern::read_rule(text, line.after(2).trimmed(), options, &mut document)?;
        } else if let [b'#', b'P' | b'R', b' ', ..] = line.bytes
            && let Ok(origin) = pattern::point(text, line.after(2))
        {
            (extent.origin, document.is_placed) = (origin, true);
        } else if is_header(line) {
            (extent.cols, extent.rows) = read_header(text, line, options, &mut document)?;
            body = line.end();
            break;
        } else if line.bytes[0] == b'!' && line.at + 1 < text.end() {
            return Err(text.error(
                line.at,
                "this starts a `cells` file, not RLE",
                "read it with --from cells",
            ));
        } else if line.bytes[0] != b'#' {
            body = line.at;
            break;
        }
    }
    // Many programs write `x = 0, y = 0` to leave the size open.
    document.claimed_size = (extent.rows > 0 && extent.cols > 0).then_some((extent.rows, extent.cols));
    let extent = Extent { rows: extent.rows.max(1), cols: extent.cols.max(1), ..extent };
    let states = options.rule().or(document.rule.as_ref()).map_or(2, |rule| rule.table.states());
    document.grid = pattern::plot(text, extent, |visit| read_body(text, body, extent.origin, states, visit))?;
    // Published patterns have such headers, and Golly goes by the body.
    let Grid { rows, cols, .. } = document.grid;
    if document.claimed_size.is_some_and(|claimed| claimed != (rows, cols)) {
        let (name, said) = (text.name, format!("x = {}, y = {}", extent.cols, extent.rows));
        document.remarks.warnings.push(format!(
            "{name}: the header says {said}, but the pattern needs x = {cols}, y = {rows}; all of it is read"
        ));
    }
    Ok(document)
}

fn read_extension(text: Text, fields: Line, document: &mut Document, extent: &mut Extent) -> Result<()> {
    let starts =
        |key: &'static str| (0..fields.bytes.len()).find_map(|at| fields.after(at).strip(key)?.strip("="));
    if let Some(value) = starts("Pos") {
        let len = value
            .bytes
            .windows(2)
            .position(|pair| pair[0] == b' ' && pair[1].is_ascii_alphabetic())
            .unwrap_or(value.bytes.len());
        (extent.origin, document.is_placed) =
            (pattern::point(text, Line { bytes: &value.bytes[..len], ..value })?, true);
    }
    if let Some(value) = starts("Gen") {
        let generation = value.words(u8::is_ascii_whitespace).next().and_then(Line::parse);
        document.generation = generation.ok_or_else(|| {
            text.error(value.at, "this is not a generation", "give a whole number below 2^64")
        })?;
    }
    Ok(())
}

/// Returns the width and the height.
fn read_header(
    text: Text,
    line: Line,
    options: &ReadOptions,
    document: &mut Document,
) -> Result<(usize, usize)> {
    let malformed = |at| {
        text.error(
            at,
            format!("unexpected {} in the header", text.found(at)),
            "write it as `x = 3, y = 3, rule = B3/S23`",
        )
    };
    let mut rest = line;
    let mut value = |key| {
        rest = rest.strip(",").unwrap_or(rest);
        rest = rest.strip(key).and_then(|value| value.strip("=")).ok_or_else(|| malformed(rest.at))?;
        let digits = Line {
            bytes: &rest.bytes[..rest.bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()],
            ..rest
        };
        rest = rest.after(digits.bytes.len()).trimmed();
        match digits.parse() {
            Some(side @ ..=LONGEST_SIDE) => Ok(side),
            _ if digits.bytes.is_empty() => Err(malformed(digits.at)),
            _ => Err(text.error(
                digits.at,
                format!("{} is too large", quoted(digits.bytes)),
                format!("the limit is {LONGEST_SIDE} rows or columns"),
            )),
        }
    };
    let size = (value("x")?, value("y")?);
    let rest = rest.strip(",").unwrap_or(rest);
    if !rest.bytes.is_empty() {
        let rule = rest.strip("rule").and_then(|value| value.strip("=")).ok_or_else(|| malformed(rest.at))?;
        pattern::read_rule(text, rule, options, document)?;
    }
    Ok(size)
}

fn read_body(
    text: Text,
    start: usize,
    origin: Point,
    states: usize,
    visit: &mut dyn FnMut(Streak),
) -> Result<()> {
    const TAGS: &str = "the tags are `b` or `.` (dead), `o` or `A` to `yO` (states 1 to 255), `$` and `!`";

    let lines = text.filled_lines(start).filter(|line| line.bytes[0] != b'#');
    let mut bytes = lines
        .flat_map(|line| (line.at..).zip(line.bytes.iter().copied()))
        .filter(|(_, byte)| !byte.is_ascii_whitespace());
    let (mut row, mut col, mut repeat) = (0usize, 0usize, None);
    while let Some((at, tag)) = bytes.next() {
        let unknown = |at| text.error(at, format!("unknown tag {}", text.found(at)), TAGS);
        if tag.is_ascii_digit() {
            repeat =
                Some(repeat.unwrap_or(0usize).saturating_mul(10).saturating_add(usize::from(tag - b'0')));
            continue;
        }
        let len = repeat.take().unwrap_or(1);
        let state = match tag {
            _ if len == 0 => return Err(text.error(at, "a run of 0 cells or rows", "counts start at 1")),
            b'!' => return check_rest(text, at),
            b'$' => {
                (row, col) = (row.saturating_add(len), 0);
                continue;
            }
            b'b' | b'.' => 0,
            b'o' => 1,
            b'A'..=b'X' => tag - b'A' + 1,
            b'p'..=b'y' => match bytes.next() {
                Some((_, letter @ b'A'..=b'X')) => ((tag - b'o') * STATES_A_PREFIX)
                    .checked_add(letter - b'A' + 1)
                    .ok_or_else(|| unknown(at))?,
                _ => return Err(unknown(at)),
            },
            _ => return Err(unknown(at)),
        };
        let end = col.saturating_add(len);
        if usize::from(state) >= states {
            let problem = format!(
                "{} is state {state}, and the rule has only states 0 to {}",
                text.found(at),
                states - 1
            );
            return Err(text.error(
                at,
                problem,
                "a live cell is `o`, in lower case; for more states, name the rule in the header",
            ));
        } else if state > 0 {
            if row >= LONGEST_SIDE || end > LONGEST_SIDE {
                return Err(text.error(
                    at,
                    "the pattern is too large",
                    format!("the limit is {LONGEST_SIDE} rows or columns"),
                ));
            }
            visit(Streak { start: origin.moved(col as i64, row as i64), len, state });
        }
        col = end;
    }
    Err(text.error(
        text.end(),
        "the pattern has no closing `!`, so the file may be cut short",
        "if it is whole, add `!` at its end",
    ))
}

/// Text after the `!` is comment, but a second pattern there would be lost without a word.
fn check_rest(text: Text, end: usize) -> Result<()> {
    let is_second_header =
        |line: &Line| is_header(*line) && line.bytes.contains(&b',') && line.bytes.contains(&b'y');
    match text.filled_lines(end + 1).find(is_second_header) {
        Some(line) => {
            Err(text.error(line.at, "a second pattern starts here", "keep one pattern in each file"))
        }
        None => Ok(()),
    }
}

pub fn header_text(rule: &str, origin: Point, generation: u64, rows: usize, cols: usize) -> String {
    let generation = if generation == 0 { String::new() } else { format!(" Gen={generation}") };
    format!("#CXRLE Pos={},{}{generation}\nx = {cols}, y = {rows}, rule = {rule}\n", origin.x, origin.y)
}

/// Writes the body, row by row.
pub struct Encoder {
    has_two_states: bool,
    line: Vec<u8>,
    /// Row ends that are written only if a live cell follows.
    row_ends: usize,
}

impl Encoder {
    pub fn new(states: usize) -> Encoder {
        Encoder { has_two_states: states <= 2, line: Vec::new(), row_ends: 0 }
    }

    pub fn row(&mut self, out: &mut impl Write, states: &[u8]) -> io::Result<()> {
        let end = states.iter().rposition(|&state| state != 0).map_or(0, |last| last + 1);
        if end > 0 && self.row_ends > 0 {
            self.run(out, self.row_ends, b"$")?;
            self.row_ends = 0;
        }
        for run in states[..end].chunk_by(u8::eq) {
            let (prefix, letter) =
                (run[0].saturating_sub(1) / STATES_A_PREFIX, run[0].saturating_sub(1) % STATES_A_PREFIX);
            let tag: &[u8] = match (self.has_two_states, run[0]) {
                (true, 0) => b"b",
                (true, _) => b"o",
                (false, 0) => b".",
                (false, 1..=STATES_A_PREFIX) => &[b'A' + letter],
                (false, _) => &[b'o' + prefix, b'A' + letter],
            };
            self.run(out, run.len(), tag)?;
        }
        self.row_ends += 1;
        Ok(())
    }

    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.run(out, 1, b"!")?;
        self.line.push(b'\n');
        out.write_all(&self.line)
    }

    fn run(&mut self, out: &mut impl Write, len: usize, tag: &[u8]) -> io::Result<()> {
        let start = self.line.len();
        match len {
            1 => {}
            2..=9 => self.line.push(b'0' + len as u8),
            _ => write!(self.line, "{len}")?,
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
