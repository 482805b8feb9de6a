//! Reads timings from a CSV file, as a job script or a spreadsheet writes it. Each row is one run.
//!
//! ```text
//! program,processes,seconds
//! mpi,4,12.5
//! ```

use csv::{ByteRecord, ReaderBuilder, Trim};
use itertools::Itertools;
use sim_io::format::Notices;
use sim_io::text::Text;
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result};

use super::HELP;
use super::imported::{self, ImportedRun};
use crate::scale::experiment::Experiment;

/// A spreadsheet writes semicolons in a country whose decimal sign is the comma.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const ROW_HELP: &str = "each row is one run, such as `4,12.5` under `processes,seconds`";

/// The row that names the columns.
struct Header {
    /// Where it starts in the text. What stands above it is a title.
    at: usize,
    separator: u8,
    names: ByteRecord,
    /// This and the next two are the numbers of the columns.
    processes: usize,
    seconds: usize,
    program: Option<usize>,
}

pub fn parse(text: Text, notices: &mut Notices) -> Result<Experiment> {
    let header = Header::find(text)?;
    let mut runs = Vec::new();
    for cells in rows_of(&text.bytes[header.at..], header.separator) {
        let is_comment = cells.as_slice().starts_with(b"#") && !has_line_break(&cells);
        // Files that were joined by `cat` repeat their header.
        if is_comment || cells.iter().all(<[u8]>::is_empty) || cells == header.names {
            continue;
        }
        match header.run_in(&cells) {
            Ok(run) => runs.push(run),
            Err(problem) => {
                // A row's position is where the one before it ended, which may be before some blank lines.
                let previous_end =
                    header.at + cells.position().map_or(0, |position| position.byte() as usize);
                let at = text.filled_lines(previous_end).next().map_or(previous_end, |line| line.at);
                return Err(text.error(at, problem, ROW_HELP));
            }
        }
    }
    if runs.is_empty() {
        return Err(text.error(header.at, "there is no row under this header", ROW_HELP));
    }
    if let Some(columns) = header.other_columns() {
        notices.warnings.push(format!(
            "{}: {columns} ignored, so rows that differ only there count as runs of one setting",
            text.name
        ));
    }
    Ok(imported::experiment(text.name, &runs))
}

/// Splits CSV into its rows, whose cells have lost their quotes and the white space around them.
fn rows_of(bytes: &[u8], separator: u8) -> impl Iterator<Item = ByteRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).trim(Trim::All);
    // With rows of any length, and bytes that are in memory, no row can fail.
    builder.from_reader(bytes).into_byte_records().flatten()
}

/// A quote that isn't closed takes the next lines into its cell.
fn has_line_break(cells: &ByteRecord) -> bool {
    cells.as_slice().contains(&b'\n') || cells.as_slice().contains(&b'\r')
}

impl Header {
    fn find(text: Text) -> Result<Header> {
        for line in text.lines_from(0) {
            for separator in SEPARATORS {
                let names = rows_of(line.bytes, separator).next().unwrap_or_default();
                let column =
                    |name| columns_named(&names, name).at_most_one().map_err(|_| twice(text, line.at, name));
                if let (Some(processes), Some(seconds)) = (column("processes")?, column("seconds")?) {
                    let program = column("program")?;
                    return Ok(Header { at: line.at, separator, names, processes, seconds, program });
                }
            }
        }
        let start = text.bytes.len() - text.bytes.trim_ascii_start().len();
        Err(text.error(
            start,
            "it is not JSON, and no row names both the columns `processes` and `seconds`",
            HELP,
        ))
    }

    /// Reads the `cells` of one row. The error says what is wrong with them.
    fn run_in(&self, cells: &ByteRecord) -> std::result::Result<ImportedRun, String> {
        if has_line_break(cells) {
            return Err("a quote in this row is not closed on its line".into());
        }
        if cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "this row has {}, and the header has {}",
                count(cells.len(), "cell"),
                self.names.len()
            ));
        }
        let cell = |column: usize| match cells.get(column) {
            Some(cell) if !cell.is_empty() => Ok(String::from_utf8_lossy(cell).into_owned()),
            _ => Err(format!("this row has nothing under {}", quoted(&self.names[column]))),
        };
        let processes = cell(self.processes)?;
        let seconds = cell(self.seconds)?;
        Ok(ImportedRun {
            program: self.program.map(cell).transpose()?,
            processes: imported::parse_processes(&processes)
                .ok_or(format!("{} is no number of processes", quoted(processes.as_bytes())))?,
            seconds: Ok(imported::parse_seconds(&self.with_decimal_point(&seconds))
                .ok_or(format!("{} is no number of seconds above 0", quoted(seconds.as_bytes())))?),
        })
    }

    /// Between semicolons, a comma is a decimal sign. Elsewhere it may set thousands apart, and is refused.
    fn with_decimal_point(&self, number: &str) -> String {
        if self.separator == b';' { number.replace(',', ".") } else { number.to_owned() }
    }

    /// Names the columns that we don't read, as in "the column `node` is".
    fn other_columns(&self) -> Option<String> {
        let read_columns = [Some(self.processes), Some(self.seconds), self.program];
        let mut names = Vec::new();
        for (column, name) in self.names.iter().enumerate() {
            if !name.is_empty() && !read_columns.contains(&Some(column)) {
                names.push(quoted(name));
            }
        }
        match &names[..] {
            [] => None,
            [name] => Some(format!("the column {name} is")),
            _ => Some(format!("the columns {} are", names.iter().join(", "))),
        }
    }
}

fn columns_named<'a>(names: &'a ByteRecord, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    names.iter().positions(|other| other.eq_ignore_ascii_case(name.as_bytes()))
}

fn twice(text: Text, at: usize, name: &str) -> Error {
    text.error(at, format!("two columns are called `{name}`"), ROW_HELP)
}
