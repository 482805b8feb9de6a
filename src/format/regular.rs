//! Recognises, from its two ends alone, a large file whose rows all have one length.
//!
//! The workers then read and check their own rows. This is only a guess: a file that turns out
//! otherwise goes to the parser, which alone decides what is valid.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use super::input::Document;
use super::rows::is_separator;
use super::symbols::{Census, Reading};
use super::{Format, ReadOptions, Source, counted};
use crate::grid::LONGEST_SIDE;
use crate::place::Text;

/// Smaller files are parsed sooner than they are guessed at.
const SAMPLE: usize = 16 << 10;
/// Narrower rows of digits could be the header of a counted grid.
const NARROWEST: usize = 21;

pub struct RegularRows {
    pub format: Format,
    pub rows: usize,
    pub cols: usize,
    /// Of the first row.
    pub offset: u64,
    pub symbols: Vec<u8>,
    pub line_end: Vec<u8>,
}

fn read_at(file: &File, offset: u64, len: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}

/// Shows `visit` the file from `offset` on, in pieces, until it returns something.
fn scan<T>(
    file: &File,
    mut offset: u64,
    mut visit: impl FnMut(u64, &[u8]) -> Option<T>,
) -> io::Result<Option<T>> {
    let mut piece = vec![0; 4 * SAMPLE];
    loop {
        let len = file.read_at(&mut piece, offset)?;
        match visit(offset, &piece[..len]) {
            None if len > 0 => offset += len as u64,
            found => return Ok(found),
        }
    }
}

impl Source {
    /// The fingerprint that reading the whole of a regular file would give.
    pub fn fingerprint(&self) -> io::Result<u128> {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        scan(&self.file, 0, |_, piece| {
            hash.update(piece);
            None::<()>
        })?;
        Ok(hash.digest128())
    }
}

pub(super) fn probe(source: &Source, options: &ReadOptions) -> Option<(RegularRows, Document)> {
    let mut file = &source.file;
    let len =
        file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() >= SAMPLE as u64)?.len();
    if file.stream_position().ok()? != 0
        || options.format.is_none() && ["rle", "cells"].contains(&&*super::extension(&source.path))
    {
        return None;
    }
    let head = read_at(file, 0, SAMPLE)?;
    let text = Text { name: &source.name, bytes: &head };
    let header = counted::header(text, 0);
    let (format, offset) = match &header {
        Some(header) => (Format::Counted, text.filled_lines(header.cols.end()).next()?.at),
        None => (Format::Matrix, 0),
    };
    if options.format.is_some_and(|wanted| wanted != format) || head[offset..].iter().any(is_separator) {
        return None;
    }

    let first_end =
        scan(file, offset as u64, |at, piece| Some(at + memchr::memchr2(b'\n', b'\r', piece)? as u64))
            .ok()??;
    let cols = (first_end - offset as u64) as usize;
    let line_end: &[u8] = match read_at(file, first_end, 2)?[..] {
        [b'\r', b'\n'] => b"\r\n",
        [b'\n', _] => b"\n",
        _ => return None,
    };
    let blank_tail = SAMPLE - read_at(file, len - SAMPLE as u64, SAMPLE)?.trim_ascii_end().len();
    let (body, line) =
        ((len as usize - blank_tail).checked_sub(offset)? + line_end.len(), cols + line_end.len());
    let rows = body / line;
    if body % line != 0 || !(NARROWEST..=LONGEST_SIDE).contains(&cols) || !(1..=LONGEST_SIDE).contains(&rows)
    {
        return None;
    }

    let document = match header {
        Some(header) => ((header.rows.parse(), header.cols.parse()) == (Some(rows), Some(cols)))
            .then(Document::default)?,
        None => describe_matrix(source, text, options)?,
    };
    let symbols = document.symbols.clone().unwrap_or(counted::SYMBOLS.into());
    Some((
        RegularRows { format, rows, cols, offset: offset as u64, symbols, line_end: line_end.into() },
        document,
    ))
}

/// The alphabet that comes first for the head also does for the whole, if the whole fits it.
fn describe_matrix(source: &Source, head: Text, options: &ReadOptions) -> Option<Document> {
    let mut census = Census::of(head.filled_lines(0).map(|line| line.bytes));
    let reading = Reading::choose(&census, options);
    if !census.fits(&reading.symbols) {
        return None;
    }
    let mut document = Document::default();
    if reading.is_doubtful(&census) {
        let is_other = |byte: &u8| !matches!(byte, b'.' | b'O') && !byte.is_ascii_whitespace();
        let other = scan(&source.file, 0, |_, piece| {
            piece.iter().fold(false, |any, byte| any | is_other(byte)).then_some(())
        });
        if other.ok()?.is_none() {
            census = Census::of([&b".O"[..]].into_iter());
            document.remarks.warnings.push(reading.warning(&source.name, &census));
        }
    }
    Some(Document { rule: Some(reading.rule), symbols: Some(reading.symbols), ..document })
}
