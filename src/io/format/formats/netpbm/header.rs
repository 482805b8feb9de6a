//! The header of a Netpbm image, such as `P5 640 480 255`.

use sim_model::Result;
use sim_model::wording::quoted;

use crate::format::catalog::Format;
use crate::format::contents::{About, Metadata};
use crate::format::rows::{is_digits, parse_side};
use crate::text::{Line, TextWindow};

/// What the header of an image says.
pub struct ImageHeader {
    pub format: Format,
    /// Whether the pixels are decimal text.
    pub is_plain: bool,
    pub rows: usize,
    pub cols: usize,
    /// The highest value that a sample may have.
    pub white: u16,
    /// The offset at which the pixels start.
    pub end: usize,
    pub about: About,
}

impl ImageHeader {
    /// Reads the header at `start`, which must be one of `format`.
    pub fn read(text: TextWindow, start: usize, format: Format) -> Result<ImageHeader> {
        let mut about = About::default();
        let magic = next_word(text, start, &mut about);
        if format_of_magic(magic) != Some(format) {
            let problem = format!("{} doesn't start a {} file", quoted(magic.bytes), format.name());
            let remedy =
                "a pbm file starts with P1 or P4, a pgm file with P2 or P5, and a ppm file with P3 or P6";
            return Err(text.error(magic.at, problem, remedy));
        }
        let is_plain = matches!(magic.bytes, b"P1" | b"P2" | b"P3");

        let has_white = format != Format::Pbm;
        let width = next_word(text, magic.end(), &mut about);
        let height = next_word(text, width.end(), &mut about);
        let last_word = if has_white { next_word(text, height.end(), &mut about) } else { height };
        if last_word.is_empty() {
            let remedy = "it gives the width, the height and, in a PGM or a PPM, the value of white";
            return Err(text.error(text.end(), "the header is incomplete", remedy));
        }
        let cols = parse_side(text, width)?;
        let rows = parse_side(text, height)?;
        let white = if has_white { parse_white(text, last_word)? } else { 1 };
        Ok(ImageHeader { format, is_plain, rows, cols, white, end: header_end(text, last_word), about })
    }

    /// How many samples a pixel has.
    pub fn channels(&self) -> usize {
        if self.format == Format::Ppm { 3 } else { 1 }
    }
}

/// The format that the text at `start` declares, if it has a magic number and then a number.
pub fn format_at(text: TextWindow, start: usize) -> Option<Format> {
    let ignored_comments = &mut About::default();
    let magic = next_word(text, start, ignored_comments);
    let format = format_of_magic(magic)?;
    if is_digits(next_word(text, magic.end(), ignored_comments)) { Some(format) } else { None }
}

fn format_of_magic(magic: Line) -> Option<Format> {
    match magic.bytes {
        b"P1" | b"P4" => Some(Format::Pbm),
        b"P2" | b"P5" => Some(Format::Pgm),
        b"P3" | b"P6" => Some(Format::Ppm),
        _ => None,
    }
}

/// The next word from the offset `at` on. It is empty at the end of the text. The comments before it, each from
/// a `#` to the end of its line, go into `about`.
fn next_word<'a>(text: TextWindow<'a>, mut at: usize, about: &mut About) -> Line<'a> {
    loop {
        at += text.bytes[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let line = text.rest_of_line(at);
        let Some(comment) = line.strip("#") else {
            return line.leading(|byte| !byte.is_ascii_whitespace() && *byte != b'#');
        };
        about.read_labelled(comment);
        at = line.end();
    }
}

fn parse_white(text: TextWindow, word: Line) -> Result<u16> {
    if let Some(white @ 1..) = word.parse::<u16>() {
        return Ok(white);
    }
    let problem = format!("{} can't be the value of white", quoted(word.bytes));
    Err(text.error(word.at, problem, "give one from 1 to 65535"))
}

/// The offset at which the pixels start. One character of white space follows the header's `last_word`,
/// perhaps after a comment.
fn header_end(text: TextWindow, last_word: Line) -> usize {
    let rest = text.rest_of_line(last_word.end());
    let white_space_at = if rest.bytes.starts_with(b"#") { rest.end() } else { last_word.end() };
    text.bytes.len().min(white_space_at + 1)
}

/// The header that we write. The image is plain if the input was.
pub fn header_text(format: Format, metadata: &Metadata, rows: usize, cols: usize) -> String {
    let (plain_magic, binary_magic) = match format {
        Format::Pbm => ("P1", "P4"),
        Format::Pgm => ("P2", "P5"),
        _ => ("P3", "P6"),
    };
    let magic = if metadata.style.is_plain { plain_magic } else { binary_magic };
    let comments = metadata.about.labelled_lines("# ");
    let white = if format == Format::Pbm { "" } else { "255\n" };
    format!("{magic}\n{comments}{cols} {rows}\n{white}")
}
