//! The `cells` format, also called "plaintext": comments after `!`, and rows of `.` and `O`. A row may leave
//! out the dead cells at its end.
//!
//! ```text
//! !Name: Glider
//! .O
//! ..O
//! OOO
//! ```

use sim_model::Result;
use sim_model::grid::Point;

use crate::format::contents::{Document, StatedPosition};
use crate::format::format_writer::{FormatWriter, GridToWrite, SymbolRows};
use crate::format::options::ReadOptions;
use crate::format::patterns::{ALIVE_BACKGROUND, DrawnRows, Pattern, fields};
use crate::format::rows::indentation;
use crate::rule::Lookup;
use crate::text::{Line, Stream, TextWindow};

/// The symbols that we write for a dead and for a live cell.
const SYMBOLS: &[u8] = b".O";

pub fn read(stream: &mut Stream, start: usize, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
    let mut pattern = Pattern::default();
    let mut rows = DrawnRows::new();
    let mut first_row_indent = None;
    stream.each_line(start, |text, line, blanks| {
        // A blank line is a dead row, unless it comes before the first row or at the end of the file.
        if first_row_indent.is_some() {
            pattern.extent.rows += blanks;
        }
        if line.bytes[0] == b'!' {
            return read_comment(text, line, &mut pattern);
        }
        let indent = indentation(text, line).len();
        if indent != *first_row_indent.get_or_insert(indent) {
            let remedy = "write dead cells as `.`, not as spaces";
            return Err(text.error(line.at, "this row is indented unlike the first", remedy));
        }
        rows.read(text, line, Point { x: 0, y: pattern.extent.rows as i64 }, &mut pattern)?;
        pattern.extent.rows += 1;
        pattern.extent.cols = pattern.extent.cols.max(line.len());
        Ok(())
    })?;
    pattern.finish(stream.name, lookup, options)
}

/// Takes in a line that starts with `!`.
fn read_comment(text: TextWindow, line: Line, pattern: &mut Pattern) -> Result<()> {
    let comment = line.after(1).trimmed();
    if let Some(rule) = fields::rule_in(line) {
        pattern.name_rule(text, rule);
    } else if let Some(corner) = comment.strip("Position:") {
        pattern.document.position = StatedPosition::Corner(fields::parse_point(text, corner)?);
    } else if comment.bytes == ALIVE_BACKGROUND.as_bytes() {
        pattern.document.generation = 1;
    } else {
        pattern.document.about.read_labelled(line.after(1));
    }
    Ok(())
}

/// The header always has a comment, by which the format is recognised under any file name.
pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let mut header = grid.metadata.about.labelled_lines("!");
    header += &format!("!Rule: {}\n", grid.rule_text());
    let corner = grid.frame.origin;
    if corner != Point::default() {
        header += &format!("!Position: {} {}\n", corner.x, corner.y);
    }
    if grid.has_flashed() {
        header += &format!("!{ALIVE_BACKGROUND}\n");
    }
    FormatWriter::by_rows(header, SymbolRows::new(SYMBOLS, b"\n"))
}
