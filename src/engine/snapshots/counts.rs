//! The populations so far, kept beside the snapshots so that a resumed run has its earlier rows.
//!
//! The first line names the run. Each further line is a generation, and then its cells in each state.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use sim_os::system;

use super::names::COUNTS_NAME;

pub struct CountLog {
    pub path: PathBuf,
    file: File,
    every: u64,
    states: usize,
    /// The first multiple of `every` that the log lacks.
    first_missing: u64,
}

impl CountLog {
    /// Opens the log of the `run` in `folder`. It keeps the lines up to the first multiple of `every` that is
    /// missing, and drops what a crash or another run has left.
    pub fn open(folder: &Path, run: &str, every: u64, states: usize) -> io::Result<CountLog> {
        let path = folder.join(COUNTS_NAME);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        let mut log = CountLog { path, file, every, states, first_missing: 0 };
        let heading = format!("run {run}\n");
        let kept = log.keep_usable_lines(&heading)?;
        log.file.set_len(kept)?;
        log.file.seek(io::SeekFrom::Start(kept))?;
        if kept == 0 {
            log.file.write_all(heading.as_bytes())?;
        }
        Ok(log)
    }

    /// Returns how many bytes they have.
    fn keep_usable_lines(&mut self, heading: &str) -> io::Result<u64> {
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line)?;
        if line != heading.as_bytes() {
            return Ok(0);
        }
        let mut kept = reader.stream_position()?;
        while let Some((generation, _)) = self.read_line(&mut reader)? {
            if generation > self.first_missing {
                break;
            } else if generation == self.first_missing {
                self.first_missing = generation.saturating_add(self.every);
                kept = reader.stream_position()?;
            }
        }
        Ok(kept)
    }

    /// `None` at the end, and at a line that is not whole.
    fn read_line(&self, reader: &mut impl BufRead) -> io::Result<Option<(u64, Vec<u64>)>> {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line)?;
        let line = String::from_utf8_lossy(&line);
        let Some(line) = line.strip_suffix('\n') else { return Ok(None) };
        let numbers: Option<Vec<u64>> = line.split(' ').map(|word| word.parse().ok()).collect();
        Ok(match numbers.as_deref() {
            Some([generation, counts @ ..]) if counts.len() == self.states => {
                Some((*generation, counts.to_vec()))
            }
            _ => None,
        })
    }

    /// A run can resume from this generation at the latest.
    pub fn first_missing(&self) -> u64 {
        self.first_missing
    }

    /// Shows `visit` the rows before generation `end`.
    pub fn replay(&self, end: u64, mut visit: impl FnMut(u64, &[u64]) -> io::Result<()>) -> io::Result<()> {
        let mut reader = BufReader::new(File::open(&self.path)?);
        reader.skip_until(b'\n')?;
        let mut wanted = 0;
        while wanted < end {
            // Where locks don't reach other machines, an earlier run may have written here since we looked.
            let lacking = || io::Error::other(format!("it has lost the row of generation {wanted}"));
            let (generation, counts) = self.read_line(&mut reader)?.ok_or_else(lacking)?;
            if generation == wanted {
                visit(generation, &counts)?;
                wanted = wanted.saturating_add(self.every);
            }
        }
        Ok(())
    }

    /// Adds the row of `generation`, if that is the next one, and has it reach the disk.
    pub fn add(&mut self, generation: u64, counts: &[u64]) -> io::Result<()> {
        if generation != self.first_missing {
            return Ok(());
        }
        let counts: String = counts.iter().map(|count| format!(" {count}")).collect();
        self.file.write_all(format!("{generation}{counts}\n").as_bytes())?;
        self.first_missing = generation.saturating_add(self.every);
        system::sync(&self.file)
    }
}
