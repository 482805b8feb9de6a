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

pub struct FolderLock {
    folder: PathBuf,
    /// NFS passes a lock on to its server only for a file that is open for writing, and never for a folder.
    /// The file stays afterwards: removing it would let two runs lock two files of one name.
    _file: File,
    /// The first line of the record for as long as this run writes it.
    signature: String,
}

impl FolderLock {
    /// Refuses a folder that another run has locked.
    pub fn take(folder: &Path) -> io::Result<FolderLock> {
        let path = folder.join(LOCK_NAME);
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        // Whoever may write in the folder must be able to lock it later. Only the file's owner can say so.
        let _ = file
            .set_permissions(PermissionsExt::from_mode(fs::metadata(folder)?.permissions().mode() & 0o666));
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
        self.own_record().map(drop)
    }

    /// As `check`, and returns the record to add lines to. Opened anew, it might be the other run's by then.
    pub fn own_record(&self) -> Result<File> {
        let path = self.folder.join(RECORD_NAME);
        let mut first_line = String::new();
        let read = File::options().read(true).append(true).open(&path).and_then(|record| {
            BufReader::new(&record).read_line(&mut first_line)?;
            Ok(record)
        });
        match read {
            Ok(record) if first_line == self.signature => Ok(record),
            // NFS calls a file stale when another machine has replaced it.
            Err(error) if error.kind() != io::ErrorKind::StaleNetworkFileHandle => {
                Err(Error::reading(path_name(&path), error).midway())
            }
            _ => {
                let taken =
                    format!("another run has taken over the snapshots in {}", path_name(&self.folder));
                Err(Error::failed(taken).with_help(OWN_FOLDER))
            }
        }
    }
}
