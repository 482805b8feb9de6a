//! `matrix`: one row a line, one symbol a cell, no header.

use super::document::Document;
use super::options::ReadOptions;
use super::rows::{RowReader, check_no_blanks, is_empty_row, width};
use super::symbols::{SAMPLE, Symbols};
use crate::error::Result;
use crate::text::{Line, Stream, Window};

pub fn is_rectangular(text: Window, start: usize) -> bool {
    let lines = text.lines_from(start).take_while(|line| line.at < text.end()).map(Line::trimmed);
    let mut widths = lines.skip_while(|line| line.bytes.is_empty()).map(|line| width(text, line));
    widths.next().is_some_and(|first| first.is_some() && widths.all(|width| width == first))
}

/// A majority vote of the first rows, so that the odd row is the one blamed even when it comes first.
fn usual_width(text: Window, start: usize) -> usize {
    let voters =
        text.filled_lines(start).zip(0..).take_while(|(line, nth)| *nth < 3 || line.at < start + SAMPLE);
    let vote = |(usual, lead): (usize, usize), width| match lead {
        0 => (width, 1),
        _ => (usual, if width == usual { lead + 1 } else { lead - 1 }),
    };
    voters.filter_map(|(line, _)| width(text, line)).fold((0, 0), vote).0
}

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    let head = stream.window();
    let mut rows =
        RowReader::new(Symbols::new(head, start, options), None, usual_width(head, start), options.pad);
    let mut empty_row = None;
    stream.each_line(start, |text, line, blanks| {
        if is_empty_row(&line) {
            empty_row.get_or_insert_with(|| text.locate(line.at));
            return Ok(());
        } else if let Some(place) = empty_row.take() {
            return Err(place.refusal(
                text.name,
                "the cells of this row are missing",
                "fill them in, or remove the row",
            ));
        }
        check_no_blanks(text, line, blanks)?;
        rows.row(text, line)
    })?;
    let mut document = rows.alphabet.document(stream.name);
    let Document { cells, remarks, .. } = rows.finish(stream.window())?;
    (document.cells, document.remarks.notes) = (cells, remarks.notes);
    Ok(document)
}
