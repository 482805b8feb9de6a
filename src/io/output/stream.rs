//! Writing an output from start to end, without ever being stuck in a write to a full pipe.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use sim_os::system;

use super::supervised::{Check, Supervised};

/// Small writes are gathered until they make this many bytes.
pub const BUFFER_BYTES: usize = 64 << 10;

/// What writing does when the reader of a pipe has stopped, as `head` does.
#[derive(Clone, Copy, PartialEq)]
pub enum OnBrokenPipe {
    Fail,
    /// The rest of the bytes are thrown away.
    Discard,
}

/// Has `fill` write to `file`. While the file takes no bytes, `check` is asked whether to give up.
pub fn write<T>(
    file: &File,
    on_broken_pipe: OnBrokenPipe,
    check: &Check,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let is_regular = file.metadata()?.is_file();
    system::widen_pipe(file);
    let non_blocking = NonBlocking { file, is_regular, on_broken_pipe };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, Supervised { file: non_blocking, check });
    let result = fill(&mut out)?;
    out.flush()?;
    if is_regular {
        cut_off_older_contents(file)?;
    }
    Ok(result)
}

/// Ends the file where the writing ended. What `3<> file` held beyond that would pass for a part of the result.
fn cut_off_older_contents(mut file: &File) -> io::Result<()> {
    let flags = OFlag::from_bits_retain(fcntl(file, FcntlArg::F_GETFL)?);
    if flags.contains(OFlag::O_APPEND) {
        return Ok(());
    }
    let end = file.stream_position()?;
    if file.metadata()?.len() > end {
        file.set_len(end)?;
    }
    Ok(())
}

/// Writes no more than fits. `O_NONBLOCK` would do that too, but for every process that shares the stream.
struct NonBlocking<'a> {
    file: &'a File,
    /// Whether it is a regular file, which takes any number of bytes.
    is_regular: bool,
    on_broken_pipe: OnBrokenPipe,
}

impl Write for NonBlocking<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = if self.is_regular { bytes.len() } else { bytes.len().min(system::room_in(self.file)) };
        let written = self.file.write(&bytes[..len]);
        if let Err(error) = &written
            && error.kind() == io::ErrorKind::BrokenPipe
            && self.on_broken_pipe == OnBrokenPipe::Discard
        {
            return Ok(bytes.len());
        }
        written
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
