//! *Bare* outputs, which are only the cells' symbols, with no header.
//!
//! An *alphabet* here is a character for each state, such as `['.', '*']`.

use sim_io::format::{self, Format, Metadata, USUAL_DISPLAY};
use sim_io::text::Text;
use sim_model::grid::Grid;
use sim_model::{Result, memory};

/// What programs put between cells when they print a list, beside white space.
const LIST_PUNCTUATION: &str = "[](){}'\",;|";

/// The alphabets in which a bare grid is a right answer.
pub fn bare_alphabets(metadata: &Metadata) -> Vec<Vec<char>> {
    let mut alphabets = Vec::new();
    let is_life = metadata.rule.is_life();
    if is_life || metadata.format == Format::Matrix {
        alphabets.extend(input_alphabet(metadata));
    }
    // Assignments on Life ask for the board to be displayed, so the characters of a display are right too.
    if is_life {
        alphabets.extend(metadata.display.map(Vec::from));
        alphabets.push(vec!['.', '*']);
        alphabets.push(USUAL_DISPLAY.to_vec());
    }
    alphabets
}

/// The input's alphabet, if its format has one visible character for each cell.
fn input_alphabet(metadata: &Metadata) -> Option<Vec<char>> {
    if let Some(symbols) = metadata.symbols_in(metadata.format) {
        return symbols.characters();
    }
    let layout = format::fixed_width(metadata.format, metadata, 1, 1)?;
    if !layout.symbols.iter().all(u8::is_ascii_graphic) {
        return None;
    }
    Some(layout.symbols.into_iter().map(char::from).collect())
}

/// Whether `text` is the rows of `expected`, line ends and trailing white space aside.
pub fn has_same_lines(text: Text, expected: &Grid, alphabet: &[char]) -> bool {
    let mut lines = Text { bytes: text.bytes.trim_ascii_end(), ..text }.lines_from(0);
    let mut wanted = String::new();
    for row in expected.each_row() {
        wanted.clear();
        wanted.extend(row.iter().map(|&state| alphabet[usize::from(state)]));
        let found = match lines.next() {
            Some(line) => line.bytes,
            // A board's dead symbol may be a space, and its last rows blank.
            None => b"",
        };
        if found.trim_ascii_end() != wanted.as_bytes().trim_ascii_end() {
            return false;
        }
    }
    !text.bytes.is_empty() && lines.next().is_none()
}

/// Whether `text` is the symbols of `expected`, with only white space, brackets and the like among them.
pub fn has_symbols_in_order(text: Text, expected: &Grid, alphabet: &[char]) -> bool {
    let Ok(text) = str::from_utf8(text.bytes) else { return false };
    let is_filler = |letter: char| letter.is_whitespace() || LIST_PUNCTUATION.contains(letter);
    let found = text.chars().filter(|&letter| alphabet.contains(&letter) || !is_filler(letter));
    let wanted = expected.cells.iter().map(|&state| alphabet[usize::from(state)]);
    found.eq(wanted)
}

/// `text` with `0` and `1` in place of the two characters of `alphabet`, so that the `matrix` reader can read
/// it. It is `None` if the alphabet has more characters, or the text isn't UTF-8.
pub fn in_digits(text: Text, alphabet: &[char]) -> Result<Option<String>> {
    let &[dead, alive] = alphabet else { return Ok(None) };
    let Ok(letters) = str::from_utf8(text.bytes) else { return Ok(None) };
    let bytes = letters.len() as u128;
    memory::check(format_args!("a copy of {}", text.name), bytes, bytes)?;

    let mut digits = String::with_capacity(letters.len());
    for letter in letters.chars() {
        if letter == dead {
            digits.push('0');
        } else if letter == alive {
            digits.push('1');
        } else if letter.is_ascii_digit() {
            // A digit that was there already must not pass for a cell.
            digits.push('?');
        } else {
            digits.push(letter);
        }
    }
    Ok(Some(digits))
}
