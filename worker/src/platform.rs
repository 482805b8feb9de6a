//! What a worker needs from Linux in particular. A port to another Unix starts here.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd, RawFd};
use std::sync::atomic::AtomicU32;

use memmap2::{Advice, MmapMut};
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::Signal;

pub const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory of at least `len` bytes, on huge pages if it is large and the system has them.
pub fn private_memory(len: usize) -> io::Result<MmapMut> {
    // Clearing a huge page takes about as long as the faults of small pages for a third of it.
    if len < HUGE_PAGE / 2 {
        return MmapMut::map_anon(len);
    }
    let memory = MmapMut::map_anon(len.next_multiple_of(HUGE_PAGE))?;
    // Only a hint: a system without huge pages refuses it, and all still works.
    let _ = memory.advise(Advice::HugePage);
    Ok(memory)
}

/// Memory for processes to share. It has no name, so it goes when its last holder does.
pub fn shared_memory(len: usize) -> io::Result<OwnedFd> {
    let file = File::from(memfd_create(c"sim-halo", MFdFlags::MFD_CLOEXEC)?);
    file.set_len(len as u64)?;
    Ok(file.into())
}

/// Asks for a pipe that holds `len` bytes. A refusal only means more trips.
pub fn widen_pipe(pipe: impl AsFd, len: usize) {
    let _ = fcntl(pipe, FcntlArg::F_SETPIPE_SZ(len as i32));
}

/// Sleeps if `word` still holds `expected`, until [`wake`] or a signal.
pub fn sleep_on(word: &AtomicU32, expected: u32) {
    let forever = std::ptr::null::<libc::timespec>();
    // SAFETY: the kernel only reads the word. The futex isn't private, as processes share it.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, expected, forever) };
}

/// Wakes the process that sleeps on `word`.
pub fn wake(word: &AtomicU32) {
    // SAFETY: the kernel uses the word's address only as a key.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, 1) };
}

/// Has this process killed when `parent` ends, however it ends.
pub fn die_with(parent: u32) -> io::Result<()> {
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    // The signal never comes if the parent had already gone.
    if std::os::unix::process::parent_id() != parent {
        return Err(io::ErrorKind::BrokenPipe.into());
    }
    Ok(())
}

/// A descriptor of our own for one that the parent left open for this process.
pub fn inherited(descriptor: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: duplicating touches no memory, and fails cleanly for a number that isn't open.
    match unsafe { libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0) } {
        -1 => Err(io::Error::last_os_error()),
        // SAFETY: the duplicate is open, and nothing else knows of it.
        duplicate => Ok(unsafe { OwnedFd::from_raw_fd(duplicate) }),
    }
}
