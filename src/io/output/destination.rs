//! What an output's path leads to.

use std::fs::{self, Metadata};
use std::io;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};

use sim_os::system;

pub enum Destination {
    /// A regular file, at an absolute path without links, and the file that is there now.
    File(PathBuf, Option<Metadata>),
    /// One of this process's descriptors, as `-`, `/dev/stderr` or `/dev/fd/3`. Opening that path would
    /// start the file anew, and lose what `>>` was meant to keep.
    Descriptor(RawFd),
    /// A FIFO, a device or the like, which renaming would replace.
    Other,
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Destination> {
        const MOST_LINKS: usize = 40;
        if path == Path::new("-") {
            return Ok(Destination::Descriptor(1));
        }
        let mut target = path.to_owned();
        for _ in 0..MOST_LINKS {
            if let Some(number) = own_descriptor(&target) {
                return Ok(Destination::Descriptor(number));
            }
            match fs::read_link(&target) {
                Ok(_) if system::is_descriptor_link(&target) => return Ok(Destination::Other),
                Ok(next) => target = folder_of(&target).join(next),
                Err(_) => break,
            }
        }
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            metadata => Some(metadata?),
        };
        match target.file_name().filter(|_| !target.as_os_str().as_encoded_bytes().ends_with(b"/")) {
            _ if old.as_ref().is_some_and(|old| !old.is_file()) => Ok(Destination::Other),
            Some(name) => Ok(Destination::File(folder_of(&target).canonicalize()?.join(name), old)),
            None => Err(io::ErrorKind::IsADirectory.into()),
        }
    }
}

fn own_descriptor(path: &Path) -> Option<RawFd> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    (folder_of(path).canonicalize().ok()? == Path::new("/dev/fd").canonicalize().ok()?).then_some(number)
}
