//! Closing a file in a way that tells whether it was written.
//!
//! A network file system takes writes into its cache, and reports a full disk or a quota only when the file
//! is closed. Dropping a `File` ignores that report.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::Path;

pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// For a file that must stay open. Linux reports as much when any duplicate of it is closed.
pub fn confirm_writes(file: impl AsFd) -> io::Result<()> {
    close(file.as_fd().try_clone_to_owned()?.into())
}

/// Writes a scratch file, which needn't appear whole or not at all.
pub fn write_file(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let mut file = File::create(path)?;
    io::copy(&mut contents, &mut file)?;
    close(file)
}
