//! Tells apart the four formats that may start with two numbers.
//!
//! ```text
//! board    counted    coords    matrix
//! 3,2      2          2 3       1 1 0
//! @,-      3          1         0 1 0
//! xox      010        0 1
//! xxx      000
//! ```

use sim_model::{Result, refuse};

use crate::format::catalog::Format;
use crate::format::formats::coords::{self, CoordsEvidence};
use crate::format::formats::counted::CountedHeader;
use crate::format::formats::{board, matrix};
use crate::format::options::ReadOptions;
use crate::format::rows::{AnyAlphabet, first_rows, omitted_cells, row_width};
use crate::text::{Line, TextWindow};

/// Whether the text at `start` is a `board` file.
pub fn is_board(text: TextWindow, start: usize, options: &ReadOptions) -> bool {
    board::has_header(text, start) && !is_counted_with_a_comma(text, start, options)
}

/// Whether a first line such as `3,4` has rows right below it, where a board would have its display symbols.
fn is_counted_with_a_comma(text: TextWindow, start: usize, options: &ReadOptions) -> bool {
    let Some(header) = CountedHeader::find(text, start) else { return false };
    let mut next_two_lines = text.filled_lines(start).skip(1).take(2);
    header.counts_its_cells(text, options)
        && next_two_lines.all(|line| row_width(line) == header.cols.parse())
        && (options.symbols.is_some() || !board::has_only_board_cells(text, start))
}

/// Chooses the format of a text that no other format has claimed. When in doubt, it is a matrix.
pub fn matrix_counted_or_coords(text: TextWindow, start: usize, options: &ReadOptions) -> Result<Format> {
    check_no_lone_side(text, start)?;
    let Some(header) = CountedHeader::find(text, start) else { return Ok(Format::Matrix) };
    if header.rows.bytes == b"1" && header.cols.bytes == b"1" {
        // These may be the first two live cells of a spreadsheet that leaves its dead cells empty.
        omitted_cells::check_first_rows(text, start, b'0')?;
    }

    let alphabet = AnyAlphabet::choose(text, &first_rows(text, start), options);
    let is_rectangular = matrix::is_rectangular(text, start, &alphabet);
    let fits_matrix = is_rectangular && explains_every_cell(&alphabet, options);
    let fits_counted = header.counts_its_cells(text, options);

    if !fits_matrix && is_coords(text, start, fits_counted, options) {
        return Ok(Format::Coords);
    }
    // With many states, a row such as `2 3 0 1` may pass for a header by chance.
    if fits_matrix && has_more_after_header(text, start, &header) && !options.has_binary_digits() {
        return Ok(Format::Matrix);
    }
    let header_could_be_rows = fits_matrix || (is_rectangular && header.is_binary());
    if fits_counted && header_could_be_rows {
        if text.is_last {
            refuse!("{}: it is both a counted grid and a matrix", text.name;
                help: "say which with --from counted or --from matrix");
        }
        // Only the start of this long file was counted, so the fit of the header proves little.
        return Ok(Format::Matrix);
    }
    // A wrong header is a header too. The reader of counted grids can say best what is wrong with it.
    if fits_counted || (!is_rectangular && header.stands_out(text)) {
        return Ok(Format::Counted);
    }
    Ok(Format::Matrix)
}

/// Refuses a file whose first line has just the side of the square below it, as `3` above three rows does.
fn check_no_lone_side(text: TextWindow, start: usize) -> Result<()> {
    let mut lines = text.filled_lines(start);
    let Some(first_line) = lines.next() else { return Ok(()) };
    let Some(side @ 3..) = first_line.parse::<usize>() else { return Ok(()) };
    let may_have_that_many_rows = !text.is_last || lines.clone().count() == side;
    if may_have_that_many_rows && lines.all(|row| row_width(row) == Some(side)) {
        let remedy = "give the number of rows and the number of columns, even if they are the same";
        return Err(text.error(first_line.at, "this size has only one number", remedy));
    }
    Ok(())
}

/// Whether the two numbers and all that follows them could be cells in `alphabet`.
fn explains_every_cell(alphabet: &AnyAlphabet, options: &ReadOptions) -> bool {
    match alphabet {
        AnyAlphabet::Bytes(guess) => guess.fits(),
        AnyAlphabet::Characters(_) => false,
        AnyAlphabet::Numbers(_) => options.states() > 2,
    }
}

/// Whether a text that is no matrix lists coordinates. `fits_counted` says if it could be a counted grid.
fn is_coords(text: TextWindow, start: usize, fits_counted: bool, options: &ReadOptions) -> bool {
    // With more states or other symbols, a digit such as 2 may be a cell, and is no sign of a coordinate.
    if fits_counted && !options.has_binary_digits() {
        return false;
    }
    match coords::evidence(text, start) {
        CoordsEvidence::Strong => true,
        // With --pad, any zeros and ones are the start of a counted grid.
        CoordsEvidence::OnlyZerosAndOnes => !fits_counted && !options.pad,
        CoordsEvidence::Lacking => false,
    }
}

/// Whether the first line goes on after the two numbers, by more than a separator.
fn has_more_after_header(text: TextWindow, start: usize, header: &CountedHeader) -> bool {
    let first_line_end = text.filled_lines(start).next().map(Line::end);
    first_line_end.is_some_and(|end| end > header.end() + 1)
}
