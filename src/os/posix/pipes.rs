//! A POSIX pipe can't grow, and doesn't tell how full it is.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::libc::PIPE_BUF;
use nix::sys::socket::MsgFlags;

/// Not every system has a flag against SIGPIPE, but Rust and Python programs ignore that signal anyway.
pub const SEND_FLAGS: MsgFlags = MsgFlags::empty();

pub fn halo_pipe(_message_len: usize) -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = nix::unistd::pipe()?;
    for end in [&reader, &writer] {
        fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        fcntl(end, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    }
    Ok((reader, writer))
}

pub fn widen_pipe(_pipe: &File) {}

pub fn room_in(_stream: &File) -> usize {
    PIPE_BUF
}
