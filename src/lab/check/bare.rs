//! Outputs that are only the cells' symbols, with no header.

use sim_io::format::{self, Format, Metadata, USUAL_DISPLAY};
use sim_io::text::Text;
use sim_model::grid::Grid;
use sim_model::{Result, memory};

/// The symbols in which the grid alone is a right answer.
pub fn bare_alphabets(metadata: &Metadata) -> Vec<Vec<char>> {
    let own = match metadata.symbols_in(metadata.format) {
        Some(symbols) => symbols.characters(),
        None => format::fixed_width(metadata.format, metadata, 1, 1)
            .filter(|layout| layout.symbols.iter().all(u8::is_ascii_graphic))
            .map(|layout| layout.symbols.into_iter().map(char::from).collect()),
    };
    if !metadata.rule.is_life() {
        return own.filter(|_| metadata.format == Format::Matrix).into_iter().collect();
    }
    let shown = metadata.display.into_iter().chain([['.', '*'], USUAL_DISPLAY]).map(Vec::from);
    own.into_iter().chain(shown).collect()
}

/// Whether the text is the rows of `expected`, line ends and trailing white space aside.
pub fn same_lines(text: Text, expected: &Grid, symbols: &[char]) -> bool {
    let mut lines = Text { bytes: text.bytes.trim_ascii_end(), ..text }.lines_from(0);
    let mut spelled = String::new();
    for row in expected.each_row() {
        spelled.clear();
        spelled.extend(row.iter().map(|&state| symbols[usize::from(state)]));
        // A board's dead symbol may be a space, and its last rows blank.
        let line = lines.next().map_or(&[][..], |line| line.bytes);
        if line.trim_ascii_end() != spelled.as_bytes().trim_ascii_end() {
            return false;
        }
    }
    !text.bytes.is_empty() && lines.next().is_none()
}

/// Whether the text is the right symbols, with only white space, brackets and quotes among them.
pub fn spells_in_order(text: Text, expected: &Grid, symbols: &[char]) -> bool {
    let is_filler = |letter: &char| {
        !symbols.contains(letter) && (letter.is_whitespace() || "[](){}'\",;|".contains(*letter))
    };
    let Ok(letters) = str::from_utf8(text.bytes) else { return false };
    let wanted = expected.cells.iter().map(|&state| symbols[usize::from(state)]);
    letters.chars().filter(|letter| !is_filler(letter)).eq(wanted)
}

/// The text with `0` and `1` in place of two `symbols`, which may be any characters.
pub fn in_digits(text: Text, symbols: &[char]) -> Result<Option<String>> {
    let (&[dead, alive], Ok(letters)) = (symbols, str::from_utf8(text.bytes)) else { return Ok(None) };
    memory::check(format_args!("a copy of {}", text.name), letters.len() as u128, letters.len() as u128)?;
    let digit = |letter: char| match letter {
        _ if letter == dead => '0',
        _ if letter == alive => '1',
        '0'..='9' => '?',
        _ => letter,
    };
    let mut digits = String::with_capacity(letters.len());
    digits.extend(letters.chars().map(digit));
    Ok(Some(digits))
}
