//! Rows of one symbol a cell, as `matrix`, `counted` and `board` files have them.

use super::input::Remarks;
use crate::error::Result;
use crate::grid::{Grid, LONGEST_SIDE};
use crate::place::{Line, Text};
use crate::wording::{count, quoted};

pub fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: Line<'a>,
    /// In cells.
    pub len: usize,
}

impl<'a> Row<'a> {
    /// `line` is trimmed. Its cells stand side by side, or every one of them alone.
    pub fn read(text: Text, line: Line<'a>) -> Result<Row<'a>> {
        if !line.bytes.iter().fold(false, |any, byte| any | is_separator(byte)) {
            return Ok(Row { line, len: line.bytes.len() });
        }
        let (mut len, mut in_cell, mut awaits_cell) = (0, false, true);
        for (at, byte) in (line.at..).zip(line.bytes) {
            match byte {
                b',' | b';' if awaits_cell => {
                    return Err(text.error(
                        at,
                        format!("a cell is missing before {}", text.found(at)),
                        "fill in every cell",
                    ));
                }
                b',' | b';' => (in_cell, awaits_cell) = (false, true),
                b' ' | b'\t' => in_cell = false,
                // The rest of a character that is no symbol, which is reported as that.
                0x80.. if in_cell => len += 1,
                _ if in_cell => {
                    let gap = line.at + line.bytes.iter().position(is_separator).unwrap_or(0);
                    let problem = format!("{} splits this row into groups of cells", text.found(gap));
                    return Err(text.error(
                        gap,
                        problem,
                        "put one row on each line, with separators between all of its cells or none",
                    ));
                }
                _ => (len, in_cell, awaits_cell) = (len + 1, true, false),
            }
        }
        Ok(Row { line, len })
    }

    /// Each cell's place in the text, and its symbol.
    pub fn cells(self) -> impl Iterator<Item = (usize, u8)> + 'a {
        (self.line.at..).zip(self.line.bytes.iter().copied()).filter(|(_, byte)| !is_separator(byte))
    }
}

/// The rows from `start` on. Blank lines may stand before and after them, but not among them.
pub fn rows_from(text: Text<'_>, start: usize) -> impl Iterator<Item = Result<Row<'_>>> + Clone {
    let end = text.end();
    let lines = text.lines_from(start).take_while(move |line| line.at < end);
    lines.skip_while(|line| line.trimmed().bytes.is_empty()).map(move |line| match line.trimmed() {
        Line { bytes: [], .. } => {
            Err(text.error(line.at, "a blank line among the rows", "remove it; a file holds one grid"))
        }
        line => Row::read(text, line),
    })
}

/// The state of each symbol.
pub struct Spelling {
    states: [u8; 256],
    /// What to tell someone who used another.
    remedy: String,
}

impl Spelling {
    /// No alphabet has this many symbols.
    const UNKNOWN: u8 = 0xff;

    /// Each of `alphabets` has a symbol for each state.
    pub fn new(alphabets: &[&[u8]], remedy: String) -> Spelling {
        let mut states = [Spelling::UNKNOWN; 256];
        for (&symbol, state) in alphabets.iter().flat_map(|symbols| symbols.iter().zip(0..)) {
            states[usize::from(symbol)] = state;
        }
        Spelling { states, remedy }
    }

    /// Fails at the first unknown symbol in `row`.
    pub fn check(&self, text: Text, row: Row) -> Result<()> {
        match row.cells().find(|&(_, symbol)| self.states[usize::from(symbol)] == Spelling::UNKNOWN) {
            Some((at, _)) => Err(text.error(at, format!("unknown symbol {}", text.found(at)), &self.remedy)),
            None => Ok(()),
        }
    }

    /// Fills the start of `states`, which is at least as long as `row`.
    pub fn translate(&self, text: Text, row: Row, states: &mut [u8]) -> Result<()> {
        let state = |symbol: u8| self.states[usize::from(symbol)];
        if row.len == row.line.bytes.len() {
            states.iter_mut().zip(row.line.bytes).for_each(|(cell, &symbol)| *cell = state(symbol));
        } else {
            states.iter_mut().zip(row.cells()).for_each(|(cell, (_, symbol))| *cell = state(symbol));
        }
        if states[..row.len].contains(&Spelling::UNKNOWN) { self.check(text, row) } else { Ok(()) }
    }
}

/// The size that a grid should have, and who says so.
pub struct Expected {
    pub rows: usize,
    pub cols: usize,
    /// As in "`{because}` 7": "the header says".
    pub because: &'static str,
    pub pad: bool,
}

impl Expected {
    /// Makes a grid of `rows`, refusing or padding those that are short or missing.
    pub fn fill<'a>(
        &self,
        text: Text,
        rows: impl Iterator<Item = Result<Row<'a>>> + Clone,
        spelling: &Spelling,
        remarks: &mut Remarks,
    ) -> Result<Grid> {
        let (found, short) = self.measure(text, rows.clone(), spelling)?;
        let mut grid = Grid::new(self.rows, self.cols).map_err(|error| error.about(text.name))?;
        for (number, row) in rows.enumerate() {
            spelling.translate(text, row?, grid.row_mut(number))?;
        }
        let padded = [(short, "short row"), (self.rows - found, "missing row")];
        let padded: Vec<String> =
            padded.iter().filter(|(rows, _)| *rows > 0).map(|&(rows, kind)| count(rows, kind)).collect();
        if !padded.is_empty() {
            remarks.notes.push(format!("{}: padded {} with dead cells", text.name, padded.join(" and ")));
        }
        Ok(grid)
    }

    /// How many rows there are, and how many of them are short.
    fn measure<'a>(
        &self,
        text: Text,
        rows: impl Iterator<Item = Result<Row<'a>>> + Clone,
        spelling: &Spelling,
    ) -> Result<(usize, usize)> {
        let (because, mut found, mut short) = (self.because, 0, 0);
        for row in rows.clone() {
            let row = row?;
            if found == self.rows || row.len > self.cols || row.len < self.cols && !self.pad {
                // A stray character is the likelier cause, and the more useful thing to hear.
                spelling.check(text, row)?;
                if found == self.rows {
                    let problem =
                        format!("{because} {}, but there are {}", count(self.rows, "row"), rows.count());
                    return Err(text.error(
                        row.line.at,
                        problem,
                        "correct the header, or remove the extra rows",
                    ));
                }
                let problem = format!("this row has {}, but {because} {}", count(row.len, "cell"), self.cols);
                return Err(match row.cells().nth(self.cols) {
                    Some((at, _)) => text.error(at, problem, "remove the extra cells"),
                    None => text.error(
                        row.line.end(),
                        problem,
                        "complete the row, or pass --pad to fill it with dead cells",
                    ),
                });
            }
            (found, short) = (found + 1, short + usize::from(row.len < self.cols));
        }
        if found < self.rows && !self.pad {
            let problem = format!("{because} {}, but the file has only {found}", count(self.rows, "row"));
            return Err(text.error(
                text.end(),
                problem,
                "correct the header, or pass --pad to add dead rows",
            ));
        }
        Ok((found, short))
    }
}

/// A number of rows or columns in a header.
pub fn side(text: Text, word: Line) -> Result<usize> {
    match word.parse() {
        Some(side @ 1..=LONGEST_SIDE) => Ok(side),
        _ => {
            let remedy = format!("the header gives two whole numbers from 1 to {}", LONGEST_SIDE);
            Err(text.error(
                word.at,
                format!("{} can't be a number of rows or columns", quoted(word.bytes)),
                remedy,
            ))
        }
    }
}
