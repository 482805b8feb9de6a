//! A band's rows as text, plain or packed.

use std::io;

use serde::{Deserialize, Serialize};
use sim_kernel::{Alphabet, Kernel};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Status, Strategy};

use super::cells::Band;

/// Text moves in pieces that stay in the second-level cache between the copy and the translation.
pub const PIECE_BYTES: usize = 256 << 10;

/// How rows look as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LineFormat {
    /// One for each state.
    pub symbols: Vec<u8>,
    pub line_end: Vec<u8>,
}

impl LineFormat {
    pub fn line_len(&self, cols: usize) -> usize {
        cols + self.line_end.len()
    }

    /// Fills `text` with whole lines, from row `first` on.
    pub fn spell(&self, kernel: &Kernel, band: &mut Band, first: usize, text: &mut [u8]) {
        let alphabet = kernel.alphabet(&self.symbols);
        for (row, line) in (first..).zip(text.chunks_mut(self.line_len(band.cols()))) {
            self.spell_row(kernel, &alphabet, band, row, line);
        }
    }

    pub(super) fn spell_row(
        &self,
        kernel: &Kernel,
        alphabet: &Alphabet,
        band: &mut Band,
        row: usize,
        line: &mut [u8],
    ) {
        let (symbols, line_end) = line.split_at_mut(band.cols());
        band.get_row(kernel, alphabet, row, symbols);
        line_end.copy_from_slice(&self.line_end);
    }

    /// The band as one member of a gzip file. Members can simply be joined. The `last` time frees the rows.
    pub fn gzip(&self, kernel: &Kernel, band: &mut Band, last: bool) -> io::Result<Vec<u8>> {
        /// zlib's way to ask for its largest window, and a gzip header.
        const GZIP_WINDOW: i32 = 15 + 16;
        // A grid has runs, but seldom repeats anything longer. Not searching for that is faster and smaller.
        let config =
            DeflateConfig { window_bits: GZIP_WINDOW, strategy: Strategy::Rle, ..DeflateConfig::default() };
        let (mut deflate, line_len) = (Deflate::new_with_config(config), self.line_len(band.cols()));
        let (mut text, mut packed, mut member) = (Vec::new(), vec![0; PIECE_BYTES], Vec::new());
        let rows_a_piece = (PIECE_BYTES / line_len).max(1);
        for first in (0..band.rows()).step_by(rows_a_piece) {
            let end = band.rows().min(first + rows_a_piece);
            text.resize((end - first) * line_len, 0);
            self.spell(kernel, band, first, &mut text);
            (first..end).filter(|_| last).for_each(|row| band.release(row));
            let (mut text, is_end) = (&text[..], end == band.rows());
            while is_end || !text.is_empty() {
                let (taken, given) = (deflate.total_in(), deflate.total_out());
                let flush = if is_end { DeflateFlush::Finish } else { DeflateFlush::NoFlush };
                let status = deflate
                    .compress(text, &mut packed, flush)
                    .map_err(|error| io::Error::other(error.as_str()))?;
                let packed = &packed[..(deflate.total_out() - given) as usize];
                member.try_reserve(packed.len())?;
                member.extend_from_slice(packed);
                text = &text[(deflate.total_in() - taken) as usize..];
                if status == Status::StreamEnd {
                    break;
                }
            }
        }
        Ok(member)
    }
}
