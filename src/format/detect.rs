//! Tells the formats apart, and finds where the content starts below any title.

use super::rows::{Row, is_separator};
use super::{Format, ReadOptions, board, counted, matrix, rle};
use crate::error::{Result, refuse};
use crate::place::{Line, Text};
use crate::wording::quoted;

pub struct Detected {
    pub format: Format,
    pub start: usize,
    pub notes: Vec<String>,
}

pub fn detect(text: Text, extension: &str, options: &ReadOptions) -> Result<Detected> {
    let Some(first) = text.filled_lines(0).next() else {
        if options.format == Some(Format::Cells)
            || options.format.is_none() && extension == "cells" && !text.bytes.is_empty()
        {
            return Ok(Detected { format: Format::Cells, start: 0, notes: Vec::new() });
        }
        return Err(text.error(
            0,
            "the file is empty",
            "a grid needs at least one cell; `sim random` writes one",
        ));
    };
    if first.bytes.starts_with(b"[M2]") {
        refuse!("{}: macrocell files are not supported\nhelp: save the pattern as RLE in Golly", text.name);
    }
    let titles = titles(text, extension, options);
    let start = titles.last().and_then(|title| text.lines_from(title.at).nth(1)).map_or(0, |line| line.at);
    let notes = titles
        .iter()
        .map(|title| format!("{}: skipped the title {}", text.name, quoted(title.bytes)))
        .collect();
    let format = options.format.map_or_else(|| guess(text, start, extension, options), Ok)?;
    Ok(Detected { format, start, notes })
}

fn guess(text: Text, start: usize, extension: &str, options: &ReadOptions) -> Result<Format> {
    let Some(first) = text.filled_lines(start).next() else { return Ok(Format::Matrix) };
    if let Some(version) = first.strip("#Life") {
        return match version.bytes {
            [b'1', b'.', b'0', b'5', ..] => Ok(Format::Life105),
            [b'1', b'.', b'0', b'6', ..] => Ok(Format::Life106),
            _ if has_rle_header(text, start) => Ok(Format::Rle),
            _ => Err(text.error(
                version.at,
                "unknown version of the Life format",
                "the versions are 1.05 and 1.06",
            )),
        };
    }
    let is_symbol = |byte| {
        options.rule().and_then(|rule| rule.symbols.as_ref()).is_some_and(|symbols| symbols.contains(byte))
    };
    // A rule may have `x`, `=` or `!` among its symbols.
    let is_all_symbols = first.bytes.iter().all(is_symbol);
    if extension == "rle" || has_rle_header(text, start) && !is_all_symbols {
        Ok(Format::Rle)
    } else if extension == "cells" || first.bytes[0] == b'!' && !is_all_symbols {
        Ok(Format::Cells)
    } else if board::has_header(text, start) {
        Ok(Format::Board)
    } else {
        match (counted::header(text, start), || matrix::is_rectangular(text, start)) {
            (None, _) => Ok(Format::Matrix),
            (Some(header), is_matrix) if header.counts_its_cells(text) => {
                match header.is_binary() && is_matrix() {
                    true => refuse!(
                        "{}: it is both a counted grid and a matrix\nhelp: say which with --from counted or --from matrix",
                        text.name
                    ),
                    false => Ok(Format::Counted),
                }
            }
            (Some(header), is_matrix) if header.stands_out(text) && !is_matrix() => Ok(Format::Counted),
            (Some(_), _) => Ok(Format::Matrix),
        }
    }
}

fn has_rle_header(text: Text, start: usize) -> bool {
    text.filled_lines(start).find(|line| line.bytes[0] != b'#').is_some_and(rle::is_header)
}

/// The lines of prose above the content.
fn titles<'a>(text: Text<'a>, extension: &str, options: &ReadOptions) -> Vec<Line<'a>> {
    const MOST_TITLES: usize = 16;
    let is_rle = options.format.map_or(extension == "rle", |format| format == Format::Rle);
    let mut titles = Vec::new();
    for (line, below) in text.filled_lines(0).zip(text.filled_lines(0).skip(1)).take(MOST_TITLES) {
        let is_content = line.strip("#Life").is_some()
            || line.bytes[0] == b'!'
            || has_rle_header(text, line.at)
            || is_rle && !text.filled_lines(line.at).any(rle::is_header);
        if is_content || !is_prose(text, line, below, options) {
            break;
        }
        titles.push(line);
    }
    titles
}

/// Whether `line` is words, and couldn't be a damaged row of a grid that goes on with `below`.
fn is_prose(text: Text, line: Line, below: Line, options: &ReadOptions) -> bool {
    const USUAL_SYMBOLS: &[u8] = b".oOxX01*#-+";
    let own_symbols = options.rule().and_then(|rule| rule.symbols.as_deref()).unwrap_or(b"abc");
    let is_foreign = |byte: &&u8| !USUAL_SYMBOLS.contains(byte) && !own_symbols.contains(byte);
    let letters = line.bytes.iter().filter(|byte| !is_separator(byte));
    let foreign_letters = letters
        .clone()
        .filter(is_foreign)
        .filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        .count();
    let width = |line| Row::read(text, line).ok().filter(|_| !rle::is_header(line)).map(|row| row.len);
    // A row or a header may share its line with a comment, or with a title that lacks its newline.
    let has_below = |symbols: &&[u8]| below.bytes.iter().all(|cell| symbols.contains(cell));
    let symbols = [&b".oOxX"[..], b"01", own_symbols].into_iter().find(has_below).unwrap_or(USUAL_SYMBOLS);
    let longest_streak = line.bytes.split(|byte| !symbols.contains(byte)).map(<[u8]>::len).max();
    let holds_a_row = width(below).is_some_and(|width| width >= 4 && longest_streak >= Some(width));
    if holds_a_row || counted::header(Text { bytes: &text.bytes[..line.end()], ..text }, line.at).is_some() {
        return false;
    }
    let has_a_word = line.words(is_separator).any(|word| word.bytes.len() > 1);
    let is_mostly_foreign = 2 * letters.clone().filter(is_foreign).count() >= letters.count();
    foreign_letters > 0
        && has_a_word
        && is_mostly_foreign
        && (width(line).is_none() || width(line) != width(below))
}
