//! Keeping a snapshot folder to one run at a time, on one machine or on several.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sim_model::grid::random::fresh_seed;
use sim_model::wording::path_name;
use sim_model::{Error, Result};

use super::names::{LOCK_NAME, RECORD_NAME};

const OWN_FOLDER: &str = "give each run its own folder";

/// This run's claim to a folder. It ends when this is dropped.
pub struct FolderLock {
    folder: PathBuf,
    /// NFS passes a lock on to its server only for a file that is open for writing, and never for a folder.
    /// The file stays afterwards: removing it would let two runs lock two files of one name.
    _file: File,
    /// A comment with a random number. It is the record's first line for as long as the folder is ours.
    signature: String,
}

impl FolderLock {
    /// Refuses a folder that another run has locked.
    pub fn take(folder: &Path) -> io::Result<FolderLock> {
        let path = folder.join(LOCK_NAME);
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        // Whoever may write in the folder must be able to lock it later. This fails unless the file is ours.
        let read_and_write_bits = fs::metadata(folder)?.permissions().mode() & 0o666;
        let _ = file.set_permissions(PermissionsExt::from_mode(read_and_write_bits));
        // Any other failure means a file system without locks, which `check` is for.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let busy = format!("another run is writing its snapshots to {}", path_name(folder));
            return Err(Error::refused(busy).with_help(OWN_FOLDER).into());
        }
        let signature = format!("# Written by run {:016x}.\n", fresh_seed());
        Ok(FolderLock { folder: folder.to_owned(), _file: file, signature })
    }

    pub fn signature(&self) -> &str {
        &self.signature
    }

    /// Fails if another run has written the record since this one did. That can happen where locks don't
    /// reach other machines, as on NFS with `nolock`. The later run keeps the folder.
    pub fn check(&self) -> Result<()> {
        self.open_own_record()?;
        Ok(())
    }

    /// Like `check`, but returns the record to add lines to. If the caller opened it again, it might be the
    /// other run's by then.
    pub fn open_own_record(&self) -> Result<File> {
        let path = self.folder.join(RECORD_NAME);
        match open_with_first_line(&path) {
            Ok((record, first_line)) if first_line == self.signature => Ok(record),
            Ok(_) => Err(self.taken_over()),
            // NFS calls a file stale when another machine has replaced it.
            Err(error) if error.kind() == io::ErrorKind::StaleNetworkFileHandle => Err(self.taken_over()),
            Err(error) => Err(Error::reading(path_name(&path), error).midway()),
        }
    }

    fn taken_over(&self) -> Error {
        Error::failed(format!("another run has taken over the snapshots in {}", path_name(&self.folder)))
            .with_help(OWN_FOLDER)
    }
}

/// Opens a file for appending, and reads its first line.
fn open_with_first_line(path: &Path) -> io::Result<(File, String)> {
    let file = File::options().read(true).append(true).open(path)?;
    let mut first_line = String::new();
    BufReader::new(&file).read_line(&mut first_line)?;
    Ok((file, first_line))
}
