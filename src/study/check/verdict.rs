//! Compares a file with the right grid.

use std::path::Path;

use crate::error::{ErrorKind, Result};
use crate::format::{self, Format, Input, Metadata, ReadOptions, Source, USUAL_DISPLAY};
use crate::grid::Grid;
use crate::grid::Topology;
use crate::text::Text;

pub enum Verdict {
    Right,
    /// The right cells of a pattern, in a file that gives no position.
    Unplaced,
    /// The right cells, written in another way. The string says how.
    Layout(&'static str),
    /// It holds this other grid.
    Wrong(Grid),
    Malformed(String),
    Missing(String),
    /// The program that should have written it failed, in this way.
    Failed(String),
}

impl Verdict {
    pub fn of(metadata: &Metadata, expected: &Grid, path: &Path) -> Result<Verdict> {
        let source = match Source::open(path) {
            Ok(source) => source,
            Err(error) => return Ok(Verdict::Missing(error.to_string())),
        };
        match source.text() {
            Ok(bytes) => Ok(judge(metadata, expected, Text { name: &source.name, bytes: &bytes })),
            Err(error) if error.kind() == ErrorKind::Refused => Ok(Verdict::Malformed(format!("{error:#}"))),
            Err(error) => Err(error),
        }
    }

    /// The grid that was written, if one was.
    pub fn grid<'a>(&'a self, expected: &'a Grid) -> Option<&'a Grid> {
        match self {
            Verdict::Right | Verdict::Unplaced | Verdict::Layout(_) => Some(expected),
            Verdict::Wrong(actual) => Some(actual),
            Verdict::Malformed(_) | Verdict::Missing(_) | Verdict::Failed(_) => None,
        }
    }
}

fn judge(metadata: &Metadata, expected: &Grid, text: Text) -> Verdict {
    let alphabets = bare_alphabets(metadata);
    if alphabets.iter().any(|symbols| same_lines(text, &expected.spelled(symbols))) {
        return Verdict::Right;
    }
    let detected = || read(metadata, expected, text, None);
    // A pattern may come back in any pattern format.
    let own_format = match metadata.format.is_pattern().then(detected) {
        Some(Ok(input)) if input.metadata.format.is_pattern() => Ok(input),
        _ => read(metadata, expected, text, Some(metadata.format)),
    };
    // Every format but `matrix` can spell one grid in many ways.
    if let Ok(input) = &own_format
        && metadata.format != Format::Matrix
        && input.cells == *expected
        && input.remarks.notes.is_empty()
    {
        let is_unplaced = !metadata.topology.is_bounded() && !input.is_placed && !expected.cells.is_empty();
        return if is_unplaced { Verdict::Unplaced } else { Verdict::Right };
    }
    let bare = || alphabets.iter().find_map(|symbols| read_bare(metadata, expected, text, symbols));
    let actual = own_format.or_else(|error| bare().map_or_else(|| detected().map_err(|_| error), Ok));
    match actual {
        Ok(input) if input.cells == *expected => Verdict::Layout(describe_layout(metadata, &input, text)),
        _ if alphabets.iter().any(|symbols| spells_in_order(text, expected, symbols)) => {
            Verdict::Layout("its symbols are in the right order, but not as one row a line with nothing else")
        }
        Ok(input) => Verdict::Wrong(input.cells),
        Err(error) => Verdict::Malformed(format!("{error:#}")),
    }
}

/// The symbols in which the grid alone, with no header, is a right answer.
fn bare_alphabets(metadata: &Metadata) -> Vec<Vec<char>> {
    let own = format::fixed_width(metadata.format, metadata, 1, 1)
        .filter(|layout| layout.symbols.iter().all(u8::is_ascii_graphic))
        .map(|layout| layout.symbols.into_iter().map(char::from).collect());
    if !metadata.rule.is_life() {
        return own.filter(|_| metadata.format == Format::Matrix).into_iter().collect();
    }
    let shown = metadata.display.into_iter().chain([['.', '*'], USUAL_DISPLAY]).map(Vec::from);
    own.into_iter().chain(shown).collect()
}

/// Line ends and trailing white space aside.
fn same_lines(text: Text, expected: &str) -> bool {
    fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        Text { name: "", bytes: bytes.trim_ascii_end() }.lines_from(0).map(|line| line.bytes.trim_ascii_end())
    }
    !text.bytes.is_empty() && lines(text.bytes).eq(lines(expected.as_bytes()))
}

fn read(metadata: &Metadata, expected: &Grid, text: Text, format: Option<Format>) -> Result<Input<Grid>> {
    let options = ReadOptions {
        symbols: metadata.symbols.clone().filter(|_| format.is_some()),
        ..ReadOptions::like(metadata, format)
    };
    // A pattern that gives no position is taken to be in the right one.
    let mut input = Input::parse(text, "", &options)?;
    if !metadata.topology.is_bounded() {
        input.cells = input.cells.cropped()?;
    }
    if metadata.topology != Topology::Plane || !input.is_placed {
        input.cells.origin = expected.origin;
    }
    Ok(input)
}

/// Reads a two-state grid whose symbols may be any characters.
fn read_bare(metadata: &Metadata, expected: &Grid, text: Text, symbols: &[char]) -> Option<Input<Grid>> {
    let &[dead, alive] = symbols else { return None };
    let digit = |letter: char| {
        if letter == dead {
            '0'
        } else if letter == alive {
            '1'
        } else if letter.is_ascii_digit() {
            '?'
        } else {
            letter
        }
    };
    let digits: String = str::from_utf8(text.bytes).ok()?.chars().map(digit).collect();
    let metadata = Metadata { symbols: Some(b"01".into()), ..metadata.clone() };
    read(&metadata, expected, Text { bytes: digits.as_bytes(), ..text }, Some(Format::Matrix)).ok()
}

/// Whether the text is the right symbols, with only white space, brackets and quotes among them.
fn spells_in_order(text: Text, expected: &Grid, symbols: &[char]) -> bool {
    let is_filler = |letter: &char| {
        !symbols.contains(letter) && (letter.is_whitespace() || "[](){}'\",;|".contains(*letter))
    };
    let letters = String::from_utf8_lossy(text.bytes);
    letters
        .chars()
        .filter(|letter| !is_filler(letter))
        .eq(expected.cells.iter().map(|&state| symbols[usize::from(state)]))
}

fn describe_layout(metadata: &Metadata, input: &Input<Grid>, text: Text) -> &'static str {
    let starts_blank = text.bytes.first().is_some_and(u8::is_ascii_whitespace);
    if !input.remarks.notes.is_empty() {
        "there is a title above the grid"
    } else if input.metadata.format != metadata.format && input.metadata.format != Format::Matrix {
        "it is in another format than the input"
    } else if text.filled_lines(0).any(|line| {
        line.bytes.len() > input.cells.cols && line.bytes.iter().any(|byte| b" \t,;".contains(byte))
    }) {
        "there are separators between its cells"
    } else if starts_blank {
        "there is white space before the grid"
    } else {
        "its symbols, its header or its indentation differ from the input's"
    }
}
