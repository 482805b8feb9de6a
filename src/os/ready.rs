//! Waiting until a descriptor can be read or written.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::select::{FD_SETSIZE, FdSet, select};
use nix::sys::time::{TimeVal, TimeValLike};

/// The longest that a wait goes without a look at whether it should end.
pub const TICK: Duration = Duration::from_millis(50);

/// Waits up to `timeout` for `events` on `file`, or for its other end to close. A signal ends the wait.
pub fn is_ready(file: impl AsFd, events: PollFlags, timeout: Duration) -> io::Result<bool> {
    // Rounding down would turn the last part of a millisecond into a busy loop.
    let milliseconds = PollTimeout::try_from(timeout.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX);
    let mut watched = [PollFd::new(file.as_fd(), events)];
    let ready = match poll(&mut watched, milliseconds) {
        Ok(_) if is_refused(&watched[0]) => select_one(file.as_fd(), events, timeout),
        ready => ready,
    };
    match ready {
        Err(Errno::EINTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

/// On macOS, `poll` doesn't take a device such as `/dev/tty`, and says so at once.
fn is_refused(watched: &PollFd) -> bool {
    watched.revents().is_some_and(|events| events.contains(PollFlags::POLLNVAL))
}

/// `select` takes any kind of file, but only under a low number.
fn select_one(file: BorrowedFd, events: PollFlags, timeout: Duration) -> nix::Result<i32> {
    if file.as_raw_fd() as usize >= FD_SETSIZE {
        return Err(Errno::EMFILE);
    }
    let mut files = FdSet::new();
    files.insert(file);
    let mut timeout = TimeVal::microseconds(timeout.as_micros() as i64);
    if events.contains(PollFlags::POLLOUT) {
        select(None, None, &mut files, None, &mut timeout)
    } else {
        select(None, &mut files, None, None, &mut timeout)
    }
}
