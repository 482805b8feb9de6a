//! Rows of one symbol a cell, as `matrix`, `counted` and `board` files have them.

use super::document::Document;
use super::packed::Packed;
use super::store::Cells;
use super::translation::Translation;
use crate::error::Result;
use crate::grid::{LONGEST_SIDE, check_sides};
use crate::os::memory;
use crate::text::{Line, Place, Window};
use crate::wording::{count, quoted};

pub fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

/// Whether a line that isn't blank is a spreadsheet's way to write one, as `,,,` is.
pub fn is_empty_row(line: &Line) -> bool {
    line.bytes.iter().all(is_separator)
}

/// Shows `visit` the place and the symbol of each cell of a trimmed line. The cells stand side by side,
/// or every one of them alone, and then perhaps in quotes.
pub fn each_cell(text: Window, line: Line, mut visit: impl FnMut(usize, u8)) -> Result<()> {
    let Some(gap) = line.bytes.iter().position(is_separator).map(|gap| line.at + gap) else {
        (line.at..).zip(line.bytes).for_each(|(at, &symbol)| visit(at, symbol));
        return Ok(());
    };
    let (mut rest, mut in_cell, mut awaits_cell) = (line, false, true);
    while let [byte, after @ ..] = rest.bytes {
        match (byte, after) {
            (b',' | b';', _) if awaits_cell => {
                let problem = format!("a cell is missing before {}", text.found(rest.at));
                return Err(text.error(rest.at, problem, "fill in every cell"));
            }
            (b',' | b';', _) => (in_cell, awaits_cell) = (false, true),
            (b' ' | b'\t', _) => in_cell = false,
            // The rest of a character that is no symbol, which is reported as that.
            (0x80.., _) if in_cell => visit(rest.at, *byte),
            _ if in_cell => {
                let problem = format!("{} splits this row into groups of cells", text.found(gap));
                let remedy = "put one row on each line, with separators between all of its cells or none";
                return Err(text.error(gap, problem, remedy));
            }
            (b'"', [symbol, b'"', ..]) if !is_separator(symbol) => {
                visit(rest.at + 1, *symbol);
                (rest, in_cell, awaits_cell) = (rest.after(2), true, false);
            }
            _ => {
                visit(rest.at, *byte);
                (in_cell, awaits_cell) = (true, false);
            }
        }
        rest = rest.after(1);
    }
    Ok(())
}

/// How many cells a line has, if it could be a row.
pub fn width(text: Window, line: Line) -> Option<usize> {
    // Without the lines above it, a failure is cheap to place.
    let alone = Window::first(crate::text::Text { name: text.name, bytes: line.bytes }, true);
    let mut cells = 0;
    each_cell(alone, Line { at: 0, ..line }, |_, _| cells += 1).ok().map(|()| cells)
}

/// Refuses the first of so many `blanks` above `line`.
pub fn check_no_blanks(text: Window, line: Line, blanks: usize) -> Result<()> {
    if blanks == 0 {
        return Ok(());
    }
    let blank = text.lines_from(text.bytes[..line.at].trim_ascii_end().len()).nth(1).unwrap_or(line);
    Err(text.error(blank.at, "a blank line among the rows", "remove it; a file holds one grid"))
}

/// The symbols that a format allows.
pub trait Alphabet {
    fn translation(&self) -> &Translation;

    /// Called with a symbol that the translation lacks. Takes it in, which may change the `earlier`
    /// cells, or else says what to use.
    fn admit(&mut self, symbol: u8, earlier: &mut Packed) -> Result<std::result::Result<(), String>>;
}

/// Symbols that are known beforehand, and what to tell someone who used another.
pub struct Fixed(pub Translation, pub &'static str);

impl Alphabet for Fixed {
    fn translation(&self) -> &Translation {
        &self.0
    }

    fn admit(&mut self, _: u8, _: &mut Packed) -> Result<std::result::Result<(), String>> {
        Ok(Err(self.1.into()))
    }
}

/// Takes a grid's rows one by one, and refuses or pads those that are short or missing.
pub struct RowReader<A> {
    pub alphabet: A,
    /// As a header gives them. Without one, `cols` is the width of most rows.
    rows: Option<usize>,
    cols: usize,
    pad: bool,
    cells: Packed,
    found: usize,
    short: usize,
    first_extra: Option<Place>,
    symbols: Vec<u8>,
    states: Vec<u8>,
}

impl<A: Alphabet> RowReader<A> {
    pub fn new(alphabet: A, rows: Option<usize>, cols: usize, pad: bool) -> RowReader<A> {
        let (cells, found, short, first_extra, symbols, states) = Default::default();
        RowReader { alphabet, rows, cols, pad, cells, found, short, first_extra, symbols, states }
    }

    pub fn row(&mut self, text: Window, line: Line) -> Result<()> {
        if !self.alphabet.translation().apply(line.bytes, &mut self.states) {
            self.unusual_row(text, line)?;
        }
        let len = self.states.len();
        self.found += 1;
        if self.rows.is_some_and(|rows| self.found > rows) {
            self.first_extra.get_or_insert_with(|| text.locate(line.at));
            return Ok(());
        } else if len > self.cols && self.pad && self.rows.is_none() {
            (self.cols, self.short) = (len, self.found - 1);
        } else if len > self.cols || len < self.cols && !self.pad {
            let because = if self.rows.is_some() { "the header says" } else { "other rows have" };
            let problem = format!("this row has {}, but {because} {}", count(len, "cell"), self.cols);
            return Err(match place_of(text, line, self.cols) {
                Some(at) => text.error(at, problem, "remove the extra cells"),
                None => text.error(
                    line.end(),
                    problem,
                    "complete the row, or pass --pad to fill it with dead cells",
                ),
            });
        }
        self.short += usize::from(len < self.cols);
        self.cells.add_rows(1, len, self.cols);
        self.cells.push(&self.states).map_err(|error| error.about(text.name))
    }

    /// It has separators, or a symbol that hasn't come up before.
    fn unusual_row(&mut self, text: Window, line: Line) -> Result<()> {
        self.symbols.clear();
        each_cell(text, line, |_, symbol| self.symbols.push(symbol))?;
        while !self.alphabet.translation().apply(&self.symbols, &mut self.states) {
            let col =
                self.symbols.iter().take_while(|&&symbol| self.alphabet.translation().knows(symbol)).count();
            if let Err(remedy) = self.alphabet.admit(self.symbols[col], &mut self.cells)? {
                let at = place_of(text, line, col).unwrap_or(line.at);
                return Err(text.error(at, format!("unknown symbol {}", text.found(at)), remedy));
            }
        }
        Ok(())
    }

    /// `text` is the end of the file.
    pub fn finish(mut self, text: Window) -> Result<Document> {
        let (found, rows, cols) = (self.found, self.rows.unwrap_or(self.found), self.cols);
        let claim = format!("the header says {}", count(rows, "row"));
        if let Some(extra) = self.first_extra {
            let remedy = "correct the header, or remove the extra rows";
            return Err(extra.refusal(text.name, format!("{claim}, but there are {found}"), remedy));
        } else if found < rows && !self.pad {
            let remedy = "correct the header, or pass --pad to add dead rows";
            return Err(text.error(text.end(), format!("{claim}, but the file has only {found}"), remedy));
        }
        let mut document = Document::default();
        let padded = [(self.short, "short row"), (rows - found, "missing row")];
        let padded: Vec<String> =
            padded.iter().filter(|(rows, _)| *rows > 0).map(|&(rows, kind)| count(rows, kind)).collect();
        if !padded.is_empty() {
            // Padding takes no memory here, so this is where a huge claim shows.
            let bits = rows as u128 * cols as u128 / 8;
            memory::check(format_args!("a grid of {rows} x {cols}"), bits, 0)
                .map_err(|error| error.about(text.name))?;
            document.remarks.notes.push(format!(
                "{}: padded {} with dead cells",
                text.name,
                padded.join(" and ")
            ));
        }
        if self.rows.is_none() {
            check_sides(rows, cols).map_err(|error| error.about(text.name))?;
        }
        self.cells.add_rows(rows - found, 0, cols);
        Ok(Document { cells: Cells::Packed(self.cells), ..document })
    }
}

/// Where the cell in column `col` of a row stands in the text.
fn place_of(text: Window, line: Line, col: usize) -> Option<usize> {
    let (mut passed, mut place) = (0, None);
    let visit = |at, _| (place, passed) = (if passed == col { Some(at) } else { place }, passed + 1);
    each_cell(text, line, visit).ok().and(place)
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
