//! Collects the rows of a grid, and sees to it that they all have one length.

use sim_model::grid::check_sides;
use sim_model::wording::count;
use sim_model::{Error, Result, memory};

use super::alphabet::RowAlphabet;
use crate::format::contents::{BitPackedRows, Cells, Document, StatedSize};
use crate::format::options::ReadOptions;
use crate::text::{Line, Place, TextWindow};

/// Takes a grid's rows one by one. It refuses those that are short or missing, or pads them with `--pad`.
#[derive(Default)]
pub struct RowReader {
    /// The number of rows that the header gives, if there is a header.
    stated_rows: Option<usize>,
    /// The number of columns that the header gives, or else the width of most rows.
    cols: usize,
    /// The order of the header's two numbers, in words, for someone who has swapped them.
    header_order: &'static str,
    may_pad: bool,
    cells: BitPackedRows,
    rows_found: usize,
    short_rows: usize,
    /// The first row beyond those that the header gives.
    first_extra_row: Option<Place>,
    /// A buffer for the states of the current row.
    states: Vec<u8>,
}

impl RowReader {
    /// Starts a grid that has as many rows as the file has lines.
    pub fn without_header(usual_width: usize, options: &ReadOptions) -> RowReader {
        RowReader { cols: usual_width, may_pad: options.pad, ..RowReader::default() }
    }

    /// Starts a grid whose header gives its `size`. `header_order` is like "the width, and then the height".
    pub fn with_header(size: StatedSize, header_order: &'static str, options: &ReadOptions) -> RowReader {
        RowReader {
            stated_rows: Some(size.rows),
            header_order,
            ..RowReader::without_header(size.cols, options)
        }
    }

    /// Makes it refuse short and missing rows even with `--pad`.
    pub fn forbid_padding(&mut self) {
        self.may_pad = false;
    }

    /// Reads `line` as the next row.
    pub fn read_row(&mut self, alphabet: &mut dyn RowAlphabet, text: TextWindow, line: Line) -> Result<()> {
        alphabet.read_row(text, line, &mut self.states, &mut self.cells)?;
        self.rows_found += 1;
        if self.stated_rows.is_some_and(|rows| self.rows_found > rows) {
            // The error waits until the end of the file, so that it can say how many rows there are.
            self.first_extra_row.get_or_insert_with(|| text.locate(line.at));
            return Ok(());
        }

        let len = self.states.len();
        if len < self.cols && self.may_pad {
            self.short_rows += 1;
        } else if len > self.cols && self.may_pad && self.stated_rows.is_none() {
            // The longest row sets the width, so all the rows above have become short.
            self.cols = len;
            self.short_rows = self.rows_found - 1;
        } else if len != self.cols {
            return Err(self.wrong_length(alphabet, text, line));
        }
        self.cells.add_rows(1, len, self.cols);
        self.cells.push(&self.states).map_err(|error| error.about(text.name))
    }

    /// The error for the current row, which is too long or too short.
    fn wrong_length(&self, alphabet: &dyn RowAlphabet, text: TextWindow, line: Line) -> Error {
        let len = self.states.len();
        let authority = if self.stated_rows.is_some() { "the header says" } else { "other rows have" };
        let problem = format!("this row has {}, but {authority} {}", count(len, "cell"), self.cols);
        let first_extra_cell = alphabet.cell_offset(text, line, self.cols);
        let remedy = if self.rows_found == 1 && self.stated_rows == Some(len) {
            self.swapped_header_remedy()
        } else if first_extra_cell.is_some() {
            "remove the extra cells".into()
        } else {
            "complete the row, or pass --pad to fill it with dead cells".into()
        };
        text.error(first_extra_cell.unwrap_or(line.end()), problem, remedy)
    }

    fn swapped_header_remedy(&self) -> String {
        format!("the header's two numbers seem to be swapped; it gives {}", self.header_order)
    }

    /// Checks the number of rows, and returns the grid. `text` is the last window of the file.
    pub fn finish(mut self, text: TextWindow) -> Result<Document> {
        let rows = self.stated_rows.unwrap_or(self.rows_found);
        let cols = self.cols;
        self.check_row_count(text, rows)?;
        let missing_rows = rows - self.rows_found;

        let mut document = Document::default();
        if self.short_rows > 0 || missing_rows > 0 {
            // Padding takes no memory here, so a header that claims a huge grid must be caught now.
            let bytes_at_a_bit_a_cell = rows as u128 * cols as u128 / 8;
            memory::check(format_args!("a grid of {rows} x {cols}"), bytes_at_a_bit_a_cell, 0)
                .map_err(|error| error.about(text.name))?;
            document.notices.notes.push(padding_note(text.name, self.short_rows, missing_rows));
        }
        if self.stated_rows.is_none() {
            check_sides(rows, cols).map_err(|error| error.about(text.name))?;
        }
        self.cells.add_rows(missing_rows, 0, cols);
        document.cells = Cells::BitPacked(self.cells);
        Ok(document)
    }

    /// Refuses a file that has more than `rows` rows, or fewer if they can't be padded.
    fn check_row_count(&mut self, text: TextWindow, rows: usize) -> Result<()> {
        let found = self.rows_found;
        let claim = format!("the header says {}", count(rows, "row"));
        if let Some(extra_row) = self.first_extra_row.take() {
            let remedy = if found == self.cols {
                self.swapped_header_remedy()
            } else {
                "correct the header, or remove the extra rows".into()
            };
            return Err(extra_row.refusal(text.name, format!("{claim}, but there are {found}"), remedy));
        }
        if found < rows && !self.may_pad {
            let remedy = "correct the header, or pass --pad to add dead rows";
            return Err(text.error(text.end(), format!("{claim}, but the file has only {found}"), remedy));
        }
        Ok(())
    }
}

/// A note such as "in.txt: padded 2 short rows and 1 missing row with dead cells".
fn padding_note(name: &str, short_rows: usize, missing_rows: usize) -> String {
    let mut padded = Vec::new();
    if short_rows > 0 {
        padded.push(count(short_rows, "short row"));
    }
    if missing_rows > 0 {
        padded.push(count(missing_rows, "missing row"));
    }
    format!("{name}: padded {} with dead cells", padded.join(" and "))
}
