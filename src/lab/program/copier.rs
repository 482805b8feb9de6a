//! Copies the user's files so that they still work.
//!
//! A copy keeps its mode and its time. Where a copy wouldn't run, a link to the original stands in for it.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use nix::unistd::{AccessFlags, access};
use sim_model::wording::path_name;
use sim_model::{Error, ErrorKind, Result};
use walkdir::{DirEntry, WalkDir};

use crate::workdir::Workdir;

/// The size of a file, or of a folder with all that is below it.
#[derive(Clone, Copy, Default)]
pub struct TreeSize {
    pub bytes: u64,
    /// Folders count as files too.
    pub files: usize,
}

/// Copies paths that are relative to the current folder to the same paths under `target`.
pub struct Copier<'a> {
    pub workdir: &'a Workdir,
    pub target: &'a Path,
    /// The paths that the command names.
    pub named: &'a [PathBuf],
}

impl Copier<'_> {
    /// Measures the tree at `path`. It gives up, with `None`, as soon as that is larger than `limit`.
    pub fn measure(&self, path: &Path, limit: TreeSize) -> Result<Option<TreeSize>> {
        let mut size = TreeSize::default();
        for entry in self.walk(path) {
            self.workdir.cancel.check()?;
            size.files += 1;
            if let Ok(file) = fs::metadata(entry.path()) {
                size.bytes += file.len();
            }
            if size.bytes > limit.bytes || size.files > limit.files {
                return Ok(None);
            }
        }
        Ok(Some(size))
    }

    /// Copies the file or folder at `path`, with all that is below it.
    pub fn copy_tree(&self, path: &Path) -> Result<()> {
        for entry in self.walk(path) {
            self.workdir.cancel.check()?;
            if let Err(cause) = self.copy_entry(&entry) {
                let what = format!("can't copy {} for the program", path_name(entry.path()));
                let error = Error::from_io(ErrorKind::Failed, what, cause);
                return Err(error.with_help("set TMPDIR to a folder with more room"));
            }
        }
        Ok(())
    }

    /// Copies, of the tree at `path`, only the files that the command names.
    pub fn copy_named_files_in(&self, path: &Path) -> Result<()> {
        for named in self.named {
            if named.starts_with(path) && named.is_file() {
                self.copy_tree(named)?;
            }
        }
        Ok(())
    }

    /// Lists the readable files and folders at and below `path`. The workdir may lie among them, and is left out.
    fn walk(&self, path: &Path) -> impl Iterator<Item = DirEntry> {
        let workdir_name = self.workdir.folder().file_name().unwrap_or_default().to_owned();
        let entries = WalkDir::new(path).follow_links(true).into_iter();
        entries.filter_entry(move |entry| entry.file_name() != workdir_name).flatten()
    }

    /// Copies one file, or creates one folder. Anything else, such as a FIFO, is left out.
    fn copy_entry(&self, entry: &DirEntry) -> io::Result<()> {
        let copy = self.target.join(entry.path());
        if entry.file_type().is_dir() {
            return fs::create_dir_all(copy);
        }
        if !entry.file_type().is_file() || copy.exists() {
            return Ok(());
        }
        fs::create_dir_all(copy.parent().unwrap_or(self.target))?;
        self.copy_or_link_file(entry, &copy)
    }

    fn copy_or_link_file(&self, entry: &DirEntry, copy: &Path) -> io::Result<()> {
        let path = entry.path();
        let is_named = self.named.iter().any(|named| named == path);
        let may_be_run = (is_named || entry.path_is_symlink()) && can_run(path);

        // What we can't read, the program couldn't either, though it might run it. And in a busy folder, files
        // come and go.
        let Ok(original) = File::open(path) else {
            return if may_be_run { link_to_original(path, copy) } else { Ok(()) };
        };
        let contents = if may_be_run { FileContents::of(&original) } else { FileContents::Data };
        match contents {
            FileContents::Data => copy_file(original, copy),
            // These two look for their libraries where they really are.
            FileContents::Compiled => link_to_original(path, copy),
            FileContents::Script if entry.path_is_symlink() => link_to_original(path, copy),
            FileContents::Script => {
                copy_file(original, copy)?;
                // Some servers forbid running what lies in /tmp.
                if !can_run(copy) {
                    fs::remove_file(copy)?;
                    link_to_original(path, copy)?;
                }
                Ok(())
            }
        }
    }
}

/// Copies a file with its mode, and with its time, which `make` and Python go by.
fn copy_file(mut original: File, copy: &Path) -> io::Result<()> {
    const READ_WRITE_RUN_BITS: u32 = 0o777;
    const OWNER_MAY_READ: u32 = 0o400;
    let metadata = original.metadata()?;
    let mode = (metadata.permissions().mode() & READ_WRITE_RUN_BITS) | OWNER_MAY_READ;
    let mut file = File::options().write(true).create_new(true).mode(mode).open(copy)?;
    io::copy(&mut original, &mut file)?;
    let _ = file.set_modified(metadata.modified()?);
    sim_io::output::close(file)
}

fn link_to_original(original: &Path, link: &Path) -> io::Result<()> {
    symlink(original.canonicalize()?, link)
}

fn can_run(path: &Path) -> bool {
    access(path, AccessFlags::X_OK).is_ok()
}

/// What a file holds. Its mode doesn't tell: on vfat and on WSL's Windows disks, every file has a program's.
enum FileContents {
    Compiled,
    Script,
    Data,
}

impl FileContents {
    /// Goes by the file's first bytes, its *magic number*.
    fn of(file: &File) -> FileContents {
        const LINUX_PROGRAM: &[u8; 4] = b"\x7fELF";
        const MACOS_PROGRAM: &[u8; 4] = b"\xcf\xfa\xed\xfe";
        const MACOS_UNIVERSAL_PROGRAM: &[u8; 4] = b"\xca\xfe\xba\xbe";
        let mut start = [0; 4];
        let _ = file.read_exact_at(&mut start, 0);
        match &start {
            LINUX_PROGRAM | MACOS_PROGRAM | MACOS_UNIVERSAL_PROGRAM => FileContents::Compiled,
            [b'#', b'!', ..] => FileContents::Script,
            _ => FileContents::Data,
        }
    }
}
