//! An output file that appears whole or not at all.
//!
//! It is written as a draft in the same folder and renamed into place. Where the file system allows,
//! the draft has no name until then, so not even SIGKILL leaves it behind. What isn't a regular file
//! (a terminal, a pipe, a device) is written straight, as `cp` would.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use super::{Format, Scene};
use crate::error::{Error, Result};
use crate::system::interrupts::{Guard, Interrupts};
use crate::system::linux;
use crate::wording::path_name;

/// Who must be able to open a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    ThisMachine,
    /// Processes on other machines, which can only open a file by its name.
    Cluster,
}

/// A file that goes when this is dropped, or on a signal.
type HiddenName = (TempPath, Guard);

struct Draft {
    destination: PathBuf,
    name: Option<HiddenName>,
    replaces: Option<Metadata>,
}

pub struct Output {
    /// As the user knows it.
    pub name: String,
    file: File,
    draft: Option<Draft>,
    is_stdout: bool,
    is_gzip: bool,
    must_sync: bool,
    interrupts: Interrupts,
}

impl Output {
    /// Refuses a path that can't be written. `-` is standard output.
    pub fn create(path: &Path, interrupts: &Interrupts) -> Result<Output> {
        Output::shared(path, Sharing::ThisMachine, interrupts)
    }

    /// Creates those of `paths` that are given. Refuses one that would replace an input or another.
    pub fn create_all<const N: usize>(
        paths: [&Option<PathBuf>; N],
        inputs: &[&PathBuf],
        interrupts: &Interrupts,
    ) -> Result<[Option<Output>; N]> {
        let mut outputs = [const { None }; N];
        for (place, path) in paths.into_iter().enumerate() {
            let Some(path) = path else { continue };
            let output = Output::create(path, interrupts)?;
            output.spare(inputs)?;
            if outputs.iter().flatten().any(|other| output.collides_with(other)) {
                return Err(output.named_twice());
            }
            outputs[place] = Some(output);
        }
        Ok(outputs)
    }

    pub fn shared(path: &Path, sharing: Sharing, interrupts: &Interrupts) -> Result<Output> {
        let name = if path == Path::new("-") { "standard output".to_owned() } else { path_name(path) };
        let (file, draft) = open(path, sharing, interrupts)
            .map_err(|error| Error::Refused(format!("can't write {name}: {error}")))?;
        Ok(Output {
            name,
            file,
            draft,
            is_stdout: is_stdout(path),
            is_gzip: super::is_gzip_name(path),
            must_sync: false,
            interrupts: interrupts.clone(),
        })
    }

    /// Refuses an output that would replace one of `inputs`.
    pub fn spare(&self, inputs: &[&PathBuf]) -> Result<()> {
        let is_replaced = |input: &&PathBuf| {
            self.replaces(fs::metadata(if *input == Path::new("-") {
                Path::new("/dev/stdin")
            } else {
                input
            }))
        };
        if inputs.iter().any(is_replaced) { Err(self.named_twice()) } else { Ok(()) }
    }

    pub fn named_twice(&self) -> Error {
        let name = &self.name;
        Error::Refused(format!(
            "{name} is named twice, and would be overwritten\nhelp: give each use its own file"
        ))
    }

    /// The absolute path at which it will appear, unless it is written straight.
    pub fn destination(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| draft.destination.as_path())
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    /// Has the contents reach the disk before they take the name.
    pub fn synced(self) -> Output {
        Output { must_sync: true, ..self }
    }

    /// Whether committing would replace the file that has this metadata.
    pub fn replaces(&self, metadata: io::Result<Metadata>) -> bool {
        let old = self.draft.as_ref().and_then(|draft| draft.replaces.as_ref());
        old.zip(metadata.ok())
            .is_some_and(|(old, other)| (old.dev(), old.ino()) == (other.dev(), other.ino()))
    }

    pub fn is_stdout(&self) -> bool {
        self.is_stdout
    }

    /// Whether both would end up as one file, so that one of them would be lost.
    pub fn collides_with(&self, other: &Output) -> bool {
        match (&self.draft, &other.draft) {
            (Some(own), Some(other)) => own.destination == other.destination,
            _ => self.is_stdout && other.is_stdout,
        }
    }

    /// Makes room for a grid whose length is known, so that a disk too small for it shows at once.
    pub fn reserve_for(&self, format: Format, scene: &Scene, rows: usize, cols: usize) -> Result<()> {
        match super::fixed_width(format, scene, rows, cols) {
            Some((header, _)) if self.draft.is_some() && !self.is_gzip => {
                linux::reserve(&self.file, (header.len() + rows * (cols + 1)) as u64)
                    .map_err(|error| self.failure(error))
            }
            _ => Ok(()),
        }
    }

    /// Writes `header`, and returns a path by which workers can write the rest. Returns `None` if the
    /// output can only be written from start to end.
    pub fn open_to_workers(&self, header: &[u8]) -> Result<Option<PathBuf>> {
        let Some(draft) = self.draft.as_ref().filter(|_| !self.is_gzip) else { return Ok(None) };
        self.file.write_all_at(header, 0).map_err(|error| self.failure(error))?;
        Ok(Some(
            draft.name.as_ref().map_or_else(|| linux::path_to(&self.file), |(path, _)| path.to_path_buf()),
        ))
    }

    /// Writes the contents from start to end, through `fill`.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        const BUFFER: usize = 128 << 10;
        // A file behind /dev/fd/N is emptied only now, as it may be the input.
        if self.draft.is_none()
            && !self.is_stdout
            && self.file.metadata().is_ok_and(|metadata| metadata.is_file())
        {
            self.file.set_len(0).map_err(|error| self.failure(error))?;
        }
        if self.is_gzip {
            let mut out =
                BufWriter::with_capacity(BUFFER, GzEncoder::new(&self.file, Compression::default()));
            fill(&mut out)?;
            out.into_inner().map_err(io::Error::from).and_then(GzEncoder::finish).map(drop)
        } else {
            let mut out = BufWriter::with_capacity(BUFFER, &self.file);
            fill(&mut out)?;
            out.flush()
        }
        .map_err(|error| self.failure(error))
    }

    /// Writes the contents through `fill`, and commits them.
    pub fn save(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write(|out| fill(out).map_err(|error| self.failure(error)))?;
        self.commit()
    }

    pub fn save_json(self, value: &impl serde::Serialize) -> Result<()> {
        self.save(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            writeln!(out)
        })
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> Result<()> {
        self.draft.take().map_or(Ok(()), |draft| self.publish(draft)).map_err(|error| self.failure(error))
    }

    pub fn failure(&self, error: io::Error) -> Error {
        Error::writing(&self.name, error)
    }

    fn publish(&self, Draft { destination, name, replaces }: Draft) -> io::Result<()> {
        let folder = folder_of(&destination);
        if let Some(old) = &replaces {
            // Only the superuser may give a file away, so this may well fail.
            let _ = std::os::unix::fs::fchown(&self.file, Some(old.uid()), Some(old.gid()));
            self.file.set_permissions(old.permissions())?;
        }
        if self.must_sync {
            self.file.sync_all()?;
        }
        if name.is_some() || linux::give_name(&self.file, &destination).is_err() {
            let link = || {
                hidden_name(folder, &self.interrupts, |path| linux::give_name(&self.file, path))
                    .map(|((), name)| name)
            };
            let (path, _guard) = name.map_or_else(link, Ok)?;
            // A file can be writable and yet not replaceable, as when it is a mount point.
            path.persist(&destination).map_err(|refusal| match refusal.path.keep() {
                Ok(draft) => io::Error::other(format!(
                    "{}; the result is kept as {}",
                    refusal.error,
                    path_name(&draft)
                )),
                Err(_) => refusal.error,
            })?;
        }
        if self.must_sync {
            // Some file systems can't sync a folder, and a folder may be unreadable.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn open(path: &Path, sharing: Sharing, interrupts: &Interrupts) -> io::Result<(File, Option<Draft>)> {
    if is_stdout(path) {
        return Ok((io::stdout().as_fd().try_clone_to_owned()?.into(), None));
    }
    let replaces = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        metadata => Some(metadata?),
    };
    let Some(destination) = follow_links(path)?.filter(|_| replaces.as_ref().is_none_or(Metadata::is_file))
    else {
        return Ok((File::options().write(true).open(path)?, None));
    };
    if replaces.is_some() {
        // Renaming would replace even a file that its owner has protected.
        nix::unistd::access(&destination, nix::unistd::AccessFlags::W_OK)?;
    }
    let folder = folder_of(&destination);
    let (file, name) = match (sharing == Sharing::ThisMachine).then(|| linux::nameless_file(folder)) {
        Some(Ok(file)) => (file, None),
        _ => hidden_name(folder, interrupts, |path| File::create_new(path))
            .map(|(file, name)| (file, Some(name)))?,
    };
    if let Some(old) = &replaces {
        // As private as the file that it replaces, from the start.
        file.set_permissions(fs::Permissions::from_mode(old.mode() & 0o777 | 0o600))?;
    }
    Ok((file, Some(Draft { destination, name, replaces })))
}

/// The absolute path that `path` leads to, which need not exist. `None` for an open descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(_) if linux::is_descriptor_link(&path) => return Ok(None),
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => break,
        }
    }
    match path.file_name().filter(|_| !path.as_os_str().as_encoded_bytes().ends_with(b"/")) {
        Some(name) => Ok(Some(folder_of(&path).canonicalize()?.join(name))),
        None => Err(io::ErrorKind::IsADirectory.into()),
    }
}

/// Has `make` create a file under a new hidden name in `folder`.
fn hidden_name<T>(
    folder: &Path,
    interrupts: &Interrupts,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, HiddenName)> {
    let ((made, path), guard) = interrupts.guarded(|| {
        let (made, path) =
            tempfile::Builder::new().prefix(".sim-").suffix(".tmp").make_in(folder, make)?.into_parts();
        let doomed = path.to_path_buf();
        io::Result::Ok(((made, path), move || _ = fs::remove_file(doomed)))
    })?;
    Ok((made, (path, guard)))
}
