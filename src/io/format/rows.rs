//! Collects the rows of a `matrix`, a `counted` or a `board` file, and holds them to one length.

use sim_model::grid::check_sides;
use sim_model::wording::count;
use sim_model::{Error, Result, memory};

use super::document::Document;
use super::packed::Packed;
use super::row_text::{UNMISTAKABLE_SYMBOLS, cells_before_remark, each_cell, place_of};
use super::store::Cells;
use super::translation::Translation;
use crate::text::{Line, Place, Window};

/// Turns the text of a row into states.
pub trait Alphabet {
    /// Replaces the contents of `states`. A symbol that hasn't come up before may change the `earlier` cells.
    fn read_row(
        &mut self,
        text: Window,
        line: Line,
        states: &mut Vec<u8>,
        earlier: &mut Packed,
    ) -> Result<()>;

    /// Where the cell in column `col` of a row stands in the text.
    fn place_of(&self, text: Window, line: Line, col: usize) -> Option<usize> {
        place_of(text, line, col)
    }
}

/// Symbols of one byte each.
pub trait ByteAlphabet {
    fn translation(&self) -> &Translation;

    /// Called with a symbol that the translation lacks. Takes it in, which may change the `earlier`
    /// cells, or else says what to use.
    fn admit(&mut self, symbol: u8, earlier: &mut Packed) -> Result<std::result::Result<(), String>>;
}

impl<A: ByteAlphabet> Alphabet for A {
    fn read_row(
        &mut self,
        text: Window,
        line: Line,
        states: &mut Vec<u8>,
        earlier: &mut Packed,
    ) -> Result<()> {
        if self.translation().apply(line.bytes, states) {
            return Ok(());
        }
        // It has separators, or a symbol that hasn't come up before.
        let mut symbols = Vec::with_capacity(line.bytes.len());
        each_cell(text, line, |_, symbol| symbols.push(symbol))
            .map_err(|error| blame_remark(text, line, self.translation(), error))?;
        while !self.translation().apply(&symbols, states) {
            let col = symbols.iter().take_while(|&&symbol| self.translation().knows(symbol)).count();
            if let Err(remedy) = self.admit(symbols[col], earlier)? {
                let at = place_of(text, line, col).unwrap_or(line.at);
                let error = text.error(at, format!("unknown symbol {}", text.found(at)), remedy);
                return Err(blame_remark(text, line, self.translation(), error));
            }
        }
        Ok(())
    }
}

/// The `error` of a row, unless a remark after its cells is the cause.
fn blame_remark(text: Window, line: Line, known: &Translation, error: Error) -> Error {
    match cells_before_remark(line, |byte| UNMISTAKABLE_SYMBOLS.contains(&byte) || known.knows(byte)) {
        Some(len) => text.error(
            line.at + len,
            "a remark follows the cells of this row",
            "remove it, or move it to a line of its own above the grid",
        ),
        None => error,
    }
}

/// Symbols that are known beforehand, and what to tell someone who used another.
pub struct Fixed(pub Translation, pub &'static str);

impl ByteAlphabet for Fixed {
    fn translation(&self) -> &Translation {
        &self.0
    }

    fn admit(&mut self, _: u8, _: &mut Packed) -> Result<std::result::Result<(), String>> {
        Ok(Err(self.1.into()))
    }
}

/// Takes a grid's rows one by one, and refuses or pads those that are short or missing.
#[derive(Default)]
pub struct RowReader {
    /// As a header gives them. Without one, `cols` is the width of most rows.
    rows: Option<usize>,
    cols: usize,
    /// The order of the header's two numbers, in words.
    order: &'static str,
    pad: bool,
    cells: Packed,
    found: usize,
    short: usize,
    first_extra: Option<Place>,
    states: Vec<u8>,
}

impl RowReader {
    pub fn without_header(usual_width: usize, pad: bool) -> RowReader {
        RowReader { cols: usual_width, pad, ..RowReader::default() }
    }

    pub fn with_header(rows: usize, cols: usize, order: &'static str, pad: bool) -> RowReader {
        RowReader { rows: Some(rows), cols, order, pad, ..RowReader::default() }
    }

    pub fn row(&mut self, alphabet: &mut dyn Alphabet, text: Window, line: Line) -> Result<()> {
        alphabet.read_row(text, line, &mut self.states, &mut self.cells)?;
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
            let extra_cell = alphabet.place_of(text, line, self.cols);
            let remedy = if self.found == 1 && self.rows == Some(len) {
                self.swap_remedy()
            } else if extra_cell.is_some() {
                "remove the extra cells".into()
            } else {
                "complete the row, or pass --pad to fill it with dead cells".into()
            };
            return Err(text.error(extra_cell.unwrap_or(line.end()), problem, remedy));
        }
        self.short += usize::from(len < self.cols);
        self.cells.add_rows(1, len, self.cols);
        self.cells.push(&self.states).map_err(|error| error.about(text.name))
    }

    fn swap_remedy(&self) -> String {
        format!("the header's two numbers seem to be swapped; it gives {}", self.order)
    }

    /// `text` is the end of the file.
    pub fn finish(mut self, text: Window) -> Result<Document> {
        let (found, rows, cols) = (self.found, self.rows.unwrap_or(self.found), self.cols);
        let claim = format!("the header says {}", count(rows, "row"));
        if let Some(extra) = self.first_extra.take() {
            let remedy = if found == cols {
                self.swap_remedy()
            } else {
                "correct the header, or remove the extra rows".into()
            };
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
            document.notices.notes.push(format!(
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
