//! `pgm` and `pbm`: Netpbm's grey and bilevel images, binary (P5 and P4) or plain (P2 and P1).

use std::io::{self, Write};

use super::about::About;
use super::document::Document;
use super::kind::Format;
use super::metadata::Metadata;
use super::packed::Packed;
use super::rows::{is_number, side};
use super::store::Cells;
use crate::error::{Result, refuse};
use crate::text::{Line, Stream, Window};
use crate::wording::{count, quoted};

/// The pixels that we write in a binary PGM.
pub const SYMBOLS: &[u8] = &[0, 255];

pub fn header_text(format: Format, metadata: &Metadata, rows: usize, cols: usize) -> String {
    let kind = if format == Format::Pbm { 1 } else { 2 } + if metadata.style.is_plain { 0 } else { 3 };
    let white = if format == Format::Pbm { "" } else { "255\n" };
    format!("P{kind}\n{}{cols} {rows}\n{white}", metadata.about.labelled("# "))
}

/// A row of a binary PBM: eight cells a byte, the first in the highest bit.
pub fn write_bits(out: &mut impl Write, states: &[u8]) -> io::Result<()> {
    let byte = |cells: &[u8]| cells.iter().fold(0, |byte, cell| byte << 1 | cell) << (8 - cells.len());
    out.write_all(&states.chunks(8).map(byte).collect::<Vec<u8>>())
}

/// A row of a plain image, in lines of at most 70 characters as the format asks.
pub fn write_plain(out: &mut impl Write, states: &[u8], alive: &str) -> io::Result<()> {
    states.chunks(70 / (alive.len() + 1)).try_for_each(|cells| {
        let pixels: Vec<&str> = cells.iter().map(|&state| if state == 0 { "0" } else { alive }).collect();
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
        [b'P', b'2' | b'3' | b'5' | b'6'] => Format::Pgm,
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
    let kind = match (format, magic.bytes) {
        (Format::Pbm, [b'P', kind @ (b'1' | b'4')]) | (Format::Pgm, [b'P', kind @ (b'2' | b'5')]) => {
            kind - b'0'
        }
        (_, b"P3" | b"P6") => {
            return Err(text.error(magic.at, "this is a colour image (PPM)", "convert it to PGM"));
        }
        _ => {
            let problem = format!("{} doesn't start a {} file", quoted(magic.bytes), format.name());
            return Err(text.error(
                magic.at,
                problem,
                "a pbm file starts with P1 or P4, and a pgm file with P2 or P5",
            ));
        }
    };
    let cols = word(text, magic.end(), &mut about);
    let rows = word(text, cols.end(), &mut about);
    let last = if format == Format::Pgm { word(text, rows.end(), &mut about) } else { rows };
    if last.bytes.is_empty() {
        let remedy = "it gives the width, the height and, in a PGM, the value of white";
        return Err(text.error(text.end(), "the header is incomplete", remedy));
    }
    let (cols, rows) = (side(text, cols)?, side(text, rows)?);
    let white = if format == Format::Pgm { last.parse().filter(|&white| white > 0) } else { Some(1) };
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
    let (header, mut cells) = (header(stream.buffered(), start, format)?, Packed::default());
    let Header { kind, rows, cols, .. } = header;
    let found = if kind < 4 {
        read_plain(stream, &header, &mut cells)
    } else {
        read_binary(stream, &header, &mut cells)
    }?;
    if found < rows * cols {
        refuse!("{}: the header says {} of {}, but the pixels end in row {}",
            stream.name, count(rows, "row"), count(cols, "pixel"), found / cols + 1;
            help: "the file may be cut short; if it is whole, correct the header");
    }
    cells.reshape(rows, cols);
    let mut document = Document { cells: Cells::Packed(cells), about: header.about, ..Document::default() };
    document.style.is_plain = kind < 4;
    Ok(document)
}

const EXTRA: &str = "there are more pixels than the header says";

/// Returns how many pixels it found.
fn read_plain(stream: &mut Stream, header: &Header, cells: &mut Packed) -> Result<usize> {
    let (mut found, mut states) = (0, Vec::new());
    stream.each_line(header.end, |text, line, _| {
        states.clear();
        let line = line.before(memchr::memchr(b'#', line.bytes).unwrap_or(line.bytes.len()));
        for word in line.words(u8::is_ascii_whitespace) {
            // The digits of a PBM need nothing between them.
            let len = if header.kind == 1 { 1 } else { word.bytes.len() };
            for pixel in (0..word.bytes.len()).step_by(len).map(|at| word.after(at).before(len)) {
                let Some(value) = pixel.parse::<u16>().filter(|&value| value <= header.white) else {
                    let remedy = format!("a pixel here is a number from 0 to {}", header.white);
                    return Err(text.error(
                        pixel.at,
                        format!("{} is not a pixel", quoted(pixel.bytes)),
                        remedy,
                    ));
                };
                found += 1;
                if found > header.rows * header.cols {
                    return Err(text.error(pixel.at, EXTRA, "correct the header; a file holds one image"));
                }
                states.push(u8::from(value >= header.white.div_ceil(2)));
            }
        }
        cells.push(&states).map_err(|error| error.about(text.name))
    })?;
    Ok(found)
}

/// Returns how many pixels it found in whole rows.
fn read_binary(stream: &mut Stream, header: &Header, cells: &mut Packed) -> Result<usize> {
    let (name, &Header { kind, rows, cols, white, .. }) = (stream.name, header);
    let row_len = if kind == 4 { cols.div_ceil(8) } else { cols * if white > 255 { 2 } else { 1 } };
    let (mut row, mut states, mut done) = (Vec::new(), Vec::new(), 0);
    // The byte after a CR that ends the header is a pixel, unless the file then has one too many.
    let is_after_cr = stream.buffered().bytes[header.end - 1..].starts_with(b"\r\n");
    stream.each_piece(header.end, |mut piece| {
        while done < rows && !piece.is_empty() {
            let len = piece.len().min(row_len - row.len());
            row.extend(piece.split_off(..len).unwrap_or_default());
            if row.len() < row_len {
                break;
            }
            states.clear();
            let words = row.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair));
            let brightest = if kind == 4 {
                states.extend((0..cols).map(|col| row[col / 8] >> (7 - col % 8) & 1));
                1
            } else if white > 255 {
                states.extend(words.clone().map(|value| u8::from(value >= white.div_ceil(2))));
                words.fold(0, u16::max)
            } else {
                let half = white.div_ceil(2) as u8;
                states.extend(row.iter().map(|&value| u8::from(value >= half)));
                row.iter().copied().fold(0, u8::max).into()
            };
            done += 1;
            if brightest > white {
                refuse!("{name}: row {done} has a pixel of {brightest}, and the header says that white is {white}");
            }
            cells.push(&states).map_err(|error| error.about(name))?;
            row.clear();
        }
        if is_after_cr && !piece.is_empty() {
            refuse!("{name}: {EXTRA}, and its lines end in CRLF"; help: "write the file in binary mode, or as plain P2 or P1");
        } else if !piece.trim_ascii().is_empty() {
            refuse!("{name}: {EXTRA}"; help: "correct the header; a file holds one image");
        }
        Ok(())
    })?;
    Ok(done * cols)
}
