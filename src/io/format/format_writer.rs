//! What a format supplies so that grids can be written in it: a header, and a way to write the cells.
//!
//! A format that writes every cell has a [`RowWriter`], and [`SymbolRows`] or [`WordRows`] serves for most.
//! A format that lists only the live cells has a [`RunWriter`].

use std::io::{self, Write};

use sim_model::Topology;
use sim_model::grid::{Point, Rect, Run};

use super::contents::Metadata;
use super::translation::Translation;
use crate::rule::{GridBounds, Rule};

/// All about a grid that is going to be written, but for its cells.
#[derive(Clone, Copy)]
pub struct GridToWrite<'a> {
    pub metadata: &'a Metadata,
    /// The size of the grid, and where it lies on the plane.
    pub frame: Rect,
    /// How many generations have passed since the grid was read.
    pub elapsed: u64,
}

impl GridToWrite<'_> {
    /// The rule as a header gives it. A bounded grid adds a suffix, as in `B3/S23:T40,30`.
    pub fn rule_text(self) -> String {
        let rule = &self.metadata.rule;
        let name = rule.portable_name().unwrap_or_else(|| placeholder_name(rule));
        let bound = match self.metadata.topology {
            Topology::Plane => return name,
            edges @ Topology::Strip { rows, cols, .. } => GridBounds { rows, cols, edges },
            edges => GridBounds { rows: self.frame.rows, cols: self.frame.cols, edges },
        };
        format!("{name}{bound}")
    }

    /// Whether the background of the plane is alive in this generation.
    pub fn has_flashed(self) -> bool {
        self.metadata.has_flashed(self.elapsed)
    }
}

/// A name for a rule that no reader could look up. One that reads back as no rule at all is safer than
/// one that might be another rule's.
fn placeholder_name(rule: &Rule) -> String {
    const MOST_LETTERS: usize = 40;
    let letters = rule.name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '-');
    format!("custom-{}", letters.take(MOST_LETTERS).collect::<String>())
}

/// How one grid is written in one format.
pub struct FormatWriter<'a> {
    pub header: Vec<u8>,
    pub body: BodyWriter<'a>,
}

/// The two ways to write what follows the header.
pub enum BodyWriter<'a> {
    Rows(Box<dyn RowWriter + 'a>),
    Runs(Box<dyn RunWriter + 'a>),
}

impl<'a> FormatWriter<'a> {
    /// Makes the writer of a format that writes every cell.
    pub fn by_rows(header: impl Into<Vec<u8>>, rows: impl RowWriter + 'a) -> FormatWriter<'a> {
        FormatWriter { header: header.into(), body: BodyWriter::Rows(Box::new(rows)) }
    }

    /// Makes the writer of a format that lists only the live cells.
    pub fn by_runs(header: impl Into<Vec<u8>>, runs: impl RunWriter + 'a) -> FormatWriter<'a> {
        FormatWriter { header: header.into(), body: BodyWriter::Runs(Box::new(runs)) }
    }
}

/// Writes every cell of a grid.
pub trait RowWriter {
    /// Writes the next row. The rows come from top to bottom.
    fn write_row(&mut self, out: &mut dyn Write, states: &[u8]) -> io::Result<()>;
}

/// Writes only the live cells, so that the empty space of a large pattern costs no time.
pub trait RunWriter {
    /// Writes the next run of live cells. The runs come in reading order.
    fn write_run(&mut self, out: &mut dyn Write, run: Run) -> io::Result<()>;

    /// Writes whatever follows the last run.
    fn finish(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Writes the runs in a row whose first cell is at `start`.
    fn write_runs_of_row(&mut self, out: &mut dyn Write, mut start: Point, states: &[u8]) -> io::Result<()> {
        for equal_cells in states.chunk_by(u8::eq) {
            let run = Run { start, len: equal_cells.len(), state: equal_cells[0] };
            if run.state != 0 {
                self.write_run(out, run)?;
            }
            start.x += run.len as i64;
        }
        Ok(())
    }
}

/// Writes each cell as one byte, as in `..O.`.
pub struct SymbolRows {
    translation: Translation,
    line_end: &'static [u8],
    /// A buffer for the text of a row.
    line: Vec<u8>,
}

impl SymbolRows {
    /// `symbols` has one byte for each state.
    pub fn new(symbols: &[u8], line_end: &'static [u8]) -> SymbolRows {
        SymbolRows { translation: Translation::states_to_symbols(symbols), line_end, line: Vec::new() }
    }
}

impl RowWriter for SymbolRows {
    fn write_row(&mut self, out: &mut dyn Write, states: &[u8]) -> io::Result<()> {
        self.translation.apply(states, &mut self.line);
        out.write_all(&self.line)?;
        out.write_all(self.line_end)
    }
}

/// Writes each cell as a word of any length, with a separator between two cells, as in `0,12,3`.
pub struct WordRows {
    words: Vec<Vec<u8>>,
    separator: &'static str,
    line_end: &'static [u8],
    /// A buffer for the text of a row.
    line: Vec<u8>,
}

impl WordRows {
    /// `words` has one word for each state.
    pub fn new(words: Vec<Vec<u8>>, separator: &'static str, line_end: &'static [u8]) -> WordRows {
        WordRows { words, separator, line_end, line: Vec::new() }
    }
}

impl RowWriter for WordRows {
    fn write_row(&mut self, out: &mut dyn Write, states: &[u8]) -> io::Result<()> {
        self.line.clear();
        for &state in states {
            self.line.extend_from_slice(&self.words[usize::from(state)]);
            self.line.extend_from_slice(self.separator.as_bytes());
        }
        let without_last_separator = self.line.len() - self.separator.len();
        out.write_all(&self.line[..without_last_separator])?;
        out.write_all(self.line_end)
    }
}
