//! Lines of prose above a file's content, such as `Time Step #0` or a spreadsheet's `c1,c2,c3`.

use super::options::ReadOptions;
use super::rows::{is_separator, width};
use super::{counted, rle};
use crate::text::{Line, Text, Window};

const USUAL_SYMBOLS: &[u8] = b".oOxX01*#-+";

fn is_filler(byte: &u8) -> bool {
    is_separator(byte) || *byte == b'"'
}

/// Whether `line` is words, and couldn't be a damaged row of a grid that goes on with `below`.
pub fn is_title(text: Window, line: Line, below: Line, options: &ReadOptions) -> bool {
    let own_symbols = options.rule().and_then(|rule| rule.symbols.as_deref()).unwrap_or(b"abc");
    let is_foreign = |byte: &&u8| !USUAL_SYMBOLS.contains(byte) && !own_symbols.contains(byte);
    let width = |line| width(text, line).filter(|_| !rle::is_header(line));
    let has_below =
        |symbols: &&[u8]| below.bytes.iter().all(|cell| symbols.contains(cell) || is_filler(cell));
    let known = [&b".oOxX"[..], b"01", own_symbols].into_iter().find(has_below);
    let symbols = known.unwrap_or(USUAL_SYMBOLS);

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
