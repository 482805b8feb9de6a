//! Lines of prose above a file's content, such as `Time Step #0` or a spreadsheet's `c1,c2,c3`.

use super::long_cells::is_row_of_numbers;
use super::options::ReadOptions;
use super::row_text::{USUAL_SYMBOLS, remark, width};
use super::separator::is_separator;
use super::symbols::Symbols;
use super::{counted, rle};
use crate::text::{Line, Place, Text, Window};

fn is_filler(byte: &u8) -> bool {
    is_separator(byte) || *byte == b'"'
}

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
    let known = [&b".oOxX"[..], b"01", own_symbols].into_iter().find(has_below);
    let symbols = known.unwrap_or(USUAL_SYMBOLS);
    if has_cells_and_words(text, line, below, options) {
        return false;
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
    let is_mostly_foreign = 2 * letters.clone().filter(is_foreign).count() >= letters.count();
    !holds_a_row
        && counted::header(alone, 0).is_none()
        && has_a_word
        && is_mostly_foreign
        && (width(line).is_none() || width(line) != width(below))
}

/// Whether `line` is a row like the one `below`, with a remark after it or a label before it.
fn has_cells_and_words(text: Window, line: Line, below: Line, options: &ReadOptions) -> bool {
    let own_symbols = options.ascii_symbols().unwrap_or_default();
    let is_symbol = |byte: u8| {
        USUAL_SYMBOLS.contains(&byte)
            || own_symbols.contains(&byte)
            || byte.is_ascii_digit() && options.states() > 2
    };
    let cells_in = |part: Line| {
        let part = part.trimmed();
        let is_all_cells = part.bytes.iter().all(|byte| is_symbol(*byte) || is_filler(byte));
        width(text, part).filter(|&cells| cells > 0 && is_all_cells)
    };
    let below_cells = remark(below, is_symbol).map_or(below, |remark| below.before(remark.start));
    let usual = cells_in(below_cells).unwrap_or(usize::MAX);

    if let Some(remark) = remark(line, is_symbol) {
        let before = line.before(remark.start).trimmed();
        let has_runs =
            before.bytes.contains(&b'$') && before.bytes.iter().all(|byte| b"bo$0123456789".contains(byte));
        let is_only_marks = before.bytes.iter().all(|byte| b"#*-+ ".contains(byte));
        let is_row = |cells| {
            cells >= usual && (cells == usual || !is_only_marks)
                || remark.is_marked && cells > 1 && !is_only_marks
        };
        if has_runs
            || cells_in(before).is_some_and(is_row)
            || is_row_of_numbers(before) && before.words(is_separator).count() > 2
        {
            return true;
        }
    }
    // A number after a label is more often a generation than a row, unless its cells stand apart.
    let Some(colon) = line.bytes.iter().rposition(|byte| b":=|".contains(byte)) else { return false };
    let after = line.after(colon + 1).trimmed();
    cells_in(after) == Some(usual) && !after.bytes.iter().all(u8::is_ascii_digit)
}

/// The words of `line` that look like `B36/S23`, and their places.
pub fn rule_strings(text: Window, line: Line) -> Vec<(String, Place)> {
    let words = line.words(|byte| !byte.is_ascii_alphanumeric() && !b"/-".contains(byte));
    let looks_like_a_rule = |word: &Line| match &word.bytes.to_ascii_uppercase()[..] {
        word @ [b'B', b'0'..=b'8' | b'/', ..] => word.windows(2).any(|pair| pair == b"/S"),
        word @ [b'S', b'0'..=b'8' | b'/', ..] => word.windows(2).any(|pair| pair == b"/B"),
        _ => false,
    };
    let named = |word: Line| (String::from_utf8_lossy(word.bytes).into(), text.locate(word.at));
    let follows_label = words.clone().zip(words.clone().skip(1)).filter(|(label, word)| {
        label.bytes.eq_ignore_ascii_case(b"rule")
            && text.bytes[label.end()..word.at].iter().any(|byte| b":=".contains(byte))
    });
    words
        .clone()
        .filter(looks_like_a_rule)
        .chain(follows_label.map(|(_, word)| word))
        .take(4)
        .map(named)
        .collect()
}
