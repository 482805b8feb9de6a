//! The two Life formats. `life105` draws blocks of `.` and `*`, each at the position of a `#P` line.
//! `life106` has a line `x y` for each live cell, and is the one that we write.
//!
//! ```text
//! #Life 1.05      #Life 1.06
//! #P -1 0         -1 0
//! *.*             1 0
//! ```

use std::io::{self, Write};

use sim_model::Result;
use sim_model::grid::{Point, Run};

use crate::format::catalog::Format;
use crate::format::contents::Document;
use crate::format::format_writer::{FormatWriter, GridToWrite, RunWriter};
use crate::format::options::ReadOptions;
use crate::format::patterns::{ALIVE_BACKGROUND, DrawnRows, Pattern, fields};
use crate::rule::Lookup;
use crate::text::{Line, Stream, TextWindow};

/// The first line starts with this, and the version follows.
pub const SIGNATURE: &str = "#Life";
/// A file that names no rule has this one.
const USUAL_RULE: &str = "B3/S23";

/// Reads either version, as `format` says.
pub fn read(
    format: Format,
    stream: &mut Stream,
    start: usize,
    lookup: Lookup,
    options: &ReadOptions,
) -> Result<Document> {
    let mut pattern = Pattern::default();
    pattern.fix_in_place();
    if format == Format::Life105 {
        read_blocks(stream, start, &mut pattern)?;
    } else {
        read_points(stream, start, &mut pattern)?;
    }
    pattern.finish(stream.name, lookup, options)
}

/// Reads the lines of Life 1.06.
fn read_points(stream: &mut Stream, start: usize, pattern: &mut Pattern) -> Result<()> {
    stream.each_line(start, |text, line, _blanks| {
        if line.bytes[0] == b'#' {
            read_comment(text, line, pattern);
            return Ok(());
        }
        let cell = fields::parse_point(text, line)?;
        pattern.add_run(text, line.at, Run { start: cell, len: 1, state: 1 })
    })
}

/// Reads the lines of Life 1.05.
fn read_blocks(stream: &mut Stream, start: usize, pattern: &mut Pattern) -> Result<()> {
    let mut rows = DrawnRows::new();
    let mut next_row = Point::default();
    stream.each_line(start, |text, line, _blanks| {
        if let Some(corner) = block_position(line) {
            next_row = if corner.is_empty() { Point::default() } else { fields::parse_point(text, corner)? };
        } else if line.bytes[0] == b'#' {
            read_comment(text, line, pattern);
        } else {
            rows.read(text, line, next_row, pattern)?;
            next_row.y += 1;
        }
        Ok(())
    })
}

/// What follows the `#P` of a line that starts a block. A comment such as `#Period 3` starts none.
fn block_position(line: Line<'_>) -> Option<Line<'_>> {
    line.strip("#P").filter(|rest| !rest.bytes.first().is_some_and(u8::is_ascii_alphabetic))
}

/// Takes in a line that starts with `#`.
fn read_comment(text: TextWindow, line: Line, pattern: &mut Pattern) {
    if line.strip(SIGNATURE).is_some() {
        return;
    }
    if line.strip("#D").is_some_and(|comment| comment.bytes == ALIVE_BACKGROUND.as_bytes()) {
        pattern.document.generation = 1;
    } else if let Some(rule) = fields::rule_in(line) {
        pattern.name_rule(text, rule);
    } else {
        pattern.document.about.read_tagged(line);
    }
}

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let mut header = format!("{SIGNATURE} 1.06\n");
    header += &grid.metadata.about.labelled_lines("#D ");
    if grid.has_flashed() {
        header += &format!("#D {ALIVE_BACKGROUND}\n");
    }
    let rule = grid.rule_text();
    if rule != USUAL_RULE {
        header += &format!("#R {rule}\n");
    }
    FormatWriter::by_runs(header, PointLines)
}

/// Writes a line `x y` for each live cell.
struct PointLines;

impl RunWriter for PointLines {
    fn write_run(&mut self, out: &mut dyn Write, run: Run) -> io::Result<()> {
        for x in run.start.x..run.start.x + run.len as i64 {
            writeln!(out, "{x} {}", run.start.y)?;
        }
        Ok(())
    }
}

/// The version that a `first_line` such as `#Life 1.06` declares.
pub fn declared_version(first_line: Line) -> Option<Format> {
    let version = first_line.strip(SIGNATURE)?;
    if version.bytes.starts_with(b"1.05") {
        Some(Format::Life105)
    } else if version.bytes.starts_with(b"1.06") {
        Some(Format::Life106)
    } else {
        None
    }
}

/// Whether the text at `start` is Life 1.05 without its signature: a `#P` among the comments, and then a row.
pub fn starts_with_block(text: TextWindow, start: usize) -> bool {
    let mut has_position = false;
    for line in text.filled_lines(start) {
        if line.bytes[0] != b'#' {
            return has_position && line.bytes.iter().all(|symbol| b".*".contains(symbol));
        }
        has_position |= line.strip("#P").and_then(fields::as_point).is_some();
    }
    false
}
