//! `cells`: plaintext patterns, with `!` comments and ragged rows of `.` and `O`.

use super::ReadOptions;
use super::input::Document;
use super::pattern::{self, Extent};
use crate::error::Result;
use crate::grid::Point;
use crate::place::{Line, Text};

pub const SYMBOLS: &[u8] = b".O";

/// There is always a comment, by which the format is known under any name.
pub fn header_text(rule: &str, origin: Point) -> String {
    let position = if origin == Point::default() {
        String::new()
    } else {
        format!("!Position: {} {}\n", origin.x, origin.y)
    };
    format!("!Rule: {rule}\n{position}")
}

pub(super) fn read(text: Text, start: usize, options: &ReadOptions) -> Result<Document> {
    let (mut document, mut origin) = (Document::default(), Point::default());
    for comment in text.filled_lines(start).filter_map(|line| line.strip("!")) {
        if let Some(rule) = comment.strip("Rule:") {
            pattern::read_rule(text, rule, options, &mut document)?;
        } else if let Some(position) = comment.strip("Position:") {
            (origin, document.is_placed) = (pattern::point(text, position)?, true);
        }
    }
    // Blank lines before and after the rows are not rows.
    let end = text.end();
    let lines = text.lines_from(start).map(|line| line.trimmed()).take_while(move |line| line.at < end);
    let rows = lines.filter(|line| !line.bytes.starts_with(b"!")).skip_while(|line| line.bytes.is_empty());
    let indent =
        |row: &Line| text.bytes[..row.at].iter().rev().take_while(|byte| b" \t".contains(byte)).count();
    let mut drawn = rows.clone().filter(|row| !row.bytes.is_empty());
    if let Some(usual) = drawn.next().map(|first| indent(&first))
        && let Some(odd) = drawn.find(|row| indent(row) != usual)
    {
        return Err(text.error(
            odd.at,
            "this row is indented unlike the first",
            "write dead cells as `.`, not as spaces",
        ));
    }
    let (count, cols) =
        rows.clone().fold((0, 0), |(count, cols), row| (count + 1, row.bytes.len().max(cols)));
    document.grid = pattern::plot(text, Extent { origin, rows: count, cols }, |visit| {
        rows.clone()
            .zip(0..)
            .try_for_each(|(row, number)| pattern::drawn_row(text, row, origin.moved(0, number), visit))
    })?;
    Ok(document)
}
