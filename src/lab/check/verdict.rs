//! Compares a file with the right grid.

use std::path::Path;

use sim_io::format::{Metadata, Source};
use sim_io::text::Text;
use sim_model::grid::Point;
use sim_model::wording::path_name;
use sim_model::{Result, memory};

use super::any_grid::AnyGrid;
use super::bare::{bare_alphabets, has_same_lines, has_symbols_in_order};
use super::reading::{OutputContent, OutputReader, is_our_failure};

/// The memory that reading a right file may take for each cell. `numpy.savetxt` writes 25 bytes a cell, and
/// we hold a text a few times over.
const MOST_BYTES_PER_CELL: u128 = 200;
/// The memory that it may take however small the grid is.
const BASIC_BYTES: u128 = 64 << 20;

/// How an output compares with the right grid.
pub enum Verdict {
    Right,
    /// It has the right cells of a pattern, but gives no position.
    Unplaced,
    /// It has the right cells, written in another way. The string says how.
    Layout(&'static str),
    /// It has the right cells of a pattern, but puts the top-left one here.
    Misplaced(Point),
    /// It holds this other grid.
    Wrong(AnyGrid),
    /// It claims this size, which is too large to look at.
    Oversized {
        rows: usize,
        cols: usize,
    },
    /// It is no grid, for this reason.
    Malformed(String),
    /// It can't be opened, for this reason.
    Missing(String),
    /// The program that should have written it failed, in this way.
    Failed(String),
}

impl Verdict {
    /// Judges the file at `path`, for an input with this `metadata`. An error is a failure of ours, which says
    /// nothing about the file.
    pub fn of(metadata: &Metadata, expected: &AnyGrid, path: &Path) -> Result<Verdict> {
        let source = match Source::open(path) {
            Ok(source) => source,
            Err(error) if is_our_failure(&error) => return Err(error.midway()),
            Err(error) => return Ok(Verdict::Missing(error.to_string())),
        };
        match judge(metadata, expected, &source) {
            Ok(verdict) => Ok(verdict),
            Err(error) if error.is_lack_of_memory() && has_room_for_any_right_file(expected) => {
                Ok(Verdict::Malformed(format!("{} holds far more than the right grid", path_name(path))))
            }
            Err(error) if is_our_failure(&error) => Err(error.midway()),
            Err(error) => Ok(Verdict::Malformed(format!("{error:#}"))),
        }
    }

    /// Judges what a program has written to `output`. A path in our work folder would mean nothing to the user, so
    /// the verdict doesn't name it.
    pub fn of_output(metadata: &Metadata, expected: &AnyGrid, output: &Path) -> Result<Verdict> {
        match Verdict::of(metadata, expected, output)? {
            Verdict::Malformed(cause) => {
                Ok(Verdict::Malformed(cause.replace(&path_name(output), "its output")))
            }
            verdict => Ok(verdict),
        }
    }

    /// The grid that was written, if one was.
    pub(super) fn grid<'a>(&'a self, expected: &'a AnyGrid) -> Option<&'a AnyGrid> {
        match self {
            Verdict::Right | Verdict::Unplaced | Verdict::Layout(_) | Verdict::Misplaced(_) => Some(expected),
            Verdict::Wrong(actual) => Some(actual),
            Verdict::Oversized { .. } | Verdict::Malformed(_) | Verdict::Missing(_) | Verdict::Failed(_) => {
                None
            }
        }
    }
}

/// An error says why the file is no grid, or is a failure of ours.
fn judge(metadata: &Metadata, expected: &AnyGrid, source: &Source) -> Result<Verdict> {
    let bytes = source.text()?;
    let text = Text { name: &source.name, bytes: &bytes };
    let alphabets = bare_alphabets(metadata);
    if let Some(grid) = expected.as_dense()
        && alphabets.iter().any(|alphabet| has_same_lines(text, grid, alphabet))
    {
        return Ok(judge_position(metadata, expected, None));
    }

    let reading = match (OutputReader { metadata, expected }).read(text, &alphabets) {
        Err(error) if is_our_failure(&error) => return Err(error),
        reading_or_refusal => reading_or_refusal,
    };
    if let Ok(reading) = &reading
        && let OutputContent::Grid(grid) = &reading.content
        && grid.looks_like(expected)
    {
        let position = if reading.is_placed { Some(grid.bounds().origin) } else { None };
        let verdict = judge_position(metadata, expected, position);
        // A wrong position is worse than a wrong layout.
        return Ok(match reading.fault_of_layout(metadata) {
            Some(fault) if !matches!(verdict, Verdict::Misplaced(_)) => Verdict::Layout(fault),
            _ => verdict,
        });
    }

    if let Some(grid) = expected.as_dense()
        && alphabets.iter().any(|alphabet| has_symbols_in_order(text, grid, alphabet))
    {
        let fault = "its symbols are in the right order, but not as one row a line with nothing else";
        return Ok(Verdict::Layout(fault));
    }
    match reading?.content {
        OutputContent::Grid(grid) => Ok(Verdict::Wrong(grid)),
        OutputContent::Oversized { rows, cols } => Ok(Verdict::Oversized { rows, cols }),
    }
}

/// Judges a file that has the right cells, and puts the top-left one at `position`.
fn judge_position(metadata: &Metadata, expected: &AnyGrid, position: Option<Point>) -> Verdict {
    let bounds = expected.bounds();
    if metadata.topology.is_bounded() || bounds.is_empty() {
        return Verdict::Right;
    }
    match position {
        None => Verdict::Unplaced,
        Some(position) if position == bounds.origin => Verdict::Right,
        Some(position) => Verdict::Misplaced(position),
    }
}

/// Whether the memory would do for any right file. If so, a file that is too large for it must be wrong.
fn has_room_for_any_right_file(expected: &AnyGrid) -> bool {
    let bytes = BASIC_BYTES + MOST_BYTES_PER_CELL * expected.stored_cells() as u128;
    memory::check("it", bytes, bytes).is_ok()
}
