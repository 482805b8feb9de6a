//! `matrix`: one row a line, one symbol or number a cell, no header.

use sim_model::Result;

use super::any_alphabet::AnyAlphabet;
use super::blanks::LeadingTabs;
use super::document::Document;
use super::labels::{Labels, counts_from_zero, numbered_rows};
use super::metadata::RowLayout;
use super::options::ReadOptions;
use super::row_text::{FILL_IN_DEAD_CELLS, check_no_blanks, first_rows, indentation, is_empty_row};
use super::rows::RowReader;
use super::separator::Separator;
use crate::text::{Line, Stream, Window};

/// Whether every line from `start` on has as many cells as the first.
pub fn is_rectangular(text: Window, start: usize, alphabet: &AnyAlphabet) -> bool {
    let lines = text.lines_from(start).take_while(|line| line.at < text.end()).map(Line::trimmed);
    let mut widths = lines.skip_while(|line| line.bytes.is_empty()).map(|line| alphabet.width(text, line));
    widths.next().is_some_and(|first| first.is_some() && widths.all(|width| width == first))
}

/// A majority vote, so that the odd row is the one blamed even when it comes first.
fn usual_width(widths: impl Iterator<Item = usize>) -> usize {
    let vote = |(usual, lead): (usize, usize), width| match lead {
        0 => (width, 1),
        _ => (usual, if width == usual { lead + 1 } else { lead - 1 }),
    };
    widths.fold((0, 0), vote).0
}

pub fn read(stream: &mut Stream, mut start: usize, options: &ReadOptions) -> Result<Document> {
    let (head, name) = (stream.window(), stream.name);
    let labels = Labels::find(head, start, options.states());
    if labels.is_some_and(|labels| labels != Labels::Rows) {
        start = head.filled_lines(start).next().map_or(start, Line::end);
    }
    let first: Vec<Line> = first_rows(head, start).into_iter().map(|row| cells_of(row, labels)).collect();
    let mut alphabet = AnyAlphabet::of(head, &first, options);
    let mut warnings = Vec::new();
    if labels.is_none() {
        warnings.extend(alphabet.check_blanks(head, start, options)?);
        warnings.extend(doubt_about_labels(name, &first));
    }
    let layout = RowLayout {
        separator: first.first().and_then(|row| Separator::in_row(row.bytes)),
        has_title: labels.is_some(),
        is_indented: head.bytes.first().is_some_and(u8::is_ascii_whitespace)
            || first.iter().any(|&row| !indentation(head, row).is_empty()),
        ..RowLayout::default()
    };

    let cols = usual_width(first.iter().filter_map(|&row| alphabet.width(head, row)));
    let mut rows = RowReader::without_header(cols, options.pad);
    let (mut empty_row, mut tabs) = (None, LeadingTabs::default());
    stream.each_line(start, |text, line, blanks| {
        if is_empty_row(&line) {
            empty_row.get_or_insert_with(|| text.locate(line.at));
            return Ok(());
        } else if let Some(place) = empty_row.take() {
            return Err(place.refusal(name, "the cells of this row are missing", FILL_IN_DEAD_CELLS));
        }
        check_no_blanks(text, line, blanks)?;
        tabs.check(text, line)?;
        rows.row(alphabet.as_dyn(), text, cells_of(line, labels))
    })?;
    let mut document = rows.finish(stream.window())?;
    document.style.layout = layout;
    document.notices.warnings = warnings;
    document.notices.notes.extend(labels.map(|labels| match labels {
        Labels::ColumnsAndRows => format!("{name}: skipped the labels of the columns and the rows"),
        Labels::Rows => format!("{name}: skipped the labels of the rows"),
        Labels::Columns => format!("{name}: skipped the labels of the columns"),
    }));
    alphabet.describe(name, options, &mut document);
    Ok(document)
}

fn cells_of(row: Line, labels: Option<Labels>) -> Line {
    labels.map_or(row, |labels| labels.strip(row))
}

/// In a small grid with many states, the numbers of the columns or the rows are valid cells.
fn doubt_about_labels(name: &str, rows: &[Line]) -> Option<String> {
    let first = rows.first().filter(|first| first.bytes.contains(&b','))?;
    let (place, numbered) = if counts_from_zero(*first) > Some(2) {
        ("line", "columns")
    } else if numbered_rows(rows) > Some(2) {
        ("column", "rows")
    } else {
        return None;
    };
    Some(format!(
        "{name}: the first {place} was read as cells; if it numbers the {numbered}, as pandas does, remove it"
    ))
}
