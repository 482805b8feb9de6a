//! Lines and parts of lines, which remember where in their text they stand.

use std::str::FromStr;

/// A line without its line end, or a part of a line, such as a word.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The offset of its first byte in the text.
    pub at: usize,
    pub bytes: &'a [u8],
}

impl<'a> Line<'a> {
    /// The offset in the text just past its last byte.
    pub fn end(self) -> usize {
        self.at + self.bytes.len()
    }

    /// The length in bytes.
    pub fn len(self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(self) -> bool {
        self.bytes.is_empty()
    }

    /// The part after the first `len` bytes.
    #[inline]
    pub fn after(self, len: usize) -> Line<'a> {
        Line { at: self.at + len, bytes: &self.bytes[len..] }
    }

    /// The first `len` bytes.
    #[inline]
    pub fn before(self, len: usize) -> Line<'a> {
        Line { at: self.at, bytes: &self.bytes[..len] }
    }

    /// The part from the offset `at` in the text on.
    #[inline]
    pub fn starting_at(self, at: usize) -> Line<'a> {
        self.after(at - self.at)
    }

    /// The bytes at the start that `belongs` accepts, such as the first digits of `12,7`.
    pub fn leading(self, belongs: impl Fn(&u8) -> bool) -> Line<'a> {
        self.before(self.bytes.iter().take_while(|byte| belongs(byte)).count())
    }

    /// The offset in the text of the first `byte` in this line.
    pub fn find(self, byte: u8) -> Option<usize> {
        memchr::memchr(byte, self.bytes).map(|index| self.at + index)
    }

    /// The line without the white space at its two ends.
    #[inline]
    pub fn trimmed(self) -> Line<'a> {
        let rest = self.after(self.bytes.len() - self.bytes.trim_ascii_start().len());
        Line { at: rest.at, bytes: rest.bytes.trim_ascii_end() }
    }

    /// If the line starts with `prefix`, in either letter case, returns the rest of it, trimmed.
    #[inline]
    pub fn strip(self, prefix: &str) -> Option<Line<'a>> {
        let start = self.bytes.get(..prefix.len())?;
        if !start.eq_ignore_ascii_case(prefix.as_bytes()) {
            return None;
        }
        Some(self.after(prefix.len()).trimmed())
    }

    /// Splits the line at the bytes that `separates` accepts, and leaves out the empty pieces.
    pub fn words(self, separates: fn(&u8) -> bool) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut at = self.at;
        let pieces = self.bytes.split(separates).map(move |bytes| {
            let word = Line { at, bytes };
            at = word.end() + 1;
            word
        });
        pieces.filter(|word| !word.is_empty())
    }

    /// Reads the whole line as a number.
    pub fn parse<N: FromStr>(self) -> Option<N> {
        str::from_utf8(self.bytes).ok()?.parse().ok()
    }
}

/// An iterator over lines that end in LF, CRLF or CR, or in the CR CR LF of a file that was converted twice.
#[derive(Clone)]
pub struct Lines<'a> {
    /// The text that has not been split yet.
    rest: Line<'a>,
}

impl<'a> Lines<'a> {
    /// The lines of `text` from the offset `at` on.
    pub(super) fn new(text: &'a [u8], at: usize) -> Lines<'a> {
        Lines { rest: Line { at, bytes: &text[at..] } }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let rest = self.rest;
        if rest.is_empty() {
            return None;
        }
        let len = memchr::memchr2(b'\n', b'\r', rest.bytes).unwrap_or(rest.len());
        let line_end_len = match rest.bytes[len..] {
            [] => 0,
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        self.rest = rest.after(len + line_end_len);
        Some(rest.before(len))
    }
}

/// Counts the line ends that [`Lines`] would find in `text`, faster than by splitting it.
pub(super) fn count_line_ends(text: &[u8]) -> usize {
    let mut count = memchr::memchr_iter(b'\n', text).count();
    for at in memchr::memchr_iter(b'\r', text) {
        let belongs_to_a_line_feed = matches!(text[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]);
        if !belongs_to_a_line_feed {
            count += 1;
        }
    }
    count
}

/// Whether `byte` is the second, third or fourth byte of a character in UTF-8.
pub fn is_continuation_byte(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}
