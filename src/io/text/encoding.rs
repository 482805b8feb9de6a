//! From the bytes of a file to its text: gzip, byte-order marks and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use sim_model::{Error, Result, refuse};

type Bytes<'a> = Box<dyn Read + 'a>;

pub fn unreadable(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::refused("the gzip data is cut short"),
        _ => Error::reading("it", cause),
    }
}

/// The first four bytes of `source`, and all of it.
fn peek<'a>(mut source: impl Read + 'a) -> Result<(Vec<u8>, Bytes<'a>)> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start).map_err(unreadable)?;
    // A terminal would wait for a second end of file.
    let rest = source.take(if start.len() < 4 { 0 } else { u64::MAX });
    Ok((start.clone(), Box::new(Cursor::new(start).chain(rest))))
}

/// Unpacks `source` if it is gzip, whatever the file is called.
pub fn unpacked<'a>(source: impl Read + 'a) -> Result<Bytes<'a>> {
    let (start, source) = peek(source)?;
    if !start.starts_with(&[0x1f, 0x8b]) {
        return Ok(source);
    }
    Ok(Box::new(Members(Some(GzDecoder::new(BufReader::with_capacity(64 << 10, source))))))
}

/// Gzip members, one after another. Tapes pad them with zeros, and editors add a newline.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let len = member.read(into);
            if into.is_empty() || !matches!(len, Ok(0)) {
                self.0 = Some(member);
                return len;
            }
            let mut rest = member.into_inner();
            while let Some(&byte) = rest.fill_buf()?.first() {
                if byte != 0 && !byte.is_ascii_whitespace() {
                    self.0 = Some(GzDecoder::new(rest));
                    break;
                }
                rest.consume(1);
            }
        }
        Ok(0)
    }
}

/// `source` in UTF-8, without a byte-order mark.
pub fn decoded<'a>(source: impl Read + 'a) -> Result<Bytes<'a>> {
    let (start, source) = peek(source)?;
    let wide = match start[..] {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => refuse!("it is UTF-32"; help: "save it as UTF-8"),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    let text =
        DecodeReaderBytesBuilder::new().encoding(wide).utf8_passthru(true).strip_bom(true).build(source);
    Ok(if wide.is_some() { Box::new(Undamaged(text)) } else { Box::new(text) })
}

/// Refuses the character that the decoder puts in place of what isn't UTF-16.
struct Undamaged<R>(R);

impl<R: Read> Read for Undamaged<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(into)?;
        if memchr::memmem::find(&into[..len], "\u{fffd}".as_bytes()).is_some() {
            let damaged = Error::refused("it starts as UTF-16, but is damaged or cut short");
            return Err(damaged.with_help("save it again, as UTF-8").into());
        }
        Ok(len)
    }
}

pub fn to_utf8(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(2 * bytes.len());
    decoded(&bytes[..])?.read_to_end(&mut text).map_err(unreadable)?;
    Ok(text)
}
