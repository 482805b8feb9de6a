//! Writes a pattern of the infinite plane in any format, and tells beforehand how large the file will be.
//!
//! HashLife can reach in a second a pattern whose RLE would fill every disk in the world.

use std::io::{self, Write};

use sim_model::grid::quadtree::{LEAF_SIDE, LeafCount, LeafPlane};
use sim_model::grid::{Quadtree, Rect, check_sides};
use sim_model::wording::bytes;
use sim_model::{Result, refuse};

use super::catalog::Format;
use super::contents::Metadata;
use super::format_writer::GridToWrite;
use super::formats::macrocell;
use super::write::Writer;
use crate::output::Output;

const WRITE_RLE: &str = "write RLE, with --to rle or a name that ends in .rle";
const WRITE_MACROCELL: &str = "write a macrocell file, with --to macrocell or a name that ends in .mc";
/// Where no disk sets a limit, as in a pipe, this does. Writing so much would take hours.
const MOST_STREAMED_BYTES: u128 = 1_000_000_000_000;
/// So would going through this many leaves, even if they are full and make only a few long runs.
const MOST_EXPANDED_LEAVES: u128 = 10_000_000_000;

/// Writes `pattern` to `output`, `elapsed` generations after it was read. Refuses one that has no room there.
pub fn save_pattern(
    output: &mut Output,
    format: Format,
    metadata: &Metadata,
    pattern: &Quadtree,
    elapsed: u64,
) -> Result<()> {
    let name = format.written().name();
    let is_too_many = format != Format::Macrocell && pattern.live_leaves() > MOST_EXPANDED_LEAVES;
    let needed = estimated_bytes(pattern, format);
    let (room, limit) = match output.free_bytes() {
        Some(free) => (u128::from(free), "its disk has free only"),
        None => (MOST_STREAMED_BYTES, "the limit is"),
    };
    // A disk with no room at all is no fault of the pattern's, and the write will say so.
    if needed > room.max(1 << 20) {
        let rle_fits = !is_too_many && estimated_bytes(pattern, Format::Rle) <= room;
        let way_out = if rle_fits { WRITE_RLE } else { WRITE_MACROCELL };
        refuse!("{} would take about {} in the {name} format, and {limit} {}", output.name, bytes(needed), bytes(room);
            help: "{way_out}");
    }
    if is_too_many {
        refuse!("the pattern has {} cells, and the {name} format would have to go through them all",
            pattern.population(); help: "{WRITE_MACROCELL}");
    }
    output.write(|out| write_pattern(out, format, metadata, pattern, elapsed))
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
        pattern.each_window(grid.frame, |rows| rows.each_row().try_for_each(|row| writer.row(row)))?;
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

/// About how many bytes `pattern` takes in `format`. The figure errs on the low side.
pub fn estimated_bytes(pattern: &Quadtree, format: Format) -> u128 {
    let sum_over_leaves = |bytes_of: fn(&[LeafPlane]) -> u32| -> u128 {
        pattern.leaf_counts().map(|LeafCount { planes, times }| times * u128::from(bytes_of(planes))).sum()
    };
    let bounds = pattern.bounds();
    match format.written() {
        Format::Macrocell => sum_of_lines(pattern),
        Format::Rle => sum_over_leaves(bytes_of_runs),
        Format::Life106 | Format::Coords => {
            let digits = |side: usize| u128::from(side.max(1).ilog10().max(1));
            pattern.population().saturating_mul(digits(bounds.rows) + digits(bounds.cols) + 2)
        }
        Format::Pbm => bounds.area() / u128::from(u8::BITS),
        _ => bounds.area(),
    }
}

/// Each different leaf adds a few lines to a macrocell file.
fn sum_of_lines(pattern: &Quadtree) -> u128 {
    const BYTES_A_LEAF: u128 = 32;
    pattern.leaf_counts().count() as u128 * BYTES_A_LEAF
}

/// What RLE takes for the runs that end within a leaf: a letter for each, and a digit for each of several cells.
fn bytes_of_runs(planes: &[LeafPlane]) -> u32 {
    let mut bytes = 0;
    for row in 0..LEAF_SIDE {
        let differs_from_east =
            planes.iter().fold(0, |differs, plane| differs | plane[row] ^ plane[row] >> 1);
        let last_cells = differs_from_east & u32::MAX >> 1;
        let last_cells_of_long_runs = last_cells & !(last_cells << 1);
        bytes += last_cells.count_ones() + last_cells_of_long_runs.count_ones();
    }
    bytes
}
