//! A band's text, gzip-compressed.
//!
//! A gzip file may be several *members*, one after another. So each worker compresses its own band into a
//! member, all at the same time, and the coordinator only joins them.

use std::io;

use sim_kernel::Kernel;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Status, Strategy};

use super::cells::Band;
use super::text::{AfterWriting, LineFormat, PIECE_BYTES, pieces};

/// Returns the band's text as one gzip member.
pub fn compress(
    format: &LineFormat,
    kernel: &Kernel,
    band: &mut Band,
    afterwards: AfterWriting,
) -> io::Result<Vec<u8>> {
    let line_len = format.line_len(band.cols());
    let mut encoder = MemberEncoder::new();
    let mut text = Vec::new();
    for rows in pieces(band.rows(), line_len) {
        text.resize(rows.len() * line_len, 0);
        format.write_lines(kernel, band, rows.start, &mut text);
        if afterwards == AfterWriting::FreeRows {
            for row in rows.clone() {
                band.release(row);
            }
        }
        let flush = if rows.end == band.rows() { DeflateFlush::Finish } else { DeflateFlush::NoFlush };
        encoder.add(&text, flush)?;
    }
    Ok(encoder.member)
}

/// Compresses text into a member, a piece at a time.
struct MemberEncoder {
    deflate: Deflate,
    /// Room for what one call of `deflate` gives.
    output: Vec<u8>,
    member: Vec<u8>,
}

impl MemberEncoder {
    fn new() -> MemberEncoder {
        /// zlib's largest window has this many bits.
        const LARGEST_WINDOW: i32 = 15;
        /// Adding this to the window's bits is zlib's way to ask for a gzip header.
        const GZIP_HEADER: i32 = 16;
        let config = DeflateConfig {
            window_bits: LARGEST_WINDOW + GZIP_HEADER,
            // A grid has runs, but seldom repeats anything longer. Not searching for that is faster and smaller.
            strategy: Strategy::Rle,
            ..DeflateConfig::default()
        };
        MemberEncoder {
            deflate: Deflate::new_with_config(config),
            output: vec![0; PIECE_BYTES],
            member: Vec::new(),
        }
    }

    /// Compresses all of `text`. If `flush` is `Finish`, it also ends the member.
    fn add(&mut self, mut text: &[u8], flush: DeflateFlush) -> io::Result<()> {
        while !text.is_empty() || flush == DeflateFlush::Finish {
            let read_before = self.deflate.total_in();
            let written_before = self.deflate.total_out();
            let status = self
                .deflate
                .compress(text, &mut self.output, flush)
                .map_err(|error| io::Error::other(error.as_str()))?;
            let read = (self.deflate.total_in() - read_before) as usize;
            let written = (self.deflate.total_out() - written_before) as usize;

            self.member.try_reserve(written)?;
            self.member.extend_from_slice(&self.output[..written]);
            text = &text[read..];
            if status == Status::StreamEnd {
                break;
            }
        }
        Ok(())
    }
}
