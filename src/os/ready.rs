//! Waiting until a descriptor can be read or written.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::select::{FD_SETSIZE, FdSet, select};
use nix::sys::time::{TimeVal, TimeValLike};

/// The longest that any wait lasts before it checks for a signal or a dead worker.
pub const TICK: Duration = Duration::from_millis(50);

/// Waits up to `timeout` for `events` on `file`, or for its other end to close. A signal ends the wait.
pub fn is_ready(file: impl AsFd, events: PollFlags, timeout: Duration) -> io::Result<bool> {
    match wait_with_poll(file.as_fd(), events, timeout) {
        Ok(ready_files) => Ok(ready_files > 0),
        Err(Errno::EINTR) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Returns how many files are ready, which is 0 or 1.
fn wait_with_poll(file: BorrowedFd, events: PollFlags, timeout: Duration) -> nix::Result<i32> {
    // Rounding down would turn the last part of a millisecond into a busy loop.
    let milliseconds = PollTimeout::try_from(timeout.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX);
    let mut watched = [PollFd::new(file, events)];
    let ready_files = poll(&mut watched, milliseconds)?;

    // On macOS, `poll` doesn't take a device such as `/dev/tty`, and says so at once.
    let is_refused = watched[0].revents().is_some_and(|answer| answer.contains(PollFlags::POLLNVAL));
    if is_refused {
        return wait_with_select(file, events, timeout);
    }
    Ok(ready_files)
}

/// Does the same with `select`, which takes any kind of file, but only if its descriptor has a low number.
fn wait_with_select(file: BorrowedFd, events: PollFlags, timeout: Duration) -> nix::Result<i32> {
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
