//! `board`: `width,height`, the alive and dead symbols for display, then rows of `o` and `x`.

use sim_model::Result;

use super::document::Document;
use super::options::ReadOptions;
use super::row_text::{check_no_blanks, is_number, side};
use super::rows::{Fixed, RowReader};
use super::separator::is_separator;
use super::translation::Translation;
use crate::text::{Line, Stream, Window};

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
    Some([line.before(comma), line.after(comma + 1)].map(Line::trimmed))
        .filter(|sides| sides.iter().all(is_number))
}

/// `W,H` could also start a grid of `0` and `1` with commas, but then only digits follow.
pub fn has_header(text: Window, start: usize) -> bool {
    let mut lines = text.filled_lines(start);
    let is_digits = |line: Line| line.bytes.iter().all(|byte| byte.is_ascii_digit() || is_separator(byte));
    lines.next().and_then(size).is_some() && !lines.take(2).all(is_digits)
}

/// Whether the lines below the size and the display symbols have only a board's cells.
pub fn has_own_cells(text: Window, start: usize) -> bool {
    let is_own = |byte: &u8| SYMBOLS.contains(&byte.to_ascii_lowercase()) || is_separator(byte);
    text.filled_lines(start).skip(2).all(|line| line.bytes.iter().all(is_own))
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

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    let head = stream.window();
    let mut lines = head.lines_from(start).filter(|line| !line.trimmed().bytes.is_empty());
    let Some([cols, rows]) = lines.next().and_then(size) else {
        let remedy = "start with the width and the height, as in `10,10`";
        return Err(head.error(start, "this is not a board's size", remedy));
    };
    let symbols = lines.next().unwrap_or(Line { at: head.end(), bytes: &[] });
    let Some(display) = display(symbols) else {
        let remedy = "the second line has the alive and the dead symbol for display, as in `@,-`";
        return Err(head.error(symbols.at, "these are not two display symbols", remedy));
    };
    let translation = Translation::new([(b'x', 0), (b'o', 1), (b'X', 0), (b'O', 1)]);
    let mut alphabet = Fixed(translation, "a cell of a board is `o` (alive) or `x` (dead)");
    let (cols, rows) = (side(head, cols)?, side(head, rows)?);
    let mut reader = RowReader::with_header(rows, cols, "the width, and then the height", options.pad);
    stream.each_line(symbols.end(), |text, line, blanks| {
        check_no_blanks(text, line, blanks)?;
        reader.row(&mut alphabet, text, line)
    })?;
    Ok(Document { display: Some(display), ..reader.finish(stream.window())? })
}
