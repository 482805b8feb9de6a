//! The life of an output: it is created, written, finished and published.
//!
//! A regular file is written as a [`Draft`], so it appears whole or not at all. Anything else, such as a pipe
//! or a device, is written straight, as `cp` would.

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Write};
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nix::libc::STDOUT_FILENO;
use nix::sys::statvfs::fstatvfs;
use sim_model::wording::path_name;
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_os::process::inherited_output;

use super::destination::Destination;
use super::draft::{Draft, Durability, FinishedDraft, close};
use super::gzip::{compress, is_gzip_name};
use super::rollback::Backup;
use super::stream::{self, OnBrokenPipe};
use super::supervised::Check;

/// A file that is being written.
pub struct Output {
    /// What messages call it.
    pub name: String,
    /// The path that the user gave.
    pub path: PathBuf,
    pub(super) sink: Sink,
    durability: Durability,
    on_broken_pipe: OnBrokenPipe,
    /// This is asked between writes, and tells when to give up.
    check: Check,
    cancel: Cancel,
}

/// Where an output's bytes go.
pub(super) enum Sink {
    Draft(Box<Draft>),
    /// A pipe, a device, or a descriptor that the shell opened. The last of these comes with its number.
    Straight(File, Option<RawFd>),
}

/// An output that is whole, and has yet to replace anything.
pub struct Finished {
    name: String,
    path: PathBuf,
    /// This is `None` for a pipe or a device, which has had its bytes already.
    pub(super) draft: Option<FinishedDraft>,
    /// Once the run is cancelled, the output must replace nothing.
    cancel: Cancel,
}

// Step 1: create it, before the run, so that a bad path costs no time.
impl Output {
    /// Refuses a path that can't be written. `-` is standard output.
    pub fn create(path: &Path, cancel: &Cancel) -> Result<Output> {
        let name = if path == Path::new("-") { "standard output".to_owned() } else { path_name(path) };
        let sink = Sink::open(path, cancel).map_err(|error| {
            Error::from_io(ErrorKind::Refused, format_args!("can't write {name}"), error).with_path(path)
        })?;
        let checked_cancel = cancel.clone();
        Ok(Output {
            name,
            path: path.to_owned(),
            sink,
            durability: Durability::Cached,
            on_broken_pipe: OnBrokenPipe::Fail,
            check: Arc::new(move || checked_cancel.check()),
            cancel: cancel.clone(),
        })
    }

    /// Makes room for contents of `len` bytes, so that a disk too small for them shows at once.
    pub fn reserve(&mut self, len: u64) -> Result<()> {
        let Some(draft) = self.seekable_draft() else { return Ok(()) };
        draft.reserve(len).map_err(|error| self.failure(error))
    }
}

impl Sink {
    fn open(path: &Path, cancel: &Cancel) -> io::Result<Sink> {
        match Destination::of(path)? {
            Destination::RegularFile { real_path, older_file } => {
                Ok(Sink::Draft(Box::new(Draft::create(real_path, older_file, cancel)?)))
            }
            Destination::Descriptor(number) => Ok(Sink::Straight(inherited_output(number)?, Some(number))),
            Destination::Special => Ok(Sink::Straight(File::options().write(true).open(path)?, None)),
        }
    }

    /// The file, ready for its first byte.
    fn begin_writing(&mut self) -> io::Result<&File> {
        match self {
            Sink::Draft(draft) => draft.begin_writing(),
            Sink::Straight(file, _) => Ok(file),
        }
    }
}

// Step 2: have the workers write it, each at its own offset, or else write it from start to end.
impl Output {
    /// Returns the file for the workers to write into, or `None` if it can only be written from start to end.
    ///
    /// A worker on another machine can't be handed an open file. It `needs_path`, which then comes with the file.
    pub fn share(&mut self, needs_path: bool) -> Result<Option<(File, Option<PathBuf>)>> {
        let Some(draft) = self.seekable_draft() else { return Ok(None) };
        match draft.share(needs_path) {
            Ok(shared) => Ok(Some(shared)),
            Err(error) => Err(self.failure(error)),
        }
    }

    /// The draft, if it can be written at any offset. A gzip-compressed one can't.
    fn seekable_draft(&mut self) -> Option<&mut Draft> {
        match &mut self.sink {
            Sink::Draft(draft) if !is_gzip_name(&self.path) => Some(draft),
            _ => None,
        }
    }

    /// Has `fill` write the contents from start to end. Its `io::Error` may wrap an [`Error`].
    pub fn write<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        if self.is_gzip() {
            self.write_unchanged(|out| compress(out, fill))
        } else {
            self.write_unchanged(fill)
        }
    }

    /// Writes a gzip file: `header`, and then what `fill` writes, which the workers have compressed already.
    pub fn write_packed(
        &mut self,
        header: &[u8],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.write_unchanged(|out| {
            if !header.is_empty() {
                compress(out, |out| out.write_all(header))?;
            }
            fill(out)
        })
    }

    /// Writes the bytes that `fill` gives as they are, whatever the file's name is.
    fn write_unchanged<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        let written = match self.sink.begin_writing() {
            Ok(file) => stream::write(file, self.on_broken_pipe, &self.check, fill),
            Err(error) => Err(error),
        };
        written.map_err(|error| self.failure(error))
    }
}

// Step 3: finish it. This does all that can still fail, and replaces nothing yet.
impl Output {
    /// Closes the output, and makes sure that all of it has been written.
    pub fn finish(self) -> Result<Finished> {
        let Output { name, path, sink, durability, cancel, .. } = self;
        match sink.finish(durability) {
            Ok(draft) => Ok(Finished { name, path, draft, cancel }),
            Err(error) => Err(Error::writing(name, error).with_path(&path)),
        }
    }
}

impl Sink {
    fn finish(self, durability: Durability) -> io::Result<Option<FinishedDraft>> {
        match self {
            Sink::Draft(draft) => Ok(Some(draft.finish(durability)?)),
            Sink::Straight(file, _) => {
                close(file)?;
                Ok(None)
            }
        }
    }
}

// Step 4: publish it, together with the run's other outputs.

/// Puts `outputs` in their places, in order. If one can't take its place, those before it are taken back.
/// So the one that matters most goes last.
pub fn publish_all(outputs: Vec<Finished>) -> Result<()> {
    // Finishing takes long on a network disk, and a signal that came meanwhile will end this process.
    for output in &outputs {
        output.cancel.check()?;
    }
    let count = outputs.len();
    let mut backups: Vec<Backup> = Vec::new();
    for (index, output) in outputs.into_iter().enumerate() {
        let Some(draft) = output.draft else { continue };
        // Nothing can fail after the last output, so that one needs no backup.
        let is_last = index + 1 == count;
        let backup = if is_last { None } else { Some(Backup::of(&draft.destination, &draft.cancel)) };

        if let Err(error) = draft.publish() {
            for earlier_backup in backups {
                earlier_backup.restore();
            }
            return Err(Error::writing(output.name, error).with_path(&output.path));
        }
        if let Some(backup) = backup {
            backups.push(backup);
        }
    }
    Ok(())
}

// These take several of the steps at once.
impl Output {
    /// Has `fill` write the contents, and leaves them ready for [`publish_all`].
    pub fn finish_with(mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Finished> {
        self.write(fill)?;
        self.finish()
    }

    /// Finishes the output, and publishes it alone.
    pub fn commit(self) -> Result<()> {
        publish_all(vec![self.finish()?])
    }

    /// Has `fill` write the contents, and commits them.
    pub fn save(mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write(fill)?;
        self.commit()
    }
}

// These change how an output behaves, or ask about it.
impl Output {
    /// Has the contents reach the disk before they take the name.
    pub fn synced(self) -> Output {
        Output { durability: Durability::Synced, ..self }
    }

    /// Has writing go on, into nothing, when a reader such as `head` stops. Other outputs are still wanted then.
    pub fn outliving_its_reader(self) -> Output {
        Output { on_broken_pipe: OnBrokenPipe::Discard, ..self }
    }

    /// Has the output written even though the run is cancelled, as for results that are saved after a signal.
    pub fn despite_cancel(self) -> Output {
        Output { check: Arc::new(|| Ok(())), cancel: Cancel::new(), ..self }
    }

    /// Has `check` decide when writing gives up, in place of the run's [`Cancel`].
    pub fn supervise(&mut self, check: Check) {
        self.check = check;
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Straight(file, _) if file.is_terminal())
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.sink, Sink::Straight(_, Some(STDOUT_FILENO)))
    }

    /// Whether the name ends in `.gz`, so that what is written gets compressed.
    pub fn is_gzip(&self) -> bool {
        is_gzip_name(&self.path)
    }

    /// Whether publishing would replace the file that has this metadata.
    pub fn replaces(&self, file: &Metadata) -> bool {
        let Sink::Draft(draft) = &self.sink else { return false };
        let Some(older_file) = &draft.older_file else { return false };
        older_file.dev() == file.dev() && older_file.ino() == file.ino()
    }

    /// How much room the disk has for it. That is unknown for a pipe or a device.
    pub fn free_bytes(&self) -> Option<u64> {
        let disk = match &self.sink {
            Sink::Draft(draft) => fstatvfs(draft.file()),
            Sink::Straight(file, _) if file.metadata().ok()?.is_file() => fstatvfs(file),
            Sink::Straight(..) => return None,
        };
        // Some file systems don't know their size, and say that they have no blocks at all.
        let disk = disk.ok().filter(|disk| disk.blocks() > 0)?;
        #[allow(clippy::useless_conversion, reason = "the count has 32 bits on macOS")]
        Some(u64::from(disk.blocks_available()).saturating_mul(disk.fragment_size()))
    }

    /// Opens what has been written so far.
    pub fn read_back(&self) -> io::Result<File> {
        match &self.sink {
            Sink::Draft(draft) => draft.read_back(),
            Sink::Straight(..) => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// Turns `error` into one that says which output couldn't be written.
    pub fn failure(&self, error: io::Error) -> Error {
        Error::writing(&self.name, error).with_path(&self.path)
    }
}
