//! A band's rows as lines of text, and its own part of a file whose lines all have one length.
//!
//! In such a file the place of every row is known, so all the workers read and write at the same time.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};

use serde::{Deserialize, Serialize};
use sim_kernel::{Alphabet, Kernel};
use sim_os::SharedFile;

use super::cells::Band;

/// Text moves in pieces of this size, which stay in the second-level cache between the copy and the translation.
pub const PIECE_BYTES: usize = 256 << 10;

/// Cuts so many `rows` of `line_len` bytes into pieces of about [`PIECE_BYTES`], and of at least one row.
pub fn pieces(rows: usize, line_len: usize) -> impl Iterator<Item = Range<usize>> {
    let rows_per_piece = (PIECE_BYTES / line_len).max(1);
    (0..rows).step_by(rows_per_piece).map(move |first| first..rows.min(first + rows_per_piece))
}

/// What becomes of a band's rows once they have been written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterWriting {
    KeepRows,
    /// Each row is freed as it goes. The text then fills the memory that the band had, and the two don't
    /// need room together.
    FreeRows,
}

/// How rows look as text: a symbol for each cell, and then a line end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LineFormat {
    /// The symbol of each state, such as `.oOxX`.
    pub symbols: Vec<u8>,
    pub line_end: Vec<u8>,
}

impl LineFormat {
    /// The bytes in one line, with its end.
    pub fn line_len(&self, cols: usize) -> usize {
        cols + self.line_end.len()
    }

    /// Fills `text` with whole lines, from row `first` of the band on.
    pub(crate) fn write_lines(&self, kernel: &Kernel, band: &Band, first: usize, text: &mut [u8]) {
        let alphabet = kernel.alphabet(&self.symbols);
        let lines = text.chunks_mut(self.line_len(band.cols()));
        for (row, line) in (first..).zip(lines) {
            self.write_line(kernel, &alphabet, band, row, line);
        }
    }

    fn write_line(&self, kernel: &Kernel, alphabet: &Alphabet, band: &Band, row: usize, line: &mut [u8]) {
        let (symbols, line_end) = line.split_at_mut(band.cols());
        band.get_row(kernel, alphabet, row, symbols);
        line_end.copy_from_slice(&self.line_end);
    }
}

/// Where the grid's rows lie in a file. A worker finds its own, wherever its boundaries have moved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRows {
    /// This is `None` if the file's descriptor comes with the request.
    pub name: Option<FileName>,
    /// Where the grid's first row starts in the file.
    pub offset: u64,
    pub line_format: LineFormat,
    /// How many rows the grid has. The last is read without its line end, which it may lack.
    pub grid_rows: usize,
    /// Whether other workers on this machine write to the file at the same time.
    pub is_contended: bool,
    /// The bytes of the file that this worker may write. The coordinator writes the rest of the band.
    pub own_bytes: Range<u64>,
}

impl FileRows {
    /// Fills the band from `file`. Returns false if the text is not as described. `text` is working memory.
    pub(crate) fn read(
        &self,
        file: &File,
        kernel: &Kernel,
        band: &mut Band,
        text: &mut Vec<u8>,
    ) -> io::Result<bool> {
        let format = &self.line_format;
        let alphabet = kernel.alphabet(&format.symbols);
        let line_len = format.line_len(band.cols());
        let first_row = band.rows_of_grid().start;
        for rows in pieces(band.rows(), line_len) {
            let mut len = rows.len() * line_len;
            if first_row + rows.end == self.grid_rows {
                len -= format.line_end.len();
            }
            text.resize(len, 0);
            read_piece(file, text, self.offset + ((first_row + rows.start) * line_len) as u64)?;

            for (row, line) in rows.zip(text.chunks(line_len)) {
                let (symbols, line_end) = line.split_at(band.cols());
                if !format.line_end.starts_with(line_end) || !band.set_row(kernel, &alphabet, row, symbols) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Writes the band into `file`, and closes it. `text` is working memory.
    pub(crate) fn write(
        &self,
        file: File,
        kernel: &Kernel,
        band: &mut Band,
        text: &mut Vec<u8>,
        afterwards: AfterWriting,
    ) -> io::Result<()> {
        let format = &self.line_format;
        let alphabet = kernel.alphabet(&format.symbols);
        let line_len = format.line_len(band.cols());
        let room = (PIECE_BYTES + line_len).min(band.rows() * line_len);
        text.reserve_exact(room.saturating_sub(text.len()));
        text.resize(room, 0);

        let mut shared_file = SharedFile::new(&file, self.is_contended);
        // The first `filled` bytes of `text` are waiting to be written at `offset`.
        let mut filled = 0;
        let mut offset = self.offset + (band.rows_of_grid().start * line_len) as u64;
        for row in 0..band.rows() {
            format.write_line(kernel, &alphabet, band, row, &mut text[filled..][..line_len]);
            filled += line_len;
            if afterwards == AfterWriting::FreeRows {
                band.release(row);
            }

            // Writes that end on a round offset let the page cache use large pages, and take half the time.
            let is_last_row = row + 1 == band.rows();
            let held_back = if is_last_row { 0 } else { (offset as usize + filled) % PIECE_BYTES };
            if filled > held_back {
                let len = filled - held_back;
                self.write_own_part(&mut shared_file, &text[..len], offset)?;
                text.copy_within(len..filled, 0);
                filled = held_back;
                offset += len as u64;
            }
        }
        // A network file system may hold a failure back until the file is closed.
        Ok(nix::unistd::close(file)?)
    }

    /// Writes as much of `text`, which belongs at `offset`, as lies within this worker's own bytes.
    fn write_own_part(&self, file: &mut SharedFile, text: &[u8], offset: u64) -> io::Result<()> {
        let text_end = offset + text.len() as u64;
        let start = self.own_bytes.start.clamp(offset, text_end);
        let end = self.own_bytes.end.clamp(start, text_end);
        file.write_all_at(&text[(start - offset) as usize..(end - offset) as usize], start)
    }
}

/// Fills `text` from `offset` in `file`. A memory mapping would turn a file that is cut short into SIGBUS.
fn read_piece(file: &File, text: &mut [u8], offset: u64) -> io::Result<()> {
    match file.read_exact_at(text, offset) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(io::Error::other("it became shorter during the run"))
        }
        result => result,
    }
}

/// How a worker on another machine finds a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileName {
    pub path: OsString,
    /// The stamp of the coordinator's file, if the path could lead to another file on the worker's machine.
    pub stamp: Option<FileStamp>,
}

/// What a file is opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileAccess {
    Read,
    Write,
}

impl FileName {
    /// Opens the file. Returns `None` if it is out of reach, or is not the coordinator's file.
    pub(crate) fn open(&self, access: FileAccess) -> Option<File> {
        let file = File::options().read(true).write(access == FileAccess::Write).open(&self.path).ok()?;
        if self.stamp.is_some() && self.stamp != FileStamp::of(&file) {
            return None;
        }
        Some(file)
    }
}

/// A file's length and the time of its last change, which tell it from another file of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileStamp {
    len: u64,
    modified_seconds: i64,
    modified_nanoseconds: i64,
}

impl FileStamp {
    pub fn of(file: &File) -> Option<FileStamp> {
        let metadata = file.metadata().ok()?;
        Some(FileStamp {
            len: metadata.len(),
            modified_seconds: metadata.mtime(),
            modified_nanoseconds: metadata.mtime_nsec(),
        })
    }
}
