//! Pipes and sockets: how much they hold, and how to write to them without blocking.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc::{self, PIPE_BUF};
use nix::sys::socket::MsgFlags;

/// The flags for sending on a socket. Unlike Rust programs, one that uses the library may die of SIGPIPE.
pub const SEND_FLAGS: MsgFlags = MsgFlags::MSG_NOSIGNAL;

/// The bytes that a new pipe holds.
const USUAL_CAPACITY: i32 = 64 << 10;
/// The most bytes that an ordinary user may have a pipe hold.
const LARGEST_CAPACITY: i32 = 1 << 20;

/// Creates a pipe that never blocks, for messages of `message_len` bytes. The reading end comes first.
pub fn halo_pipe(message_len: usize) -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = nix::unistd::pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
    if message_len > USUAL_CAPACITY as usize {
        // If this is refused, a message only travels in more pieces.
        let _ = fcntl(&writer, FcntlArg::F_SETPIPE_SZ(4 * USUAL_CAPACITY));
    }
    Ok((reader, writer))
}

/// Has a pipe hold more, so that its two ends take turns less often. A refusal does no harm.
pub fn widen_pipe(pipe: &File) {
    let _ = fcntl(pipe, FcntlArg::F_SETPIPE_SZ(LARGEST_CAPACITY));
}

/// How many bytes a stream that is ready for writing takes without blocking.
pub fn room_in(stream: &File) -> usize {
    let capacity = fcntl(stream, FcntlArg::F_GETPIPE_SZ).unwrap_or(0);
    let mut queued: libc::c_int = 0;
    // SAFETY: the kernel writes one int.
    unsafe { libc::ioctl(stream.as_raw_fd(), libc::FIONREAD, &mut queued) };

    // A pipe is made of pages. Those in use may be only half full, and the first and the last nearly empty.
    let free = (capacity - 2 * queued).max(0) as usize;
    let surely_free = free.saturating_sub(2 * PIPE_BUF);
    // Any stream that is ready takes `PIPE_BUF` bytes.
    surely_free.max(PIPE_BUF)
}
