//! Writes an RLE file.

use std::io::{self, Write};

use sim_model::grid::{Point, Rect, Run};

use crate::format::format_writer::{FormatWriter, GridToWrite, RunWriter};
use crate::format::patterns::run_length::{RunDialect, STATES_FOR_EACH_PREFIX};

/// The format asks that no line of runs be longer than this.
const LONGEST_LINE: usize = 70;

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let rule = &grid.metadata.rule;
    let encoder = RunEncoder {
        has_two_states: rule.transition.states() <= 2,
        rule_definition: rule.embedded_text(),
        left_edge: grid.frame.origin.x,
        next_cell: grid.frame.origin,
        line: Vec::new(),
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

/// Writes the runs, and what follows them.
struct RunEncoder<'a> {
    /// With two states, the tags are `b` and `o`. With more, they are `.`, `A`, `B` and so on.
    has_two_states: bool,
    /// The text of a rule that travels with the pattern.
    rule_definition: Option<&'a str>,
    /// The `x` at which every row starts.
    left_edge: i64,
    /// The cell after the last run.
    next_cell: Point,
    /// The line that is being filled.
    line: Vec<u8>,
}

impl RunEncoder<'_> {
    /// Writes the row ends and the dead cells that lie between the last run and `cell`.
    fn skip_to(&mut self, out: &mut dyn Write, cell: Point) -> io::Result<()> {
        if cell.y > self.next_cell.y {
            self.write_tag(out, cell.y.abs_diff(self.next_cell.y), b"$")?;
            self.next_cell.x = self.left_edge;
        }
        if cell.x > self.next_cell.x {
            let dead = if self.has_two_states { b"b" } else { b"." };
            self.write_tag(out, cell.x.abs_diff(self.next_cell.x), dead)?;
        }
        Ok(())
    }

    /// Writes `tag` with its `count`, on a new line if the current one has no room for them.
    fn write_tag(&mut self, out: &mut dyn Write, count: u64, tag: &[u8]) -> io::Result<()> {
        let len_before = self.line.len();
        match count {
            1 => {}
            // Most counts have one digit, and this is faster than formatting them.
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        self.line.extend_from_slice(tag);
        if self.line.len() > LONGEST_LINE {
            out.write_all(&self.line[..len_before])?;
            out.write_all(b"\n")?;
            self.line.drain(..len_before);
        }
        Ok(())
    }
}

impl RunWriter for RunEncoder<'_> {
    #[inline]
    fn write_run(&mut self, out: &mut dyn Write, run: Run) -> io::Result<()> {
        self.skip_to(out, run.start)?;
        self.next_cell = run.start.moved(run.len as i64, 0);
        let count = run.len as u64;
        if self.has_two_states {
            return self.write_tag(out, count, b"o");
        }
        let letter = b'A' + (run.state - 1) % STATES_FOR_EACH_PREFIX;
        let prefix_number = (run.state - 1) / STATES_FOR_EACH_PREFIX;
        if prefix_number == 0 {
            return self.write_tag(out, count, &[letter]);
        }
        let prefix = RunDialect::Rle.first_prefix() + (prefix_number - 1);
        self.write_tag(out, count, &[prefix, letter])
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write_tag(out, 1, b"!")?;
        self.line.push(b'\n');
        out.write_all(&self.line)?;
        if let Some(definition) = self.rule_definition {
            writeln!(out, "{}", definition.trim_end())?;
        }
        Ok(())
    }
}
