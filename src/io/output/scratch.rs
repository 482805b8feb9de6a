//! Scratch files, which needn't appear whole or not at all.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::draft::close;

/// Writes `contents` straight to `path`. Unlike `fs::write`, it reports an error that shows only on closing.
pub fn write_file(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let mut file = File::create(path)?;
    io::copy(&mut contents, &mut file)?;
    close(file)
}
