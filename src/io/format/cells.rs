//! `cells`: plaintext patterns, with `!` comments and ragged rows of `.` and `O`.

use sim_model::Result;
use sim_model::grid::Point;

use super::about::About;
use super::document::Placement;
use super::pattern::{self, ALIVE_BACKGROUND, Pattern};
use super::row_text::indentation;
use crate::text::Stream;

pub const SYMBOLS: &[u8] = b".O";

/// There is always a comment, by which the format is known under any name.
pub fn header_text(rule: &str, Point { x, y }: Point, has_flashed: bool, about: &About) -> String {
    let position = if (x, y) == (0, 0) { String::new() } else { format!("!Position: {x} {y}\n") };
    let background = if has_flashed { format!("!{ALIVE_BACKGROUND}\n") } else { String::new() };
    format!("{}!Rule: {rule}\n{position}{background}", about.labelled("!"))
}

pub fn read(stream: &mut Stream, start: usize) -> Result<Pattern> {
    let (mut pattern, mut usual_indent) = (Pattern::default(), None);
    stream.each_line(start, |text, line, blanks| {
        // Blank lines before and after the rows are not rows.
        pattern.extent.rows += if usual_indent.is_some() { blanks } else { 0 };
        if let Some(comment) = line.strip("!") {
            match (pattern::rule_in(line), comment.strip("Position:")) {
                (Some(rule), _) => pattern.name_rule(text, rule),
                (_, Some(corner)) => {
                    pattern.document.placement = Placement::At(pattern::point(text, corner)?)
                }
                _ if comment.bytes == ALIVE_BACKGROUND.as_bytes() => pattern.document.generation = 1,
                _ => pattern.document.about.read_labelled(line.after(1)),
            }
            return Ok(());
        }
        let indent = indentation(text, line).len();
        if indent != *usual_indent.get_or_insert(indent) {
            let remedy = "write dead cells as `.`, not as spaces";
            return Err(text.error(line.at, "this row is indented unlike the first", remedy));
        }
        pattern.draw(text, line, Point { x: 0, y: pattern.extent.rows as i64 })?;
        pattern.extent.rows += 1;
        pattern.extent.cols = pattern.extent.cols.max(line.bytes.len());
        Ok(())
    })?;
    Ok(pattern)
}
