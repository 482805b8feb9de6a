//! What the readers of patterns share: positions, named rules, and cells that go onto the plane.

use sim_model::grid::{FARTHEST, Point, Rect, Run, Sparse};
use sim_model::wording::quoted;
use sim_model::{Result, Topology};

use super::document::{Document, Placement};
use super::options::ReadOptions;
use super::store::Cells;
use crate::rule::{Bound, Lookup};
use crate::text::{Line, Place, Text, Window};

/// The comment by which formats without a generation say that a flashing background is at its odd one.
pub const ALIVE_BACKGROUND: &str = "Background: alive";

/// A pattern file, as far as it has been read.
#[derive(Default)]
pub struct Pattern {
    pub document: Document,
    pub cells: Sparse,
    /// The rectangle that the file draws or claims, even where it is dead.
    pub extent: Rect,
    /// It is looked up at the end, where its definition may stand.
    pub rule: Option<(String, Place)>,
    /// That definition, below as many empty lines as the file has above it.
    pub definition: Vec<u8>,
    /// Where each state first came that was higher than all before it, and how it was written.
    records: Vec<(u8, String, Place)>,
}

impl Pattern {
    pub fn name_rule(&mut self, text: Window, value: Line) {
        self.rule = Some((String::from_utf8_lossy(value.bytes).into(), text.locate(value.at)));
    }

    /// Notes that the file has `state` at `at`, in case the rule lacks it.
    pub fn note_state(&mut self, text: Window, at: usize, state: u8) {
        if state > self.records.last().map_or(1, |record| record.0) {
            self.records.push((state, text.found(at), text.locate(at)));
        }
    }

    /// Adds a run that is written at `at`.
    pub fn plot(&mut self, text: Window, at: usize, Run { start, len, state }: Run) -> Result<()> {
        if start.y > FARTHEST
            || len > 2 * FARTHEST as usize
            || start.x.saturating_add(len as i64) > FARTHEST + 1
        {
            return Err(text.error(
                at,
                "the pattern is too large",
                "cells must lie within 2^61 of the origin",
            ));
        }
        self.cells.set_run(start, len, state).map_err(|error| error.about(text.name))
    }

    /// Adds a row drawn in `.` and `O`, `*` or `X`.
    pub fn draw(&mut self, text: Window, row: Line, start: Point) -> Result<()> {
        let mut col = 0;
        for run in row.bytes.chunk_by(u8::eq) {
            let at = row.at + col;
            match run[0] {
                b'.' => {}
                b'O' | b'o' | b'*' | b'X' => {
                    self.plot(text, at, Run { start: start.moved(col as i64, 0), len: run.len(), state: 1 })?
                }
                _ => {
                    let remedy = "a cell is `.` (dead), or `O`, `*` or `X` (alive)";
                    return Err(text.error(at, format!("unknown symbol {}", text.found(at)), remedy));
                }
            }
            col += run.len();
        }
        Ok(())
    }

    /// Takes in the rule that the file `name` gives. With `--rule`, only its suffix matters.
    pub fn find_rule(&mut self, name: &str, lookup: Lookup, options: &ReadOptions) -> Result<()> {
        let Some((string, place)) = self.rule.take() else { return Ok(()) };
        if options.bound().is_none() && options.topology != Some(Topology::Plane) {
            match Bound::split(&string) {
                Ok((_, bound)) => self.document.bound = bound.or(self.document.bound),
                Err(cause) => {
                    let remedy =
                        "correct it, or give a rule and a grid to run on, as in --rule B3/S23:T100,100";
                    return Err(place.refusal(
                        name,
                        format!("the rule {}: {cause}", quoted(string.as_bytes())),
                        remedy,
                    ));
                }
            }
        }
        if options.rule.is_none() {
            let embedded = (!self.definition.is_empty()).then_some(Text { name, bytes: &self.definition });
            let found = Lookup { embedded, ..lookup }.find(string.split(':').next().unwrap_or_default());
            let rule = found.map_err(|error| match error.path().is_some() || error.location().is_some() {
                true => error,
                false => place.refusal(
                    name,
                    &error,
                    error.help().unwrap_or("correct it, or give the rule to run with --rule"),
                ),
            })?;
            self.document.notices.warnings.extend(rule.warnings.iter().cloned());
            self.document.rule = Some(rule);
        }
        Ok(())
    }

    /// How many states the rule has, once it has been found.
    pub fn states(&self, options: &ReadOptions) -> usize {
        options.rule().or(self.document.rule.as_ref()).map_or(2, |rule| rule.transition.states())
    }

    pub fn finish(mut self, name: &str, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
        self.find_rule(name, lookup, options)?;
        let states = self.states(options);
        if let Some((state, found, place)) =
            self.records.into_iter().find(|record| usize::from(record.0) >= states)
        {
            let problem =
                format!("{found} is state {state}, and the rule has only states 0 to {}", states - 1);
            let remedy = "a live cell is `o`, in lower case; for more states, name the rule in the header";
            return Err(place.refusal(name, problem, remedy));
        }
        let frame = self.extent.union(self.cells.bounds());
        // So far, a placed pattern has said where its own 0, 0 goes.
        if let Placement::At(offset) = &mut self.document.placement {
            *offset = offset.moved(frame.origin.x, frame.origin.y);
        }
        Ok(Document { cells: Cells::Framed(self.cells, frame), ..self.document })
    }

    /// Says that the cells go where they are plotted.
    pub fn fix_in_place(&mut self) {
        self.document.placement = Placement::At(Point::default());
    }
}

/// Two coordinates, `x` first.
pub fn as_point(line: Line) -> Option<Point> {
    let words = line.words(|byte| b" \t,".contains(byte));
    let mut numbers = words.map(|word| word.parse().filter(|number| (-FARTHEST..=FARTHEST).contains(number)));
    let point = Point { x: numbers.next()??, y: numbers.next()?? };
    numbers.next().is_none().then_some(point)
}

pub fn point(text: Window, line: Line) -> Result<Point> {
    as_point(line).ok_or_else(|| {
        let problem = format!("{} is not a position", quoted(line.bytes));
        text.error(line.at, problem, "give x and y, two whole numbers within 2^61 of 0")
    })
}

pub fn generation(text: Window, value: Line) -> Result<u64> {
    let number = value.words(u8::is_ascii_whitespace).next().and_then(Line::parse);
    number.ok_or_else(|| text.error(value.at, "this is not a generation", "give a whole number below 2^64"))
}

/// The rule in a line such as `#R 23/3`, `#r B3/S23` or `!Rule = life`, but not in `#Remark` or `!Rule of thumb`.
pub fn rule_in(line: Line<'_>) -> Option<Line<'_>> {
    let (is_tag, comment) = (line.bytes[0] == b'#', line.after(1).trimmed());
    let starts_line = |key: &str| key != "r" || is_tag && comment.at == line.at + 1;
    let (key, rest) = ["rules", "rule", "r"].iter().find_map(|key| Some((key, comment.strip(key)?)))?;
    let signed = rest.strip(":").or(rest.strip("="));
    let value = signed.unwrap_or(rest);
    let mut words = value.words(u8::is_ascii_whitespace);
    let first = words.next().filter(|_| starts_line(key))?.bytes;
    let is_rule_string = first.contains(&b'/') && first.iter().any(u8::is_ascii_digit) && first.len() > 2;
    let is_apart = signed.is_some() || rest.at > comment.at + key.len();
    let is_tagged =
        is_tag && comment.at == line.at + 1 && is_apart && (words.count() < 2 || value.bytes.contains(&b'/'));
    let is_labelled = !is_tag && signed.is_some() && *key == "rule";
    let is_glued = !is_apart && !matches!(first, [b'0'..=b'9' | b'/', ..] | [_, b'0'..=b'9' | b'/', ..]);
    (is_rule_string && !is_glued || is_tagged || is_labelled).then_some(value)
}
