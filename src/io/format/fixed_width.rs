//! Says how a grid is written in a *fixed-width* format, where every cell takes one byte.
//!
//! Every row then takes the same number of bytes, so row `r` starts at byte
//! `header.len() + r * (cols + line_end.len())`. Each worker can write its own band there, at the same time
//! as the others. In any other format, the rows pass through the coordinator and a [`Writer`](super::Writer).

use sim_model::Result;

use super::catalog::Format;
use super::contents::Metadata;
use super::formats::{board, counted, netpbm, npy};
use crate::output::Output;

/// All that the workers need to know to write a file.
pub struct FixedWidth {
    /// The bytes that come before the first row.
    pub header: Vec<u8>,
    /// The byte that stands for each state.
    pub symbols: Vec<u8>,
    /// The bytes that follow each row. A binary format has none.
    pub line_end: &'static [u8],
}

/// Says how a grid of `rows` by `cols` is written in `format`, if every cell takes one byte there.
///
/// For a matrix of the rule `ox`, that is no header, the symbols `.oOxX`, and a newline after each row.
pub fn fixed_width(format: Format, metadata: &Metadata, rows: usize, cols: usize) -> Option<FixedWidth> {
    match format {
        Format::Matrix => Some(FixedWidth {
            header: Vec::new(),
            symbols: metadata.one_byte_symbols(format)?,
            line_end: b"\n",
        }),
        Format::Counted => Some(FixedWidth {
            header: counted::header_text(rows, cols).into(),
            symbols: metadata.one_byte_symbols(format)?,
            line_end: b"\n",
        }),
        Format::Board => Some(FixedWidth {
            header: board::header_text(metadata, rows, cols).into(),
            symbols: board::SYMBOLS.into(),
            line_end: b"\n",
        }),
        Format::Pgm if !metadata.style.is_plain => Some(FixedWidth {
            header: netpbm::header_text(format, metadata, rows, cols).into(),
            symbols: netpbm::BLACK_AND_WHITE.into(),
            line_end: b"",
        }),
        Format::Npy => Some(FixedWidth {
            header: npy::header_bytes(rows, cols),
            symbols: npy::symbols(metadata),
            line_end: b"",
        }),
        _ => None,
    }
}

/// Reserves disk space for a fixed-width output, so that a disk that is too small shows before the run.
pub fn reserve(
    output: &mut Output,
    format: Format,
    metadata: &Metadata,
    (rows, cols): (usize, usize),
) -> Result<()> {
    let Some(layout) = fixed_width(format, metadata, rows, cols) else { return Ok(()) };
    let file_len = layout.header.len() + rows * (cols + layout.line_end.len());
    output.reserve(file_len as u64)
}
