//! A checksum, by which a file's contents can be recognised later.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use xxhash_rust::xxh3::Xxh3;

const BUFFER_BYTES: usize = 64 << 10;

/// Computes the XXH3-128 hash of the whole of a regular file. It leaves the file's position alone.
pub fn checksum(file: &File) -> io::Result<u128> {
    let mut hash = Xxh3::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut offset = 0;
    loop {
        let len = file.read_at(&mut buffer, offset)?;
        if len == 0 {
            return Ok(hash.digest128());
        }
        hash.update(&buffer[..len]);
        offset += len as u64;
    }
}
