//! A file to write. A regular file appears whole or not at all; anything else is written straight, as
//! `cp` would.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use sim_model::wording::path_name;
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_os::{process, system};

use super::close::close;
use super::destination::Destination;
use super::draft::Draft;
use super::finished::{Finished, publish_all};
use super::supervised::{Check, Supervised};

const BUFFER: usize = 64 << 10;

pub(super) enum Sink {
    Draft(Box<Draft>),
    /// With its number, if it is a descriptor that we were given.
    Straight(File, Option<RawFd>),
}

pub fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub struct Output {
    /// As the user knows it.
    pub name: String,
    pub path: PathBuf,
    pub(super) sink: Sink,
    must_sync: bool,
    outlives_reader: bool,
    check: Check,
    cancel: Cancel,
}

impl Output {
    /// Refuses a path that can't be written. `-` is standard output.
    pub fn create(path: &Path, cancel: &Cancel) -> Result<Output> {
        let name = if path == Path::new("-") { "standard output".to_owned() } else { path_name(path) };
        let sink = Destination::of(path).and_then(|destination| match destination {
            Destination::File(path, old) => Ok(Sink::Draft(Draft::create(path, old, cancel)?.into())),
            Destination::Descriptor(number) => {
                Ok(Sink::Straight(process::inherited_output(number)?, Some(number)))
            }
            Destination::Other => Ok(Sink::Straight(File::options().write(true).open(path)?, None)),
        });
        let refused = |error| Error::from_io(ErrorKind::Refused, format_args!("can't write {name}"), error);
        let (sink, cancel) = (sink.map_err(|error| refused(error).with_path(path))?, cancel.clone());
        Ok(Output {
            name,
            path: path.into(),
            sink,
            must_sync: false,
            outlives_reader: false,
            cancel: cancel.clone(),
            check: Arc::new(move || cancel.check()),
        })
    }

    /// Has the contents reach the disk before they take the name.
    pub fn synced(self) -> Output {
        Output { must_sync: true, ..self }
    }

    /// Has writing go on, into nothing, when a reader such as `head` stops. Other outputs are still wanted then.
    pub fn outliving_its_reader(self) -> Output {
        Output { outlives_reader: true, ..self }
    }

    /// Has `check` decide when writing gives up, in place of the cancel switch.
    pub fn supervise(&mut self, check: Check) {
        self.check = check;
    }

    /// For results that are saved because of a signal.
    pub fn despite_cancel(self) -> Output {
        Output { check: Arc::new(|| Ok(())), cancel: Cancel::new(), ..self }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Straight(file, _) if file.is_terminal())
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.sink, Sink::Straight(_, Some(1)))
    }

    /// Whether the name ends in `.gz`, so that what is written gets packed.
    pub fn is_gzip(&self) -> bool {
        is_gzip_name(&self.path)
    }

    /// Whether committing would replace the file that has this metadata.
    pub fn replaces(&self, other: &std::fs::Metadata) -> bool {
        let Sink::Draft(draft) = &self.sink else { return false };
        draft.replaces.as_ref().is_some_and(|old| (old.dev(), old.ino()) == (other.dev(), other.ino()))
    }

    /// The draft, if it can be written at any position.
    fn positional(&mut self) -> Option<&mut Draft> {
        let is_gzip = self.is_gzip();
        if let (Sink::Draft(draft), false) = (&mut self.sink, is_gzip) { Some(draft) } else { None }
    }

    /// Makes room for contents of `len` bytes, so that a disk too small for them shows at once.
    pub fn reserve(&mut self, len: u64) -> Result<()> {
        self.positional().map_or(Ok(()), |draft| draft.reserve(len)).map_err(|error| self.failure(error))
    }

    /// The file in which others can write, with a path to it if they need one. `None` if the output can
    /// only be written from start to end.
    pub fn share(&mut self, needs_path: bool) -> Result<Option<(File, Option<PathBuf>)>> {
        let share = |draft: &mut Draft| {
            draft.begin()?;
            let path = if needs_path { Some(draft.name()?.to_owned()) } else { None };
            Ok((draft.file.try_clone()?, path))
        };
        self.positional().map(share).transpose().map_err(|error| self.failure(error))
    }

    /// Writes the contents from start to end, through `fill`. Its `io::Error` may wrap an [`Error`].
    pub fn write<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T> {
        let is_gzip = self.is_gzip();
        let written = self.write_as_is(|out| if is_gzip { gzip(out, fill) } else { fill(out) });
        written.map_err(|error| self.failure(error))
    }

    /// Writes a gzip file: `header`, and then the members that `fill` has had packed elsewhere.
    pub fn write_packed(
        &mut self,
        header: &[u8],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = self.write_as_is(|out| {
            if !header.is_empty() {
                gzip(out, |out| out.write_all(header))?;
            }
            fill(out)
        });
        written.map_err(|error| self.failure(error))
    }

    fn write_as_is<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let mut file = match &mut self.sink {
            Sink::Draft(draft) => draft.begin().map(|()| &draft.file)?,
            Sink::Straight(file, _) => file,
        };
        let is_regular = file.metadata()?.is_file();
        system::widen_pipe(file);
        let stream = NonBlocking { file, is_regular, outlives_reader: self.outlives_reader };
        let mut out = BufWriter::with_capacity(BUFFER, Supervised { file: stream, check: &self.check });
        let filled = fill(&mut out)?;
        out.flush()?;
        // What `3<> file` held beyond this point would pass for a part of the result.
        let appends = OFlag::from_bits_retain(fcntl(file, FcntlArg::F_GETFL)?).contains(OFlag::O_APPEND);
        if is_regular && !appends && file.metadata()?.len() > file.stream_position()? {
            file.set_len(file.stream_position()?)?;
        }
        Ok(filled)
    }

    /// Writes the contents through `fill`, and leaves them ready for [`publish_all`].
    pub fn finish_with(mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Finished> {
        self.write(fill)?;
        self.finish()
    }

    pub fn finish_with_json(self, value: &impl serde::Serialize) -> Result<Finished> {
        self.finish_with(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            writeln!(out)
        })
    }

    /// Writes the contents through `fill`, and commits them.
    pub fn save(self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        publish_all(vec![self.finish_with(fill)?])
    }

    /// What has been written so far.
    pub fn read_back(&self) -> io::Result<File> {
        match &self.sink {
            Sink::Draft(draft) => draft.read_back(),
            Sink::Straight(..) => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// Makes sure that all of it has been written. An older file is not replaced yet.
    pub fn finish(self) -> Result<Finished> {
        let Output { name, path, sink, must_sync, cancel, .. } = self;
        let file = match sink {
            Sink::Draft(draft) => draft.finish(must_sync).map(Some),
            Sink::Straight(file, _) => close(file).map(|()| None),
        };
        match file {
            Ok(file) => Ok(Finished { name, path, file, cancel }),
            Err(error) => Err(Error::writing(name, error).with_path(&path)),
        }
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        publish_all(vec![self.finish()?])
    }

    pub fn failure(&self, error: io::Error) -> Error {
        Error::writing(&self.name, error).with_path(&self.path)
    }
}

fn gzip<T>(out: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut out = BufWriter::with_capacity(BUFFER, GzEncoder::new(out, Compression::default()));
    let filled = fill(&mut out)?;
    out.into_inner()?.finish()?;
    Ok(filled)
}

/// Writes no more than fits. `O_NONBLOCK` would do that too, but for every process that shares the stream.
struct NonBlocking<'a> {
    file: &'a File,
    is_regular: bool,
    outlives_reader: bool,
}

impl Write for NonBlocking<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = if self.is_regular { usize::MAX } else { system::room_in(self.file) };
        match self.file.write(&bytes[..bytes.len().min(room)]) {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(bytes.len())
            }
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsFd for NonBlocking<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
