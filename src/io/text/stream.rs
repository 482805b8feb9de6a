//! Reads a text once, from start to end, through a window of whole lines.
//!
//! The buffer is always filled completely. So what the window shows depends on the bytes alone, and not
//! on the pieces in which a pipe hands them over.

use std::io::{self, Read};

use sim_model::{Error, Result, memory};
use xxhash_rust::xxh3::Xxh3;

use super::diagnostic::Text;
use super::encoding::unreadable;
use super::line::{Line, count_line_ends};
use super::window::TextWindow;

/// A buffer of this size stays in the second-level cache. It grows only if more must be seen at once.
const FIRST_BUFFER_LEN: usize = 256 << 10;

/// A text that is being read.
pub struct Stream<'a> {
    /// The name by which the user knows the file.
    pub name: &'a str,
    /// Where further text comes from. It is `None` once the end has been reached.
    source: Option<Box<dyn Read + 'a>>,
    buffer: Vec<u8>,
    /// How many bytes of the buffer hold text.
    filled: usize,
    /// How many lines have been dropped from the buffer.
    lines_above: usize,
    hash: Xxh3,
}

impl<'a> Stream<'a> {
    /// Reads the first window of `source`.
    pub fn new(name: &'a str, source: Box<dyn Read + 'a>) -> Result<Stream<'a>> {
        let mut stream = Stream {
            name,
            source: Some(source),
            buffer: vec![0; FIRST_BUFFER_LEN],
            filled: 0,
            lines_above: 0,
            hash: Xxh3::new(),
        };
        stream.read_more()?;
        // No text starts with zeros. This ends the reading of /dev/zero, and of a gzip file of zeros.
        if stream.buffer.starts_with(&[0; 8]) {
            stream.source = None;
        }
        Ok(stream)
    }

    /// Everything in the buffer. It may end within a line.
    pub fn buffered(&self) -> TextWindow<'_> {
        let text = Text { name: self.name, bytes: &self.buffer[..self.filled] };
        TextWindow { text, lines_above: self.lines_above, is_last: self.is_at_end() }
    }

    /// The buffer up to its last whole line that isn't blank, or all of it at the end of the file.
    pub fn window(&self) -> TextWindow<'_> {
        let mut window = self.buffered();
        if !window.is_last {
            let end = memchr::memrchr2(b'\n', b'\r', window.bytes).unwrap_or(0);
            window.text.bytes = window.text.bytes[..end].trim_ascii_end();
        }
        window
    }

    /// Reads on until the window has this many `lines` that aren't blank, or the file ends.
    pub fn look_ahead(&mut self, lines: usize) -> Result<()> {
        while !self.is_at_end() && self.window().filled_lines(0).take(lines).count() < lines {
            self.read_more()?;
        }
        Ok(())
    }

    /// Calls `visit(window, line, blanks)` for each line that isn't blank, from the offset `start` to the
    /// end of the file.
    ///
    /// The `line` is trimmed, and `blanks` counts the blank lines between it and the previous line. That
    /// previous line is still in the window, and the last line stays there when this returns.
    pub fn each_line(
        &mut self,
        start: usize,
        mut visit: impl FnMut(TextWindow, Line, usize) -> Result<()>,
    ) -> Result<()> {
        self.each_unread_line(start, |window, line, blanks| {
            visit(window, line, blanks)?;
            Ok(line.end())
        })
    }

    /// As [`each_line`](Self::each_line), but `visit` may also read the lines below its own in the window. It
    /// returns the offset at which the last line that it has read ends.
    pub fn each_unread_line(
        &mut self,
        mut start: usize,
        mut visit: impl FnMut(TextWindow, Line, usize) -> Result<usize>,
    ) -> Result<()> {
        let mut has_visited_a_line = false;
        loop {
            let window = self.window();
            let mut lines = window.lines_from(start.min(window.bytes.len()));
            if has_visited_a_line {
                // Skip the line that was kept from the previous window.
                lines.next();
            }
            let mut blanks = 0;
            while let Some(line) = lines.next().map(Line::trimmed) {
                if !line.is_empty() {
                    let read_up_to = visit(window, line, blanks)?;
                    if read_up_to > line.end() {
                        lines = window.lines_from(read_up_to);
                        // Skip what is left of the last line that was read.
                        lines.next();
                    }
                    has_visited_a_line = true;
                    blanks = 0;
                } else if has_visited_a_line {
                    blanks += 1;
                }
            }
            if window.is_last {
                return Ok(());
            }
            if has_visited_a_line {
                self.drop_all_but_last_line();
                start = 0;
            }
            self.read_more()?;
        }
    }

    /// Calls `visit` with the bytes from the offset `start` to the end of the file, a buffer at a time.
    pub fn each_piece(&mut self, mut start: usize, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        loop {
            visit(&self.buffer[start..self.filled])?;
            if self.is_at_end() {
                return Ok(());
            }
            start = 0;
            self.filled = 0;
            self.read_more()?;
        }
    }

    /// Reads the whole text into memory. None of it may have been visited before.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        while !self.is_at_end() {
            self.read_more()?;
        }
        self.buffer.truncate(self.filled);
        Ok(self.buffer)
    }

    /// The XXH3-128 hash of all that has been read.
    pub fn fingerprint(&self) -> u128 {
        self.hash.digest128()
    }

    fn is_at_end(&self) -> bool {
        self.source.is_none()
    }

    /// Moves the window's last line, and what follows it, to the start of the buffer.
    fn drop_all_but_last_line(&mut self) {
        let window = self.window();
        let last_line_start = window.line_start(window.bytes.len());
        self.lines_above += count_line_ends(&window.bytes[..last_line_start]);
        self.buffer.copy_within(last_line_start..self.filled, 0);
        self.filled -= last_line_start;
    }

    fn read_more(&mut self) -> Result<()> {
        self.make_room().map_err(|error| error.about(self.name))?;
        self.fill_buffer().map_err(|cause| unreadable(cause).about(self.name))
    }

    /// Grows the buffer, if need be, so that at least a third of it is free.
    fn make_room(&mut self) -> Result<()> {
        let growth = (self.filled + self.filled / 2).saturating_sub(self.buffer.len());
        // The cells in that text will need as much room again.
        let needed = 2 * growth as u128;
        memory::check("its text", needed, needed)?;
        self.buffer.try_reserve_exact(growth).map_err(|_| Error::failed("out of memory for its text"))?;
        self.buffer.resize(self.buffer.len() + growth, 0);
        Ok(())
    }

    /// Reads until the buffer is full or the source ends.
    fn fill_buffer(&mut self) -> io::Result<()> {
        while self.filled < self.buffer.len() {
            let Some(source) = &mut self.source else { break };
            let free = &mut self.buffer[self.filled..];
            match source.read(free) {
                Ok(0) => self.source = None,
                Ok(len) => {
                    self.hash.update(&free[..len]);
                    self.filled += len;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
