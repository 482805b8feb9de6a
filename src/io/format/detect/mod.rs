//! Tells the formats apart by a file's first lines, and finds where the content starts below any titles.
//!
//! The evidence counts in this order: `--from`; a signature or a header that only one format has; the
//! extension; and last the shape of the lines.

mod leading_numbers;
mod titles;

use sim_model::wording::quoted;
use sim_model::{Result, refuse};

use super::catalog::Format;
use super::contents::{Document, RuleMention, is_separator};
use super::formats::{coords, life, netpbm, npy, rle};
use super::misplaced_rules;
use super::options::ReadOptions;
use super::rows::is_empty_row;
use super::rows::labels::Labels;
use super::rows::numbers::is_row_of_numbers;
use crate::text::{Line, Stream, TextWindow};

const MOST_TITLES: usize = 16;
/// The detection sees at least this many lines of the content, however long they are.
const LINES_AHEAD: usize = 3;
/// PNG and GIF files start with one of these.
const PICTURE_SIGNATURES: [&[u8]; 3] = [b"\x89PNG", b"GIF87a", b"GIF89a"];

/// The lines of prose above a file's content. Most files have none.
#[derive(Default)]
pub struct SkippedTitles {
    /// The offset at which they end, and the content starts.
    pub end: usize,
    /// A note to the user for each title.
    notes: Vec<String>,
    /// The rule strings in the titles.
    rules: Vec<RuleMention>,
}

impl SkippedTitles {
    /// Records the titles in the `document` that was read below them.
    pub fn add_to(self, document: &mut Document) {
        if !self.notes.is_empty() {
            document.style.layout.has_title = true;
        }
        document.misplaced_rules.extend(self.rules);
        // The titles came first in the file, so their notes come first too.
        document.notices.notes.splice(..0, self.notes);
    }
}

/// Finds the format of a file, and its titles. `extension` is that of its name, in lower case.
pub fn detect(
    stream: &mut Stream,
    extension: &str,
    options: &ReadOptions,
) -> Result<(Format, SkippedTitles)> {
    // This comes first, because a binary file has no lines to wait for.
    if let Some(format) = binary_format(stream.buffered(), options) {
        return Ok((format, SkippedTitles::default()));
    }
    if PICTURE_SIGNATURES.iter().any(|signature| stream.buffered().bytes.starts_with(signature)) {
        refuse!("{} is a PNG or a GIF, which sim writes but can't read", stream.name;
            help: "convert it to PGM or PBM");
    }

    let titles = skip_titles(stream, extension, options)?;
    let text = stream.window();
    let format = choose_format(text, titles.end, extension, options)?;
    let may_list_numbers = format.takes_symbols() || format == Format::Coords;
    if may_list_numbers && options.has_binary_digits() {
        coords::check_no_triples(text, titles.end)?;
    }
    Ok((format, titles))
}

/// The format of a NumPy array or a Netpbm image, if the options or the first bytes say that it is one.
fn binary_format(head: TextWindow, options: &ReadOptions) -> Option<Format> {
    match options.format {
        Some(format) if format.is_image() || format == Format::Npy => Some(format),
        Some(_) => None,
        None if head.bytes.starts_with(npy::MAGIC) => Some(Format::Npy),
        None => netpbm::format_at(head, 0),
    }
}

/// Passes over the titles at the top of the file. The last line of a file is never a title.
fn skip_titles(stream: &mut Stream, extension: &str, options: &ReadOptions) -> Result<SkippedTitles> {
    let expected_format = options.format.or(Format::of_input_extension(extension));
    let mut titles = SkippedTitles::default();
    stream.look_ahead(LINES_AHEAD)?;
    while titles.notes.len() < MOST_TITLES {
        let text = stream.window();
        let Some((line, below)) = first_two_lines(text, titles.end) else { break };
        let is_comment = matches!(line.bytes[0], b'#' | b'!');
        if !is_comment {
            rle::check_header_starts_line(text, line)?;
        }
        // RLE without a header may start with runs that look like a word.
        let is_bare_rle =
            expected_format == Some(Format::Rle) && !text.filled_lines(titles.end).any(rle::is_header);
        if is_bare_rle
            || is_surely_content(text, titles.end, line, options)
            || !titles::is_title(line, below, options)
        {
            break;
        }
        titles.notes.push(format!("{}: skipped the title {}", text.name, quoted(line.bytes)));
        titles.rules.extend(misplaced_rules::find(text, line));
        titles.end = text.line_start(below.at);
        stream.look_ahead(titles.notes.len() + LINES_AHEAD)?;
    }
    Ok(titles)
}

/// The first two lines from `start` on that have more than white space and separators.
fn first_two_lines(text: TextWindow<'_>, start: usize) -> Option<(Line<'_>, Line<'_>)> {
    let mut lines = text.filled_lines(start).filter(|&line| !is_empty_row(line));
    Some((lines.next()?, lines.next()?))
}

/// Whether `line`, the first from `start` on, belongs to some format even if it has words.
fn is_surely_content(text: TextWindow, start: usize, line: Line, options: &ReadOptions) -> bool {
    line.bytes[0] == b'!'
        || line.strip(life::SIGNATURE).is_some()
        || declared_format(text, start).is_some()
        || is_row_of_numbers(line)
        || Labels::find(text, start, options.states()).is_some()
}

/// Chooses the format of the content at `start`. Refuses an empty file, unless its format allows one.
fn choose_format(text: TextWindow, start: usize, extension: &str, options: &ReadOptions) -> Result<Format> {
    let is_empty = text.filled_lines(0).all(is_empty_row);
    if !is_empty {
        return match options.format {
            Some(format) => Ok(format),
            None => guess_format(text, start, extension, options),
        };
    }
    match options.format {
        Some(format @ (Format::Cells | Format::Coords)) => Ok(format),
        None if extension == "cells" && !text.bytes.is_empty() => Ok(Format::Cells),
        _ => Err(text.error(0, "the file is empty", "a grid needs at least one cell")),
    }
}

/// The format that the lines at `start` declare, by a signature or by a header that no other format has.
fn declared_format(text: TextWindow, start: usize) -> Option<Format> {
    let first_line = text.filled_lines(start).next()?;
    if let Some(format) = life::declared_version(first_line).or(Format::of_signature(first_line)) {
        Some(format)
    } else if rle::starts_at(text, start) {
        Some(Format::Rle)
    } else if life::starts_with_block(text, start) {
        Some(Format::Life105)
    } else if first_line.bytes[0] != b'#' {
        netpbm::format_at(text, start)
    } else {
        None
    }
}

/// Guesses the format of the content at `start`, when the user has named none.
fn guess_format(text: TextWindow, start: usize, extension: &str, options: &ReadOptions) -> Result<Format> {
    let Some(first_line) = text.filled_lines(start).next() else { return Ok(Format::Matrix) };
    // A rule may have `x`, `=` or `!` among its symbols. A row of those is no header and no comment.
    let is_a_row = is_in_given_symbols(first_line, options);

    if !is_a_row && let Some(format) = declared_format(text, start) {
        return Ok(format);
    }
    if let Some(version) = first_line.strip(life::SIGNATURE) {
        let remedy = "the versions are 1.05 and 1.06";
        return Err(text.error(version.at, "unknown version of the Life format", remedy));
    }
    if let Some(format) = Format::of_input_extension(extension) {
        return Ok(format);
    }
    if !is_a_row && first_line.bytes[0] == b'!' {
        return Ok(Format::Cells);
    }
    if Labels::find(text, start, options.states()).is_some() {
        return Ok(Format::Matrix);
    }
    if !is_a_row && leading_numbers::is_board(text, start, options) {
        return Ok(Format::Board);
    }
    leading_numbers::matrix_counted_or_coords(text, start, options)
}

/// Whether `line` has only the symbols of `--symbols` or of `--rule`. The former may have separators too.
fn is_in_given_symbols(line: Line, options: &ReadOptions) -> bool {
    let symbols = options.ascii_symbols().unwrap_or_default();
    let allows_separators = options.symbols.is_some();
    line.bytes.iter().all(|byte| symbols.contains(byte) || (allows_separators && is_separator(byte)))
}
