//! `counted`: the number of rows, the number of columns, then rows of `0` and `1`.

use super::ReadOptions;
use super::input::Document;
use super::rows::{Expected, Row, Spelling, is_separator, side};
use crate::error::Result;
use crate::place::{Line, Text};

pub const SYMBOLS: &[u8] = b"01";

pub fn header_text(rows: usize, cols: usize) -> String {
    format!("{rows}\n{cols}\n")
}

fn words(text: Text<'_>, start: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    text.filled_lines(start).flat_map(|line| line.words(is_separator))
}

/// The first two words of a file, which are positive integers.
pub struct Header<'a> {
    pub rows: Line<'a>,
    pub cols: Line<'a>,
}

pub fn header(text: Text<'_>, start: usize) -> Option<Header<'_>> {
    let is_number = |word: &Line| {
        word.bytes.len() <= 20
            && word.bytes.iter().all(u8::is_ascii_digit)
            && word.bytes.iter().any(|&digit| digit != b'0')
    };
    let mut words = words(text, start);
    Some(Header { rows: words.next().filter(is_number)?, cols: words.next().filter(is_number)? })
}

impl Header<'_> {
    /// Whether the numbers could be rows of a matrix.
    pub fn is_binary(&self) -> bool {
        self.rows.bytes.iter().chain(self.cols.bytes).all(|digit| SYMBOLS.contains(digit))
    }

    pub fn counts_its_cells(&self, text: Text) -> bool {
        let body = &text.bytes[self.cols.end()..];
        let cells = body.iter().filter(|byte| SYMBOLS.contains(byte)).count();
        self.rows.parse::<usize>().zip(self.cols.parse()).and_then(|(rows, cols)| rows.checked_mul(cols))
            == Some(cells)
    }

    /// Whether the numbers look unlike the rows below, and so are a header even if a wrong one.
    pub fn stands_out(&self, text: Text) -> bool {
        let width = |line| Row::read(text, line).ok().map(|row| row.len);
        let (head, mut body) = (text.filled_lines(self.rows.at), text.filled_lines(self.rows.at));
        let first_row = body.find(|line| line.at > self.cols.at);
        let mut head = head.take_while(|line| line.at <= self.cols.at);
        let is_one_digit_each = self.rows.bytes.len() == 1 && self.cols.bytes.len() == 1;
        !self.is_binary()
            || !is_one_digit_each && first_row.is_some_and(|row| head.all(|line| width(line) < width(row)))
    }
}

pub(super) fn read(text: Text, start: usize, options: &ReadOptions) -> Result<Document> {
    let mut head = words(text, start);
    let (Some(rows), Some(cols)) = (head.next(), head.next()) else {
        return Err(text.error(
            text.end(),
            "the header is incomplete",
            "start with the number of rows and the number of columns",
        ));
    };
    let mut expected = Expected {
        rows: side(text, rows)?,
        cols: side(text, cols)?,
        because: "the header says",
        pad: options.pad,
    };
    let (size, body) = ((expected.rows, expected.cols), cols.end());
    let spelling = Spelling::new(&[SYMBOLS], "a cell of a counted grid is `0` or `1`".into());
    let mut document = Document::default();

    // Rows are words, or else lines of cells that each stand alone.
    let has_lone_cells = words(text, body).all(|word| word.bytes.len() == 1) && size.1 > 1;
    let pieces = text
        .filled_lines(body)
        .flat_map(move |line| line.words(if has_lone_cells { |_| false } else { is_separator }));
    let pieces = pieces.map(|piece| Row::read(text, piece));
    // All the cells in one piece, or each in its own, say nothing about where rows end.
    let cells = size.0 * size.1;
    let holds_all = |count: usize, len: usize| {
        pieces.clone().all(|row| row.is_ok_and(|row| row.len == len)) && pieces.clone().count() == count
    };
    if holds_all(1, cells) {
        (expected.rows, expected.cols) = (1, cells);
    } else if holds_all(cells, 1) {
        (expected.rows, expected.cols) = (cells, 1);
    }
    document.grid = expected.fill(text, pieces, &spelling, &mut document.remarks)?;
    (document.grid.rows, document.grid.cols) = size;
    Ok(document)
}
