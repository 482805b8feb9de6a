//! Recognises a *title*: a line of prose above a file's content, such as `Time Step #0` or `c1,c2,c3`.
//!
//! A title is skipped. If a damaged first row were taken for one, the grid would lose a row unnoticed. So
//! a line that could be a row is no title, and the reader then refuses it and says why. To judge a line, we
//! compare it with the line below, which is likely to be a sound row.

use crate::format::contents::{Symbols, is_separator};
use crate::format::formats::counted::CountedHeader;
use crate::format::formats::rle;
use crate::format::options::ReadOptions;
use crate::format::rows::numbers::is_number;
use crate::format::rows::{
    UNMISTAKABLE_SYMBOLS, USUAL_SYMBOLS, is_digits, is_filler, remark_start, row_width, word_count,
};
use crate::text::{Line, TextWindow};

/// If the options give no symbols, these letters may be cells too, as a built-in rule has them.
const LETTER_SYMBOLS: &[u8] = b"abc";
/// These symbols may be cells, but they also adorn titles, as in `#### Step 0` or `--- Board ---`.
const ORNAMENTS: &[u8] = b"#*-+";
/// These start a comment in some programming language, or point at a row.
const COMMENT_MARKS: [&[u8]; 5] = [b"//", b"/*", b"# ", b"% ", b"<-"];

/// Whether `line` is words, and couldn't be a damaged row of a grid that goes on with `below`.
pub fn is_title(line: Line, below: Line, options: &ReadOptions) -> bool {
    if has_given_unicode_symbol(line, options) {
        return false;
    }
    let grid = GridBelow::new(below, options);
    if is_row_with_words(line, &grid) {
        return false;
    }
    if is_hash_comment(line, &grid) {
        return true;
    }
    if has_a_word_for_each_column(line, &grid) {
        if names_the_columns(line, &grid) {
            return true;
        }
        if has_one_damaged_cell(line) {
            return false;
        }
    }
    is_prose(line, &grid)
}

/// What the line below a possible title tells about the grid.
struct GridBelow<'a> {
    row: Line<'a>,
    /// The symbols that the options give, or else [`LETTER_SYMBOLS`].
    given_symbols: &'a [u8],
    /// An alphabet that has every cell of the row, if we know of one.
    alphabet: Option<&'a [u8]>,
    /// The symbols that the other rows are likely to have.
    likely_symbols: Vec<u8>,
}

impl<'a> GridBelow<'a> {
    fn new(row: Line<'a>, options: &'a ReadOptions) -> GridBelow<'a> {
        let given_symbols = options.ascii_symbols().unwrap_or(LETTER_SYMBOLS);
        let digits: &[u8] = if options.states() > 2 { b"0123456789" } else { b"01" };
        let candidates: [&[u8]; 5] = [b".oOxX", digits, given_symbols, b".*", b".#"];
        let alphabet = candidates.into_iter().find(|alphabet| is_written_in(row, alphabet));
        let likely_symbols = match alphabet {
            // A row of dots may belong to Life as well.
            Some(alphabet) if alphabet.contains(&b'.') => [alphabet, b"*#"].concat(),
            Some(alphabet) => alphabet.to_vec(),
            None if matches!(row.bytes[0], b'-' | b'+') => b"-+".to_vec(),
            None => [UNMISTAKABLE_SYMBOLS, b"#"].concat(),
        };
        GridBelow { row, given_symbols, alphabet, likely_symbols }
    }

    /// How many cells the row has, if it can be one.
    fn width(&self) -> Option<usize> {
        width_as_row(self.row)
    }

    /// Whether `byte` is in the row's alphabet. If that is unknown, any usual symbol is.
    fn is_symbol(&self, byte: u8) -> bool {
        self.alphabet.unwrap_or(USUAL_SYMBOLS).contains(&byte)
    }

    fn is_likely_symbol(&self, byte: u8) -> bool {
        self.likely_symbols.contains(&byte)
    }

    /// Whether `byte` is neither a filler, nor a cell of any grid that we expect.
    fn is_foreign(&self, byte: u8) -> bool {
        !is_filler(&byte) && !USUAL_SYMBOLS.contains(&byte) && !self.given_symbols.contains(&byte)
    }

    /// How many cells `part` has, if it has nothing but likely symbols and fillers.
    fn count_cells(&self, part: Line) -> Option<usize> {
        if is_written_in(part, &self.likely_symbols) { Some(count_without_fillers(part)) } else { None }
    }

    /// How many cells the row has before its remark. It may have one, as the line above may.
    fn cells_before_remark(&self) -> Option<usize> {
        let len = remark_start(self.row, |byte| self.is_likely_symbol(byte)).unwrap_or(self.row.len());
        self.count_cells(self.row.before(len))
    }
}

/// Whether `line` has nothing but these `symbols` and fillers.
fn is_written_in(line: Line, symbols: &[u8]) -> bool {
    line.bytes.iter().all(|byte| symbols.contains(byte) || is_filler(byte))
}

fn count_without_fillers(line: Line) -> usize {
    line.bytes.iter().filter(|byte| !is_filler(byte)).count()
}

/// How many cells `line` has, if it can be a row. An RLE header such as `x = 3` can't.
fn width_as_row(line: Line) -> Option<usize> {
    if rle::is_header(line) { None } else { row_width(line) }
}

/// Whether `line` has a symbol such as `█` from `--symbols`. No title has those.
fn has_given_unicode_symbol(line: Line, options: &ReadOptions) -> bool {
    let Some(Symbols::Unicode(symbols)) = &options.symbols else { return false };
    String::from_utf8_lossy(line.bytes).chars().any(|letter| !letter.is_ascii() && symbols.contains(&letter))
}

/// Whether `line` is a row of the grid, with a remark after it or a label before it.
fn is_row_with_words(line: Line, grid: &GridBelow) -> bool {
    is_row_with_remark(line, grid)
        || is_row_after_label(line, grid)
        || starts_with_row_of_numbers(line, grid)
        || has_row_among_words(line, grid)
        || starts_with_runs(line)
}

/// Whether `line` is like `.oO. first row`.
fn is_row_with_remark(line: Line, grid: &GridBelow) -> bool {
    let Some(len) = remark_start(line, |byte| grid.is_likely_symbol(byte)) else { return false };
    let before_remark = line.before(len);
    let cells = grid.count_cells(before_remark).unwrap_or(0);
    let cells_below = grid.cells_before_remark();
    if cells_below == Some(cells) {
        return true;
    }
    let is_ornament = before_remark.bytes.iter().all(|byte| ORNAMENTS.contains(byte) || *byte == b' ');
    if is_ornament {
        return false;
    }
    let is_wider_than_grid = cells_below.is_some_and(|cells_below| cells > cells_below);
    let remark_is_comment = COMMENT_MARKS.iter().any(|mark| line.after(len).bytes.starts_with(mark));
    is_wider_than_grid || (cells > 1 && remark_is_comment)
}

/// Whether `line` is like `row 0: .oO.`.
fn is_row_after_label(line: Line, grid: &GridBelow) -> bool {
    let Some(label_len) = line.bytes.iter().rposition(|byte| b":=|".contains(byte)) else { return false };
    let after_label = line.after(label_len + 1).trimmed();
    // In `Generation: 100`, the digits are no row.
    if is_digits(after_label) && is_number(after_label) {
        return false;
    }
    let Some(cells) = grid.count_cells(after_label) else { return false };
    grid.cells_before_remark() == Some(cells)
}

/// Whether `line` is like `0 12 3 top`, above a row of no more numbers than that.
fn starts_with_row_of_numbers(line: Line, grid: &GridBelow) -> bool {
    let numbers_below = count_leading_numbers(grid.row);
    numbers_below > 1 && count_leading_numbers(line) >= numbers_below
}

fn count_leading_numbers(line: Line) -> usize {
    line.words(is_separator).take_while(|&word| is_number(word)).count()
}

/// Whether `line` is like `top 0 1 0 edge`, with a whole row of cells that each stand alone.
fn has_row_among_words(line: Line, grid: &GridBelow) -> bool {
    /// Fewer lone symbols than this may be in a title by chance.
    const FEWEST_CELLS: usize = 3;
    let lone_cells = line.words(is_separator).filter(|&word| grid.count_cells(word) == Some(1)).count();
    if lone_cells < FEWEST_CELLS {
        return false;
    }
    let has_enough_cells = grid.cells_before_remark().is_some_and(|cells_below| lone_cells >= cells_below);
    let is_ornament = |byte: &u8| ORNAMENTS.contains(byte) && !grid.row.bytes.contains(byte);
    has_enough_cells && !line.bytes.iter().any(is_ornament)
}

/// Whether `line` starts with RLE's runs, such as `bo$2bo$`.
fn starts_with_runs(line: Line) -> bool {
    let Some(word) = line.words(is_separator).next() else { return false };
    word.bytes.contains(&b'$') && word.bytes.iter().all(|byte| b"bo$".contains(byte) || byte.is_ascii_digit())
}

/// Whether `line` is like `# a glider`, above a grid in which `#` is no cell.
fn is_hash_comment(line: Line, grid: &GridBelow) -> bool {
    let is_comment = line.bytes.starts_with(b"# ") && line.bytes.iter().any(u8::is_ascii_alphanumeric);
    is_comment && grid.alphabet.is_some_and(|alphabet| !alphabet.contains(&b'#'))
}

/// Whether the grid's cells are separated, and `line` has one word above each of them.
fn has_a_word_for_each_column(line: Line, grid: &GridBelow) -> bool {
    let words = word_count(line);
    grid.alphabet.is_some() && words > 1 && word_count(grid.row) == words && grid.width() == Some(words)
}

/// Whether `line` is like `c1,c2,c3`: every word has a letter, and none could be a cell.
fn names_the_columns(line: Line, grid: &GridBelow) -> bool {
    line.words(is_separator).all(|word| is_column_name(word, grid)) && !is_written_in(line, USUAL_SYMBOLS)
}

fn is_column_name(word: Line, grid: &GridBelow) -> bool {
    let has_a_letter = word.bytes.iter().any(u8::is_ascii_alphabetic);
    has_a_letter && word.bytes.iter().any(|&byte| !grid.is_symbol(byte) && byte != b'"')
}

/// Whether `line` is like `0,nan,1`, with at most one word that is too long for a cell. Two words with a space
/// between them, as in `Step 0`, may still be a title.
fn has_one_damaged_cell(line: Line) -> bool {
    let is_long = |word: &Line| String::from_utf8_lossy(word.bytes).chars().count() > 1;
    let long_words = line.words(is_filler).filter(is_long).count();
    long_words <= 1 && (word_count(line) > 2 || !line.bytes.contains(&b' '))
}

/// Whether `line` is like `Time Step #0`: it has words, and too little of a row to be a damaged one.
fn is_prose(line: Line, grid: &GridBelow) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let has_a_foreign_letter = line.bytes.iter().any(|&byte| is_letter(byte) && grid.is_foreign(byte));
    let has_a_word = line.words(is_filler).any(|word| word.len() > 1);
    if !has_a_foreign_letter || !has_a_word {
        return false;
    }
    // A row or a header may share its line with a comment, or with a title that lacks its newline.
    if holds_an_unbroken_row(line, grid) || starts_with_counted_header(line) {
        return false;
    }
    let is_as_wide_as_grid = grid.width().is_some_and(|width| width_as_row(line) == Some(width));
    !is_as_wide_as_grid && !has_most_cells_of_a_row(line, grid)
}

/// Whether `line` is like `Step 0.oO.x`, with a whole row's worth of symbols side by side.
fn holds_an_unbroken_row(line: Line, grid: &GridBelow) -> bool {
    /// Fewer symbols side by side than this may be in a word by chance, as in `box`.
    const FEWEST_CELLS: usize = 4;
    let Some(width @ FEWEST_CELLS..) = grid.width() else { return false };
    line.bytes.split(|&byte| !grid.is_symbol(byte)).any(|symbols| symbols.len() >= width)
}

/// Whether `line` is like `10 20 rows and columns`.
fn starts_with_counted_header(line: Line) -> bool {
    CountedHeader::find(TextWindow::of_line(line), 0).is_some()
}

/// Whether `line` is like `.oOqq.x.`. A damaged row still has most of its cells.
fn has_most_cells_of_a_row(line: Line, grid: &GridBelow) -> bool {
    /// With fewer cells than this, a title may have as many symbols as a row by chance.
    const FEWEST_CELLS: usize = 5;
    let cells = line.bytes.iter().filter(|&&byte| !is_filler(&byte) && grid.is_likely_symbol(byte)).count();
    if let Some(width) = grid.width() {
        let lacks_at_most_one_cell = width == cells || width == cells + 1;
        if lacks_at_most_one_cell && cells >= FEWEST_CELLS {
            return true;
        }
        if grid.alphabet.is_some() && 2 * cells < width {
            return false;
        }
    }
    // The width doesn't tell. Then it is a row if fewer than half of its characters are foreign.
    let foreign = line.bytes.iter().filter(|&&byte| grid.is_foreign(byte)).count();
    2 * foreign < count_without_fillers(line)
}
