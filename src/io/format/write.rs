//! Writes a grid in any format, one row at a time.

use std::io::{self, Write};

use sim_model::grid::{Grid, Point, Rect, Sparse, check_sides};
use sim_model::{Result, Topology, refuse};

use super::catalog::Format;
use super::contents::Metadata;
use super::format_writer::{BodyWriter, GridToWrite};
use super::formats;
use crate::rule::builtin;

/// Refuses a format that can't hold the rule's states. Returns a warning if the rule or the edges will be
/// lost.
pub fn check_output(format: Format, metadata: &Metadata) -> Result<Option<String>> {
    let format = format.written();
    let states = metadata.rule.transition.states();
    let holds_the_states = states <= 2 || format.holds_every_state() || metadata.symbols_in(format).is_some();
    if !holds_the_states {
        let picture = if format.is_image() { ", or a picture with --to png" } else { "" };
        refuse!("the rule {} has {states} states, more than the {} format holds",
            metadata.rule.name, format.name(); help: "write RLE, with --to rle{picture}");
    }
    let loss = if format.is_pattern() { lost_in_pattern(metadata) } else { lost_in_grid(metadata) };
    Ok(loss.map(|loss| format!("the {} format can't hold {loss}", format.name())))
}

/// Says what a pattern format would lose. It keeps the rule only if a reader can find that by a name.
fn lost_in_pattern(metadata: &Metadata) -> Option<String> {
    if metadata.rule.portable_name().is_some() {
        return None;
    }
    Some(format!("the rule {}; read the file back with the same --rule", metadata.rule.name))
}

/// Says what a grid format would lose. It names no rule, but that is only news if the input did.
fn lost_in_grid(metadata: &Metadata) -> Option<String> {
    if !metadata.is_from_pattern {
        return None;
    }
    let rule = &metadata.rule;
    let reads_back_the_same = metadata.topology.as_bounded() == Topology::Dead
        && (rule.is_life() || rule.transition == builtin::ox().transition);
    if !reads_back_the_same {
        let edges = metadata.topology.name();
        Some(format!("the rule {} or {edges} edges; read the file back with --rule and --edges", rule.name))
    } else if !metadata.topology.is_bounded() {
        Some("the infinite plane or a position on it; read the file back with --edges unbounded".into())
    } else {
        None
    }
}

/// Writes one grid, row by row. The format must have passed [`check_output`].
pub struct Writer<'a, W> {
    out: W,
    body: BodyWriter<'a>,
    /// Where on the plane the next row starts.
    next_row: Point,
}

impl<'a, W: Write> Writer<'a, W> {
    /// Writes the header of a bounded grid, `elapsed` generations after it was read.
    pub fn bounded(
        out: W,
        format: Format,
        metadata: &'a Metadata,
        (rows, cols): (usize, usize),
        elapsed: u64,
    ) -> io::Result<Self> {
        let frame = Rect { origin: Point::centring(rows, cols), rows, cols };
        Writer::start(out, format, GridToWrite { metadata, frame, elapsed })
    }

    fn start(mut out: W, format: Format, grid: GridToWrite<'a>) -> io::Result<Self> {
        let format_writer = formats::writer(format, grid);
        out.write_all(&format_writer.header)?;
        Ok(Writer { out, body: format_writer.body, next_row: grid.frame.origin })
    }

    /// Writes the next row.
    pub fn row(&mut self, states: &[u8]) -> io::Result<()> {
        let start = self.next_row;
        self.next_row.y += 1;
        match &mut self.body {
            BodyWriter::Rows(body) => body.write_row(&mut self.out, states),
            BodyWriter::Runs(body) => body.write_runs_of_row(&mut self.out, start, states),
        }
    }

    /// Writes whatever follows the last row.
    pub fn finish(mut self) -> io::Result<()> {
        match &mut self.body {
            BodyWriter::Rows(_) => Ok(()),
            BodyWriter::Runs(body) => body.finish(&mut self.out),
        }
    }
}

/// Writes `grid`, `elapsed` generations after it was read.
pub fn write_grid(
    out: impl Write,
    format: Format,
    metadata: &Metadata,
    grid: &Grid,
    elapsed: u64,
) -> io::Result<()> {
    if grid.cells.is_empty() {
        return write_sparse(out, format, metadata, &Sparse::new(), elapsed);
    }
    let frame = Rect { origin: grid.origin, rows: grid.rows, cols: grid.cols };
    let mut writer = Writer::start(out, format, GridToWrite { metadata, frame, elapsed })?;
    for row in grid.each_row() {
        writer.row(row)?;
    }
    writer.finish()
}

/// Writes the bounding box of `pattern`, `elapsed` generations after it was read.
pub fn write_sparse(
    out: impl Write,
    format: Format,
    metadata: &Metadata,
    pattern: &Sparse,
    elapsed: u64,
) -> io::Result<()> {
    let frame = frame_around(pattern, format)?;
    let mut writer = Writer::start(out, format, GridToWrite { metadata, frame, elapsed })?;
    if let BodyWriter::Runs(body) = &mut writer.body {
        body.write_runs(&mut writer.out, pattern.runs())?;
        return writer.finish();
    }

    // The format wants every cell.
    pattern.each_window(frame, |rows| rows.each_row().try_for_each(|row| writer.row(row)))?;
    writer.finish()
}

/// The rectangle that is written of `pattern`. Refuses one that is too large for the format.
fn frame_around(pattern: &Sparse, format: Format) -> Result<Rect> {
    let mut frame = pattern.bounds();
    if frame.is_empty() && !format.is_pattern() {
        // A grid format has no way to say "no cells", so it gets one dead cell.
        frame.rows = 1;
        frame.cols = 1;
    }
    let holds_any_size = matches!(format.written(), Format::Rle | Format::Life106);
    if !holds_any_size {
        check_sides(frame.rows, frame.cols).map_err(|error| error.with_help("write RLE, with --to rle"))?;
    }
    Ok(frame)
}
