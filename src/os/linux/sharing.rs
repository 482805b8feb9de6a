//! What a worker needs from Linux in particular.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, IoSlice};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use memmap2::{Advice, MmapMut, MmapOptions, MmapRaw};
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::socket::MsgFlags;
use nix::sys::statfs::{EXT4_SUPER_MAGIC, FsType, OVERLAYFS_SUPER_MAGIC, TMPFS_MAGIC, fstatfs};
use nix::sys::time::TimeSpec;
use nix::sys::uio::{RemoteIoVec, process_vm_writev};
use nix::unistd::Pid;

pub const HUGE_PAGE: usize = 2 << 20;

/// A library's host may not ignore SIGPIPE, as a Rust program does.
pub const SEND_FLAGS: MsgFlags = MsgFlags::MSG_NOSIGNAL;

/// Zeroed memory of at least `len` bytes, on huge pages if the system has them.
pub fn private_memory(len: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(len.next_multiple_of(HUGE_PAGE))?;
    // Only a hint: a system without huge pages refuses it, and all still works.
    let _ = memory.advise(Advice::HugePage);
    Ok(memory)
}

/// Memory for processes to share. It has no name, so it goes when its last holder does.
pub fn shared_memory(len: usize) -> io::Result<OwnedFd> {
    let file = match memfd_create(c"sim-halo", MFdFlags::MFD_CLOEXEC) {
        // A cluster with an old C library may have a kernel from before 3.17 too.
        Err(Errno::ENOSYS) => return crate::posix_memory::shared_memory(len),
        made => File::from(made?),
    };
    file.set_len(len as u64)?;
    Ok(file.into())
}

/// The reading and the writing end of a pipe that never blocks, for messages of `message_len` bytes.
pub fn halo_pipe(message_len: usize) -> io::Result<(OwnedFd, OwnedFd)> {
    const USUAL_CAPACITY: usize = 64 << 10;
    let (reader, writer) = nix::unistd::pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
    if message_len > USUAL_CAPACITY {
        // A refusal only means more trips.
        let _ = fcntl(&writer, FcntlArg::F_SETPIPE_SZ(4 * USUAL_CAPACITY as i32));
    }
    Ok((reader, writer))
}

/// How a worker sleeps until a neighbour wakes it: on a futex.
pub struct Wakeups;

impl Wakeups {
    pub const NEEDS_PIPES: bool = false;

    pub fn new(_pipes: Vec<OwnedFd>) -> io::Result<Wakeups> {
        Ok(Wakeups)
    }

    /// Sleeps if `word` still holds `expected`, until a neighbour's `wake`, a signal or the `timeout`.
    pub fn sleep(&self, word: &AtomicU32, expected: u32, timeout: Duration) {
        let timeout = TimeSpec::from(timeout);
        // SAFETY: the kernel only reads the word and the time. The futex isn't private, as processes share it.
        unsafe {
            libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, expected, timeout.as_ref())
        };
    }

    /// Wakes the neighbour that sleeps on `word`.
    pub fn wake(&self, word: &AtomicU32, _side: usize) {
        // SAFETY: the kernel uses the word's address only as a key.
        unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, 1) };
    }
}

/// Keeps this thread on one CPU.
pub fn pin(cpu: usize) -> io::Result<()> {
    let mut cpus = nix::sched::CpuSet::new();
    cpus.set(cpu)?;
    Ok(nix::sched::sched_setaffinity(Pid::from_raw(0), &cpus)?)
}

/// A file that several processes fill at once.
///
/// `pwrite` holds the file's lock while it copies, so they would take turns. A copy into a mapping of the
/// file holds none. The kernel does that copy for us, as a plain store would get SIGBUS from a full disk or
/// a shortened file. Whatever it can't copy goes to `pwrite`, which then succeeds or says why not.
pub struct SharedFile<'a> {
    file: &'a File,
    maps: bool,
    /// One huge page of the file, and its offset. Mapping more would count against this process's memory.
    window: Option<(u64, MmapRaw)>,
}

impl SharedFile<'_> {
    /// Unless it `is_contended`, `pwrite` is the faster.
    pub fn new(file: &File, is_contended: bool) -> SharedFile<'_> {
        // A network file system would fetch each mapped page first.
        const XFS: FsType = FsType(0x5846_5342);
        const LOCAL: [FsType; 4] = [EXT4_SUPER_MAGIC, XFS, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC];
        let is_local = || fstatfs(file).is_ok_and(|system| LOCAL.contains(&system.filesystem_type()));
        SharedFile { file, maps: is_contended && is_local(), window: None }
    }

    pub fn write_all_at(&mut self, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
        while self.maps && !bytes.is_empty() {
            let copied = self.copy(bytes, offset).unwrap_or(0);
            (self.maps, bytes, offset) = (copied > 0, &bytes[copied..], offset + copied as u64);
        }
        self.file.write_all_at(bytes, offset)
    }

    fn copy(&mut self, bytes: &[u8], offset: u64) -> io::Result<usize> {
        let within = offset as usize % HUGE_PAGE;
        let (start, len) = (offset - within as u64, bytes.len().min(HUGE_PAGE - within));
        let window = match self.window.take().filter(|(mapped, _)| *mapped == start) {
            Some((_, window)) => window,
            None => {
                let window = MmapOptions::new().offset(start).len(HUGE_PAGE).map_raw(self.file)?;
                // Only hints: one fault for the whole window, and no reading ahead into a neighbour's part.
                let _ = (window.advise(Advice::HugePage), window.advise(Advice::Random));
                window
            }
        };
        let target = RemoteIoVec { base: window.as_mut_ptr() as usize + within, len };
        self.window = Some((start, window));
        Ok(process_vm_writev(Pid::this(), &[IoSlice::new(&bytes[..len])], &[target])?)
    }
}
