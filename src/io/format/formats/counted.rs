//! The `counted` format: the number of rows, the number of columns, and then the cells. They are `0` and `1`,
//! or in the symbols of a matrix.
//!
//! ```text
//! 2
//! 3
//! 010
//! 000
//! ```
//!
//! Programs read such a file word by word, so its line ends may fall anywhere: `2 3 010 000` is the same grid.

use sim_model::Result;

use super::matrix;
use crate::format::catalog::Format;
use crate::format::contents::{Cells, Document, Separator, StatedSize, is_separator};
use crate::format::format_writer::{FormatWriter, GridToWrite};
use crate::format::options::ReadOptions;
use crate::format::rows::numbers::has_long_numbers;
use crate::format::rows::{
    AnyAlphabet, FixedAlphabet, RowAlphabet, RowReader, first_rows, is_digits, parse_side, row_width, words,
};
use crate::format::translation::Translation;
use crate::text::{Line, Stream, TextWindow};

/// The format's own symbols for a dead and for a live cell.
pub const SYMBOLS: &[u8] = b"01";
/// A word with more digits than the largest 64-bit number is a row, and no part of a header.
pub const MOST_DIGITS: usize = 20;

/// The first two words of a file.
pub struct CountedHeader<'a> {
    pub rows: Line<'a>,
    pub cols: Line<'a>,
}

impl<'a> CountedHeader<'a> {
    /// The two words at `start`, if they look like positive whole numbers.
    pub fn find(text: TextWindow<'a>, start: usize) -> Option<CountedHeader<'a>> {
        let mut words = words(text, start);
        let rows = words.next().filter(|&word| may_be_a_side(word))?;
        let cols = words.next().filter(|&word| may_be_a_side(word))?;
        Some(CountedHeader { rows, cols })
    }

    /// The offset at which the header ends, and the cells start.
    pub fn end(&self) -> usize {
        self.cols.end()
    }

    /// Whether the numbers have only zeros and ones, and so could be rows of a matrix.
    pub fn is_binary(&self) -> bool {
        self.rows.bytes.iter().chain(self.cols.bytes).all(|digit| SYMBOLS.contains(digit))
    }

    /// Whether the product of the numbers is the number of cells that follow. If the file goes on after
    /// `text`, it is enough that it still can be.
    pub fn counts_its_cells(&self, text: TextWindow, options: &ReadOptions) -> bool {
        let Some(rows) = self.rows.parse::<usize>() else { return false };
        let Some(cols) = self.cols.parse::<usize>() else { return false };
        let claimed = rows.saturating_mul(cols);

        let body = self.end();
        let has_a_word_for_each_cell =
            options.states() > 2 && has_long_numbers(&first_rows(text, body), options);
        let found = if has_a_word_for_each_cell {
            words(text, body).count()
        } else {
            count_symbols(text, body, options)
        };
        if text.is_last {
            return found == claimed;
        }
        // A word holds one cell, one row, or the whole grid.
        let cells_in_first_word = words(text, body).next().and_then(row_width).unwrap_or(0);
        found <= claimed && (has_a_word_for_each_cell || [1, cols, claimed].contains(&cells_in_first_word))
    }

    /// Whether the numbers look unlike the rows below, and so are a header, even if a wrong one.
    pub fn stands_out(&self, text: TextWindow) -> bool {
        if !self.is_binary() {
            return true;
        }
        if self.rows.len() == 1 && self.cols.len() == 1 {
            return false;
        }
        // Numbers such as 10 and 11 stand out if their lines are narrower than the first row.
        let lines = text.filled_lines(self.rows.at);
        let Some(first_row) = lines.clone().find(|line| line.at > self.cols.at) else { return false };
        let Some(first_row_width) = row_width(first_row) else { return false };
        let mut header_lines = lines.take_while(|line| line.at <= self.cols.at);
        header_lines.all(|line| row_width(line).is_none_or(|width| width < first_row_width))
    }
}

fn may_be_a_side(word: Line) -> bool {
    word.len() <= MOST_DIGITS && is_digits(word) && word.bytes.iter().any(|&digit| digit != b'0')
}

/// Counts the cells from the offset `body` on, where each is one character.
fn count_symbols(text: TextWindow, body: usize, options: &ReadOptions) -> usize {
    /// In UTF-8, a character of several bytes starts with this byte or a higher one.
    const LEAST_LEADING_BYTE: u8 = 0xc0;
    let bytes = text.bytes[body..].iter();
    let starts_with_digit = words(text, body).next().is_some_and(|word| word.bytes[0].is_ascii_digit());
    if starts_with_digit && options.has_binary_digits() {
        // Other digits are no states here. They may be the coordinates of cells.
        return bytes.filter(|byte| SYMBOLS.contains(byte)).count();
    }
    bytes
        .filter(|&byte| (byte.is_ascii_graphic() && !is_separator(byte)) || *byte >= LEAST_LEADING_BYTE)
        .count()
}

/// Whether the cells from `body` on are the format's own `0` and `1`, whatever symbols the rule has.
pub fn has_binary_cells(text: TextWindow, body: usize, options: &ReadOptions) -> bool {
    let starts_binary = words(text, body).next().is_none_or(|word| SYMBOLS.contains(&word.bytes[0]));
    starts_binary && options.has_binary_digits()
}

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    let head = stream.window();
    let first_words: Vec<Line> = words(head, start).take(2).collect();
    let [rows, cols] = first_words[..] else {
        let remedy = "start with the number of rows and the number of columns";
        return Err(head.error(head.end(), "the header is incomplete", remedy));
    };
    let size = StatedSize { rows: parse_side(head, rows)?, cols: parse_side(head, cols)? };
    let header = CountedHeader { rows, cols };
    let body_start = header.end();

    let sample = first_rows(head, body_start);
    let mut alphabet = AnyAlphabet::choose(head, &sample, options);
    if !header.counts_its_cells(head, options) {
        let line_below_header = head.lines_from(body_start).nth(1).map(|line| line.at);
        alphabet.check_omitted_cells(head, line_below_header.unwrap_or(body_start), options)?;
    }

    let has_lone_cells = words(head, body_start).all(|word| row_width(word) == Some(1));
    let has_long_numbers = matches!(alphabet, AnyAlphabet::Numbers(_));
    let separator = match sample.first() {
        Some(row) if has_lone_cells => Separator::in_row(row.bytes),
        _ => None,
    };
    let rows_are_lines = has_long_numbers || (has_lone_cells && size.cols > 1);
    let body = CountedBody { start: body_start, size, rows_are_lines };

    let mut document;
    if has_binary_cells(head, body_start, options) && !has_long_numbers {
        let mut binary = FixedAlphabet {
            translation: Translation::symbols_to_states(SYMBOLS),
            remedy: "a cell of this grid is `0` or `1`; for more states, name their rule with --rule",
        };
        document = body.read(stream, &mut binary, options)?;
    } else {
        document = body.read(stream, alphabet.as_dyn(), options)?;
        alphabet.describe(stream.name, options, &mut document);
        document.style.counts_in_symbols = true;
    }
    document.style.layout.separator = separator;
    Ok(document)
}

/// The part of a file below its header.
struct CountedBody {
    /// The offset at which it starts.
    start: usize,
    /// The size that the header gives.
    size: StatedSize,
    /// Whether each row is a line of separated cells, as in `0 1 0`. If not, each row is a word, as in `010`.
    rows_are_lines: bool,
}

impl CountedBody {
    /// Reads the cells, however they are shared out among lines and words.
    fn read(
        &self,
        stream: &mut Stream,
        alphabet: &mut dyn RowAlphabet,
        options: &ReadOptions,
    ) -> Result<Document> {
        let flat_size = self.flat_size(stream.window(), options);
        let size = flat_size.unwrap_or(self.size);
        let mut rows =
            RowReader::with_header(size, "the number of rows, and then the number of columns", options);
        if flat_size.is_some() {
            rows.forbid_padding();
        }
        stream.each_line(self.start, |text, line, _blanks| {
            // Most lines are exactly one row. Seeing that is faster than splitting them.
            if line.len() == size.cols && !has_separator(line) {
                return rows.read_row(alphabet, text, line);
            }
            for row in self.rows_in(line) {
                rows.read_row(alphabet, text, row)?;
            }
            Ok(())
        })?;

        let mut document = rows.finish(stream.window())?;
        if flat_size.is_some()
            && let Cells::BitPacked(cells) = &mut document.cells
        {
            cells.reshape(self.size.rows, self.size.cols);
        }
        Ok(document)
    }

    /// Splits `line` into rows.
    fn rows_in<'a>(&self, line: Line<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let ends_a_row = if self.rows_are_lines { |_: &u8| false } else { is_separator };
        line.words(ends_a_row)
    }

    /// A file may have all its cells in one row, or each in a row of its own. It then says nothing about where
    /// the grid's rows end. Such a file is read at the size that this returns, and reshaped afterwards.
    fn flat_size(&self, head: TextWindow, options: &ReadOptions) -> Option<StatedSize> {
        let cells = self.size.rows * self.size.cols;
        let one_row = StatedSize { rows: 1, cols: cells };
        let one_column = StatedSize { rows: cells, cols: 1 };
        [one_row, one_column].into_iter().find(|&size| self.has_size(head, size, options))
    }

    /// Whether the rows in `head` are those of a grid of `size`, or the start of one.
    fn has_size(&self, head: TextWindow, size: StatedSize, options: &ReadOptions) -> bool {
        let mut found = 0;
        for row in head.filled_lines(self.start).flat_map(|line| self.rows_in(line)) {
            if row_width(row) != Some(size.cols) {
                return false;
            }
            found += 1;
        }
        // With --pad, these might be short rows of the grid itself, unless there are too many for that.
        let may_be_short_rows = options.pad && found <= self.size.rows;
        found == size.rows || (!head.is_last && !may_be_short_rows)
    }
}

/// This looks at every byte rather than stop at the first separator, so that the compiler can use vectors.
fn has_separator(line: Line) -> bool {
    line.bytes.iter().fold(false, |found, byte| found | is_separator(byte))
}

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    matrix::writer_below(header_text(grid.frame.rows, grid.frame.cols), Format::Counted, grid.metadata)
}

/// The two lines above the rows.
pub fn header_text(rows: usize, cols: usize) -> String {
    format!("{rows}\n{cols}\n")
}
