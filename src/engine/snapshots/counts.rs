//! The populations so far, kept beside the snapshots so that a resumed run has its earlier rows.
//!
//! The first line names the run. Each further line is a generation, and then its cells in each state.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use sim_os::system;

use super::names::COUNTS_NAME;
use crate::observer::Observer;

/// The open file of populations.
pub struct CountLog {
    pub path: PathBuf,
    file: File,
    /// How many generations lie between two lines.
    every: u64,
    states: usize,
    /// The first multiple of `every` that the log lacks.
    first_missing: u64,
}

/// One line of the log.
struct LoggedCount {
    generation: u64,
    populations: Vec<u128>,
}

fn heading(run_id: &str) -> String {
    format!("run {run_id}\n")
}

/// Reads one line, and returns whether it is the heading of this run.
fn read_heading(reader: &mut impl BufRead, run_id: &str) -> io::Result<bool> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    Ok(line == heading(run_id).as_bytes())
}

impl CountLog {
    /// Opens the log of a run in `folder`. It keeps the lines up to the first multiple of `every` that is
    /// missing, and drops what a crash or another run has left.
    pub fn open(folder: &Path, run_id: &str, every: u64, states: usize) -> io::Result<CountLog> {
        let path = folder.join(COUNTS_NAME);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        let mut log = CountLog { path, file, every, states, first_missing: 0 };
        let usable_bytes = log.read_usable_lines(run_id)?;
        log.file.set_len(usable_bytes)?;
        log.file.seek(io::SeekFrom::Start(usable_bytes))?;
        if usable_bytes == 0 {
            log.file.write_all(heading(run_id).as_bytes())?;
        }
        Ok(log)
    }

    /// If `folder` has the log of the run `old_id`, it becomes that of `new_id`. All ids have the same length.
    pub fn rename_run(folder: &Path, old_id: &str, new_id: &str) -> io::Result<()> {
        let file = match File::options().read(true).write(true).open(folder.join(COUNTS_NAME)) {
            Ok(file) => file,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(error),
        };
        if read_heading(&mut BufReader::new(&file), old_id)? {
            file.write_all_at(heading(new_id).as_bytes(), 0)?;
            system::sync(&file)?;
        }
        Ok(())
    }

    /// Finds `first_missing`, and returns how many bytes the lines before it have.
    fn read_usable_lines(&mut self, run_id: &str) -> io::Result<u64> {
        let mut reader = BufReader::new(&self.file);
        if !read_heading(&mut reader, run_id)? {
            return Ok(0);
        }
        let mut usable_bytes = reader.stream_position()?;
        while let Some(count) = self.read_line(&mut reader)? {
            if count.generation > self.first_missing {
                break;
            }
            if count.generation == self.first_missing {
                self.first_missing = count.generation.saturating_add(self.every);
                usable_bytes = reader.stream_position()?;
            }
        }
        Ok(usable_bytes)
    }

    /// Returns `None` at the end of the file, and at a line that is not whole.
    fn read_line(&self, reader: &mut impl BufRead) -> io::Result<Option<LoggedCount>> {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line)?;
        let line = String::from_utf8_lossy(&line);
        let Some(line) = line.strip_suffix('\n') else { return Ok(None) };
        let mut numbers: Vec<u128> = Vec::new();
        for word in line.split(' ') {
            let Ok(number) = word.parse() else { return Ok(None) };
            numbers.push(number);
        }
        if numbers.len() != 1 + self.states {
            return Ok(None);
        }
        let Ok(generation) = u64::try_from(numbers.remove(0)) else { return Ok(None) };
        Ok(Some(LoggedCount { generation, populations: numbers }))
    }

    /// A run can resume from this generation at the latest.
    pub fn first_missing(&self) -> u64 {
        self.first_missing
    }

    /// Tells `observer` the populations of the generations before `end`.
    pub fn replay(&self, end: u64, observer: &mut dyn Observer) -> io::Result<()> {
        let mut reader = BufReader::new(File::open(&self.path)?);
        reader.skip_until(b'\n')?;
        let mut wanted = 0;
        while wanted < end {
            // Where locks don't reach other machines, an earlier run may have written here since we looked.
            let Some(count) = self.read_line(&mut reader)? else {
                return Err(io::Error::other(format!("it has lost the row of generation {wanted}")));
            };
            if count.generation == wanted {
                observer.count(wanted, &count.populations)?;
                wanted = wanted.saturating_add(self.every);
            }
        }
        Ok(())
    }

    /// Adds the line of `generation`, if that is the next one, and waits until it has reached the disk.
    pub fn add(&mut self, generation: u64, populations: &[u128]) -> io::Result<()> {
        if generation != self.first_missing {
            return Ok(());
        }
        let mut line = generation.to_string();
        for population in populations {
            line += &format!(" {population}");
        }
        line.push('\n');
        self.file.write_all(line.as_bytes())?;
        self.first_missing = generation.saturating_add(self.every);
        system::sync(&self.file)
    }
}
