//! `rle`: Golly's extended run-length encoding.

use sim_model::grid::{FARTHEST, Rect};
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result, memory};

use super::about::About;
use super::document::Placement;
use super::options::ReadOptions;
use super::pattern::{self, Pattern};
use super::runs::Decoder;
use super::stray_rules;
use crate::text::{Line, Stream, Window};

/// Golly takes the position only from the first line.
pub fn header_text(rule: &str, Rect { origin, rows, cols }: Rect, generation: u64, about: &About) -> String {
    let generation = if generation == 0 { String::new() } else { format!(" Gen={generation}") };
    let (x, y, about) = (origin.x, origin.y, about.tagged());
    format!("#CXRLE Pos={x},{y}{generation}\n{about}x = {cols}, y = {rows}, rule = {rule}\n")
}

pub fn is_header(line: Line) -> bool {
    line.strip("x").is_some_and(|rest| rest.bytes.starts_with(b"="))
}

/// Where `x = 3, y =` or the like stands in `line`, after something else.
fn header_within(line: Line) -> Option<usize> {
    let is_header_at = |&at: &usize| {
        let Some(width) = line.after(at).strip("x").and_then(|rest| rest.strip("=")) else { return false };
        let digits = width.bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let height = without_commas(width.after(digits)).strip("y");
        digits > 0 && height.is_some_and(|rest| rest.bytes.starts_with(b"="))
    };
    if is_header(line) || memchr::memchr(b'=', line.bytes).is_none() {
        return None;
    }
    (1..line.bytes.len()).find(is_header_at).map(|at| line.at + at)
}

fn header_after_words(text: Window, at: usize) -> Error {
    let remedy = "start a new line at `x =`, and put `#N ` before the words";
    text.error(at, "words stand before this RLE header on its line", remedy)
}

/// Refuses a line such as `my ship: x = 3, y = 3`, if no header has a line of its own below it.
pub fn check_header_starts_line(text: Window, line: Line) -> Result<()> {
    match header_within(line) {
        Some(at) if starts_at(text, line.end()) && !text.filled_lines(line.end()).any(is_header) => {
            Err(header_after_words(text, at))
        }
        _ => Ok(()),
    }
}

/// Whether a header follows the comments at `start`, or runs that no damaged matrix would look like.
pub fn starts_at(text: Window, start: usize) -> bool {
    let mut lines = text.filled_lines(start).filter(|line| line.bytes[0] != b'#').peekable();
    let Some(&first) = lines.peek() else {
        return !text.is_last && text.filled_lines(start).any(|line| line.strip("#C").is_some());
    };
    // The symbols of `ox` are all tags too, and going through a large grid of them takes milliseconds.
    if is_header(first) || memchr::memchr2(b'!', b'$', text.bytes).is_none() {
        return is_header(first);
    }
    let (mut has_end, mut has_rows, mut has_cells, mut is_encoded) = (false, false, false, false);
    for tag in lines.flat_map(|line| line.bytes) {
        match tag {
            b'!' => has_end = true,
            b'$' => has_rows = true,
            b'b' => (has_cells, is_encoded) = (true, true),
            b'0'..=b'9' => is_encoded = true,
            b'o' | b'A'..=b'X' => has_cells = true,
            b'.' | b'p'..=b'y' => {}
            _ => return false,
        }
        if has_end {
            break;
        }
    }
    has_cells && (has_end && has_rows || is_encoded && (has_end || has_rows))
}

#[derive(PartialEq)]
enum Part {
    Comments,
    Runs,
    Rest,
}

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Pattern> {
    let (mut pattern, mut decoder, mut part) = (Pattern::default(), Decoder::default(), Part::Comments);
    let (name, mut claim, mut warnings) = (stream.name, None, Vec::new());
    let mut header_in_comment = None;
    (pattern.extent.rows, pattern.extent.cols) = (1, 1);
    stream.each_line(start, |text, line, blanks| {
        match part {
            Part::Rest if !pattern.definition.is_empty() || line.bytes.starts_with(b"@RULE") => {
                let is_first = pattern.definition.is_empty();
                let line_ends = if is_first { text.locate(line.at).0.line - 1 } else { blanks };
                let needed = line_ends + line.bytes.len() + 1;
                if pattern.definition.spare_capacity_mut().len() < needed {
                    let bytes = 2 * (pattern.definition.len() + needed) as u128;
                    memory::check("its rule", bytes, bytes).map_err(|error| error.about(name))?;
                }
                pattern
                    .definition
                    .extend(std::iter::repeat_n(&b'\n', line_ends).chain(line.bytes).chain(b"\n"));
            }
            Part::Rest if warnings.is_empty() && is_header(line) && line.bytes.contains(&b'y') => {
                let number = text.locate(line.at).0.line;
                warnings.push(format!(
                    "{name}: a second pattern starts on line {number}; only the first runs, and the rest is kept as comments"
                ));
                pattern.document.about.read_note(line);
            }
            Part::Rest => pattern.document.about.read_note(line),
            _ if line.bytes[0] == b'#' => {
                if part == Part::Comments && header_in_comment.is_none() {
                    let has_rule = |&at: &usize| memchr::memmem::find(&text.bytes[at..line.end()], b"rule").is_some();
                    header_in_comment = header_within(line).filter(has_rule).map(|at| header_after_words(text, at));
                }
                read_comment(text, line, part == Part::Comments, &mut pattern)?;
            }
            Part::Comments if is_header(line) => {
                (claim, part) = (Some(read_header(text, line, &mut pattern)?), Part::Runs);
            }
            Part::Comments if line.bytes[0] == b'!' && line.at + 1 < text.end() => {
                return Err(text.error(
                    line.at,
                    "this starts a `cells` file, not RLE",
                    "read it with --from cells",
                ));
            }
            _ => {
                part = Part::Runs;
                if let Some(note) = decoder.read(text, line, &mut pattern)? {
                    pattern.document.about.read_note(note);
                    part = Part::Rest;
                }
            }
        }
        Ok(())
    })?;

    if let (Some(error), None) = (header_in_comment, claim) {
        return Err(
            error.with_help("start a new line at `x =`; as part of a comment, the header would be lost")
        );
    } else if part == Part::Runs {
        check_not_cut(stream.window(), &decoder, claim.map_or(0, |(rows, _)| rows))?;
    }
    const OPEN: &str = "the pattern has no closing `!`, so the file may be cut short";
    if part == Part::Comments || part == Part::Runs && options.is_strict {
        return Err(stream.window().error(stream.window().end(), OPEN, "if it is whole, add `!` at its end"));
    } else if part == Part::Runs {
        warnings.push(format!("{name}: {OPEN}"));
    }
    if let Some((rows, cols)) = claim {
        (pattern.extent.rows, pattern.extent.cols) = (rows.max(1), cols.max(1));
        if let Placement::Free = pattern.document.placement {
            pattern.document.placement = Placement::Claimed(rows, cols);
        }
        // Published patterns have such headers, and Golly goes by the body. Many leave the size open with 0.
        let needed = pattern.extent.union(pattern.cells.bounds());
        if rows > 0 && cols > 0 && needed != pattern.extent {
            warnings.push(format!(
                "{name}: the header says x = {cols}, y = {rows}, but the pattern needs x = {}, y = {}; all of it is read",
                needed.cols, needed.rows
            ));
        }
    }
    pattern.document.notices.warnings.extend(warnings);
    Ok(pattern)
}

/// Refuses runs without a closing `!` that plainly go on. `text` is the end of the file.
fn check_not_cut(text: Window, decoder: &Decoder, claimed_rows: usize) -> Result<()> {
    let problem = if decoder.is_within_a_run() {
        "the file is cut short in the middle of a run".into()
    } else if decoder.rows() < claimed_rows as u64 {
        format!(
            "the file is cut short: it has no closing `!`, and only {} of its {}",
            decoder.rows(),
            count(claimed_rows, "row")
        )
    } else {
        return Ok(());
    };
    Err(text.error(
        text.end(),
        problem,
        "get the whole file; if this is all of it, end its last run with `!`",
    ))
}

/// A position counts only `at_top`, above the header.
fn read_comment(text: Window, line: Line, at_top: bool, pattern: &mut Pattern) -> Result<()> {
    let mut position = None;
    if let Some(fields) = line.strip("#CXRLE") {
        let field = |key| (0..fields.bytes.len()).find_map(|at| fields.after(at).strip(key)?.strip("="));
        if let Some(value) = field("Pos").filter(|_| at_top) {
            let next_field =
                value.bytes.windows(2).position(|pair| pair[0] == b' ' && pair[1].is_ascii_alphabetic());
            position = Some(pattern::point(text, value.before(next_field.unwrap_or(value.bytes.len())))?);
        }
        if let Some(value) = field("Gen").filter(|_| at_top) {
            pattern.document.generation = pattern::generation(text, value)?;
        }
    } else if let [b'#', b'P' | b'R', b' ' | b'\t', ..] = line.bytes
        && let Some(point) = pattern::as_point(line.after(2))
    {
        position = Some(point).filter(|_| at_top);
    } else if let Some(rule) = pattern::rule_in(line) {
        pattern.name_rule(text, rule);
    } else {
        pattern.document.about.read_tagged(line);
    }
    if let Some(corner) = position {
        pattern.extent.origin = corner;
        pattern.fix_in_place();
    }
    Ok(())
}

/// Returns the height and the width.
fn read_header(text: Window, line: Line, pattern: &mut Pattern) -> Result<(usize, usize)> {
    let malformed = |at| {
        let problem = format!("unexpected {} in the header", text.found(at));
        text.error(at, problem, "write it as `x = 3, y = 3, rule = B3/S23`")
    };
    let mut rest = line;
    let mut side = |key| {
        rest = rest.strip(key).and_then(|value| value.strip("=")).ok_or_else(|| malformed(rest.at))?;
        let digits = rest.before(rest.bytes.iter().take_while(|byte| byte.is_ascii_digit()).count());
        rest = without_commas(rest.after(digits.bytes.len()));
        match digits.parse().filter(|&side| side <= 2 * FARTHEST as usize + 1) {
            Some(side) => Ok(side),
            None if digits.bytes.is_empty() => Err(malformed(digits.at)),
            None => {
                let problem = format!("{} is too large", quoted(digits.bytes));
                Err(text.error(digits.at, problem, "cells must lie within 2^61 of the origin"))
            }
        }
    };
    let (cols, rows) = (side("x")?, side("y")?);
    while !rest.bytes.is_empty() {
        let (key, value) = field(rest).ok_or_else(|| malformed(rest.at))?;
        // A rule may have commas of its own.
        let ends_it = |&at: &usize| value.bytes[at] == b',' && field(value.after(at + 1).trimmed()).is_some();
        let len = (0..value.bytes.len()).find(ends_it).unwrap_or(value.bytes.len());
        if key.eq_ignore_ascii_case(b"rule") {
            pattern.name_rule(text, without_commas(value.before(len)));
        } else if pattern.document.notices.warnings.is_empty() {
            pattern.document.stray_rules = stray_rules::find(text, rest);
            let warning = format!("{}: skipped the header's field {}", text.name, quoted(key));
            pattern.document.notices.warnings.push(warning);
        }
        rest = without_commas(value.after(len));
    }
    Ok((rows, cols))
}

/// The key of a `key = value` that starts `line`, and all that follows the sign.
fn field(line: Line<'_>) -> Option<(&[u8], Line<'_>)> {
    let len = line.bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    Some((&line.bytes[..len], line.after(len).trimmed().strip("=").filter(|_| len > 0)?))
}

fn without_commas(line: Line<'_>) -> Line<'_> {
    let is_filler = |byte: &&u8| **byte == b',' || byte.is_ascii_whitespace();
    let line = line.after(line.bytes.iter().take_while(is_filler).count());
    line.before(line.bytes.len() - line.bytes.iter().rev().take_while(is_filler).count())
}
