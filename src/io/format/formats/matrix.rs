//! The `matrix` format: one row on each line, one symbol or number for each cell, and no header.
//!
//! ```text
//! .oO.      0,1,1,0
//! x..X      1,0,0,1
//! ```

use sim_model::Result;

use crate::format::catalog::Format;
use crate::format::contents::{Document, Metadata, RowLayout, Separator, Symbols};
use crate::format::format_writer::{FormatWriter, GridToWrite, SymbolRows, WordRows};
use crate::format::options::ReadOptions;
use crate::format::rows::labels::{Labels, are_numbered_rows, counts_from_zero};
use crate::format::rows::omitted_cells::LeadingTabs;
use crate::format::rows::{
    AnyAlphabet, FILL_IN_DEAD_CELLS, RowReader, check_no_blank_lines, first_rows, indentation, is_empty_row,
    word_count,
};
use crate::text::{Line, Stream, TextWindow};

pub fn read(stream: &mut Stream, mut start: usize, options: &ReadOptions) -> Result<Document> {
    let name = stream.name;
    let head = stream.window();
    let labels = Labels::find(head, start, options.states());
    if labels.is_some_and(Labels::include_columns)
        && let Some(label_line) = head.filled_lines(start).next()
    {
        start = label_line.end();
    }

    // The first rows decide how all are read.
    let sample: Vec<Line> = first_rows(head, start).into_iter().map(|row| cells_of(row, labels)).collect();
    let mut alphabet = AnyAlphabet::choose(head, &sample, options);
    let layout = layout_of(head, &sample, labels);
    let mut warnings = Vec::new();
    if labels.is_none() {
        warnings.extend(alphabet.check_omitted_cells(head, start, options)?);
        warnings.extend(doubt_about_labels(name, &sample));
    }

    let mut rows = RowReader::without_header(usual_width(&sample, &alphabet), options);
    read_rows(stream, start, labels, &mut alphabet, &mut rows)?;
    let mut document = rows.finish(stream.window())?;

    document.style.layout = layout;
    document.notices.warnings = warnings;
    if let Some(labels) = labels {
        document.notices.notes.push(format!("{name}: skipped the labels of {}", labels.describe()));
    }
    alphabet.describe(name, options, &mut document);
    Ok(document)
}

/// Gives every line from `start` on to `rows`.
fn read_rows(
    stream: &mut Stream,
    start: usize,
    labels: Option<Labels>,
    alphabet: &mut AnyAlphabet,
    rows: &mut RowReader,
) -> Result<()> {
    let mut first_empty_row = None;
    let mut leading_tabs = LeadingTabs::default();
    stream.each_line(start, |text, line, blanks| {
        // A spreadsheet may end in empty rows such as `,,,`. They are an error only if cells follow.
        if is_empty_row(line) {
            first_empty_row.get_or_insert_with(|| text.locate(line.at));
            return Ok(());
        }
        if let Some(place) = first_empty_row.take() {
            return Err(place.refusal(text.name, "the cells of this row are missing", FILL_IN_DEAD_CELLS));
        }
        check_no_blank_lines(text, line, blanks)?;
        leading_tabs.check(text, line)?;
        rows.read_row(alphabet.as_dyn(), text, cells_of(line, labels))
    })
}

/// The part of `row` after its label, if it has one.
fn cells_of(row: Line, labels: Option<Labels>) -> Line {
    match labels {
        Some(labels) => labels.strip(row),
        None => row,
    }
}

/// Describes the layout of a file that starts with `head`, and whose first rows are the `sample`.
fn layout_of(head: TextWindow, sample: &[Line], labels: Option<Labels>) -> RowLayout {
    let starts_with_space = head.bytes.first().is_some_and(u8::is_ascii_whitespace);
    RowLayout {
        separator: sample.first().and_then(|row| Separator::in_row(row.bytes)),
        has_title: labels.is_some(),
        is_indented: starts_with_space || sample.iter().any(|&row| !indentation(head, row).is_empty()),
        ..RowLayout::default()
    }
}

/// The width of most rows in the `sample`, by the Boyer-Moore majority vote. So an error blames the odd row,
/// even if that comes first.
fn usual_width(sample: &[Line], alphabet: &AnyAlphabet) -> usize {
    let mut candidate = 0;
    let mut lead: usize = 0;
    for width in sample.iter().filter_map(|&row| alphabet.row_width(row)) {
        if lead == 0 {
            candidate = width;
        }
        if width == candidate {
            lead += 1;
        } else {
            lead -= 1;
        }
    }
    candidate
}

/// Returns a warning if the first line or column is 0, 1, 2 and so on. In a small grid with many states, those
/// are valid cells, but they may well be labels.
fn doubt_about_labels(name: &str, sample: &[Line]) -> Option<String> {
    let &first_row = sample.first()?;
    if !first_row.bytes.contains(&b',') {
        return None;
    }
    let (place, numbered) = if counts_from_zero(first_row) && word_count(first_row) > 2 {
        ("line", "columns")
    } else if are_numbered_rows(sample) && sample.len() > 2 {
        ("column", "rows")
    } else {
        return None;
    };
    Some(format!(
        "{name}: the first {place} was read as cells; if it numbers the {numbered}, as pandas does, remove it"
    ))
}

/// Whether every line from `start` on has as many cells as the first. Only the ends may have blank lines.
pub fn is_rectangular(text: TextWindow, start: usize, alphabet: &AnyAlphabet) -> bool {
    let end = text.end();
    let lines = text.lines_from(start).take_while(|line| line.at < end).map(Line::trimmed);
    let mut rows = lines.skip_while(|line| line.is_empty());
    let Some(width) = rows.next().and_then(|row| alphabet.row_width(row)) else { return false };
    rows.all(|row| alphabet.row_width(row) == Some(width))
}

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    writer_below(String::new(), Format::Matrix, grid.metadata)
}

/// Writes the rows of a matrix below `header`, in the symbols that `format` has.
pub fn writer_below(header: String, format: Format, metadata: &Metadata) -> FormatWriter<'_> {
    if let Some(symbols) = metadata.one_byte_symbols(format) {
        return FormatWriter::by_rows(header, SymbolRows::new(&symbols, b"\n"));
    }
    let symbols = metadata.matrix_symbols(format);
    let separator = match metadata.style.separator {
        Some(separator) => separator.text(),
        // Numbers can't do without a separator. They get the input's, or else a space.
        None if symbols == Symbols::Numbers => {
            metadata.style.layout.separator.unwrap_or(Separator::Space).text()
        }
        None => "",
    };
    let words =
        metadata.rule.transition.each_state().map(|state| symbols.text_of(state).into_bytes()).collect();
    FormatWriter::by_rows(header, WordRows::new(words, separator, b"\n"))
}
