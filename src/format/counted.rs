//! `counted`: the number of rows, the number of columns, then rows of `0` and `1`.

use super::document::Document;
use super::options::ReadOptions;
use super::rows::{Fixed, RowReader, is_number, is_separator, side, width, words};
use super::store::Cells;
use super::translation::Translation;
use crate::error::Result;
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
    pub fn counts_its_cells(&self, text: Window) -> bool {
        let (Some(rows), Some(cols)) = (self.rows.parse::<usize>(), self.cols.parse()) else { return false };
        let cells = text.bytes[self.cols.end()..].iter().filter(|byte| SYMBOLS.contains(byte)).count();
        let first_row = words(text, self.cols.end()).next().map_or(0, |word| word.bytes.len());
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

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    let head = stream.window();
    let [Some(rows), Some(cols)] = [0, 1].map(|nth| words(head, start).nth(nth)) else {
        let remedy = "start with the number of rows and the number of columns";
        return Err(head.error(head.end(), "the header is incomplete", remedy));
    };
    let (body, rows, cols) = (cols.end(), side(head, rows)?, side(head, cols)?);

    // Rows are words, or else lines of cells that each stand alone.
    let has_lone_cells = words(head, body).all(|word| word.bytes.len() == 1) && cols > 1;
    let parts_rows = if has_lone_cells { |_: &u8| false } else { is_separator };
    // All the cells in one piece, or each in its own, say nothing about where rows end.
    let pieces = || head.filled_lines(body).flat_map(|line| line.words(parts_rows));
    let holds_all = |count: usize, len: usize| {
        let is_enough = |found| found == count || !head.is_last && (found > rows || !options.pad);
        pieces().all(|piece| width(head, piece) == Some(len)) && is_enough(pieces().count())
    };
    let unbroken =
        [(1, rows * cols), (rows * cols, 1)].into_iter().find(|&(count, len)| holds_all(count, len));
    let ((count, len), pad) = (unbroken.unwrap_or((rows, cols)), options.pad && unbroken.is_none());

    let translation = Translation::new(SYMBOLS.iter().copied().zip(0..));
    let alphabet = Fixed(translation, "a cell of a counted grid is `0` or `1`");
    let mut reader = RowReader::new(alphabet, Some(count), len, pad);
    stream.each_line(body, |text, line, _| {
        let is_one_word =
            line.bytes.len() == len && !line.bytes.iter().fold(false, |any, byte| any | is_separator(byte));
        if is_one_word {
            reader.row(text, line)
        } else {
            line.words(parts_rows).try_for_each(|row| reader.row(text, row))
        }
    })?;
    let mut document = reader.finish(stream.window())?;
    if let (Cells::Packed(cells), Some(_)) = (&mut document.cells, unbroken) {
        cells.reshape(rows, cols);
    }
    Ok(document)
}
