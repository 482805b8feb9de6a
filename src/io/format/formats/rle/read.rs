//! Reads an RLE file line by line.

use sim_model::grid::Point;
use sim_model::wording::count;
use sim_model::{Error, Result, memory};

use super::header::{header_after_words, header_within, is_header, read_header, value_of};
use crate::format::contents::{Document, StatedPosition, StatedSize};
use crate::format::options::ReadOptions;
use crate::format::patterns::run_length::{RunDecoder, RunDialect};
use crate::format::patterns::{Pattern, fields};
use crate::rule::Lookup;
use crate::text::{Line, Stream, TextWindow};

pub fn read(stream: &mut Stream, start: usize, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
    let mut reader = RleReader::new();
    stream.each_unread_line(start, |text, line, blanks| {
        let lines = if reader.section == RleSection::Runs { with_further_runs(text, line) } else { line };
        reader.read_line(text, lines, blanks)?;
        Ok(lines.end())
    })?;
    let pattern = reader.finish(stream.window(), options)?;
    pattern.finish(stream.name, lookup, options)
}

/// Joins `line` and the lines below it, as long as they have only runs: no comment, and no closing `!`. Such
/// lines are short, so taking them one by one would be slow.
fn with_further_runs<'a>(text: TextWindow<'a>, line: Line<'a>) -> Line<'a> {
    let rest = Line { at: line.at, bytes: &text.bytes[line.at..] };
    let Some(mark) = memchr::memchr2(b'#', b'!', rest.bytes) else { return rest.trimmed() };
    match memchr::memrchr2(b'\n', b'\r', &rest.bytes[..mark]) {
        Some(line_end) => rest.before(line_end).trimmed(),
        None => line,
    }
}

/// The parts of a file, in their order.
#[derive(Clone, Copy, PartialEq)]
enum RleSection {
    /// The comments above the header.
    Top,
    /// The runs, up to the closing `!`.
    Runs,
    /// Any text after the `!`.
    Trailer,
    /// The definition of the rule, from `@RULE` to the end of the file.
    RuleDefinition,
}

/// An RLE file, as far as it has been read.
struct RleReader {
    section: RleSection,
    pattern: Pattern,
    decoder: RunDecoder,
    /// The size in the header, if there has been a header.
    stated_size: Option<StatedSize>,
    /// The error for a header within a comment. It counts only if no real header comes.
    header_in_comment: Option<Error>,
    /// The line on which a second pattern starts in the trailer.
    second_pattern_line: Option<usize>,
}

impl RleReader {
    fn new() -> RleReader {
        let mut pattern = Pattern::default();
        // Even an empty pattern covers one cell, so that it keeps its position.
        pattern.extent.rows = 1;
        pattern.extent.cols = 1;
        RleReader {
            section: RleSection::Top,
            pattern,
            decoder: RunDecoder::new(RunDialect::Rle),
            stated_size: None,
            header_in_comment: None,
            second_pattern_line: None,
        }
    }

    /// Takes in a `line` that has this many `blanks` above it.
    fn read_line(&mut self, text: TextWindow, line: Line, blanks: usize) -> Result<()> {
        match self.section {
            RleSection::Top => self.read_top(text, line),
            RleSection::Runs if line.bytes[0] == b'#' => self.read_comment(text, line),
            RleSection::Runs => self.read_runs(text, line),
            RleSection::Trailer => self.read_trailer(text, line),
            RleSection::RuleDefinition => self.extend_rule_definition(text, line, blanks),
        }
    }

    fn read_top(&mut self, text: TextWindow, line: Line) -> Result<()> {
        if line.bytes[0] == b'#' {
            self.note_header_in_comment(text, line);
            return self.read_comment(text, line);
        }
        if line.bytes[0] == b'!' && line.at + 1 < text.end() {
            let problem = "this starts a `cells` file, not RLE";
            return Err(text.error(line.at, problem, "read it with --from cells"));
        }
        self.section = RleSection::Runs;
        if is_header(line) {
            self.stated_size = Some(read_header(text, line, &mut self.pattern)?);
            return Ok(());
        }
        self.read_runs(text, line)
    }

    /// Notes a comment such as `#N Glider x = 3, y = 3, rule = B3/S23`, which has swallowed the header.
    fn note_header_in_comment(&mut self, text: TextWindow, line: Line) {
        if self.header_in_comment.is_none()
            && let Some(header_at) = header_within(line)
            && memchr::memmem::find(line.starting_at(header_at).bytes, b"rule").is_some()
        {
            let remedy = "start a new line at `x =`; as part of a comment, the header would be lost";
            self.header_in_comment = Some(header_after_words(text, header_at).with_help(remedy));
        }
    }

    /// Takes in a line that starts with `#`. A position or a generation counts only above the header.
    fn read_comment(&mut self, text: TextWindow, line: Line) -> Result<()> {
        let is_at_top = self.section == RleSection::Top;
        if let Some(extension_fields) = line.strip("#CXRLE") {
            if is_at_top {
                self.read_extension(text, extension_fields)?;
            }
        } else if let Some(corner) = position_in(line) {
            if is_at_top {
                self.place_at(corner);
            }
        } else if let Some(rule) = fields::rule_in(line) {
            self.pattern.name_rule(text, rule);
        } else {
            self.pattern.document.about.read_tagged(line);
        }
        Ok(())
    }

    /// Reads what follows `#CXRLE` in Golly's extension, as in `Pos=-1,-1 Gen=4`.
    fn read_extension(&mut self, text: TextWindow, extension_fields: Line) -> Result<()> {
        if let Some(value) = find_value(extension_fields, "Pos") {
            // The coordinates may have a space between them, so the value goes on until a word starts.
            let next_key =
                value.bytes.windows(2).position(|pair| pair[0] == b' ' && pair[1].is_ascii_alphabetic());
            let coordinates = value.before(next_key.unwrap_or(value.len()));
            self.place_at(fields::parse_point(text, coordinates)?);
        }
        if let Some(value) = find_value(extension_fields, "Gen") {
            self.pattern.document.generation = fields::parse_generation(text, value)?;
        }
        Ok(())
    }

    /// Makes the runs start at `corner`.
    fn place_at(&mut self, corner: Point) {
        self.pattern.extent.origin = corner;
        self.pattern.fix_in_place();
    }

    fn read_runs(&mut self, text: TextWindow, line: Line) -> Result<()> {
        if let Some(after_end) = self.decoder.read_line(text, line, &mut self.pattern)? {
            self.pattern.document.about.read_trailing(after_end);
            self.section = RleSection::Trailer;
        }
        Ok(())
    }

    fn read_trailer(&mut self, text: TextWindow, line: Line) -> Result<()> {
        if line.bytes.starts_with(b"@RULE") {
            self.section = RleSection::RuleDefinition;
            let lines_above = text.locate(line.at).location.line - 1;
            return self.extend_rule_definition(text, line, lines_above);
        }
        if self.second_pattern_line.is_none() && is_header(line) && line.bytes.contains(&b'y') {
            self.second_pattern_line = Some(text.locate(line.at).location.line);
        }
        self.pattern.document.about.read_trailing(line);
        Ok(())
    }

    /// Adds this many `empty_lines` to the rule's definition, and then `line`. So an error in the definition
    /// gives the line's number in the file.
    fn extend_rule_definition(&mut self, text: TextWindow, line: Line, empty_lines: usize) -> Result<()> {
        let definition = &mut self.pattern.rule_definition;
        let new_len = definition.len() + empty_lines + line.len() + 1;
        if new_len > definition.capacity() {
            let needed = 2 * new_len as u128;
            memory::check("its rule", needed, needed).map_err(|error| error.about(text.name))?;
        }
        definition.resize(definition.len() + empty_lines, b'\n');
        definition.extend_from_slice(line.bytes);
        definition.push(b'\n');
        Ok(())
    }

    /// Checks that the file was whole, and returns its pattern. `tail` is the last window of the file.
    fn finish(mut self, tail: TextWindow, options: &ReadOptions) -> Result<Pattern> {
        self.decoder.flush(tail, &mut self.pattern)?;
        if let Some(error) = self.header_in_comment.take()
            && self.stated_size.is_none()
        {
            return Err(error);
        }
        if let Some(line) = self.second_pattern_line {
            self.warn(format!(
                "{}: a second pattern starts on line {line}; only the first runs, and the rest is kept as comments",
                tail.name
            ));
        }
        if matches!(self.section, RleSection::Top | RleSection::Runs) {
            self.check_unclosed(tail, options)?;
        }
        if let Some(size) = self.stated_size {
            self.apply_stated_size(tail.name, size);
        }
        Ok(self.pattern)
    }

    /// Judges a file without a closing `!`. It is refused if it plainly goes on, and else gets a warning.
    fn check_unclosed(&mut self, tail: TextWindow, options: &ReadOptions) -> Result<()> {
        const UNCLOSED: &str = "the pattern has no closing `!`, so the file may be cut short";
        const CUT_REMEDY: &str = "get the whole file; if this is all of it, end its last run with `!`";
        if self.decoder.is_within_a_run() {
            return Err(tail.error(tail.end(), "the file is cut short in the middle of a run", CUT_REMEDY));
        }
        if let Some(size) = self.stated_size
            && self.decoder.rows() < size.rows as u64
        {
            let problem = format!(
                "the file is cut short: it has no closing `!`, and only {} of its {}",
                self.decoder.rows(),
                count(size.rows, "row")
            );
            return Err(tail.error(tail.end(), problem, CUT_REMEDY));
        }
        if self.section == RleSection::Top || options.is_strict {
            return Err(tail.error(tail.end(), UNCLOSED, "if it is whole, add `!` at its end"));
        }
        self.warn(format!("{}: {UNCLOSED}", tail.name));
        Ok(())
    }

    /// Gives the pattern of the file `name` the `size` in its header, and warns if the cells need more.
    fn apply_stated_size(&mut self, name: &str, size: StatedSize) {
        let StatedSize { rows, cols } = size;
        let pattern = &mut self.pattern;
        pattern.extent.rows = rows.max(1);
        pattern.extent.cols = cols.max(1);
        if let StatedPosition::Unstated = pattern.document.position {
            pattern.document.position = StatedPosition::CentredBySize(size);
        }
        // Some published patterns have a header that is too small, and Golly goes by the runs. Many others
        // leave the size open with 0.
        let needed = pattern.extent.union(pattern.cells.bounds());
        if rows > 0 && cols > 0 && needed != pattern.extent {
            self.warn(format!(
                "{name}: the header says x = {cols}, y = {rows}, but the pattern needs x = {}, y = {}; all of \
                 it is read",
                needed.cols, needed.rows
            ));
        }
    }

    fn warn(&mut self, warning: String) {
        self.pattern.document.notices.warnings.push(warning);
    }
}

/// The position in an older comment such as `#P 10 20` or `#R -1 -1`.
fn position_in(line: Line) -> Option<Point> {
    match line.bytes {
        [b'#', b'P' | b'R', b' ' | b'\t', ..] => fields::as_point(line.after(2)),
        _ => None,
    }
}

/// Finds `key=` anywhere in `line`, and returns all that follows it.
fn find_value<'a>(line: Line<'a>, key: &str) -> Option<Line<'a>> {
    (0..line.len()).find_map(|skipped| value_of(line.after(skipped), key))
}
