//! `life105`, blocks of `.` and `*` at `#P` positions, and `life106`, a line `x y` for each live cell.

use std::io::{self, Write};

use sim_model::Result;
use sim_model::grid::{Point, Run};

use super::about::About;
use super::kind::Format;
use super::pattern::{self, ALIVE_BACKGROUND, Pattern};
use crate::text::{Stream, Window};

pub fn header_text(rule: &str, has_flashed: bool, about: &About) -> String {
    let rule = if rule == "B3/S23" { String::new() } else { format!("#R {rule}\n") };
    let background = if has_flashed { format!("#D {ALIVE_BACKGROUND}\n") } else { String::new() };
    format!("#Life 1.06\n{}{background}{rule}", about.labelled("#D "))
}

pub fn write_run(out: &mut impl Write, Run { start, len, .. }: Run) -> io::Result<()> {
    (start.x..).take(len).try_for_each(|x| writeln!(out, "{x} {}", start.y))
}

/// Whether the text goes on as Life 1.05 does, with a `#P` and a block.
pub fn has_block(text: Window, start: usize) -> bool {
    let lines = text.filled_lines(start);
    let mut comments = lines.clone().take_while(|line| line.bytes[0] == b'#');
    let mut rows = lines.skip_while(|line| line.bytes[0] == b'#');
    comments.any(|line| line.strip("#P").is_some_and(|rest| pattern::as_point(rest).is_some()))
        && rows.next().is_some_and(|row| row.bytes.iter().all(|symbol| b".*".contains(symbol)))
}

pub fn read(stream: &mut Stream, start: usize, format: Format) -> Result<Pattern> {
    let (mut pattern, mut next_row) = (Pattern::default(), Point::default());
    pattern.fix_in_place();
    stream.each_line(start, |text, line, _| {
        let block = line.strip("#P").filter(|rest| !rest.bytes.first().is_some_and(u8::is_ascii_alphabetic));
        match (line.bytes[0], format, block) {
            (_, Format::Life105, Some(corner)) if corner.bytes.is_empty() => next_row = Point::default(),
            (_, Format::Life105, Some(corner)) => next_row = pattern::point(text, corner)?,
            (b'#', ..) if line.strip("#Life").is_some() => {}
            _ if line.strip("#D").is_some_and(|comment| comment.bytes == ALIVE_BACKGROUND.as_bytes()) => {
                pattern.document.generation = 1;
            }
            (b'#', ..) => match pattern::rule_in(line) {
                Some(rule) => pattern.name_rule(text, rule),
                None => pattern.document.about.read_tagged(line),
            },
            (_, Format::Life105, _) => {
                pattern.draw(text, line, next_row)?;
                next_row.y += 1;
            }
            _ => pattern.plot(text, line.at, Run { start: pattern::point(text, line)?, len: 1, state: 1 })?,
        }
        Ok(())
    })?;
    Ok(pattern)
}
