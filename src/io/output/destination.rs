//! What an output's path leads to, once its symbolic links have been followed.

use std::fs::{self, Metadata};
use std::io;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};

use nix::libc::STDOUT_FILENO;
use sim_os::system;

/// Linux gives up after this many links in a row, and so do we.
const MOST_LINKS: usize = 40;

/// The three kinds of thing that an output can be written to.
pub enum Destination {
    /// A regular file, which may not exist yet.
    RegularFile {
        /// Its absolute path, without links.
        real_path: PathBuf,
        /// The file that is there now.
        older_file: Option<Metadata>,
    },
    /// One of this process's descriptors, as `-`, `/dev/stderr` or `/dev/fd/3`. Opening that path would
    /// start the file anew, and lose what `>>` was meant to keep.
    Descriptor(RawFd),
    /// A FIFO, a device or the like, which renaming would replace.
    Special,
}

impl Destination {
    /// Finds out what `path` leads to.
    pub fn of(path: &Path) -> io::Result<Destination> {
        if path == Path::new("-") {
            return Ok(Destination::Descriptor(STDOUT_FILENO));
        }
        // We follow one link at a time, as any of them may stand for a descriptor, and the last may dangle.
        let mut target = path.to_owned();
        for _ in 0..MOST_LINKS {
            if let Some(number) = own_descriptor(&target) {
                return Ok(Destination::Descriptor(number));
            }
            let Ok(next) = fs::read_link(&target) else { break };
            if system::is_descriptor_link(&target) {
                return Ok(Destination::Special);
            }
            target = folder_of(&target).join(next);
        }

        let older_file = match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => Some(metadata),
            Ok(_) => return Ok(Destination::Special),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Ok(Destination::RegularFile { real_path: real_path(&target)?, older_file })
    }
}

/// The folder that holds `path`. For a bare name, that is `.`.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Makes the path of a file absolute. Its folder must exist, but the file needn't.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let ends_in_slash = path.as_os_str().as_encoded_bytes().ends_with(b"/");
    match path.file_name() {
        Some(name) if !ends_in_slash => Ok(folder_of(path).canonicalize()?.join(name)),
        _ => Err(io::ErrorKind::IsADirectory.into()),
    }
}

/// The number in a path such as `/dev/fd/3` or `/proc/self/fd/3`.
fn own_descriptor(path: &Path) -> Option<RawFd> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = folder_of(path).canonicalize().ok()?;
    let descriptor_folder = Path::new("/dev/fd").canonicalize().ok()?;
    if folder == descriptor_folder { Some(number) } else { None }
}
