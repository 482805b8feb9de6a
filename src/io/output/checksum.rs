//! Knowing a file again.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use xxhash_rust::xxh3::Xxh3;

/// XXH3-128 of the whole of a regular file. It leaves the file's position alone.
pub fn checksum(file: &File) -> io::Result<u128> {
    let (mut hash, mut piece, mut offset) = (Xxh3::new(), vec![0; 64 << 10], 0);
    loop {
        match file.read_at(&mut piece, offset)? {
            0 => return Ok(hash.digest128()),
            len => {
                hash.update(&piece[..len]);
                offset += len as u64;
            }
        }
    }
}
