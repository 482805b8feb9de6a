//! Reads the pixels of a Netpbm image, plain or binary.

use sim_model::wording::{count, quoted};
use sim_model::{Result, refuse};

use super::header::ImageHeader;
use super::pixels::PixelCollector;
use crate::format::catalog::Format;
use crate::format::contents::Document;
use crate::text::{Line, Stream, TextWindow};

const TOO_MANY_PIXELS: &str = "there are more pixels than the header says";
const ONE_IMAGE_REMEDY: &str = "correct the header; a file holds one image";

/// Reads any of the three formats, as `format` says.
pub fn read(format: Format, stream: &mut Stream, start: usize) -> Result<Document> {
    let header = ImageHeader::read(stream.buffered(), start, format)?;
    let ImageHeader { rows, cols, .. } = header;
    let mut pixels = PixelCollector::new(header.channels(), header.white);
    if header.is_plain {
        read_plain(stream, &header, &mut pixels)?;
    } else {
        read_binary(stream, &header, &mut pixels)?;
    }
    if pixels.count() < rows * cols {
        refuse!("{}: the header says {} of {}, but the pixels end in row {}",
            stream.name, count(rows, "row"), count(cols, "pixel"), pixels.count() / cols + 1;
            help: "the file may be cut short; if it is whole, correct the header");
    }
    let mut document = pixels.finish(stream.name, rows, cols)?;
    document.style.is_plain = header.is_plain;
    document.about = header.about;
    Ok(document)
}

fn read_plain(stream: &mut Stream, header: &ImageHeader, pixels: &mut PixelCollector) -> Result<()> {
    let channels = header.channels();
    let mut samples = Vec::new();
    stream.each_line(header.end, |text, line, _blanks| {
        let without_comment = line.before(memchr::memchr(b'#', line.bytes).unwrap_or(line.len()));
        for word in without_comment.words(u8::is_ascii_whitespace) {
            // The digits of a PBM need nothing between them.
            let sample_len = if header.format == Format::Pbm { 1 } else { word.len() };
            for skipped in (0..word.len()).step_by(sample_len) {
                let digits = word.after(skipped).before(sample_len);
                let sample = parse_sample(text, digits, header.white)?;
                if pixels.count() + samples.len() / channels == header.rows * header.cols {
                    return Err(text.error(digits.at, TOO_MANY_PIXELS, ONE_IMAGE_REMEDY));
                }
                samples.push(sample);
            }
        }
        // A line may end within a colour, whose first samples then wait for the next line.
        let in_whole_pixels = samples.len() - samples.len() % channels;
        pixels.push(&samples[..in_whole_pixels]).map_err(|error| error.about(text.name))?;
        samples.drain(..in_whole_pixels);
        Ok(())
    })
}

#[inline]
fn parse_sample(text: TextWindow, digits: Line, white: u16) -> Result<u16> {
    if let Some(sample) = digits.parse::<u16>()
        && sample <= white
    {
        return Ok(sample);
    }
    let problem = format!("{} is not a pixel", quoted(digits.bytes));
    Err(text.error(digits.at, problem, format!("a pixel here is a number from 0 to {white}")))
}

fn read_binary(stream: &mut Stream, header: &ImageHeader, pixels: &mut PixelCollector) -> Result<()> {
    let name = stream.name;
    // The LF after a CR that ends the header is a pixel, unless the file then has one too many.
    let header_ends_in_crlf = stream.buffered().bytes[header.end - 1..].starts_with(b"\r\n");
    let row_len = binary_row_len(header);
    // A piece may end within a row, so each row is gathered here.
    let mut row = Vec::new();
    let mut samples = Vec::new();
    let mut rows_done = 0;
    stream.each_piece(header.end, |mut piece| {
        while rows_done < header.rows && !piece.is_empty() {
            let (for_this_row, later) = piece.split_at(piece.len().min(row_len - row.len()));
            row.extend_from_slice(for_this_row);
            piece = later;
            if row.len() < row_len {
                break;
            }
            push_binary_row(header, &row, &mut samples, pixels).map_err(|error| error.about(name))?;
            row.clear();
            rows_done += 1;
            if pixels.brightest() > header.white {
                refuse!(
                    "{name}: row {rows_done} has a pixel of {}, and the header says that white is {}",
                    pixels.brightest(),
                    header.white
                );
            }
        }
        // Whatever is left of the piece comes after the last row.
        if header_ends_in_crlf && !piece.is_empty() {
            refuse!("{name}: {TOO_MANY_PIXELS}, and its lines end in CRLF";
                help: "write the file in binary mode, or as plain P1, P2 or P3");
        }
        if !piece.trim_ascii().is_empty() {
            refuse!("{name}: {TOO_MANY_PIXELS}"; help: "{ONE_IMAGE_REMEDY}");
        }
        Ok(())
    })
}

/// Whether each sample of a binary image takes two bytes, the high one first.
fn has_two_byte_samples(header: &ImageHeader) -> bool {
    header.white > u16::from(u8::MAX)
}

/// How many bytes a row of a binary image takes.
fn binary_row_len(header: &ImageHeader) -> usize {
    if header.format == Format::Pbm {
        return header.cols.div_ceil(8);
    }
    let sample_len = if has_two_byte_samples(header) { 2 } else { 1 };
    header.cols * header.channels() * sample_len
}

/// Gives a whole `row` of a binary image to `pixels`. `samples` is only a buffer.
fn push_binary_row(
    header: &ImageHeader,
    row: &[u8],
    samples: &mut Vec<u16>,
    pixels: &mut PixelCollector,
) -> Result<()> {
    if header.format == Format::Pbm {
        return pixels.push_bits(row, header.cols);
    }
    samples.clear();
    if has_two_byte_samples(header) {
        let (pairs, _) = row.as_chunks();
        samples.extend(pairs.iter().map(|&pair| u16::from_be_bytes(pair)));
    } else {
        samples.extend(row.iter().map(|&byte| u16::from(byte)));
    }
    pixels.push(samples)
}
