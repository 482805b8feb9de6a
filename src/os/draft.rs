//! A file that appears whole or not at all: it is written in its folder, and then renamed into place.
//!
//! A draft goes without a name for as long as it can, so that not even SIGKILL leaves it behind. Where
//! the file system can't name such a file afterwards, as on NFS, a nameless one holds its room on the
//! disk during the run, and a hidden one takes over when the writing starts.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::destination::folder_of;
use super::system;
use crate::cancel::{Cancel, CleanUp};
use crate::wording::path_name;

pub struct Draft {
    pub file: File,
    pub destination: PathBuf,
    pub replaces: Option<Metadata>,
    can_be_named: bool,
    reserved: u64,
    hidden_name: Option<(TempPath, CleanUp)>,
    cancel: Cancel,
}

impl Draft {
    pub fn create(destination: PathBuf, replaces: Option<Metadata>, cancel: &Cancel) -> io::Result<Draft> {
        if replaces.is_some() {
            // Renaming would replace even a file that its owner has protected.
            nix::unistd::access(&destination, nix::unistd::AccessFlags::W_OK)?;
        }
        let folder = folder_of(&destination);
        let (file, can_be_named) = match system::nameless_file(folder) {
            Ok(file) => (file, true),
            Err(_) => (hide(folder, cancel, |path| File::create_new(path))?.0, false),
        };
        let cancel = cancel.clone();
        Ok(Draft { file, destination, replaces, can_be_named, reserved: 0, hidden_name: None, cancel })
    }

    /// Sets `len` bytes aside, so that a disk too small for them shows at once.
    pub fn reserve(&mut self, len: u64) -> io::Result<()> {
        if len > self.reserved {
            system::reserve(&self.file, len)?;
            self.reserved = len;
        }
        Ok(())
    }

    /// Must come before any write to `file`.
    pub fn begin(&mut self) -> io::Result<()> {
        if self.can_be_named { Ok(()) } else { self.name().map(drop) }
    }

    /// A hidden name, by which a process on another machine can open it.
    pub fn name(&mut self) -> io::Result<&Path> {
        let name = self.hidden_name.take().map_or_else(|| self.new_name(), Ok)?;
        Ok(&self.hidden_name.insert(name).0)
    }

    fn new_name(&mut self) -> io::Result<(TempPath, CleanUp)> {
        let folder = folder_of(&self.destination);
        if self.can_be_named {
            self.keep_private(&self.file)?;
            return Ok(hide(folder, &self.cancel, |path| system::give_name(&self.file, path))?.1);
        }
        let (file, name) = hide(folder, &self.cancel, |path| File::create_new(path))?;
        self.keep_private(&file)?;
        self.file = file;
        let len = std::mem::take(&mut self.reserved);
        self.reserve(len).map(|()| name)
    }

    /// A draft with a name is as private as the file that it replaces.
    fn keep_private(&self, file: &File) -> io::Result<()> {
        let Some(old) = &self.replaces else { return Ok(()) };
        file.set_permissions(fs::Permissions::from_mode(old.mode() & 0o777 | 0o600))
    }

    /// What has been written, by whichever machine.
    pub fn read_back(&self) -> io::Result<File> {
        self.hidden_name.as_ref().map_or_else(|| self.file.try_clone(), |(path, _)| File::open(path))
    }

    /// With `must_sync`, the contents reach the disk before they take the name.
    pub fn publish(mut self, must_sync: bool) -> io::Result<()> {
        // A link can't replace a file, so then it takes a hidden name and a rename.
        if self.replaces.is_some() {
            self.name()?;
        }
        if let Some(old) = &self.replaces {
            // Only the superuser may give a file away, so this may well fail.
            let _ = std::os::unix::fs::fchown(&self.file, Some(old.uid()), Some(old.gid()));
            self.file.set_permissions(old.permissions())?;
        }
        if must_sync {
            self.file.sync_all()?;
        }
        if self.hidden_name.is_some() || system::give_name(&self.file, &self.destination).is_err() {
            let (path, _clean_up) = self.hidden_name.take().map_or_else(|| self.new_name(), Ok)?;
            // A file can be writable and yet not replaceable, as when it is a mount point.
            path.persist(&self.destination).map_err(|refusal| match refusal.path.keep() {
                Ok(kept) => {
                    io::Error::other(format!("{}; the result is kept as {}", refusal.error, path_name(&kept)))
                }
                Err(_) => refusal.error,
            })?;
        }
        if must_sync {
            // Some file systems can't sync a folder, and a folder may be unreadable.
            let _ = File::open(folder_of(&self.destination)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Has `make` create a file under a new hidden name in `folder`. The name goes when it is dropped.
fn hide<T>(
    folder: &Path,
    cancel: &Cancel,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, (TempPath, CleanUp))> {
    let clean_up = cancel.clean_up();
    let (made, path) =
        tempfile::Builder::new().prefix(".sim-").suffix(".tmp").make_in(folder, make)?.into_parts();
    Ok((made, (path, clean_up)))
}
