//! The text of a file, and errors that point at a place in it.

use std::fmt::Display;

use sim_model::wording::{printable, printable_line};
use sim_model::{Error, Location};

use super::line::{Line, Lines, is_continuation_byte};

/// An error shows at most this many bytes of the faulty line on each side of the fault.
const EXCERPT_REACH: usize = 36;

/// The text of a file, and the name by which the user knows it.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl<'a> Text<'a> {
    /// The lines from the offset `at` on. If that lies within a line, the first is the rest of that line.
    pub fn lines_from(self, at: usize) -> Lines<'a> {
        Lines::new(self.bytes, at)
    }

    /// The lines from the offset `at` on that aren't blank, trimmed.
    pub fn filled_lines(self, at: usize) -> impl Iterator<Item = Line<'a>> + Clone {
        self.lines_from(at).map(Line::trimmed).filter(|line| !line.is_empty())
    }

    /// The offset at which the line around the offset `at` starts.
    pub fn line_start(self, at: usize) -> usize {
        match memchr::memrchr2(b'\n', b'\r', &self.bytes[..at]) {
            Some(previous_line_end) => previous_line_end + 1,
            None => 0,
        }
    }

    /// What stands between the offset `at` and the end of its line.
    pub fn rest_of_line(self, at: usize) -> Line<'a> {
        self.lines_from(at).next().unwrap_or(Line { at, bytes: &[] })
    }

    /// The offset just past the last byte that isn't white space.
    pub fn end(self) -> usize {
        self.bytes.trim_ascii_end().len()
    }

    /// Names the character at the offset `at` for a message: "`x`", "`é` (U+00E9)" or "the byte 0xff".
    pub fn found(self, at: usize) -> String {
        const LONGEST_CHARACTER: usize = 4;
        let bytes = &self.bytes[at..self.bytes.len().min(at + LONGEST_CHARACTER)];
        let Some(chunk) = bytes.utf8_chunks().next() else {
            return "the end of the file".into();
        };
        match chunk.valid().chars().next() {
            None => format!("the byte 0x{:02x}", bytes[0]),
            Some(letter) if letter.is_ascii_graphic() => format!("`{letter}`"),
            Some(letter) => format!("`{}` (U+{:04X})", printable(&letter.to_string()), u32::from(letter)),
        }
    }

    /// Refuses the file. The error shows the line at the offset `at`, with a mark under that byte.
    pub fn error(self, at: usize, problem: impl Display, remedy: impl Display) -> Error {
        self.locate(at).refusal(self.name, problem, remedy)
    }

    /// Finds the line and the column of the offset `at`, and copies the text around it.
    pub fn locate(self, at: usize) -> Place {
        let mut line = Line { at: 0, bytes: &[] };
        let mut line_number = 1;
        for (index, candidate) in self.lines_from(0).enumerate() {
            if candidate.at > at {
                break;
            }
            line = candidate;
            line_number = index + 1;
        }
        let (before, after) = line.bytes.split_at((at - line.at).min(line.len()));
        let column = 1 + before.iter().filter(|&&byte| !is_continuation_byte(byte)).count();

        let shown_before = excerpt_before(before);
        let shown_after = excerpt_after(after);
        let marked_len = shown_after.chars().next().map(char::len_utf8).unwrap_or(0);
        let mark = shown_before.len()..shown_before.len() + marked_len;
        Place { location: Location { line: line_number, column, excerpt: shown_before + &shown_after, mark } }
    }
}

/// What an error shows of the `part` of a line before the fault.
fn excerpt_before(part: &[u8]) -> String {
    if part.len() <= EXCERPT_REACH {
        return printable_line(part);
    }
    format!("...{}", printable_line(&part[part.len() - EXCERPT_REACH..]))
}

/// What an error shows of the `part` of a line from the fault on.
fn excerpt_after(part: &[u8]) -> String {
    if part.len() <= EXCERPT_REACH {
        return printable_line(part);
    }
    format!("{}...", printable_line(&part[..EXCERPT_REACH]))
}

/// A place in a text. It holds a copy of what stands there, so an error can show it after the text is gone.
pub struct Place {
    pub location: Location,
}

impl Place {
    /// Refuses the file called `name`, with an error that points at this place.
    pub fn refusal(self, name: &str, problem: impl Display, remedy: impl Display) -> Error {
        Error::refused(problem).about(name).at(self.location).with_help(remedy)
    }
}
