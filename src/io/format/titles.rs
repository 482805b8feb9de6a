//! Lines of prose above a file's content, such as `Time Step #0` or a spreadsheet's `c1,c2,c3`.

use super::long_cells::is_row_of_numbers;
use super::options::ReadOptions;
use super::row_text::{
    UNMISTAKABLE_SYMBOLS, USUAL_SYMBOLS, cells_before_remark, is_filler, is_number, width,
};
use super::separator::is_separator;
use super::symbols::Symbols;
use super::{counted, rle};
use crate::text::{Line, Text, Window};

/// Whether `line` is words, and couldn't be a damaged row of a grid that goes on with `below`.
pub fn is_title(text: Window, line: Line, below: Line, options: &ReadOptions) -> bool {
    let own_symbols = options.ascii_symbols().unwrap_or(b"abc");
    if let Some(Symbols::Unicode(symbols)) = &options.symbols {
        // No title has these.
        if String::from_utf8_lossy(line.bytes)
            .chars()
            .any(|letter| !letter.is_ascii() && symbols.contains(&letter))
        {
            return false;
        }
    }
    let is_foreign = |byte: &&u8| !USUAL_SYMBOLS.contains(byte) && !own_symbols.contains(byte);
    let width = |line| width(text, line).filter(|_| !rle::is_header(line));
    let has_below =
        |symbols: &&[u8]| below.bytes.iter().all(|cell| symbols.contains(cell) || is_filler(cell));
    let digits = if options.states() > 2 { &b"0123456789"[..] } else { b"01" };
    let known = [&b".oOxX"[..], digits, own_symbols, b".*", b".#"].into_iter().find(has_below);
    let symbols = known.unwrap_or(USUAL_SYMBOLS);
    let likely_symbols = likely_symbols(known, below);
    let is_comment = line.bytes.starts_with(b"# ") && line.bytes.iter().any(u8::is_ascii_alphanumeric);
    if has_cells_and_words(line, below, &likely_symbols) {
        return false;
    } else if is_comment && known.is_some() && !symbols.contains(&b'#') {
        return true;
    }

    let names_a_column = |word: Line| {
        word.bytes.iter().any(u8::is_ascii_alphabetic)
            && word.bytes.iter().any(|byte| !symbols.contains(byte) && *byte != b'"')
    };
    let columns = line.words(is_separator).count();
    if known.is_some()
        && columns > 1
        && below.words(is_separator).count() == columns
        && width(below) == Some(columns)
    {
        let is_usual = line.bytes.iter().all(|byte| USUAL_SYMBOLS.contains(byte) || is_filler(byte));
        let long_words =
            line.words(is_filler).filter(|word| String::from_utf8_lossy(word.bytes).chars().count() > 1);
        if line.words(is_separator).all(names_a_column) && !is_usual {
            return true;
        } else if long_words.count() <= 1 && (columns > 2 || !line.bytes.contains(&b' ')) {
            return false;
        }
    }

    let letters = line.bytes.iter().filter(|byte| !is_filler(byte));
    if !letters.clone().filter(is_foreign).any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) {
        return false;
    }
    // A row or a header may share its line with a comment, or with a title that lacks its newline.
    let longest_streak = line.bytes.split(|byte| !symbols.contains(byte)).map(<[u8]>::len).max();
    let holds_a_row = width(below).is_some_and(|width| width >= 4 && longest_streak >= Some(width));
    let alone = Window::first(Text { name: text.name, bytes: line.bytes }, true);
    let has_a_word = line.words(is_filler).any(|word| word.bytes.len() > 1);
    // A damaged row still has most of its cells.
    let cells = letters.clone().filter(|byte| likely_symbols.contains(byte)).count();
    let has_few_cells = known.is_some() && width(below).is_some_and(|width| 2 * cells < width);
    let has_all_cells = cells > 4 && width(below).is_some_and(|width| width == cells || width == cells + 1);
    let is_mostly_foreign = 2 * letters.clone().filter(is_foreign).count() >= letters.count();
    !holds_a_row
        && counted::header(alone, 0).is_none()
        && has_a_word
        && !has_all_cells
        && (is_mostly_foreign || has_few_cells)
        && (width(line).is_none() || width(line) != width(below))
}

/// The symbols of a grid that has `row`, which is all in the `known` ones, or else may have a remark too.
fn likely_symbols(known: Option<&[u8]>, row: Line) -> Vec<u8> {
    match known {
        // A row of dots may belong to Life as well.
        Some(symbols) if symbols.contains(&b'.') => [symbols, b"*#"].concat(),
        Some(symbols) => symbols.to_vec(),
        None if b"-+".contains(&row.bytes[0]) => b"-+".to_vec(),
        None => [UNMISTAKABLE_SYMBOLS, b"#"].concat(),
    }
}

/// Whether `line` is a row like the one `below`, with a remark after it or a label before it. The grid has
/// these `symbols`.
fn has_cells_and_words(line: Line, below: Line, symbols: &[u8]) -> bool {
    let is_symbol = |byte: u8| symbols.contains(&byte);
    let cells_in = |part: Line| {
        let is_all_cells = part.bytes.iter().all(|byte| is_symbol(*byte) || is_filler(byte));
        is_all_cells.then(|| part.bytes.iter().filter(|byte| !is_filler(byte)).count())
    };
    let without_remark = cells_before_remark(below, is_symbol).map_or(below, |len| below.before(len));
    let row_width = cells_in(without_remark).unwrap_or(usize::MAX);

    if let Some(len) = cells_before_remark(line, is_symbol) {
        let (before, cells) = (line.before(len), cells_in(line.before(len)).unwrap_or(0));
        // `####` or `----` more likely adorns a title.
        let is_ornament = before.bytes.iter().all(|byte| b"#*-+ ".contains(byte));
        let is_comment =
            [b"//", b"/*", b"# ", b"% ", b"<-"].iter().any(|mark| line.bytes[len..].starts_with(*mark));
        if cells == row_width || !is_ornament && (cells > row_width || cells > 1 && is_comment) {
            return true;
        }
    }
    let leading_numbers =
        |line: Line| line.words(is_separator).take_while(|&word| is_row_of_numbers(word)).count();
    let has_numbers = leading_numbers(below) > 1 && leading_numbers(line) >= leading_numbers(below);
    let lone_cells = line.words(is_separator).filter(|&word| cells_in(word) == Some(1)).count();
    let has_lone_cells = lone_cells >= row_width.max(3)
        && !line.bytes.iter().any(|byte| b"#*-+".contains(byte) && !below.bytes.contains(byte));
    if has_numbers || has_lone_cells || line.words(is_separator).next().is_some_and(is_runs) {
        return true;
    }
    let Some(colon) = line.bytes.iter().rposition(|byte| b":=|".contains(byte)) else { return false };
    let after = line.after(colon + 1).trimmed();
    // In `Generation: 100` the digits are no row.
    let is_a_number = is_number(&after) && is_row_of_numbers(after);
    cells_in(after) == Some(row_width) && !is_a_number
}

/// Whether it looks like `bo$2bo$`.
fn is_runs(part: Line) -> bool {
    part.bytes.contains(&b'$') && part.bytes.iter().all(|byte| b"bo$".contains(byte) || byte.is_ascii_digit())
}
