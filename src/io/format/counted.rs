//! `counted`: the number of rows, the number of columns, then rows of `0` and `1`, or of a matrix's symbols.

use sim_model::Result;

use super::any_alphabet::AnyAlphabet;
use super::document::Document;
use super::long_cells::has_long_numbers;
use super::options::ReadOptions;
use super::row_text::{first_rows, is_number, side, width, words};
use super::rows::{Alphabet, Fixed, RowReader};
use super::separator::{Separator, is_separator};
use super::store::Cells;
use super::translation::Translation;
use crate::text::{Line, Stream, Window};

pub const SYMBOLS: &[u8] = b"01";

pub fn header_text(rows: usize, cols: usize) -> String {
    format!("{rows}\n{cols}\n")
}

/// The first two words of a file, which are positive integers.
pub struct Header<'a> {
    pub rows: Line<'a>,
    pub cols: Line<'a>,
}

pub fn header(text: Window<'_>, start: usize) -> Option<Header<'_>> {
    let is_side = |word: &Line| word.bytes.len() <= 20 && is_number(word) && word.parse() != Some(0u8);
    let mut words = words(text, start);
    Some(Header { rows: words.next().filter(is_side)?, cols: words.next().filter(is_side)? })
}

impl Header<'_> {
    /// Whether the numbers could be rows of a matrix.
    pub fn is_binary(&self) -> bool {
        self.rows.bytes.iter().chain(self.cols.bytes).all(|digit| SYMBOLS.contains(digit))
    }

    /// Whether their product is the number of cells that follow. In a longer file, whether it can still be.
    pub fn counts_its_cells(&self, text: Window, options: &ReadOptions) -> bool {
        let (Some(rows), Some(cols)) = (self.rows.parse::<usize>(), self.cols.parse()) else { return false };
        let (body, cells) = (self.cols.end(), &text.bytes[self.cols.end()..]);
        let first_word = words(text, body).next();
        let (cells, first_row) = if options.states() > 2 && has_long_numbers(&first_rows(text, body), options)
        {
            (words(text, body).count(), 1)
        } else {
            // Other digits may be the places of cells, unless they are states.
            let is_in_digits = first_word.is_some_and(|word| word.bytes[0].is_ascii_digit());
            let is_binary = is_in_digits && options.has_binary_digits();
            let starts_cell = |byte: &&u8| match is_binary {
                true => SYMBOLS.contains(byte),
                false => byte.is_ascii_graphic() && !is_separator(byte) || **byte >= 0xc0,
            };
            (
                cells.iter().filter(starts_cell).count(),
                first_word.and_then(|word| width(text, word)).unwrap_or(0),
            )
        };
        let claim = rows.saturating_mul(cols);
        if text.is_last { cells == claim } else { cells <= claim && [1, cols, claim].contains(&first_row) }
    }

    /// Whether the numbers look unlike the rows below, and so are a header even if a wrong one.
    pub fn stands_out(&self, text: Window) -> bool {
        let (head, mut body) = (text.filled_lines(self.rows.at), text.filled_lines(self.rows.at));
        let first_row = body.find(|line| line.at > self.cols.at);
        let mut head = head.take_while(|line| line.at <= self.cols.at);
        let is_one_digit_each = self.rows.bytes.len() == 1 && self.cols.bytes.len() == 1;
        let is_wider = |row| head.all(|line| width(text, line) < width(text, row));
        !self.is_binary() || !is_one_digit_each && first_row.is_some_and(is_wider)
    }
}

/// Whether the cells from `body` on are the format's own `0` and `1`, whatever symbols the rule has.
pub fn is_binary(text: Window, body: usize, options: &ReadOptions) -> bool {
    let starts_binary = words(text, body).next().is_none_or(|word| SYMBOLS.contains(&word.bytes[0]));
    starts_binary && options.has_binary_digits()
}

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    let head = stream.window();
    let [Some(rows), Some(cols)] = [0, 1].map(|nth| words(head, start).nth(nth)) else {
        let remedy = "start with the number of rows and the number of columns";
        return Err(head.error(head.end(), "the header is incomplete", remedy));
    };
    let header = Header { rows, cols };
    let (body, size) = (cols.end(), (side(head, rows)?, side(head, cols)?));
    let first = first_rows(head, body);
    let has_lone_cells = words(head, body).all(|word| width(head, word) == Some(1));
    let separator = first.first().and_then(|row| Separator::in_row(row.bytes)).filter(|_| has_lone_cells);
    let mut alphabet = AnyAlphabet::of(head, &first, options);
    if !header.counts_its_cells(head, options) {
        alphabet.check_blanks(head, head.lines_from(body).nth(1).map_or(body, |line| line.at), options)?;
    }

    let has_long_numbers = matches!(alphabet, AnyAlphabet::Numbers(_));
    // Rows are lines of cells that each stand alone, or else words.
    let rows_are_lines = has_long_numbers || has_lone_cells && size.1 > 1;
    let mut document;
    if is_binary(head, body, options) && !has_long_numbers {
        let translation = Translation::new(SYMBOLS.iter().copied().zip(0..));
        let mut binary = Fixed(
            translation,
            "a cell of this grid is `0` or `1`; for more states, name their rule with --rule",
        );
        document = read_rows(stream, body, size, &mut binary, rows_are_lines, options.pad)?;
    } else {
        document = read_rows(stream, body, size, alphabet.as_dyn(), rows_are_lines, options.pad)?;
        alphabet.describe(stream.name, options, &mut document);
        document.style.counts_in_symbols = true;
    }
    document.style.layout.separator = separator;
    Ok(document)
}

/// The cells from `body` on, however they are shared out among lines and words.
fn read_rows(
    stream: &mut Stream,
    body: usize,
    (rows, cols): (usize, usize),
    alphabet: &mut dyn Alphabet,
    rows_are_lines: bool,
    pad: bool,
) -> Result<Document> {
    let head = stream.window();
    let parts_rows = if rows_are_lines { |_: &u8| false } else { is_separator };
    // All the cells in one piece, or each in its own, say nothing about where rows end.
    let pieces = || head.filled_lines(body).flat_map(|line| line.words(parts_rows));
    let holds_all = |count: usize, len: usize| {
        let is_enough = |found| found == count || !head.is_last && (found > rows || !pad);
        pieces().all(|piece| width(head, piece) == Some(len)) && is_enough(pieces().count())
    };
    let unbroken =
        [(1, rows * cols), (rows * cols, 1)].into_iter().find(|&(count, len)| holds_all(count, len));
    let (count, len) = unbroken.unwrap_or((rows, cols));

    let order = "the number of rows, and then the number of columns";
    let mut reader = RowReader::with_header(count, len, order, pad && unbroken.is_none());
    stream.each_line(body, |text, line, _| {
        let is_one_word =
            line.bytes.len() == len && !line.bytes.iter().fold(false, |any, byte| any | is_separator(byte));
        if is_one_word {
            reader.row(alphabet, text, line)
        } else {
            line.words(parts_rows).try_for_each(|row| reader.row(alphabet, text, row))
        }
    })?;
    let mut document = reader.finish(stream.window())?;
    if let (Cells::Packed(cells), Some(_)) = (&mut document.cells, unbroken) {
        cells.reshape(rows, cols);
    }
    Ok(document)
}
