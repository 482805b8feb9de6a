//! A band's own part of a text file whose rows all have one length.
//!
//! Files are read and written by position rather than mapped, so a truncated input or a full disk
//! is an error and never a SIGBUS.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

use serde::{Deserialize, Serialize};

use crate::band::Band;
use crate::kernel::Kernel;

/// Text moves in pieces that stay in the second-level cache between the copy and the translation.
const PIECE_BYTES: usize = 256 << 10;

/// Where the rows of a band lie in a file, and how they are spelled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextRows {
    pub path: OsString,
    /// Of the band's first row.
    pub offset: u64,
    /// One for each state.
    pub symbols: Vec<u8>,
    pub line_end: Vec<u8>,
    /// Whether the band's last row is read without its line end, which a file's last row may lack.
    pub open_ended: bool,
    /// On a cluster, that of the coordinator's file: on another machine the path may lead to another.
    pub stamp: Option<Stamp>,
}

/// A file's length and the time of its last change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64, i64);

impl Stamp {
    pub fn of(file: &File) -> Option<Stamp> {
        file.metadata().ok().map(|metadata| Stamp(metadata.len(), metadata.mtime()))
    }
}

impl TextRows {
    fn line_len(&self, band: &Band) -> usize {
        band.cols() + self.line_end.len()
    }

    /// Fills the band. Returns false if the file is out of reach, or its text is not as described.
    /// `text` is working memory.
    pub fn read(&self, kernel: &Kernel, band: &mut Band, text: &mut Vec<u8>) -> io::Result<bool> {
        let is_the_same = |file: &File| self.stamp.is_none() || self.stamp == Stamp::of(file);
        let Some(file) = File::open(&self.path).ok().filter(is_the_same) else { return Ok(false) };
        let (alphabet, line_len) = (kernel.alphabet(&self.symbols), self.line_len(band));
        let rows_a_piece = (PIECE_BYTES / line_len).max(1);
        for first in (0..band.rows()).step_by(rows_a_piece) {
            let end = band.rows().min(first + rows_a_piece);
            let unread = if end == band.rows() && self.open_ended { self.line_end.len() } else { 0 };
            text.resize((end - first) * line_len - unread, 0);
            let offset = self.offset + (first * line_len) as u64;
            file.read_exact_at(text, offset).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::other("it became shorter during the run"),
                _ => error,
            })?;
            for (row, line) in (first..).zip(text.chunks(line_len)) {
                let (symbols, line_end) = line.split_at(band.cols());
                if !self.line_end.starts_with(line_end) || !band.set_row(kernel, &alphabet, row, symbols) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Writes the band into a file that exists. Returns false if the file is out of reach.
    ///
    /// The `last` write frees each row as it goes. The page cache then fills the memory that the band
    /// had, and the two don't need room together.
    pub fn write(
        &self,
        kernel: &Kernel,
        band: &mut Band,
        text: &mut Vec<u8>,
        last: bool,
    ) -> io::Result<bool> {
        let Ok(file) = File::options().write(true).open(&self.path) else { return Ok(false) };
        let (alphabet, line_len) = (kernel.alphabet(&self.symbols), self.line_len(band));
        let room = (PIECE_BYTES + line_len).min(band.rows() * line_len);
        text.reserve_exact(room.saturating_sub(text.len()));
        text.resize(room, 0);
        let (mut filled, mut offset) = (0, self.offset);
        for row in 0..band.rows() {
            let (symbols, line_end) = text[filled..][..line_len].split_at_mut(band.cols());
            band.get_row(kernel, &alphabet, row, symbols);
            line_end.copy_from_slice(&self.line_end);
            if last {
                band.release(row);
            }
            filled += line_len;
            // Writes that end on a round offset let the page cache use large pages, and take half the time.
            let past_round =
                if row + 1 == band.rows() { 0 } else { (offset as usize + filled) % PIECE_BYTES };
            if filled > past_round {
                let len = filled - past_round;
                file.write_all_at(&text[..len], offset)?;
                text.copy_within(len..filled, 0);
                (filled, offset) = (past_round, offset + len as u64);
            }
        }
        // A network file system may hold a failure back until the file is closed.
        nix::unistd::close(file)?;
        Ok(true)
    }
}
