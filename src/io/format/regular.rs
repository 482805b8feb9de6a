//! Recognises, from its two ends alone, a large file whose rows all have one length.
//!
//! The workers then read and check their own rows. This is only a guess: a file that turns out
//! otherwise goes to the parser, which alone decides what is valid.

use std::fs::File;
use std::io::Seek;
use std::os::unix::fs::FileExt;

use sim_model::grid::LONGEST_SIDE;

use super::document::Document;
use super::kind::Format;
use super::options::ReadOptions;
use super::packed::Packed;
use super::row_text::{SAMPLE, first_rows};
use super::rows::ByteAlphabet;
use super::separator::is_separator;
use super::store::{Cells, RegularRows};
use super::symbol_guess::SymbolGuess;
use super::symbols::Symbols;
use super::translation::Translation;
use super::{counted, netpbm, npy};
use crate::text::{Text, Window};

/// Narrower rows of digits could be the header of a counted grid.
const NARROWEST: usize = 21;

fn read_at(file: &File, offset: u64, len: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}

/// The first place from `offset` on that `find` picks in a piece of the file, and the byte there.
fn scan(file: &File, mut offset: u64, mut find: impl FnMut(&[u8]) -> Option<usize>) -> Option<(u64, u8)> {
    let mut piece = vec![0; 4 * SAMPLE];
    loop {
        let len = file.read_at(&mut piece, offset).ok().filter(|&len| len > 0)?;
        match find(&piece[..len]) {
            Some(at) => return Some((offset + at as u64, piece[at])),
            None => offset += len as u64,
        }
    }
}

pub fn probe(
    mut file: &File,
    name: &str,
    extension: &str,
    options: &ReadOptions,
) -> Option<(Format, Document)> {
    // Smaller files are parsed sooner than they are guessed at.
    let len =
        file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() >= SAMPLE as u64)?.len();
    if file.stream_position().ok()? != 0 || options.format.is_none() && ["rle", "cells"].contains(&extension)
    {
        return None;
    }
    let head = read_at(file, 0, SAMPLE)?;
    let text = Window::first(Text { name, bytes: &head }, false);
    let found = match netpbm::format_at(text, 0) {
        _ if head.starts_with(npy::MAGIC) => (Format::Npy, array(&head, len, options)?),
        Some(_) => (Format::Pgm, image(text, len)?),
        None => lines(file, text, len, options)?,
    };
    options.format.is_none_or(|wanted| wanted == found.0).then_some(found)
}

/// A binary PGM, in the hope that it is all black and white.
fn image(head: Window, len: u64) -> Option<Document> {
    let netpbm::Header { kind, rows, cols, white, end, about } = netpbm::header(head, 0, Format::Pgm).ok()?;
    let symbols = vec![0, white.try_into().ok()?];
    let cells = Cells::Regular(RegularRows { rows, cols, offset: end as u64, symbols, line_end: Vec::new() });
    (kind == 5 && end < SAMPLE && (end + rows * cols) as u64 == len).then(|| Document {
        cells,
        about,
        ..Document::default()
    })
}

/// A NumPy array that has a byte for each cell, row by row.
fn array(head: &[u8], len: u64, options: &ReadOptions) -> Option<Document> {
    let npy::Header { element, is_fortran_order, rows, cols, end } = npy::header(head).ok()?;
    // From 128 on, a byte may be a negative number.
    let symbols = (0..=i8::MAX as u8).take(options.states()).collect();
    let cells = Cells::Regular(RegularRows { rows, cols, offset: end as u64, symbols, line_end: Vec::new() });
    let is_regular = element.size == 1 && !is_fortran_order && options.states() <= 128;
    (is_regular && (end + rows * cols) as u64 == len).then(|| Document { cells, ..Document::default() })
}

fn lines(file: &File, head: Window, len: u64, options: &ReadOptions) -> Option<(Format, Document)> {
    let header = counted::header(head, 0);
    let offset =
        header.as_ref().map_or(Some(0), |header| Some(head.filled_lines(header.cols.end()).next()?.at))?;
    if head.bytes[offset..].iter().any(is_separator) {
        return None;
    }
    let (first_end, _) = scan(file, offset as u64, |piece| memchr::memchr2(b'\n', b'\r', piece))?;
    let cols = first_end as usize - offset;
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

    let (format, document) = match header {
        Some(header) if (header.rows.parse(), header.cols.parse()) != (Some(rows), Some(cols)) => {
            return None;
        }
        Some(_) if counted::is_binary(head, offset, options) => (Format::Counted, Document::default()),
        Some(_) => {
            let mut document = describe_symbols(file, head, offset, options)?;
            document.style.counts_in_symbols = true;
            (Format::Counted, document)
        }
        None => (Format::Matrix, describe_symbols(file, head, 0, options)?),
    };
    let symbols = document.symbols.as_ref().and_then(Symbols::as_ascii).unwrap_or(counted::SYMBOLS).into();
    let rows = RegularRows { rows, cols, offset: offset as u64, symbols, line_end: line_end.into() };
    Some((format, Document { cells: Cells::Regular(rows), ..document }))
}

/// Meets new symbols in the order in which the parser would, until no further one could change its mind.
fn describe_symbols(file: &File, head: Window, start: usize, options: &ReadOptions) -> Option<Document> {
    if options.symbols.as_ref().is_some_and(|symbols| symbols.as_ascii().is_none()) {
        return None;
    }
    let mut symbols = SymbolGuess::new(head, &first_rows(head, start), options);
    let (mut offset, mut scratch) = (start as u64, Vec::new());
    while symbols.fits() && symbols.is_open() {
        let known = Translation::new(symbols.seen().into_iter().chain(*b"\n\r \t").map(|byte| (byte, 0)));
        let find = |piece: &[u8]| match known.apply(piece, &mut scratch) {
            true => None,
            false => piece.iter().position(|&byte| !known.knows(byte)),
        };
        let Some((at, symbol)) = scan(file, offset, find) else { break };
        symbols.admit(symbol, &mut Packed::default()).ok()?.ok()?;
        offset = at;
    }
    let mut document = Document::default();
    symbols.describe(head.name, &mut document);
    symbols.fits().then_some(document)
}
