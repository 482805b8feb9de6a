//! From the bytes of a file to its text: gzip, byte-order marks and UTF-16.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result, refuse};
use crate::system::memory;

/// Reads to the end, and stops early if memory wouldn't hold the text and a grid made from it.
pub fn read_all(mut source: impl Read, expected_len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut step = expected_len.saturating_add(1).max(64 << 10);
    loop {
        let needed = bytes.len() as u128 + 2 * step as u128;
        memory::check("its text", needed, needed)?;
        bytes.try_reserve_exact(step).map_err(|_| Error::Failed("out of memory for its text".into()))?;
        match source.by_ref().take(step as u64).read_to_end(&mut bytes) {
            Ok(read) if read < step => return Ok(bytes),
            Ok(_) => step = bytes.len() / 2,
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                refuse!("the gzip data is cut short")
            }
            Err(error) => refuse!("can't read it: {error}"),
        }
        // This also ends the reading of /dev/zero, and of a gzip file that is all zeros.
        if bytes.starts_with(&[0; 8]) {
            return Ok(bytes);
        }
    }
}

/// Unpacks `bytes` if they are gzip, whatever the file is called.
pub fn unpack(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if bytes.starts_with(&[0x1f, 0x8b]) { read_all(MultiGzDecoder::new(&bytes[..]), 0) } else { Ok(bytes) }
}

pub fn to_utf8(mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    let (mark, unit): (usize, fn([u8; 2]) -> u16) = match bytes[..] {
        [0xef, 0xbb, 0xbf, ..] => {
            bytes.drain(..3);
            return Ok(bytes);
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => refuse!("it is UTF-32\nhelp: save it as UTF-8"),
        [0xff, 0xfe, ..] => (2, u16::from_le_bytes),
        [0xfe, 0xff, ..] => (2, u16::from_be_bytes),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => (0, u16::from_le_bytes),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => (0, u16::from_be_bytes),
        _ => return Ok(bytes),
    };
    let (units, odd_byte) = bytes[mark..].as_chunks();
    match char::decode_utf16(units.iter().copied().map(unit)).collect::<std::result::Result<String, _>>() {
        Ok(text) if odd_byte.is_empty() => Ok(text.into_bytes()),
        _ => refuse!("it starts as UTF-16, but is damaged or cut short\nhelp: save it again, as UTF-8"),
    }
}
