//! A text that is read once, through a window of whole lines.
//!
//! The window is always filled to the brim, so what it shows depends on the bytes alone, and not on
//! the pieces in which a pipe hands them over.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::Deref;

use sim_model::{Error, Result, memory};
use xxhash_rust::xxh3::Xxh3;

use super::diagnostic::{Line, Place, Text};
use super::encoding::unreadable;

/// It stays in the second-level cache.
const PIECE: usize = 256 << 10;

/// Some lines of a text. Its errors count lines from the start of the whole.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    text: Text<'a>,
    lines_above: usize,
    /// Whether the text ends here.
    pub is_last: bool,
}

impl<'a> Deref for Window<'a> {
    type Target = Text<'a>;

    fn deref(&self) -> &Text<'a> {
        &self.text
    }
}

impl<'a> Window<'a> {
    /// The first lines of a text.
    pub fn first(text: Text<'a>, is_last: bool) -> Window<'a> {
        Window { text, lines_above: 0, is_last }
    }

    pub fn locate(self, at: usize) -> Place {
        let mut place = self.text.locate(at);
        place.0.line += self.lines_above;
        place
    }

    pub fn error(self, at: usize, problem: impl Display, remedy: impl Display) -> Error {
        self.locate(at).refusal(self.name, problem, remedy)
    }
}

pub struct Stream<'a> {
    pub name: &'a str,
    /// `None` at its end.
    source: Option<Box<dyn Read + 'a>>,
    buffer: Vec<u8>,
    /// How much of the buffer holds text.
    len: usize,
    lines_above: usize,
    hash: Xxh3,
}

impl<'a> Stream<'a> {
    pub fn new(name: &'a str, source: Box<dyn Read + 'a>) -> Result<Stream<'a>> {
        let (source, buffer) = (Some(source), vec![0; PIECE]);
        let mut stream = Stream { name, source, buffer, len: 0, lines_above: 0, hash: Xxh3::new() };
        stream.read_more()?;
        // No text starts so. This ends the reading of /dev/zero, and of a gzip file that is all zeros.
        stream.source.take_if(|_| stream.buffer.starts_with(&[0; 8]));
        Ok(stream)
    }

    /// All that has been read and not yet passed, which may end within a line.
    pub fn buffered(&self) -> Window<'_> {
        let text = Text { name: self.name, bytes: &self.buffer[..self.len] };
        Window { text, lines_above: self.lines_above, is_last: self.source.is_none() }
    }

    /// The same, up to the last whole line that isn't blank.
    pub fn window(&self) -> Window<'_> {
        let mut window = self.buffered();
        if !window.is_last {
            let end = memchr::memrchr2(b'\n', b'\r', window.bytes).unwrap_or(0);
            window.text.bytes = window.text.bytes[..end].trim_ascii_end();
        }
        window
    }

    /// Reads on until the window has so many lines that aren't blank, or all that there are.
    pub fn look_ahead(&mut self, lines: usize) -> Result<()> {
        while self.source.is_some() && self.window().filled_lines(0).take(lines).count() < lines {
            self.read_more()?;
        }
        Ok(())
    }

    /// Shows `visit` each line from `start` to the end that isn't blank, trimmed, with the number of
    /// blank lines since the one before. That one is still in the window, as the last is afterwards.
    pub fn each_line(
        &mut self,
        mut start: usize,
        mut visit: impl FnMut(Window, Line, usize) -> Result<()>,
    ) -> Result<()> {
        let mut passed = 0;
        loop {
            let (window, mut blanks) = (self.window(), (passed > 0).then_some(0));
            for line in window.lines_from(start.min(window.bytes.len())).skip(passed).map(Line::trimmed) {
                if line.bytes.is_empty() {
                    blanks = blanks.map(|blanks| blanks + 1);
                } else {
                    visit(window, line, blanks.replace(0).unwrap_or(0))?;
                }
            }
            if window.is_last {
                return Ok(());
            }
            if blanks.is_some() {
                let last_line = memchr::memrchr2(b'\n', b'\r', window.bytes).map_or(0, |end| end + 1);
                self.lines_above += line_ends(&window.bytes[..last_line]);
                self.buffer.copy_within(last_line..self.len, 0);
                (self.len, start, passed) = (self.len - last_line, 0, 1);
            }
            self.read_more()?;
        }
    }

    /// Shows `visit` the bytes from `start` to the end, in pieces.
    pub fn each_piece(&mut self, mut start: usize, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        loop {
            visit(&self.buffer[start..self.len])?;
            if self.source.is_none() {
                return Ok(());
            }
            (start, self.len) = (0, 0);
            self.read_more()?;
        }
    }

    /// The whole text, if none of it has been passed.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        while self.source.is_some() {
            self.read_more()?;
        }
        self.buffer.truncate(self.len);
        Ok(self.buffer)
    }

    /// XXH3-128 of all that has been read.
    pub fn fingerprint(&self) -> u128 {
        self.hash.digest128()
    }

    fn read_more(&mut self) -> Result<()> {
        self.fill().map_err(|error| error.about(self.name))
    }

    fn fill(&mut self) -> Result<()> {
        let more = (self.len + self.len / 2).saturating_sub(self.buffer.len());
        // Its cells will need room too.
        memory::check("its text", 2 * more as u128, 2 * more as u128)?;
        self.buffer.try_reserve_exact(more).map_err(|_| Error::failed("out of memory for its text"))?;
        self.buffer.resize(self.buffer.len() + more, 0);
        while let Some(source) = self.source.as_mut().filter(|_| self.len < self.buffer.len()) {
            match source.read(&mut self.buffer[self.len..]) {
                Ok(0) => self.source = None,
                Ok(len) => {
                    self.hash.update(&self.buffer[self.len..][..len]);
                    self.len += len;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(error)),
            }
        }
        Ok(())
    }
}

/// How many lines end in `bytes`, as [`Text::lines_from`] parts them.
fn line_ends(bytes: &[u8]) -> usize {
    let is_alone = |&at: &usize| !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]);
    memchr::memchr_iter(b'\n', bytes).count() + memchr::memchr_iter(b'\r', bytes).filter(is_alone).count()
}
