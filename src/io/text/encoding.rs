//! Turns the bytes of a file into UTF-8 text. This undoes gzip, byte-order marks and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use sim_model::{Error, Result, refuse};

/// Every gzip file starts with these two bytes.
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const GZIP_BUFFER_LEN: usize = 64 << 10;
/// This many bytes at the start of a file tell how it is encoded.
const PEEKED_LEN: usize = 4;

/// The error for a failed read. Only the gzip decoder reports an unexpected end of file.
pub(super) fn unreadable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::refused("the gzip data is cut short"),
        _ => Error::reading("it", cause),
    }
}

/// Returns the first bytes of `source`, and a reader that still gives all of it.
fn peek<'a>(mut source: impl Read + 'a) -> Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    source.by_ref().take(PEEKED_LEN as u64).read_to_end(&mut start).map_err(unreadable)?;
    let start_again = Cursor::new(start.clone());
    if start.len() < PEEKED_LEN {
        // The source has ended. If we read on, a terminal would wait for a second end of file.
        return Ok((start, Box::new(start_again)));
    }
    Ok((start, Box::new(start_again.chain(source))))
}

/// Decompresses `source` if it is gzip-compressed, whatever the file is called.
pub(crate) fn decompressed<'a>(source: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let (start, source) = peek(source)?;
    if !start.starts_with(&GZIP_MAGIC) {
        return Ok(source);
    }
    let first_member = GzDecoder::new(BufReader::with_capacity(GZIP_BUFFER_LEN, source));
    Ok(Box::new(GzipMembers { current: Some(first_member) }))
}

/// Reads a gzip file that may have several *members*, as `cat a.gz b.gz` makes one.
struct GzipMembers<R> {
    /// It is `None` after the last member.
    current: Option<GzDecoder<R>>,
}

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.current.take() {
            let outcome = member.read(into);
            let has_member_ended = matches!(outcome, Ok(0)) && !into.is_empty();
            if !has_member_ended {
                self.current = Some(member);
                return outcome;
            }
            self.current = next_member(member.into_inner())?;
        }
        Ok(0)
    }
}

/// Skips the padding after a member, and starts the next one if there is one. Tapes pad with zeros, and
/// editors add a newline.
fn next_member<R: BufRead>(mut rest: R) -> io::Result<Option<GzDecoder<R>>> {
    while let Some(&byte) = rest.fill_buf()?.first() {
        let is_padding = byte == 0 || byte.is_ascii_whitespace();
        if !is_padding {
            return Ok(Some(GzDecoder::new(rest)));
        }
        rest.consume(1);
    }
    Ok(None)
}

/// Gives `source` in UTF-8, without a byte-order mark.
pub(crate) fn decoded<'a>(source: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let (start, source) = peek(source)?;
    // UTF-16 shows by its byte-order mark, or else by two ASCII characters that each come with a zero.
    let utf16 = match start[..] {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => refuse!("it is UTF-32"; help: "save it as UTF-8"),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    let text =
        DecodeReaderBytesBuilder::new().encoding(utf16).utf8_passthru(true).strip_bom(true).build(source);
    if utf16.is_some() { Ok(Box::new(CheckedUtf16 { decoder: text })) } else { Ok(Box::new(text)) }
}

/// Refuses damaged UTF-16, which the decoder would silently turn into the replacement character U+FFFD.
struct CheckedUtf16<R> {
    decoder: R,
}

impl<R: Read> Read for CheckedUtf16<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.decoder.read(into)?;
        if memchr::memmem::find(&into[..len], "\u{fffd}".as_bytes()).is_some() {
            let damaged = Error::refused("it starts as UTF-16, but is damaged or cut short");
            return Err(damaged.with_help("save it again, as UTF-8").into());
        }
        Ok(len)
    }
}

/// Converts a whole file that is in memory to UTF-8, without a byte-order mark.
pub fn to_utf8(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(2 * bytes.len());
    decoded(&bytes[..])?.read_to_end(&mut text).map_err(unreadable)?;
    Ok(text)
}
