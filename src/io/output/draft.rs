//! A file that appears whole or not at all: it is written in its folder, and then renamed into place.
//!
//! A draft goes without a name for as long as it can, so that not even SIGKILL leaves it behind. Where
//! the file system can't name such a file afterwards, as on NFS, a nameless one holds its room on the
//! disk during the run, and a hidden one takes over when the writing starts.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sim_model::Cancel;
use sim_os::system;

use super::access::copy_access;
use super::close::{close, confirm_writes};
use super::destination::folder_of;
use super::finished::{Contents, FinishedFile};
use super::hidden::HiddenName;

pub struct Draft {
    pub file: File,
    pub destination: PathBuf,
    pub replaces: Option<Metadata>,
    can_be_named: bool,
    reserved: u64,
    hidden_name: Option<HiddenName>,
    cancel: Cancel,
}

/// The file that a draft replaces may be private, so until the end only its owner can read such a draft.
fn first_mode(replaces: &Option<Metadata>) -> u32 {
    if replaces.is_some() { 0o600 } else { 0o666 }
}

/// In a sticky folder such as /tmp, `user` may be able to write another's file, and yet not to replace it.
/// Better to hear that before the run than after it.
fn check_sticky(folder: &Metadata, old: &Metadata, user: u32) -> io::Result<()> {
    const STICKY: u32 = 0o1000;
    const SUPERUSER: u32 = 0;
    if folder.mode() & STICKY != 0 && ![SUPERUSER, old.uid(), folder.uid()].contains(&user) {
        let cause = "it is another user's, in a folder where only its owner may replace it";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    }
    Ok(())
}

impl Draft {
    pub fn create(destination: PathBuf, replaces: Option<Metadata>, cancel: &Cancel) -> io::Result<Draft> {
        if replaces.is_some() {
            // Renaming would replace even a file that its owner has protected.
            nix::unistd::access(&destination, nix::unistd::AccessFlags::W_OK)?;
        }
        let folder = folder_of(&destination);
        let (file, can_be_named) = match system::nameless_file(folder, first_mode(&replaces)) {
            Ok(file) => (file, true),
            Err(_) => (HiddenName::create_file(folder, first_mode(&replaces), cancel)?.0, false),
        };
        if let Some(old) = &replaces {
            check_sticky(&folder.metadata()?, old, file.metadata()?.uid())?;
        }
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
        Ok(&self.hidden_name.insert(name).path)
    }

    fn new_name(&mut self) -> io::Result<HiddenName> {
        let folder = folder_of(&self.destination);
        if self.can_be_named {
            return Ok(
                HiddenName::create(folder, &self.cancel, |path| system::give_name(&self.file, path))?.1
            );
        }
        // NFS frees a closed file's room only a little later, and the disk may not have it twice.
        self.file.set_len(0)?;
        let (file, name) = HiddenName::create_file(folder, first_mode(&self.replaces), &self.cancel)?;
        self.file = file;
        let len = std::mem::take(&mut self.reserved);
        self.reserve(len).map(|()| name)
    }

    /// What has been written, by whichever machine.
    pub fn read_back(&self) -> io::Result<File> {
        self.hidden_name.as_ref().map_or_else(|| self.file.try_clone(), |name| File::open(&name.path))
    }

    /// Does all that can fail, short of giving the file its name. With `must_sync`, it reaches the disk.
    pub fn finish(mut self, must_sync: bool) -> io::Result<FinishedFile> {
        self.begin()?;
        if let Some(old) = &self.replaces {
            copy_access(&self.destination, old, &self.file)?;
        }
        if must_sync {
            system::sync(&self.file)?;
        }
        let contents = match self.hidden_name {
            Some(name) => close(self.file).map(|()| Contents::Hidden(name))?,
            None => confirm_writes(&self.file).map(|()| Contents::Nameless(self.file))?,
        };
        Ok(FinishedFile { contents, destination: self.destination, must_sync, cancel: self.cancel })
    }
}
