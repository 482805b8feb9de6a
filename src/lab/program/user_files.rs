//! A copy of the user's current folder, so that a program finds its relative paths and can't change the real files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use sim_model::wording::{count, path_name};
use sim_model::{Error, ErrorKind, Result};
use walkdir::{DirEntry, WalkDir};

use crate::workdir::Workdir;

#[derive(Clone, Copy, Default)]
struct Size {
    bytes: u64,
    files: usize,
}

/// For each folder that the command leads into, such as a Python environment.
const NAMED_LIMIT: Size = Size { bytes: 1_000_000_000, files: 50_000 };
/// For all else together. The current folder may be a whole home folder.
const UNNAMED_LIMIT: Size = Size { bytes: 100_000_000, files: 5_000 };

#[derive(Default)]
pub struct UserFiles {
    pub folder: PathBuf,
    /// The entries of the copy.
    pub names: Vec<OsString>,
    /// The entries of the current folder that are inputs. Each run has a copy of its own input instead.
    pub input_names: Vec<OsString>,
    too_large: Vec<OsString>,
}

impl UserFiles {
    /// Copies what `named` paths lead into and, with `takes_the_rest`, the other entries that there is room for.
    pub fn copy(
        named: &[&Path],
        takes_the_rest: bool,
        inputs: &[PathBuf],
        workdir: &Workdir,
    ) -> Result<UserFiles> {
        let named = Vec::from_iter(named.iter().filter_map(|path| within_current_folder(path)));
        let copier = Copier { workdir, target: workdir.path("user-files"), named: &named };
        let inputs = Vec::from_iter(inputs.iter().filter_map(|input| input.canonicalize().ok()));
        let mut files = UserFiles { folder: copier.target.clone(), ..UserFiles::default() };
        let mut room = UNNAMED_LIMIT;
        for name in entries_smallest_first() {
            let path = Path::new(&name);
            let named_within = Vec::from_iter(named.iter().filter(|named| named.starts_with(path)));
            let is_hidden_folder = name.as_encoded_bytes().starts_with(b".") && path.is_dir();
            if named_within.is_empty() && (!takes_the_rest || is_hidden_folder) {
                continue;
            } else if path.canonicalize().is_ok_and(|file| inputs.contains(&file)) {
                files.input_names.push(name);
                continue;
            }
            let limit = if named_within.is_empty() { room } else { NAMED_LIMIT };
            match copier.measure(path, limit)? {
                Some(size) => {
                    copier.copy_tree(path)?;
                    if named_within.is_empty() {
                        room = Size { bytes: room.bytes - size.bytes, files: room.files - size.files };
                    }
                }
                None => {
                    for file in named_within.into_iter().filter(|named| named.is_file()) {
                        copier.copy_tree(file)?;
                    }
                    files.too_large.push(name.clone());
                }
            }
            if files.folder.join(&name).exists() {
                files.names.push(name);
            }
        }
        Ok(files)
    }

    /// What the program may miss.
    pub fn note(&self) -> Option<String> {
        let first = path_name(self.too_large.first()?.as_ref());
        let others = match self.too_large.len() - 1 {
            0 => String::new(),
            others => format!(" and {}", count(others, "other item")),
        };
        Some(format!(
            "the program runs in a copy of this folder, which has no room for all of {first}{others}; \
             give what it needs from there by its full path"
        ))
    }
}

/// `path` without a leading `./`, if it exists and leads only downwards from the current folder.
fn within_current_folder(path: &Path) -> Option<PathBuf> {
    let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    let leads_down = path.components().all(|part| matches!(part, Component::Normal(_)));
    (leads_down && path.exists()).then_some(path)
}

/// Files by size, and then folders. A folder may be usable and yet not listable.
fn entries_smallest_first() -> Vec<OsString> {
    let mut names =
        Vec::from_iter(fs::read_dir(".").into_iter().flatten().flatten().map(|it| it.file_name()));
    names.sort_by_cached_key(|name| match fs::metadata(name) {
        Ok(file) if file.is_file() => (file.len(), name.clone()),
        _ => (u64::MAX, name.clone()),
    });
    names
}

struct Copier<'a> {
    workdir: &'a Workdir,
    target: PathBuf,
    named: &'a [PathBuf],
}

impl Copier<'_> {
    /// The files and folders at and below `path` that can be read. The workdir may lie among them, and is left out.
    fn walk(&self, path: &Path) -> impl Iterator<Item = DirEntry> {
        let workdir = self.workdir.path("").file_name().unwrap_or_default().to_owned();
        let entries = WalkDir::new(path).follow_links(true).into_iter();
        entries.filter_entry(move |entry| entry.file_name() != workdir).flatten()
    }

    /// `None` if it is larger than `limit`.
    fn measure(&self, path: &Path, limit: Size) -> Result<Option<Size>> {
        let mut size = Size::default();
        for entry in self.walk(path) {
            self.workdir.cancel.check()?;
            size.files += 1;
            size.bytes += fs::metadata(entry.path()).map_or(0, |file| file.len());
            if size.bytes > limit.bytes || size.files > limit.files {
                return Ok(None);
            }
        }
        Ok(Some(size))
    }

    fn copy_tree(&self, path: &Path) -> Result<()> {
        for entry in self.walk(path) {
            self.workdir.cancel.check()?;
            self.copy_entry(&entry).map_err(|error| {
                let what = format_args!("can't copy {} for the program", path_name(entry.path()));
                Error::from_io(ErrorKind::Failed, what, error)
                    .with_help("set TMPDIR to a folder with more room")
            })?;
        }
        Ok(())
    }

    fn copy_entry(&self, entry: &DirEntry) -> io::Result<()> {
        let copy = self.target.join(entry.path());
        if entry.file_type().is_dir() {
            return fs::create_dir_all(copy);
        } else if !entry.file_type().is_file() || copy.exists() {
            return Ok(());
        }
        fs::create_dir_all(copy.parent().unwrap_or(&self.target))?;
        let is_named = self.named.iter().any(|named| named == entry.path());
        let may_be_run = (is_named || entry.path_is_symlink()) && can_run(entry.path());
        let link = || symlink(entry.path().canonicalize()?, &copy);
        // What we can't read, the program couldn't either. And in a busy folder, files come and go.
        let Ok(mut original) = File::open(entry.path()) else {
            return if may_be_run { link() } else { Ok(()) };
        };
        // These look for their libraries where they really are.
        let kind = if may_be_run { Kind::of(&original) } else { Kind::Data };
        if kind == Kind::Compiled || (kind == Kind::Script && entry.path_is_symlink()) {
            return link();
        }
        let metadata = original.metadata()?;
        let mode = metadata.permissions().mode() & 0o777;
        let mut file = File::options().write(true).create_new(true).mode(mode | 0o400).open(&copy)?;
        io::copy(&mut original, &mut file)?;
        // `make` and Python go by the times of files.
        let _ = file.set_modified(metadata.modified()?);
        sim_io::output::close(file)?;
        // Some servers forbid running what lies in /tmp.
        if kind == Kind::Script && !can_run(&copy) {
            fs::remove_file(&copy)?;
            return link();
        }
        Ok(())
    }
}

fn can_run(path: &Path) -> bool {
    nix::unistd::access(path, nix::unistd::AccessFlags::X_OK).is_ok()
}

/// What a file holds. Its mode doesn't tell: on vfat and on WSL's Windows disks, every file has a program's.
#[derive(PartialEq)]
enum Kind {
    Compiled,
    Script,
    Data,
}

impl Kind {
    fn of(file: &File) -> Kind {
        let mut start = [0; 4];
        let _ = file.read_exact_at(&mut start, 0);
        match &start {
            // Linux has the first of these, and macOS the others.
            b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" => Kind::Compiled,
            [b'#', b'!', ..] => Kind::Script,
            _ => Kind::Data,
        }
    }
}
