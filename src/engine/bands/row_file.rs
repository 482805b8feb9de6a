//! A file that the workers read or write themselves, each at the place of its own rows.

use std::fs::File;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use sim_io::output::confirm_writes;
use sim_model::{Error, ErrorKind, Result};
use sim_worker::band::{FileName, FileRows, LineFormat};

use super::partition::Partition;
use super::remote_output;

/// Workers with smaller bands write sooner by taking turns at the file than by mapping it into memory.
const SMALLEST_MAPPED_BAND: usize = 1 << 20;

/// A file whose rows all have one length, so that each worker can find its own.
pub struct RowFile<'a> {
    /// The name by which the user knows it.
    pub label: &'a str,
    pub file: &'a File,
    /// How workers on other machines find it. Without this, they are sent the open file.
    pub name: Option<FileName>,
    /// Where the first row starts.
    pub offset: u64,
    pub line_format: LineFormat,
}

impl<'a> RowFile<'a> {
    /// An output in which the rows follow a `header`. That is written now, unless workers on other machines find the
    /// file by its `path`: it then shares a page with their rows, and is written with that page.
    pub fn for_output(
        label: &'a str,
        file: &'a File,
        path: Option<PathBuf>,
        header: &[u8],
        line_format: LineFormat,
    ) -> Result<RowFile<'a>> {
        let name = path.map(|path| FileName { path: path.into(), stamp: None });
        let file = RowFile { label, file, name, offset: header.len() as u64, line_format };
        if file.name.is_none() && !header.is_empty() {
            file.write_at(header, 0)?;
        }
        Ok(file)
    }

    /// Where `row` starts, in a grid of so many `cols`.
    pub fn offset_of(&self, row: usize, cols: usize) -> u64 {
        self.offset + (row * self.line_format.line_len(cols)) as u64
    }

    /// The bytes that hold `rows`.
    pub fn bytes_of(&self, rows: &Range<usize>, cols: usize) -> Range<u64> {
        self.offset_of(rows.start, cols)..self.offset_of(rows.end, cols)
    }

    /// Writes `bytes` from the coordinator.
    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        let cant_write = |cause| Error::writing(self.label, cause);
        self.file.write_all_at(bytes, offset).map_err(cant_write)?;
        // NFS may report a full disk only once, at the next close of any duplicate of the file. So we ask now.
        confirm_writes(self.file).map_err(cant_write)
    }

    /// What `worker` needs to reach its rows: where the grid lies, and the open file unless it goes by its name.
    /// The workers have so many `cores` between them.
    pub fn for_worker(
        &self,
        partition: &Partition,
        worker: usize,
        cores: usize,
    ) -> Result<(FileRows, Option<OwnedFd>)> {
        let mut rows = FileRows {
            name: self.name.clone(),
            offset: self.offset,
            line_format: self.line_format.clone(),
            grid_rows: partition.rows,
            is_contended: false,
            own_bytes: 0..u64::MAX,
        };
        if self.name.is_some() {
            rows.own_bytes = remote_output::pages_of_band(self, partition, &partition.bands[worker]);
            return Ok((rows, None));
        }
        let workers = partition.bands.len();
        let is_large = partition.rows / workers * partition.cols >= SMALLEST_MAPPED_BAND;
        rows.is_contended = is_large && workers > 1 && cores > 1;
        let file = self.file.try_clone().map_err(|cause| {
            Error::from_io(ErrorKind::Failed, format!("can't hand {} to a worker", self.label), cause)
                .with_help("use fewer workers with -p, or raise `ulimit -n`")
        })?;
        Ok((rows, Some(file.into())))
    }
}
