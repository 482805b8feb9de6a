//! On POSIX, each worker simply writes its part of the output with `pwrite`.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

pub struct SharedFile<'a> {
    file: &'a File,
}

impl SharedFile<'_> {
    pub fn new(file: &File, _is_contended: bool) -> SharedFile<'_> {
        SharedFile { file }
    }

    pub fn write_all_at(&mut self, bytes: &[u8], offset: u64) -> io::Result<()> {
        self.file.write_all_at(bytes, offset)
    }
}
