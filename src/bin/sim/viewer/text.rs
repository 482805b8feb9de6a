//! Fits text to the width of the screen, on which a character takes 0, 1 or 2 columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// As much of the start of `text` as fits in `width`.
pub fn head(text: &str, width: usize) -> &str {
    let mut used = 0;
    for (index, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > width {
            return &text[..index];
        }
    }
    text
}

/// As much of the end of `text` as fits in `width`.
pub fn tail(text: &str, width: usize) -> &str {
    let mut used = 0;
    for (index, character) in text.char_indices().rev() {
        used += character.width().unwrap_or(0);
        if used > width {
            return &text[index + character.len_utf8()..];
        }
    }
    text
}

/// Breaks `text` into lines of this `width`, at the places where it has `gap`.
pub fn wrap(text: &str, gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in text.split(gap) {
        match lines.last_mut() {
            Some(line) if line.width() + gap.width() + part.width() <= width => {
                line.push_str(gap);
                line.push_str(part);
            }
            _ => lines.push(part.into()),
        }
    }
    lines
}
