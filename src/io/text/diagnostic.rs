//! Errors that point at a place in someone's file.

use std::fmt::Display;

use sim_model::wording::{printable, printable_line};
use sim_model::{Error, Location};

/// The text of a file, and the name by which the user knows it.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// A line without its end, or a part of one.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Where it starts in the text.
    pub at: usize,
    pub bytes: &'a [u8],
}

impl<'a> Line<'a> {
    pub fn end(self) -> usize {
        self.at + self.bytes.len()
    }

    /// Without the first `len` bytes.
    pub fn after(self, len: usize) -> Line<'a> {
        Line { at: self.at + len, bytes: &self.bytes[len..] }
    }

    /// Only the first `len` bytes.
    pub fn before(self, len: usize) -> Line<'a> {
        Line { bytes: &self.bytes[..len], ..self }
    }

    pub fn trimmed(self) -> Line<'a> {
        let rest = self.after(self.bytes.len() - self.bytes.trim_ascii_start().len());
        Line { bytes: rest.bytes.trim_ascii_end(), ..rest }
    }

    /// What follows `prefix`, in either letter case, trimmed.
    pub fn strip(self, prefix: &str) -> Option<Line<'a>> {
        let start = self.bytes.get(..prefix.len())?;
        start.eq_ignore_ascii_case(prefix.as_bytes()).then(|| self.after(prefix.len()).trimmed())
    }

    /// The non-empty pieces between the bytes that `separates` picks.
    pub fn words(self, separates: fn(&u8) -> bool) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut at = self.at;
        let pieces = self.bytes.split(separates).map(move |bytes| {
            let word = Line { at, bytes };
            at = word.end() + 1;
            word
        });
        pieces.filter(|word| !word.bytes.is_empty())
    }

    pub fn parse<N: std::str::FromStr>(self) -> Option<N> {
        str::from_utf8(self.bytes).ok()?.parse().ok()
    }
}

/// Lines that end in LF, CRLF or CR, or in the CR CR LF of a file converted twice.
#[derive(Clone)]
pub struct Lines<'a>(Line<'a>);

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let rest = self.0;
        if rest.bytes.is_empty() {
            return None;
        }
        let len = memchr::memchr2(b'\n', b'\r', rest.bytes).unwrap_or(rest.bytes.len());
        let ending = match rest.bytes[len..] {
            [] => 0,
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        self.0 = rest.after(len + ending);
        Some(Line { at: rest.at, bytes: &rest.bytes[..len] })
    }
}

impl<'a> Text<'a> {
    pub fn lines_from(self, at: usize) -> Lines<'a> {
        Lines(Line { at, bytes: &self.bytes[at..] })
    }

    /// The trimmed lines from `at` on that aren't blank.
    pub fn filled_lines(self, at: usize) -> impl Iterator<Item = Line<'a>> + Clone {
        self.lines_from(at).map(Line::trimmed).filter(|line| !line.bytes.is_empty())
    }

    /// Where the last thing in the text ends.
    pub fn end(self) -> usize {
        self.bytes.trim_ascii_end().len()
    }

    /// The character at `at`, as a message would name it.
    pub fn found(self, at: usize) -> String {
        let start = &self.bytes[at..self.bytes.len().min(at + 4)];
        match start.utf8_chunks().next().map(|chunk| chunk.valid().chars().next()) {
            None => "the end of the file".into(),
            Some(None) => format!("the byte 0x{:02x}", start[0]),
            Some(Some(letter)) if letter.is_ascii_graphic() => format!("`{letter}`"),
            Some(Some(letter)) => {
                format!("`{}` (U+{:04X})", printable(&letter.to_string()), u32::from(letter))
            }
        }
    }

    /// Refuses the file, showing the line at `at` with a mark under that byte.
    pub fn error(self, at: usize, problem: impl Display, remedy: impl Display) -> Error {
        self.locate(at).refusal(self.name, problem, remedy)
    }

    pub fn locate(self, at: usize) -> Place {
        /// Characters shown on each side of the mark.
        const SHOWN: usize = 36;
        let lines = self.lines_from(0).zip(1..).take_while(|(line, _)| line.at <= at);
        let (line, number) = lines.last().unwrap_or((Line { at: 0, bytes: &[] }, 1usize));
        let (before, after) = line.bytes.split_at((at - line.at).min(line.bytes.len()));
        let column = 1 + before.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let lead = if before.len() > SHOWN { "..." } else { "" };
        let trail = if after.len() > SHOWN { "..." } else { "" };
        let before = format!("{lead}{}", printable_line(&before[before.len().saturating_sub(SHOWN)..]));
        let after = format!("{}{trail}", printable_line(&after[..after.len().min(SHOWN)]));
        let mark = before.len()..before.len() + after.chars().next().map_or(0, char::len_utf8);
        Place(Location { line: number, column, excerpt: before + &after, mark })
    }
}

/// A place in a text, which can still be blamed when the text is gone.
pub struct Place(pub Location);

impl Place {
    pub fn refusal(self, name: &str, problem: impl Display, remedy: impl Display) -> Error {
        Error::refused(problem).about(name).at(self.0).with_help(remedy)
    }
}
