//! One module for each format, and the two functions that choose among them.

pub mod board;
mod cells;
pub mod coords;
pub mod counted;
pub mod life;
pub mod macrocell;
pub mod matrix;
mod mcell;
pub mod netpbm;
pub mod npy;
pub mod rle;

use sim_model::Result;

use super::catalog::Format;
use super::contents::Document;
use super::format_writer::{FormatWriter, GridToWrite};
use super::options::ReadOptions;
use crate::rule::Lookup;
use crate::text::Stream;

/// Reads the content of `stream` as `format`. The content starts at the offset `start`, below any titles, and
/// includes the format's signature. `lookup` finds a rule that the file names.
pub fn read(
    format: Format,
    stream: &mut Stream,
    start: usize,
    lookup: Lookup,
    options: &ReadOptions,
) -> Result<Document> {
    match format {
        Format::Matrix => matrix::read(stream, start, options),
        Format::Counted => counted::read(stream, start, options),
        Format::Board => board::read(stream, start, options),
        Format::Rle => rle::read(stream, start, lookup, options),
        Format::Cells => cells::read(stream, start, lookup, options),
        Format::Life105 | Format::Life106 => life::read(format, stream, start, lookup, options),
        Format::Pgm | Format::Pbm | Format::Ppm => netpbm::read(format, stream, start),
        Format::Npy => npy::read(stream, options),
        Format::Coords => coords::read(stream, start, options),
        Format::Macrocell => macrocell::read(stream, start, lookup, options),
        Format::MCell => mcell::read(stream, start, lookup, options),
    }
}

/// Says how `grid` is written in `format`, or in the format that is [written](Format::written) instead.
pub fn writer(format: Format, grid: GridToWrite<'_>) -> FormatWriter<'_> {
    match format {
        Format::Matrix => matrix::writer(grid),
        Format::Counted => counted::writer(grid),
        Format::Board => board::writer(grid),
        Format::Rle | Format::MCell => rle::writer(grid),
        Format::Macrocell => macrocell::writer(grid),
        Format::Cells => cells::writer(grid),
        Format::Life105 | Format::Life106 => life::writer(grid),
        Format::Pgm | Format::Pbm | Format::Ppm => netpbm::writer(format, grid),
        Format::Npy => npy::writer(grid),
        Format::Coords => coords::writer(grid),
    }
}
