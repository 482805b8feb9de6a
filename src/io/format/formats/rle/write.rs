//! Writes an RLE file.

use std::io::{self, Write};

use sim_model::grid::{Point, Rect, Run};

use crate::format::format_writer::{FormatWriter, GridToWrite, RunWriter};
use crate::format::patterns::run_length::{RunDialect, STATES_FOR_EACH_PREFIX};
use crate::format::short_text::ShortText;

/// The format asks that no line of runs be longer than this.
const LONGEST_LINE: usize = 70;
/// A run of fewer cells than this has its whole text in a table.
const TABLED_COUNTS: usize = 16;

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let rule = &grid.metadata.rule;
    let tags = tags(rule.transition.states());
    let encoder = RunEncoder {
        short_runs: tags.iter().map(|tag| short_runs_of(tag)).collect(),
        tags,
        rule_definition: rule.embedded_text(),
        left_edge: grid.frame.origin.x,
        next_cell: grid.frame.origin,
        line: RunLine { text: [0; _], len: 0 },
    };
    FormatWriter::by_runs(header_text(grid), encoder)
}

/// All that comes before the runs.
fn header_text(grid: GridToWrite) -> String {
    let Rect { origin, rows, cols } = grid.frame;
    // Golly takes the position only from the first line.
    let mut header = format!("#CXRLE Pos={},{}", origin.x, origin.y);
    let generation = grid.metadata.generation + grid.elapsed;
    if generation != 0 {
        header += &format!(" Gen={generation}");
    }
    header += "\n";
    header += &grid.metadata.about.tagged_lines();
    header += &format!("x = {cols}, y = {rows}, rule = {}\n", grid.rule_text());
    header
}

/// The tag of each state. With two `states`, those are `b` and `o`. With more, they are `.`, `A`, `B` and so on.
fn tags(states: usize) -> Vec<Vec<u8>> {
    if states <= 2 {
        return vec![b"b".into(), b"o".into()];
    }
    let mut tags = vec![b".".into()];
    for state in (1..=u8::MAX).take(states - 1) {
        let letter = b'A' + (state - 1) % STATES_FOR_EACH_PREFIX;
        let prefix_number = (state - 1) / STATES_FOR_EACH_PREFIX;
        if prefix_number == 0 {
            tags.push(vec![letter]);
        } else {
            let prefix = RunDialect::Rle.first_prefix() + (prefix_number - 1);
            tags.push(vec![prefix, letter]);
        }
    }
    tags
}

/// The text of `tag` with each small count, such as `o`, `2o` and `3o`. That of no cells is empty.
fn short_runs_of(tag: &[u8]) -> [ShortText; TABLED_COUNTS] {
    std::array::from_fn(|count| match count {
        0 => ShortText::new(b""),
        1 => ShortText::new(tag),
        _ => ShortText::new(&[count.to_string().as_bytes(), tag].concat()),
    })
}

/// Writes the runs, and what follows them.
struct RunEncoder<'a> {
    /// The tag of each state.
    tags: Vec<Vec<u8>>,
    /// The text of each short run, by its state and its length. Looking that up takes no branch.
    short_runs: Vec<[ShortText; TABLED_COUNTS]>,
    /// The text of a rule that travels with the pattern.
    rule_definition: Option<&'a str>,
    /// The `x` at which every row starts.
    left_edge: i64,
    /// The cell after the last run.
    next_cell: Point,
    line: RunLine,
}

impl RunEncoder<'_> {
    /// Writes `count` cells in `state`, which may be none.
    #[inline(always)]
    fn write_cells(&mut self, out: &mut dyn Write, count: u64, state: u8) -> io::Result<()> {
        let state = usize::from(state);
        match self.short_runs[state].get(count as usize) {
            Some(text) => self.line.add_text(out, text),
            None => self.line.add_tag(out, count, &self.tags[state]),
        }
    }
}

impl RunWriter for RunEncoder<'_> {
    #[inline(always)]
    fn write_run(&mut self, out: &mut dyn Write, Run { start, len, state }: Run) -> io::Result<()> {
        if start.y > self.next_cell.y {
            self.line.add_tag(out, start.y.abs_diff(self.next_cell.y), b"$")?;
            self.next_cell = Point { x: self.left_edge, y: start.y };
        }
        let gap = (start.x - self.next_cell.x) as u64;
        self.next_cell.x = start.x + len as i64;
        self.write_cells(out, gap, 0)?;
        self.write_cells(out, len as u64, state)
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.line.add_tag(out, 1, b"!")?;
        self.line.end(out)?;
        if let Some(definition) = self.rule_definition {
            writeln!(out, "{}", definition.trim_end())?;
        }
        Ok(())
    }
}

/// The line of runs that is being filled. A run that doesn't fit starts the next one.
struct RunLine {
    text: [u8; LONGEST_LINE + ShortText::CAPACITY],
    len: usize,
}

impl RunLine {
    #[inline(always)]
    fn add_text(&mut self, out: &mut dyn Write, run: &ShortText) -> io::Result<()> {
        if self.len + run.len() > LONGEST_LINE {
            self.end(out)?;
        }
        self.len = run.write_at(&mut self.text, self.len);
        Ok(())
    }

    /// Adds `tag` with any `count` from 1 on.
    fn add_tag(&mut self, out: &mut dyn Write, count: u64, tag: &[u8]) -> io::Result<()> {
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.len + digits + tag.len() > LONGEST_LINE {
            self.end(out)?;
        }
        let mut rest = count;
        for digit in self.text[self.len..self.len + digits].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        self.len += digits;
        for &byte in tag {
            self.text[self.len] = byte;
            self.len += 1;
        }
        Ok(())
    }

    /// Writes the line, and starts a new one.
    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.text[self.len] = b'\n';
        out.write_all(&self.text[..=self.len])?;
        self.len = 0;
        Ok(())
    }
}
