//! Recognises a *regular* file, whose rows all have one length, without reading all of it.
//!
//! In such a file, row `r` starts at byte `offset + r * line_len`. So each worker can read its own band,
//! and the coordinator only samples the file:
//!
//! ```text
//! ..oO.x..X.\n    The first line has 10 cells, and takes 11 bytes.
//! .Oo...x...\n
//! x...O..o..\n    The file has 33 bytes, so it should have 3 rows.
//! ```
//!
//! This is only a guess. The workers check every row that they read. If the file turns out otherwise, it
//! goes to the parser, which alone decides what is valid. So nothing here returns an error: `None` means
//! "leave it to the parser".

use std::fs::File;
use std::io::Seek;
use std::os::unix::fs::FileExt;

use sim_model::grid::LONGEST_SIDE;

use super::catalog::{Format, extension};
use super::contents::{BitPackedRows, Cells, Document, Input, RegularRows, Symbols, is_separator};
use super::formats::counted::{self, CountedHeader};
use super::formats::netpbm::{self, ImageHeader};
use super::formats::npy::{self, ArrayHeader};
use super::options::ReadOptions;
use super::resolve::resolve;
use super::rows::{ByteAlphabet, SAMPLE_LEN, SymbolAdmission, SymbolGuess, first_rows};
use super::source::Source;
use super::translation::Translation;
use crate::text::{Text, TextWindow};

/// A narrower row of digits could be a number in the header of a counted grid.
const FEWEST_COLS: usize = counted::MOST_DIGITS + 1;
/// A search through the file reads this many bytes at a time.
const SEARCH_PIECE_LEN: usize = 4 * SAMPLE_LEN;

impl Source {
    /// Describes the file if it looks regular. Its cells stay in the file: they are [`Cells::Regular`], which
    /// holds only their size, the offset of the first row, the symbols and the line end.
    ///
    /// If this returns `None`, or the workers find that the guess was wrong, call [`Source::read_cells`].
    pub fn probe(&self, options: &ReadOptions) -> Option<Input<Cells>> {
        let file_len = len_if_worth_probing(self, options)?;
        let first_bytes = read_at(&self.file, 0, SAMPLE_LEN)?;
        let head = TextWindow::start_of_file(Text { name: &self.name, bytes: &first_bytes });
        let probe = FileProbe { file: &self.file, file_len, head, options };

        let (format, document) = if first_bytes.starts_with(npy::MAGIC) {
            (Format::Npy, probe.array()?)
        } else if netpbm::format_at(head, 0).is_some() {
            (Format::Pgm, probe.image()?)
        } else if let Some(header) = CountedHeader::find(head, 0) {
            (Format::Counted, probe.counted(&header)?)
        } else {
            (Format::Matrix, probe.matrix()?)
        };
        if options.format.is_some_and(|wanted| wanted != format) {
            return None;
        }
        // This applies options such as `--rule` and `--edges`, as it does for any other file.
        resolve(&self.name, format, document, options).ok()
    }
}

/// Returns the length of the file, if the workers could read it and that would save time.
fn len_if_worth_probing(source: &Source, options: &ReadOptions) -> Option<usize> {
    let mut file = &source.file;
    let status = file.metadata().ok()?;
    let len = status.len() as usize;
    // A pipe can't be read at an offset, and a small file is parsed sooner than it is guessed at.
    if !status.is_file() || len < SAMPLE_LEN {
        return None;
    }
    // Standard input may be a file of which another program has read a part already.
    if file.stream_position().ok()? != 0 {
        return None;
    }
    let is_named_as_another_format =
        options.format.is_none() && Format::of_input_extension(&extension(&source.path)).is_some();
    if is_named_as_another_format { None } else { Some(len) }
}

/// A file that may be regular.
struct FileProbe<'a> {
    file: &'a File,
    file_len: usize,
    /// The first bytes of the file.
    head: TextWindow<'a>,
    options: &'a ReadOptions,
}

impl FileProbe<'_> {
    /// Describes a matrix: lines of symbols, with nothing above them.
    fn matrix(&self) -> Option<Document> {
        let lines = self.measure_lines(0)?;
        let document = self.guess_symbols(0)?;
        Some(with_lines(document, lines))
    }

    /// Works out the size of the grid whose first line starts at `offset`, from the length of that line
    /// and the length of the file. The symbols are left empty.
    fn measure_lines(&self, offset: usize) -> Option<RegularRows> {
        if self.head.bytes[offset..].iter().any(is_separator) {
            return None;
        }
        let first_line_end = search(self.file, offset, |piece| memchr::memchr2(b'\n', b'\r', piece))?.at;
        let cols = first_line_end - offset;
        let line_end = match read_at(self.file, first_line_end, 2)?[..] {
            [b'\r', b'\n'] => b"\r\n".to_vec(),
            [b'\n', _] => b"\n".to_vec(),
            _ => return None,
        };

        // The last row may lack its line end, or blank lines may follow it. Count it as having exactly one.
        let body_len = self.len_without_trailing_space()?.checked_sub(offset)? + line_end.len();
        let line_len = cols + line_end.len();
        if body_len % line_len != 0 {
            return None;
        }
        let rows = body_len / line_len;
        if !(FEWEST_COLS..=LONGEST_SIDE).contains(&cols) || !(1..=LONGEST_SIDE).contains(&rows) {
            return None;
        }
        Some(RegularRows { rows, cols, offset: offset as u64, symbols: Vec::new(), line_end })
    }

    fn len_without_trailing_space(&self) -> Option<usize> {
        let tail_start = self.file_len - SAMPLE_LEN;
        let tail = read_at(self.file, tail_start, SAMPLE_LEN)?;
        Some(tail_start + tail.trim_ascii_end().len())
    }

    /// Finds the symbols of the rows from `start` on, and so the rule that they imply.
    ///
    /// The first rows nearly always decide that. If they don't, as when they are all dead, this searches on.
    /// It meets new symbols in the order in which the parser would, until no further one could matter.
    fn guess_symbols(&self, start: usize) -> Option<Document> {
        // The workers read only symbols of one byte.
        if self.options.symbols.as_ref().is_some_and(|symbols| symbols.as_ascii().is_none()) {
            return None;
        }
        let mut guess = SymbolGuess::new(self.head, &first_rows(self.head, start), self.options);
        let mut offset = start;
        while guess.fits() && guess.may_still_change() {
            let Some(new_symbol) = self.find_new_symbol(offset, &guess) else { break };
            let no_earlier_cells = &mut BitPackedRows::default();
            match guess.admit(new_symbol.byte, no_earlier_cells).ok()? {
                SymbolAdmission::Accepted => offset = new_symbol.at,
                SymbolAdmission::Refused { .. } => return None,
            }
        }
        if !guess.fits() {
            return None;
        }
        let mut document = Document::default();
        guess.describe(self.head.name, &mut document);
        Some(document)
    }

    /// Finds the first symbol from `offset` on that the `guess` hasn't met.
    fn find_new_symbol(&self, offset: usize, guess: &SymbolGuess) -> Option<FoundByte> {
        let mut known_bytes = guess.symbols_met();
        known_bytes.extend(b"\n\r \t");
        // A translation tests a whole piece with vector instructions. What it translates to doesn't matter.
        let known = Translation::new(known_bytes.into_iter().map(|byte| (byte, 0)));
        let mut scratch = Vec::new();
        search(self.file, offset, |piece| {
            if known.apply(piece, &mut scratch) {
                return None;
            }
            piece.iter().position(|&byte| !known.knows(byte))
        })
    }

    /// Describes a counted grid: a matrix below a `header` that gives its size.
    fn counted(&self, header: &CountedHeader) -> Option<Document> {
        let offset = self.head.filled_lines(header.end()).next()?.at;
        let lines = self.measure_lines(offset)?;
        if header.rows.parse() != Some(lines.rows) || header.cols.parse() != Some(lines.cols) {
            return None;
        }
        if counted::has_binary_cells(self.head, offset, self.options) {
            return Some(with_lines(Document::default(), lines));
        }
        let mut document = self.guess_symbols(offset)?;
        document.style.counts_in_symbols = true;
        Some(with_lines(document, lines))
    }

    /// Describes a binary PGM, in the hope that every pixel is black or white.
    fn image(&self) -> Option<Document> {
        let header = ImageHeader::read(self.head, 0, Format::Pgm).ok()?;
        let white = u8::try_from(header.white).ok()?;
        if header.is_plain || header.end >= SAMPLE_LEN {
            return None;
        }
        let cells = self.binary_rows(header.end, header.rows, header.cols, vec![0, white])?;
        Some(Document { cells, about: header.about, ..Document::default() })
    }

    /// Describes a NumPy array that has a byte for each cell, row by row.
    fn array(&self) -> Option<Document> {
        /// From 128 on, a byte may be a negative number.
        const MOST_STATES: usize = 128;
        let header = ArrayHeader::read(self.head.bytes).ok()?;
        let states = self.options.states();
        if header.element.size != 1 || header.is_fortran_order || states > MOST_STATES {
            return None;
        }
        let cells = self.binary_rows(header.end, header.rows, header.cols, (0..states as u8).collect())?;
        Some(Document { cells, ..Document::default() })
    }

    /// Describes rows without line ends, if they fill the file from `offset` to its end.
    fn binary_rows(&self, offset: usize, rows: usize, cols: usize, symbols: Vec<u8>) -> Option<Cells> {
        if offset + rows * cols != self.file_len {
            return None;
        }
        Some(Cells::Regular(RegularRows { rows, cols, offset: offset as u64, symbols, line_end: Vec::new() }))
    }
}

/// Gives `document` these `lines` as its cells. They are in its symbols, or in `0` and `1` if it has none.
fn with_lines(mut document: Document, mut lines: RegularRows) -> Document {
    lines.symbols = document.symbols.as_ref().and_then(Symbols::as_ascii).unwrap_or(counted::SYMBOLS).into();
    document.cells = Cells::Regular(lines);
    document
}

/// Reads exactly `len` bytes from `offset`, without moving the file's own position.
fn read_at(file: &File, offset: usize, len: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.read_exact_at(&mut bytes, offset as u64).ok()?;
    Some(bytes)
}

/// A byte, and its offset in the file.
struct FoundByte {
    at: usize,
    byte: u8,
}

/// Reads the file from `offset` on, piece by piece, until `find` returns an index into a piece.
fn search(file: &File, mut offset: usize, mut find: impl FnMut(&[u8]) -> Option<usize>) -> Option<FoundByte> {
    let mut piece = vec![0; SEARCH_PIECE_LEN];
    loop {
        let len = file.read_at(&mut piece, offset as u64).ok()?;
        if len == 0 {
            return None;
        }
        if let Some(index) = find(&piece[..len]) {
            return Some(FoundByte { at: offset + index, byte: piece[index] });
        }
        offset += len;
    }
}
