//! `matrix`: one row a line, one symbol a cell, no header.

use super::ReadOptions;
use super::input::{Document, Remarks};
use super::rows::{Expected, rows_from};
use super::symbols::{Census, Reading};
use crate::error::Result;
use crate::place::Text;

pub fn is_rectangular(text: Text, start: usize) -> bool {
    let mut widths = rows_from(text, start).map(|row| row.ok().map(|row| row.len));
    widths.next().is_some_and(|first| first.is_some() && widths.all(|width| width == first))
}

pub(super) fn read(text: Text, start: usize, options: &ReadOptions) -> Result<Document> {
    let census = Census::of(text.filled_lines(start).map(|line| line.bytes));
    let reading = Reading::choose(&census, options);
    let spelling = reading.spelling(&census);

    // A majority vote, so that the odd row is the one blamed even when it comes first.
    let (mut rows, mut widest, mut usual, mut lead) = (0, 0, 0, 0);
    let fits = census.fits(&reading.symbols);
    for row in rows_from(text, start) {
        let row = row?;
        if !fits {
            spelling.check(text, row)?;
        }
        (rows, widest) = (rows + 1, widest.max(row.len));
        usual = if lead == 0 { row.len } else { usual };
        lead += if row.len == usual { 1 } else { -1i64 };
    }
    let expected = Expected {
        rows,
        cols: if options.pad { widest } else { usual },
        because: "other rows have",
        pad: options.pad,
    };
    let mut remarks = Remarks::default();
    let grid = expected.fill(text, rows_from(text, start), &spelling, &mut remarks)?;
    if reading.is_doubtful(&census) {
        remarks.warnings.push(reading.warning(text.name, &census));
    }
    Ok(Document {
        grid,
        rule: Some(reading.rule),
        symbols: Some(reading.symbols),
        remarks,
        ..Document::default()
    })
}
