//! A *draft* is the temporary file in which an output is written. When it is whole, it takes the output's name.
//!
//! A draft stays unnamed for as long as it can, so that not even SIGKILL leaves it behind:
//!
//! ```text
//! create --> write --> close --> link as out.txt                       if there is no out.txt yet
//!                            \-> link as .sim-*.tmp --> rename to out.txt       to replace an older one
//! ```
//!
//! Some file systems, such as NFS, can't name an unnamed file afterwards. There an unnamed one only holds the
//! room on the disk during the run, and a file with a [`HiddenName`] takes over when the writing starts.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use sim_model::wording::path_name;
use sim_model::{Cancel, CleanUp};
use sim_os::system;
use tempfile::TempPath;

use super::access::{self, OWNER_ONLY};
use super::destination::folder_of;

/// A draft that is being written.
pub struct Draft {
    file: File,
    /// The path that it will get.
    pub destination: PathBuf,
    /// The file that was at that path when the draft was created.
    pub older_file: Option<Metadata>,
    /// Whether the file system can give an unnamed file a name.
    can_be_linked: bool,
    hidden_name: Option<HiddenName>,
    reserved_bytes: u64,
    cancel: Cancel,
}

/// Whether an output must survive a power cut.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// The system writes it to the disk when it likes, as it does for `cp`.
    Cached,
    /// It reaches the disk before it takes its name.
    Synced,
}

impl Draft {
    /// Creates an unnamed temporary file. It lies in the destination's folder, as a rename can't cross disks.
    pub fn create(destination: PathBuf, older_file: Option<Metadata>, cancel: &Cancel) -> io::Result<Draft> {
        if older_file.is_some() {
            access::check_writable(&destination)?;
        }
        let folder = folder_of(&destination);
        let mode = initial_mode(older_file.as_ref());
        let (file, can_be_linked) = match system::unnamed_file(folder, mode) {
            Ok(file) => (file, true),
            Err(_) => {
                let (file, name) = HiddenName::create_file(folder, mode, cancel)?;
                // The name goes, and the open file stays.
                drop(name);
                (file, false)
            }
        };
        if let Some(older_file) = &older_file {
            access::check_replaceable(folder, older_file, &file)?;
        }
        let cancel = cancel.clone();
        Ok(Draft {
            file,
            destination,
            older_file,
            can_be_linked,
            hidden_name: None,
            reserved_bytes: 0,
            cancel,
        })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Sets `len` bytes aside, so that a disk too small for them shows at once.
    pub fn reserve(&mut self, len: u64) -> io::Result<()> {
        if len > self.reserved_bytes {
            system::reserve(&self.file, len)?;
            self.reserved_bytes = len;
        }
        Ok(())
    }

    /// Returns the file to write into.
    pub fn begin_writing(&mut self) -> io::Result<&File> {
        if !self.can_be_linked && self.hidden_name.is_none() {
            self.move_to_hidden_file()?;
        }
        Ok(&self.file)
    }

    /// Returns a second descriptor of the file, for the workers, and a path to it if they need one.
    pub fn share(&mut self, needs_path: bool) -> io::Result<(File, Option<PathBuf>)> {
        self.begin_writing()?;
        let path = if needs_path { Some(self.hidden_path()?) } else { None };
        Ok((self.file.try_clone()?, path))
    }

    /// Does all that can fail, short of giving the file its name.
    pub fn finish(mut self, durability: Durability) -> io::Result<FinishedDraft> {
        // An output into which nothing was written still needs a file that can be named.
        self.begin_writing()?;
        if let Some(older_file) = &self.older_file {
            access::copy_access(&self.destination, older_file, &self.file)?;
        }
        if durability == Durability::Synced {
            system::sync(&self.file)?;
        }
        let handle = match self.hidden_name {
            Some(name) => {
                close(self.file)?;
                DraftHandle::Hidden(name)
            }
            None => {
                // An unnamed file would vanish with its last descriptor, so we close a duplicate.
                confirm_writes(&self.file)?;
                DraftHandle::Unnamed(self.file)
            }
        };
        Ok(FinishedDraft { handle, destination: self.destination, durability, cancel: self.cancel })
    }

    /// Opens what has been written. Opening it by name also shows what other machines wrote.
    pub fn read_back(&self) -> io::Result<File> {
        match &self.hidden_name {
            Some(name) => File::open(&name.path),
            None => self.file.try_clone(),
        }
    }

    /// A path by which a process on another machine can open the draft.
    fn hidden_path(&mut self) -> io::Result<PathBuf> {
        if let Some(name) = &self.hidden_name {
            return Ok(name.path.to_path_buf());
        }
        let name = HiddenName::link(&self.file, folder_of(&self.destination), &self.cancel)?;
        let path = name.path.to_path_buf();
        self.hidden_name = Some(name);
        Ok(path)
    }

    /// Replaces the file that only held the room with one that can be renamed.
    fn move_to_hidden_file(&mut self) -> io::Result<()> {
        // NFS frees a closed file's room only a little later, and the disk may not have that room twice.
        self.file.set_len(0)?;
        let mode = initial_mode(self.older_file.as_ref());
        let (file, name) = HiddenName::create_file(folder_of(&self.destination), mode, &self.cancel)?;
        self.file = file;
        let bytes_to_reserve = std::mem::take(&mut self.reserved_bytes);
        self.reserve(bytes_to_reserve)?;
        self.hidden_name = Some(name);
        Ok(())
    }
}

/// The file that a draft replaces may be private, so until the end only its owner can read such a draft.
fn initial_mode(older_file: Option<&Metadata>) -> u32 {
    /// Everybody may read and write a new file, but for what the user's umask takes away.
    const USUAL_MODE: u32 = 0o666;
    if older_file.is_some() { OWNER_ONLY } else { USUAL_MODE }
}

/// Closes `file`, and tells whether it was written.
///
/// A network file system takes writes into its cache, and reports a full disk or a quota only when the file
/// is closed. Dropping a `File` ignores that report.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// Gets the report of [`close`] for a file that must stay open. Linux gives it when any duplicate is closed.
pub fn confirm_writes(file: impl AsFd) -> io::Result<()> {
    let duplicate = file.as_fd().try_clone_to_owned()?;
    close(File::from(duplicate))
}

/// A draft that is whole, and only waits for its name.
pub struct FinishedDraft {
    handle: DraftHandle,
    pub destination: PathBuf,
    durability: Durability,
    pub cancel: Cancel,
}

/// What keeps a finished draft in existence.
enum DraftHandle {
    Unnamed(File),
    Hidden(HiddenName),
}

impl FinishedDraft {
    /// Gives the draft its name. That is atomic: a reader finds the whole older file, or the whole new one.
    pub fn publish(self) -> io::Result<()> {
        let folder = folder_of(&self.destination);
        match self.handle {
            DraftHandle::Unnamed(file) => {
                if system::give_name(&file, &self.destination).is_err() {
                    // A link can't replace an older file, but a rename can.
                    let name = HiddenName::link(&file, folder, &self.cancel)?;
                    name.rename_to(&self.destination)?;
                }
            }
            DraftHandle::Hidden(name) => name.rename_to(&self.destination)?,
        }
        // The name is kept in the folder. Some file systems can't sync a folder, and it may be unreadable.
        if self.durability == Durability::Synced
            && let Ok(folder) = File::open(folder)
        {
            let _ = system::sync(&folder);
        }
        Ok(())
    }
}

/// A name such as `.sim-a1B2c3.tmp`, which a file has for a while on its way to its place.
/// The name is removed when this is dropped, and a signal waits for that.
pub struct HiddenName {
    path: TempPath,
    /// This comes last, so that it is dropped after the name has gone.
    _clean_up: CleanUp,
}

impl HiddenName {
    /// Gives the unnamed `file` a hidden name in `folder`.
    fn link(file: &File, folder: &Path, cancel: &Cancel) -> io::Result<HiddenName> {
        let ((), name) = HiddenName::create(folder, cancel, |path| system::give_name(file, path))?;
        Ok(name)
    }

    /// Creates an empty file with this `mode`, under a hidden name in `folder`.
    pub fn create_file(folder: &Path, mode: u32, cancel: &Cancel) -> io::Result<(File, HiddenName)> {
        HiddenName::create(folder, cancel, |path| {
            File::options().read(true).write(true).create_new(true).mode(mode).open(path)
        })
    }

    /// Has `make` put a file at a random hidden path in `folder`, and at another if that one is taken.
    pub fn create<T>(
        folder: &Path,
        cancel: &Cancel,
        make: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, HiddenName)> {
        let clean_up = cancel.clean_up();
        let temporary = tempfile::Builder::new().prefix(".sim-").suffix(".tmp").make_in(folder, make)?;
        let (made, path) = temporary.into_parts();
        Ok((made, HiddenName { path, _clean_up: clean_up }))
    }

    /// Renames the file to `destination`. If that fails, the file keeps its hidden name, which the error gives.
    pub fn rename_to(self, destination: &Path) -> io::Result<()> {
        let Err(failure) = self.path.persist(destination) else { return Ok(()) };
        let cause = failure.error;
        match failure.path.keep() {
            Ok(kept) => Err(io::Error::other(format!("{cause}; the result is kept as {}", path_name(&kept)))),
            Err(_) => Err(cause),
        }
    }
}
