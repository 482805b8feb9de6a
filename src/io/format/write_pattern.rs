//! Writes a pattern of the infinite plane in any format, unless the file would be too large.
//!
//! HashLife can reach in a second a pattern whose RLE would fill every disk in the world.

use std::io::{self, Write};

use sim_model::grid::{Quadtree, Rect, check_sides};
use sim_model::wording::bytes;
use sim_model::{Result, refuse};

use super::catalog::Format;
use super::contents::Metadata;
use super::file_size::estimated_bytes;
use super::format_writer::GridToWrite;
use super::formats::macrocell;
use super::write::Writer;
use crate::output::Output;

const WRITE_RLE: &str = "write RLE, with --to rle or a name that ends in .rle";
const WRITE_MACROCELL: &str = "write a macrocell file, with --to macrocell or a name that ends in .mc";
/// Where no disk sets a limit, as in a pipe, this does. Writing so much would take hours.
const MOST_STREAMED_BYTES: u128 = 1_000_000_000_000;
/// Going through this many leaves takes minutes, even if they are full and make only a few long runs.
const MOST_EXPANDED_LEAVES: u128 = 1_000_000_000;

/// Writes `pattern` to `output`, `elapsed` generations after it was read. Refuses one that has no room there.
pub fn save_pattern(
    output: &mut Output,
    format: Format,
    metadata: &Metadata,
    pattern: &Quadtree,
    elapsed: u64,
) -> Result<()> {
    if format != Format::Macrocell {
        check_room(output, format, pattern)?;
    }
    output.write(|out| write_pattern(out, format, metadata, pattern, elapsed))
}

fn check_room(output: &Output, format: Format, pattern: &Quadtree) -> Result<()> {
    let name = format.written().name();
    let is_too_many = pattern.live_leaves() > MOST_EXPANDED_LEAVES;
    let needed = bytes_on_disk(output, format, pattern);
    let (room, limit) = match output.free_bytes() {
        Some(free) => (u128::from(free), "its disk has free only"),
        None => (MOST_STREAMED_BYTES, "the limit is"),
    };
    // A disk with no room at all is no fault of the pattern's, and the write will say so.
    if needed > room.max(1 << 20) {
        let rle_fits = !is_too_many && bytes_on_disk(output, Format::Rle, pattern) <= room;
        let way_out = if rle_fits { WRITE_RLE } else { WRITE_MACROCELL };
        refuse!("{} would take about {} in the {name} format, and {limit} {}", output.name, bytes(needed), bytes(room);
            help: "{way_out}");
    }
    if is_too_many {
        refuse!("the pattern has {} cells, and the {name} format would have to go through them all",
            pattern.population(); help: "{WRITE_MACROCELL}");
    }
    Ok(())
}

/// About how much of the disk `pattern` takes, if it is written to `output`.
fn bytes_on_disk(output: &Output, format: Format, pattern: &Quadtree) -> u128 {
    /// A list of live cells is compressed to about a third, or better.
    const GZIP_RATIO_OF_LISTS: u128 = 3;
    /// A bounding box that is too large for a disk is nearly all dead cells.
    const GZIP_RATIO_OF_BOXES: u128 = 200;
    let bytes = estimated_bytes(pattern, format);
    match format.written() {
        _ if !output.is_gzip() => bytes,
        Format::Rle | Format::Life106 | Format::Coords => bytes / GZIP_RATIO_OF_LISTS,
        _ => bytes / GZIP_RATIO_OF_BOXES,
    }
}

/// Writes the bounding box of `pattern`, `elapsed` generations after it was read.
pub fn write_pattern(
    mut out: impl Write,
    format: Format,
    metadata: &Metadata,
    pattern: &Quadtree,
    elapsed: u64,
) -> io::Result<()> {
    let grid = GridToWrite { metadata, frame: frame_around(pattern, format)?, elapsed };
    if format == Format::Macrocell {
        return macrocell::write_tree(&mut out, grid, pattern);
    }
    let mut writer = Writer::start(out, format, grid)?;
    if writer.takes_runs() {
        pattern.each_band(|band| writer.runs(band.runs()))?;
    } else {
        for piece in grid.frame.in_pieces() {
            pattern.window(piece)?.each_row().try_for_each(|row| writer.row(row))?;
        }
    }
    writer.finish()
}

/// The rectangle that is written of `pattern`. Refuses one that is too large for the format.
fn frame_around(pattern: &Quadtree, format: Format) -> Result<Rect> {
    let mut frame = pattern.bounds();
    if frame.is_empty() && !format.is_pattern() {
        // A grid format has no way to say "no cells", so it gets one dead cell.
        frame.rows = 1;
        frame.cols = 1;
    }
    let holds_any_size = matches!(format.written(), Format::Rle | Format::Life106 | Format::Macrocell);
    if !holds_any_size {
        check_sides(frame.rows, frame.cols).map_err(|error| error.with_help(WRITE_RLE))?;
    }
    Ok(frame)
}
