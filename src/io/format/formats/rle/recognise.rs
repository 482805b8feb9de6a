//! Tells whether a text is RLE. People often paste the runs alone, without a header.

use sim_model::Result;

use super::header::{header_after_words, header_within, is_header};
use crate::text::{Line, TextWindow};

/// Whether a header follows the comments at `start`, or runs that no damaged matrix would look like.
pub fn starts_at(text: TextWindow, start: usize) -> bool {
    let lines = text.filled_lines(start).filter(|line| line.bytes[0] != b'#');
    let Some(first_line) = lines.clone().next() else {
        // The comments may be longer than the window. `#C` marks them as RLE's.
        return !text.is_last && text.filled_lines(start).any(|line| line.strip("#C").is_some());
    };
    if is_header(first_line) {
        return true;
    }
    // The symbols of `ox` are all tags too, and going through a large grid of them takes milliseconds. So
    // first make a quick search for the two tags that it lacks.
    memchr::memchr2(b'!', b'$', text.bytes).is_some() && are_runs(lines)
}

/// Whether `lines` have only tags up to any `!`, with some cells, and with at least two of the three signs of
/// RLE: the end `!`, the row end `$`, and a count or a `b`.
fn are_runs<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    let mut has_cells = false;
    let mut has_end = false;
    let mut has_row_end = false;
    let mut has_count_or_b = false;
    for tag in lines.flat_map(|line| line.bytes) {
        match tag {
            b'!' => {
                has_end = true;
                break;
            }
            b'$' => has_row_end = true,
            b'0'..=b'9' => has_count_or_b = true,
            b'b' => {
                has_cells = true;
                has_count_or_b = true;
            }
            b'o' | b'A'..=b'X' => has_cells = true,
            b'.' | b'p'..=b'y' => {}
            _ => return false,
        }
    }
    let signs = u8::from(has_end) + u8::from(has_row_end) + u8::from(has_count_or_b);
    has_cells && signs >= 2
}

/// Refuses a `line` such as `my ship: x = 3, y = 3` above runs, unless a header has a line of its own below it.
/// If it were skipped as a title, its header would be lost.
pub fn check_header_starts_line(text: TextWindow, line: Line) -> Result<()> {
    if let Some(header_at) = header_within(line)
        && starts_at(text, line.end())
        && !text.filled_lines(line.end()).any(is_header)
    {
        return Err(header_after_words(text, header_at));
    }
    Ok(())
}
