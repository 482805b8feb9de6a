//! The `board` format: the width and the height, the alive and the dead symbol for display, and then rows of
//! `o` (alive) and `x` (dead).
//!
//! ```text
//! 3,2
//! @,-
//! xox
//! xxx
//! ```

use sim_model::Result;

use crate::format::contents::{Document, Metadata, StatedSize, is_separator};
use crate::format::format_writer::{FormatWriter, GridToWrite, SymbolRows};
use crate::format::options::ReadOptions;
use crate::format::rows::{FixedAlphabet, RowReader, check_no_blank_lines, is_digits, parse_side};
use crate::format::translation::Translation;
use crate::text::{Line, Stream, TextWindow};

/// The symbols of a dead and of a live cell in the rows.
pub const SYMBOLS: &[u8] = b"xo";
/// The dead and the alive symbol for display, if the input gave none.
pub const USUAL_DISPLAY: [char; 2] = ['X', 'O'];

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    // The header is in the first window. Its lines stay untrimmed, as a display symbol may be a space.
    let head = stream.window();
    let mut lines = head.lines_from(start).filter(|line| !line.trimmed().is_empty());
    let Some((width, height)) = lines.next().and_then(split_size) else {
        let remedy = "start with the width and the height, as in `10,10`";
        return Err(head.error(start, "this is not a board's size", remedy));
    };
    let display_line = lines.next().unwrap_or(Line { at: head.end(), bytes: &[] });
    let Some(display) = parse_display(display_line) else {
        let remedy = "the second line has the alive and the dead symbol for display, as in `@,-`";
        return Err(head.error(display_line.at, "these are not two display symbols", remedy));
    };
    let size = StatedSize { cols: parse_side(head, width)?, rows: parse_side(head, height)? };

    let mut alphabet = FixedAlphabet {
        translation: Translation::new([(b'x', 0), (b'o', 1), (b'X', 0), (b'O', 1)]),
        remedy: "a cell of a board is `o` (alive) or `x` (dead)",
    };
    let mut rows = RowReader::with_header(size, "the width, and then the height", options);
    stream.each_line(display_line.end(), |text, line, blanks| {
        check_no_blank_lines(text, line, blanks)?;
        rows.read_row(&mut alphabet, text, line)
    })?;
    let mut document = rows.finish(stream.window())?;
    document.display = Some(display);
    Ok(document)
}

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let header = header_text(grid.metadata, grid.frame.rows, grid.frame.cols);
    FormatWriter::by_rows(header, SymbolRows::new(SYMBOLS, b"\n"))
}

/// The two lines above the rows.
pub fn header_text(metadata: &Metadata, rows: usize, cols: usize) -> String {
    let [dead, alive] = metadata.display.unwrap_or(USUAL_DISPLAY);
    format!("{cols},{rows}\n{alive},{dead}\n")
}

/// Splits a line such as `3,2` into the digits of the width and those of the height.
fn split_size(line: Line<'_>) -> Option<(Line<'_>, Line<'_>)> {
    let comma = line.bytes.iter().position(|&byte| byte == b',')?;
    let width = line.before(comma).trimmed();
    let height = line.after(comma + 1).trimmed();
    if is_digits(width) && is_digits(height) { Some((width, height)) } else { None }
}

/// Reads the display symbols, and returns the dead one first. Either may be a space, so the untrimmed line
/// counts if the trimmed one makes no sense.
fn parse_display(line: Line) -> Option<[char; 2]> {
    let alive_is_a_space = matches!(line.bytes, [b' ', b',', dead, ..] if *dead != b',');
    let symbols = match two_symbols(line.trimmed()) {
        Some(symbols) if !alive_is_a_space => symbols,
        _ => two_symbols(line)?,
    };
    if symbols.iter().any(|symbol| symbol.is_control()) { None } else { Some(symbols) }
}

/// Reads exactly `@,-`, `@, -` or `@-`, and returns the dead symbol first.
fn two_symbols(line: Line) -> Option<[char; 2]> {
    // Five characters are enough to tell that a line is too long.
    let characters: Vec<char> = str::from_utf8(line.bytes).ok()?.chars().take(5).collect();
    match characters[..] {
        [alive, ',', dead] | [alive, ',', ' ', dead] => Some([dead, alive]),
        [alive, dead] if dead != ',' => Some([dead, alive]),
        _ => None,
    }
}

/// Whether the text at `start` has a board's header. A line such as `1,1` could also start a grid of `0` and
/// `1` with commas, but then only digits follow.
pub fn has_header(text: TextWindow, start: usize) -> bool {
    let mut lines = text.filled_lines(start);
    if lines.next().and_then(split_size).is_none() {
        return false;
    }
    let mut bytes_below = lines.take(2).flat_map(|line| line.bytes);
    bytes_below.any(|byte| !byte.is_ascii_digit() && !is_separator(byte))
}

/// Whether the lines below the two of the header have nothing but a board's cells.
pub fn has_only_board_cells(text: TextWindow, start: usize) -> bool {
    let mut bytes_below = text.filled_lines(start).skip(2).flat_map(|line| line.bytes);
    bytes_below.all(|byte| SYMBOLS.contains(&byte.to_ascii_lowercase()) || is_separator(byte))
}
