//! Tells the formats apart by a file's first lines, and finds where the content starts below any title.

use sim_model::wording::quoted;
use sim_model::{Result, refuse};

use super::any_alphabet::AnyAlphabet;
use super::kind::Format;
use super::labels::Labels;
use super::long_cells::is_row_of_numbers;
use super::options::ReadOptions;
use super::row_text::{first_rows, is_empty_row, width};
use super::separator::is_separator;
use super::titles::is_title;
use super::{blanks, board, coords, counted, life, matrix, netpbm, npy, rle, stray_rules};
use crate::text::{Line, Place, Stream, Window};

const MOST_TITLES: usize = 16;

pub struct Detected {
    pub format: Format,
    pub start: usize,
    /// One for each title.
    pub notes: Vec<String>,
    /// The rule strings in the titles.
    pub stray_rules: Vec<(String, Place)>,
}

/// `extension` is the file name's, in lower case.
pub fn detect(stream: &mut Stream, extension: &str, options: &ReadOptions) -> Result<Detected> {
    // A binary file has no lines to wait for.
    let is_array = stream.buffered().bytes.starts_with(npy::MAGIC);
    let binary = if is_array { Some(Format::Npy) } else { netpbm::format_at(stream.buffered(), 0) };
    if let Some(format) =
        options.format.or(binary).filter(|&format| format.is_image() || format == Format::Npy)
    {
        return Ok(Detected { format, start: 0, notes: Vec::new(), stray_rules: Vec::new() });
    }
    if [&b"\x89PNG"[..], b"GIF87a", b"GIF89a"].iter().any(|magic| stream.buffered().bytes.starts_with(magic))
    {
        refuse!("{} is a PNG or a GIF, which sim writes but can't read", stream.name; help: "convert it to PGM or PBM");
    }
    let (mut start, mut notes, mut stray_rules) = (0, Vec::new(), Vec::new());
    stream.look_ahead(3)?;
    while notes.len() < MOST_TITLES {
        let text = stream.window();
        let [Some(line), Some(below)] =
            [0, 1].map(|nth| text.filled_lines(start).filter(|line| !is_empty_row(line)).nth(nth))
        else {
            break;
        };
        if !b"#!".contains(&line.bytes[0]) {
            rle::check_header_starts_line(text, line)?;
        }
        let is_rle = options.format.map_or(extension == "rle", |format| format == Format::Rle);
        let is_content = line.bytes[0] == b'!'
            || line.strip("#Life").is_some()
            || declared(text, start).is_some()
            || is_row_of_numbers(line)
            || Labels::find(text, start, options.states()).is_some()
            || is_rle && !text.filled_lines(start).any(rle::is_header);
        if is_content || !is_title(text, line, below, options) {
            break;
        }
        notes.push(format!("{}: skipped the title {}", text.name, quoted(line.bytes)));
        stray_rules.extend(stray_rules::find(text, line));
        start = text.lines_from(line.at).take_while(|line| line.at <= below.at).last().unwrap_or(below).at;
        stream.look_ahead(notes.len() + 3)?;
    }

    let text = stream.window();
    let format = match (options.format, text.filled_lines(0).find(|line| !is_empty_row(line))) {
        (Some(format @ (Format::Cells | Format::Coords)), _) | (Some(format), Some(_)) => format,
        (None, None) if extension == "cells" && !text.bytes.is_empty() => Format::Cells,
        (None, Some(_)) => guess(text, start, extension, options)?,
        (_, None) => {
            return Err(text.error(0, "the file is empty", "a grid needs at least one cell"));
        }
    };
    let lists_numbers = format.takes_symbols() || format == Format::Coords;
    if lists_numbers
        && options.has_binary_digits()
        && let Some(error) = coords::find_triples(text, start)
    {
        return Err(error);
    }
    Ok(Detected { format, start, notes, stray_rules })
}

/// The format that the lines at `start` belong to by their own marks.
fn declared(text: Window, start: usize) -> Option<Format> {
    let first = text.filled_lines(start).next()?;
    match first.strip("#Life").map(|version| version.bytes) {
        Some([b'1', b'.', b'0', b'5', ..]) => Some(Format::Life105),
        Some([b'1', b'.', b'0', b'6', ..]) => Some(Format::Life106),
        _ if first.strip("[M2]").is_some() => Some(Format::Macrocell),
        _ if first.strip("#MCell").is_some() => Some(Format::MCell),
        _ if rle::starts_at(text, start) => Some(Format::Rle),
        _ if life::has_block(text, start) => Some(Format::Life105),
        _ => netpbm::format_at(text, start).filter(|_| first.bytes[0] != b'#'),
    }
}

fn guess(text: Window, start: usize, extension: &str, options: &ReadOptions) -> Result<Format> {
    let Some(first) = text.filled_lines(start).next() else { return Ok(Format::Matrix) };
    // A rule may have `x`, `=` or `!` among its symbols.
    let symbols = options.ascii_symbols().unwrap_or_default();
    let may_be_spaced = options.symbols.is_some();
    let is_all_symbols =
        first.bytes.iter().all(|byte| symbols.contains(byte) || may_be_spaced && is_separator(byte));
    if let Some(format) = declared(text, start).filter(|_| !is_all_symbols) {
        Ok(format)
    } else if let Some(version) = first.strip("#Life") {
        Err(text.error(version.at, "unknown version of the Life format", "the versions are 1.05 and 1.06"))
    } else if extension == "rle" {
        Ok(Format::Rle)
    } else if extension == "cells" || first.bytes[0] == b'!' && !is_all_symbols {
        Ok(Format::Cells)
    } else if Labels::find(text, start, options.states()).is_some() {
        Ok(Format::Matrix)
    } else if board::has_header(text, start)
        && !is_all_symbols
        && !is_counted_with_a_comma(text, start, options)
    {
        Ok(Format::Board)
    } else if has_one_size(text, start) {
        let remedy = "give the number of rows and the number of columns, even if they are the same";
        Err(text.error(first.at, "this size has only one number", remedy))
    } else {
        counted::header(text, start)
            .map_or(Ok(Format::Matrix), |header| among_numbers(text, start, header, options))
    }
}

/// Whether the first line is the side of the square below it.
fn has_one_size(text: Window, start: usize) -> bool {
    let mut lines = text.filled_lines(start);
    let Some(side) = lines.next().and_then(Line::parse::<usize>).filter(|&side| side > 2) else {
        return false;
    };
    let is_square = lines.clone().count() == side || !text.is_last;
    is_square && lines.all(|row| width(text, row) == Some(side))
}

/// Whether a first line such as `3,4` has rows below it, where a board would have its display symbols.
fn is_counted_with_a_comma(text: Window, start: usize, options: &ReadOptions) -> bool {
    let Some(header) = counted::header(text, start) else { return false };
    let mut rows = text.filled_lines(start).skip(1).take(2);
    header.counts_its_cells(text, options)
        && rows.all(|row| width(text, row) == header.cols.parse())
        && (options.symbols.is_some() || !board::has_own_cells(text, start))
}

/// The format of a text that starts with two numbers.
fn among_numbers(
    text: Window,
    start: usize,
    header: counted::Header,
    options: &ReadOptions,
) -> Result<Format> {
    if header.rows.bytes == b"1" && header.cols.bytes == b"1" {
        // These may be the first two live cells of a spreadsheet.
        blanks::check_first_rows(text, start, b'0')?;
    }
    let alphabet = AnyAlphabet::of(text, &first_rows(text, start), options);
    let is_rectangular = matrix::is_rectangular(text, start, &alphabet);
    let is_matrix = is_rectangular
        && match alphabet {
            AnyAlphabet::Bytes(guess) => guess.fits(),
            AnyAlphabet::Characters(_) => false,
            AnyAlphabet::Numbers(_) => options.states() > 2,
        };
    let is_counted = header.counts_its_cells(text, options);
    let may_be_coords = !is_matrix && (options.has_binary_digits() || !is_counted);
    let is_wide = text.filled_lines(start).next().is_some_and(|first| first.end() > header.cols.end() + 1);
    // With --pad, any zeros and ones are the start of a counted grid.
    if may_be_coords && coords::has_header(text, start, !is_counted && !options.pad) {
        Ok(Format::Coords)
    } else if is_matrix && is_wide && !options.has_binary_digits() {
        Ok(Format::Matrix)
    } else if is_counted && (header.is_binary() && is_rectangular || is_matrix) {
        if text.is_last {
            refuse!("{}: it is both a counted grid and a matrix",
                text.name; help: "say which with --from counted or --from matrix");
        }
        Ok(Format::Matrix)
    } else if is_counted || header.stands_out(text) && !is_rectangular {
        Ok(Format::Counted)
    } else {
        Ok(Format::Matrix)
    }
}
