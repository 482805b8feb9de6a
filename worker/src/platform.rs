//! What workers and their launch need from Linux in particular. A port to another Unix starts here.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::AtomicU32;

use memmap2::{Advice, MmapMut};
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::Signal;
use nix::unistd::Pid;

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

/// Takes over a descriptor that the parent left open for this process.
pub fn inherited(descriptor: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: asking touches no memory, and fails cleanly for a number that isn't open.
    Errno::result(unsafe { libc::fcntl(descriptor, libc::F_GETFD) })?;
    // SAFETY: it is open, and the coordinator names each descriptor once, before the worker opens any.
    Ok(unsafe { OwnedFd::from_raw_fd(descriptor) })
}

/// Which of the two processes this is, after [`fork_sibling`].
pub enum Fork {
    Original { sibling: u32 },
    Copy,
}

/// Like `fork`, but the copy is a child of this process's parent. It refuses if there is a second
/// thread, such as a profiler's, which could leave a lock held in the copy.
pub fn fork_sibling() -> io::Result<Fork> {
    // The folder has a link for each thread, and two more.
    let has_one_thread = std::fs::metadata("/proc/self/task")?.nlink() == 3;
    // On s390x the call takes its arguments in another order.
    if !has_one_thread || cfg!(target_arch = "s390x") {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let (flags, unused) = (libc::c_long::from(libc::CLONE_PARENT | libc::SIGCHLD), 0 as libc::c_long);
    // SAFETY: the copy shares no private memory, and with one thread no lock is held in it.
    match Errno::result(unsafe { libc::syscall(libc::SYS_clone, flags, unused, unused, unused, unused) })? {
        0 => Ok(Fork::Copy),
        id => Ok(Fork::Original { sibling: id as u32 }),
    }
}

/// How `child` ended, if it has. The `waitpid` of nix loses a death by a real-time signal.
pub fn reap(child: Pid, wait: bool) -> Option<ExitStatus> {
    let (mut status, flags) = (0, if wait { 0 } else { libc::WNOHANG });
    loop {
        // SAFETY: the kernel writes only the status.
        match Errno::result(unsafe { libc::waitpid(child.as_raw(), &mut status, flags) }) {
            Err(Errno::EINTR) => {}
            Ok(1..) => return Some(ExitStatus::from_raw(status)),
            _ => return None,
        }
    }
}
