//! A band's own part of a text file whose rows all have one length.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};

use serde::{Deserialize, Serialize};
use sim_kernel::Kernel;
use sim_os::SharedFile;

use super::cells::Band;
use super::spelling::{LineFormat, PIECE_BYTES};

/// Where the rows of a band lie in a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRows {
    /// `None` if the file's descriptor comes with the request.
    pub name: Option<FileName>,
    /// Of the band's first row.
    pub offset: u64,
    pub spelling: LineFormat,
    /// Whether the band's last row is read without its line end, which a file's last row may lack.
    pub open_ended: bool,
    /// Whether other workers on this machine write to the file at the same time.
    pub is_contended: bool,
    /// The bytes of the file that this worker may write. The coordinator writes the rest of the band.
    pub own_bytes: Range<u64>,
}

/// How a worker on another machine finds a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileName {
    pub path: OsString,
    /// That of the coordinator's file, if the path could lead to another one there.
    pub stamp: Option<Stamp>,
}

impl FileName {
    /// `None` if the file is out of reach.
    pub fn open(&self, to_write: bool) -> Option<File> {
        let file = File::options().read(true).write(to_write).open(&self.path).ok()?;
        (self.stamp.is_none() || self.stamp == Stamp::of(&file)).then_some(file)
    }
}

/// A file's length, and the time of its last change in seconds and nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64, i64, i64);

impl Stamp {
    pub fn of(file: &File) -> Option<Stamp> {
        file.metadata().ok().map(|metadata| Stamp(metadata.len(), metadata.mtime(), metadata.mtime_nsec()))
    }
}

impl FileRows {
    /// Fills the band. Returns false if the text is not as described. `text` is working memory.
    pub fn read(
        &self,
        file: &File,
        kernel: &Kernel,
        band: &mut Band,
        text: &mut Vec<u8>,
    ) -> io::Result<bool> {
        let LineFormat { symbols, line_end } = &self.spelling;
        let (alphabet, line_len) = (kernel.alphabet(symbols), self.spelling.line_len(band.cols()));
        let rows_a_piece = (PIECE_BYTES / line_len).max(1);
        for first in (0..band.rows()).step_by(rows_a_piece) {
            let end = band.rows().min(first + rows_a_piece);
            let unread = if end == band.rows() && self.open_ended { line_end.len() } else { 0 };
            text.resize((end - first) * line_len - unread, 0);
            let offset = self.offset + (first * line_len) as u64;
            // A mapping would turn a file that is cut short into SIGBUS.
            file.read_exact_at(text, offset).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::other("it became shorter during the run"),
                _ => error,
            })?;
            for (row, line) in (first..).zip(text.chunks(line_len)) {
                let (symbols, ending) = line.split_at(band.cols());
                if !line_end.starts_with(ending) || !band.set_row(kernel, &alphabet, row, symbols) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Writes the band into `file`.
    ///
    /// The `last` write frees each row as it goes. The page cache then fills the memory that the band
    /// had, and the two don't need room together.
    pub fn write(
        &self,
        file: File,
        kernel: &Kernel,
        band: &mut Band,
        text: &mut Vec<u8>,
        last: bool,
    ) -> io::Result<()> {
        let (alphabet, line_len) =
            (kernel.alphabet(&self.spelling.symbols), self.spelling.line_len(band.cols()));
        let room = (PIECE_BYTES + line_len).min(band.rows() * line_len);
        text.reserve_exact(room.saturating_sub(text.len()));
        text.resize(room, 0);
        let mut shared = SharedFile::new(&file, self.is_contended);
        let (mut filled, mut offset) = (0, self.offset);
        for row in 0..band.rows() {
            self.spelling.spell_row(kernel, &alphabet, band, row, &mut text[filled..][..line_len]);
            if last {
                band.release(row);
            }
            filled += line_len;
            // Writes that end on a round offset let the page cache use large pages, and take half the time.
            let past_round =
                if row + 1 == band.rows() { 0 } else { (offset as usize + filled) % PIECE_BYTES };
            if filled > past_round {
                let len = filled - past_round;
                let start = self.own_bytes.start.clamp(offset, offset + len as u64);
                let end = self.own_bytes.end.clamp(start, offset + len as u64);
                shared.write_all_at(&text[(start - offset) as usize..(end - offset) as usize], start)?;
                text.copy_within(len..filled, 0);
                (filled, offset) = (past_round, offset + len as u64);
            }
        }
        // A network file system may hold a failure back until the file is closed.
        Ok(nix::unistd::close(file)?)
    }
}
