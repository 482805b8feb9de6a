//! Writes a Netpbm image. A dead cell is 0, and a live one has the highest value.

use std::io::{self, Write};

use super::header::header_text;
use crate::format::catalog::Format;
use crate::format::format_writer::{FormatWriter, GridToWrite, RowWriter, SymbolRows, WordRows};

/// The sample of a dead and of a live cell in a binary PGM or PPM.
pub const BLACK_AND_WHITE: [u8; 2] = [0, 255];
/// The format asks that no line of a plain image be longer than this.
const LONGEST_LINE: usize = 70;

/// Writes any of the three formats, as `format` says. The image is plain if the input was.
pub fn writer(format: Format, grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let header = header_text(format, grid.metadata, grid.frame.rows, grid.frame.cols);
    if grid.metadata.style.is_plain {
        let rows = match format {
            Format::Pbm => PlainPixelRows { dead: "0", alive: "1" },
            Format::Pgm => PlainPixelRows { dead: "0", alive: "255" },
            _ => PlainPixelRows { dead: "0 0 0", alive: "255 255 255" },
        };
        return FormatWriter::by_rows(header, rows);
    }
    match format {
        Format::Pbm => FormatWriter::by_rows(header, BitmapRows),
        Format::Pgm => FormatWriter::by_rows(header, SymbolRows::new(&BLACK_AND_WHITE, b"")),
        _ => {
            let colours = BLACK_AND_WHITE.iter().map(|&sample| vec![sample; 3]).collect();
            FormatWriter::by_rows(header, WordRows::new(colours, "", b""))
        }
    }
}

/// Writes the rows of a plain image, with this text for each pixel.
struct PlainPixelRows {
    dead: &'static str,
    alive: &'static str,
}

impl RowWriter for PlainPixelRows {
    fn write_row(&mut self, out: &mut dyn Write, states: &[u8]) -> io::Result<()> {
        let pixels_in_a_line = LONGEST_LINE / (self.alive.len() + 1);
        for cells in states.chunks(pixels_in_a_line) {
            let pixels: Vec<&str> =
                cells.iter().map(|&state| if state == 0 { self.dead } else { self.alive }).collect();
            writeln!(out, "{}", pixels.join(" "))?;
        }
        Ok(())
    }
}

/// Writes the rows of a binary PBM, at eight cells a byte.
struct BitmapRows;

impl RowWriter for BitmapRows {
    fn write_row(&mut self, out: &mut dyn Write, states: &[u8]) -> io::Result<()> {
        let bytes: Vec<u8> = states.chunks(8).map(byte_of).collect();
        out.write_all(&bytes)
    }
}

/// Packs up to eight `cells` into a byte, with the first in the highest bit.
fn byte_of(cells: &[u8]) -> u8 {
    let mut byte = 0;
    for cell in cells {
        byte = (byte << 1) | cell;
    }
    byte << (8 - cells.len())
}
