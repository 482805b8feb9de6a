//! `life105`, blocks of `.` and `*` at `#P` positions, and `life106`, a line `x y` for each live cell.

use std::io::{self, Write};

use super::input::Document;
use super::pattern::{self, Extent, Streak, USUAL_RULE};
use super::{Format, ReadOptions};
use crate::error::Result;
use crate::grid::Point;
use crate::place::Text;

pub fn header_text(rule: &str) -> String {
    if rule == USUAL_RULE { "#Life 1.06\n".into() } else { format!("#Life 1.06\n#R {rule}\n") }
}

pub fn write_row(out: &mut impl Write, start: Point, states: &[u8]) -> io::Result<()> {
    memchr::memchr_iter(1, states).try_for_each(|col| writeln!(out, "{} {}", start.x + col as i64, start.y))
}

pub(super) fn read(text: Text, start: usize, format: Format, options: &ReadOptions) -> Result<Document> {
    let mut document = Document { is_placed: true, ..Document::default() };
    for rule in text.filled_lines(start).filter_map(|line| line.strip("#Rule").or(line.strip("#R"))) {
        pattern::read_rule(text, rule, options, &mut document)?;
    }
    let each_streak = if format == Format::Life105 { blocks } else { coordinates };
    document.grid = pattern::plot(text, Extent::default(), |visit| each_streak(text, start, visit))?;
    Ok(document)
}

fn blocks(text: Text, start: usize, visit: &mut dyn FnMut(Streak)) -> Result<()> {
    // `None` until the first block or row, as blank lines before that are not rows.
    let mut next_row: Option<Point> = None;
    for line in text.lines_from(start).map(|line| line.trimmed()) {
        if let Some(position) = line.strip("#P") {
            next_row = Some(if position.bytes.is_empty() {
                Point::default()
            } else {
                pattern::point(text, position)?
            });
        } else if !(line.bytes.starts_with(b"#") || line.bytes.is_empty() && next_row.is_none()) {
            let row = next_row.unwrap_or_default();
            pattern::drawn_row(text, line, row, visit)?;
            next_row = Some(row.moved(0, 1));
        }
    }
    Ok(())
}

fn coordinates(text: Text, start: usize, visit: &mut dyn FnMut(Streak)) -> Result<()> {
    for line in text.filled_lines(start).filter(|line| !line.bytes.starts_with(b"#")) {
        visit(Streak { start: pattern::point(text, line)?, len: 1, state: 1 });
    }
    Ok(())
}
