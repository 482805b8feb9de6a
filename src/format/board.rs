//! `board`: `width,height`, the alive and dead symbols for display, then rows of `o` and `x`.

use super::ReadOptions;
use super::input::Document;
use super::rows::{Expected, Spelling, is_separator, rows_from, side};
use crate::error::Result;
use crate::place::{Line, Text};

/// Dead first.
pub const SYMBOLS: &[u8] = b"xo";
pub const USUAL_DISPLAY: [char; 2] = ['X', 'O'];

pub fn header_text(rows: usize, cols: usize, display: Option<[char; 2]>) -> String {
    let [dead, alive] = display.unwrap_or(USUAL_DISPLAY);
    format!("{cols},{rows}\n{alive},{dead}\n")
}

/// The width and the height.
fn size(line: Line<'_>) -> Option<[Line<'_>; 2]> {
    let comma = line.bytes.iter().position(|&byte| byte == b',')?;
    let sides = [Line { bytes: &line.bytes[..comma], ..line }, line.after(comma + 1)].map(Line::trimmed);
    sides
        .iter()
        .all(|side| !side.bytes.is_empty() && side.bytes.iter().all(u8::is_ascii_digit))
        .then_some(sides)
}

/// `W,H` could also start a grid of `0` and `1` with commas, but then only digits follow.
pub fn has_header(text: Text, start: usize) -> bool {
    let mut lines = text.filled_lines(start);
    let is_digits = |line: Line| line.bytes.iter().all(|byte| byte.is_ascii_digit() || is_separator(byte));
    lines.next().and_then(size).is_some() && !lines.take(2).all(is_digits)
}

/// Dead first. Either may be a space, so the line is trimmed only if it must be.
fn display(line: Line) -> Option<[char; 2]> {
    let read = |line: Line| match str::from_utf8(line.bytes).ok()?.chars().take(5).collect::<Vec<char>>()[..]
    {
        [alive, ',', dead] | [alive, ',', ' ', dead] => Some([dead, alive]),
        [alive, dead] if dead != ',' => Some([dead, alive]),
        _ => None,
    };
    let alive_is_a_space = matches!(line.bytes, [b' ', b',', dead, ..] if *dead != b',');
    read(line.trimmed())
        .filter(|_| !alive_is_a_space)
        .or_else(|| read(line))
        .filter(|symbols| !symbols.iter().any(|symbol| symbol.is_control()))
}

pub(super) fn read(text: Text, start: usize, options: &ReadOptions) -> Result<Document> {
    let mut lines = text.lines_from(start).filter(|line| !line.trimmed().bytes.is_empty());
    let Some([cols, rows]) = lines.next().and_then(size) else {
        return Err(text.error(
            start,
            "this is not a board's size",
            "start with the width and the height, as in `10,10`",
        ));
    };
    let symbols = lines.next().unwrap_or(Line { at: text.end(), bytes: &[] });
    let Some(display) = display(symbols) else {
        let remedy = "the second line has the alive and the dead symbol for display, as in `@,-`";
        return Err(text.error(symbols.at, "these are not two display symbols", remedy));
    };
    let expected = Expected {
        cols: side(text, cols)?,
        rows: side(text, rows)?,
        because: "the header says",
        pad: options.pad,
    };
    let spelling = Spelling::new(&[SYMBOLS, b"XO"], "a cell of a board is `o` (alive) or `x` (dead)".into());
    let mut document = Document { display: Some(display), ..Document::default() };
    document.grid = expected.fill(text, rows_from(text, symbols.end()), &spelling, &mut document.remarks)?;
    Ok(document)
}
