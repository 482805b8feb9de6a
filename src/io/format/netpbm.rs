//! `pbm`, `pgm` and `ppm`: Netpbm's bilevel, grey and colour images, plain (P1 to P3) or binary (P4 to P6).

use std::io::{self, Write};

use sim_model::wording::{count, quoted};
use sim_model::{Result, refuse};

use super::about::About;
use super::document::Document;
use super::kind::Format;
use super::metadata::Metadata;
use super::pixels::Pixels;
use super::row_text::{is_number, side};
use crate::text::{Line, Stream, Window};

/// The pixels that we write in a binary PGM.
pub const SYMBOLS: &[u8] = &[0, 255];

/// The digit after the `P` of a plain image. That of a binary one is three more.
fn plain_kind(format: Format) -> u8 {
    match format {
        Format::Pbm => 1,
        Format::Pgm => 2,
        _ => 3,
    }
}

pub fn header_text(format: Format, metadata: &Metadata, rows: usize, cols: usize) -> String {
    let kind = plain_kind(format) + if metadata.style.is_plain { 0 } else { 3 };
    let white = if format == Format::Pbm { "" } else { "255\n" };
    format!("P{kind}\n{}{cols} {rows}\n{white}", metadata.about.labelled("# "))
}

/// A row of a binary PBM: eight cells a byte, the first in the highest bit.
pub fn write_bits(out: &mut impl Write, states: &[u8]) -> io::Result<()> {
    let byte = |cells: &[u8]| cells.iter().fold(0, |byte, cell| byte << 1 | cell) << (8 - cells.len());
    out.write_all(&states.chunks(8).map(byte).collect::<Vec<u8>>())
}

/// A row of a plain image, in lines of at most 70 characters as the format asks.
pub fn write_plain(out: &mut impl Write, states: &[u8], format: Format) -> io::Result<()> {
    let (dead, alive) = match format {
        Format::Pbm => ("0", "1"),
        Format::Pgm => ("0", "255"),
        _ => ("0 0 0", "255 255 255"),
    };
    states.chunks(70 / (alive.len() + 1)).try_for_each(|cells| {
        let pixels: Vec<&str> = cells.iter().map(|&state| if state == 0 { dead } else { alive }).collect();
        writeln!(out, "{}", pixels.join(" "))
    })
}

/// The next word from `at` on, past white space and comments.
fn word<'a>(text: Window<'a>, mut at: usize, about: &mut About) -> Line<'a> {
    loop {
        let rest = Line { at: 0, bytes: text.bytes }
            .after(text.bytes.len() - text.bytes[at..].trim_ascii_start().len());
        let Some(comment) = text.lines_from(rest.at).next().and_then(|line| line.strip("#").zip(Some(line)))
        else {
            return rest.before(
                rest.bytes.iter().take_while(|byte| !byte.is_ascii_whitespace() && **byte != b'#').count(),
            );
        };
        about.read_labelled(comment.0);
        at = comment.1.end();
    }
}

/// The format that the text at `start` declares, if it is an image.
pub fn format_at(text: Window, start: usize) -> Option<Format> {
    let magic = word(text, start, &mut About::default());
    let format = match magic.bytes {
        b"P1" | b"P4" => Format::Pbm,
        b"P2" | b"P5" => Format::Pgm,
        b"P3" | b"P6" => Format::Ppm,
        _ => return None,
    };
    is_number(&word(text, magic.end(), &mut About::default())).then_some(format)
}

pub struct Header {
    /// The digit after the `P`.
    pub kind: u8,
    pub rows: usize,
    pub cols: usize,
    pub white: u16,
    /// Where the pixels start.
    pub end: usize,
    pub about: About,
}

pub fn header(text: Window, start: usize, format: Format) -> Result<Header> {
    let mut about = About::default();
    let magic = word(text, start, &mut about);
    let kind = match magic.bytes {
        [b'P', digit @ b'1'..=b'6'] if (digit - b'1') % 3 + 1 == plain_kind(format) => digit - b'0',
        _ => {
            let problem = format!("{} doesn't start a {} file", quoted(magic.bytes), format.name());
            return Err(text.error(
                magic.at,
                problem,
                "a pbm file starts with P1 or P4, a pgm file with P2 or P5, and a ppm file with P3 or P6",
            ));
        }
    };
    let cols = word(text, magic.end(), &mut about);
    let rows = word(text, cols.end(), &mut about);
    let last = if format == Format::Pbm { rows } else { word(text, rows.end(), &mut about) };
    if last.bytes.is_empty() {
        let remedy = "it gives the width, the height and, in a PGM or a PPM, the value of white";
        return Err(text.error(text.end(), "the header is incomplete", remedy));
    }
    let (cols, rows) = (side(text, cols)?, side(text, rows)?);
    let white = if format == Format::Pbm { Some(1) } else { last.parse().filter(|&white| white > 0) };
    let white = white.ok_or_else(|| {
        text.error(
            last.at,
            format!("{} can't be the value of white", quoted(last.bytes)),
            "give one from 1 to 65535",
        )
    })?;
    // One character of white space ends the header, perhaps after a comment.
    let end =
        text.lines_from(last.end()).next().filter(|line| line.bytes.starts_with(b"#")).unwrap_or(last).end();
    Ok(Header { kind, rows, cols, white, end: text.bytes.len().min(end + 1), about })
}

pub fn read(stream: &mut Stream, start: usize, format: Format) -> Result<Document> {
    let header = header(stream.buffered(), start, format)?;
    let Header { kind, rows, cols, white, .. } = header;
    let channels = if format == Format::Ppm { 3 } else { 1 };
    let (mut pixels, is_plain) = (Pixels::new(channels, white), kind < 4);
    if is_plain {
        read_plain(stream, &header, channels, &mut pixels)?;
    } else {
        read_binary(stream, &header, channels, &mut pixels)?;
    }
    if pixels.count() < rows * cols {
        refuse!("{}: the header says {} of {}, but the pixels end in row {}",
            stream.name, count(rows, "row"), count(cols, "pixel"), pixels.count() / cols + 1;
            help: "the file may be cut short; if it is whole, correct the header");
    }
    let mut document = Document { about: header.about, ..pixels.finish(stream.name, rows, cols)? };
    document.style.is_plain = is_plain;
    Ok(document)
}

const EXTRA: &str = "there are more pixels than the header says";

fn read_plain(stream: &mut Stream, header: &Header, channels: usize, pixels: &mut Pixels) -> Result<()> {
    let mut samples = Vec::new();
    stream.each_line(header.end, |text, line, _| {
        let line = line.before(memchr::memchr(b'#', line.bytes).unwrap_or(line.bytes.len()));
        for word in line.words(u8::is_ascii_whitespace) {
            // The digits of a PBM need nothing between them.
            let len = if header.kind == 1 { 1 } else { word.bytes.len() };
            for sample in (0..word.bytes.len()).step_by(len).map(|at| word.after(at).before(len)) {
                let Some(value) = sample.parse::<u16>().filter(|&value| value <= header.white) else {
                    let remedy = format!("a pixel here is a number from 0 to {}", header.white);
                    return Err(text.error(
                        sample.at,
                        format!("{} is not a pixel", quoted(sample.bytes)),
                        remedy,
                    ));
                };
                if pixels.count() + samples.len() / channels == header.rows * header.cols {
                    return Err(text.error(sample.at, EXTRA, "correct the header; a file holds one image"));
                }
                samples.push(value);
            }
        }
        // A line may end within a colour.
        let whole = samples.len() - samples.len() % channels;
        pixels.push(&samples[..whole]).map_err(|error| error.about(text.name))?;
        samples.drain(..whole);
        Ok(())
    })
}

fn read_binary(stream: &mut Stream, header: &Header, channels: usize, pixels: &mut Pixels) -> Result<()> {
    let (name, &Header { kind, rows, cols, white, .. }) = (stream.name, header);
    let row_len =
        if kind == 4 { cols.div_ceil(8) } else { cols * channels * if white > 255 { 2 } else { 1 } };
    let (mut row, mut samples, mut done) = (Vec::new(), Vec::new(), 0);
    // The byte after a CR that ends the header is a pixel, unless the file then has one too many.
    let is_after_cr = stream.buffered().bytes[header.end - 1..].starts_with(b"\r\n");
    stream.each_piece(header.end, |mut piece| {
        while done < rows && !piece.is_empty() {
            let len = piece.len().min(row_len - row.len());
            row.extend(piece.split_off(..len).unwrap_or_default());
            if row.len() < row_len {
                break;
            }
            samples.clear();
            let pushed = if kind == 4 {
                pixels.push_bits(&row, cols)
            } else if white > 255 {
                samples.extend(row.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)));
                pixels.push(&samples)
            } else {
                samples.extend(row.iter().map(|&byte| u16::from(byte)));
                pixels.push(&samples)
            };
            pushed.map_err(|error| error.about(name))?;
            done += 1;
            if pixels.brightest() > white {
                refuse!("{name}: row {done} has a pixel of {}, and the header says that white is {white}", pixels.brightest());
            }
            row.clear();
        }
        if is_after_cr && !piece.is_empty() {
            refuse!("{name}: {EXTRA}, and its lines end in CRLF"; help: "write the file in binary mode, or as plain P1, P2 or P3");
        } else if !piece.trim_ascii().is_empty() {
            refuse!("{name}: {EXTRA}"; help: "correct the header; a file holds one image");
        }
        Ok(())
    })
}
