//! Taking a published output back, when a later output of the same run can't take its name.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sim_model::Cancel;

use super::access::{OWNER_ONLY, copy_access};
use super::destination::folder_of;
use super::draft::{HiddenName, close};

/// What was at a path before an output took it. Dropping the backup lets the older file go.
pub struct Backup {
    path: PathBuf,
    /// A second name for the older file. The error is `NotFound` if there was no such file.
    older_file: io::Result<HiddenName>,
}

impl Backup {
    /// Keeps the file at `path` by a hard link, or by a copy where the file system has no hard links.
    pub fn of(path: &Path, cancel: &Cancel) -> Backup {
        let linked = HiddenName::create(folder_of(path), cancel, |hidden| fs::hard_link(path, hidden));
        let older_file = match linked {
            Ok(((), name)) => Ok(name),
            Err(_) => hidden_copy(path, cancel),
        };
        Backup { path: path.to_owned(), older_file }
    }

    /// Puts back what was there. The run has failed already, so another failure is not reported.
    pub fn restore(self) {
        match self.older_file {
            Ok(name) => {
                let _ = name.rename_to(&self.path);
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let _ = fs::remove_file(&self.path);
            }
            // The older file couldn't be kept, and the new one is better than none.
            Err(_) => {}
        }
    }
}

/// Copies the file at `path`, with its permissions, to a hidden name beside it.
fn hidden_copy(path: &Path, cancel: &Cancel) -> io::Result<HiddenName> {
    let mut original = File::open(path)?;
    let (mut copy, name) = HiddenName::create_file(folder_of(path), OWNER_ONLY, cancel)?;
    io::copy(&mut original, &mut copy)?;
    copy_access(path, &original.metadata()?, &copy)?;
    close(copy)?;
    Ok(name)
}
