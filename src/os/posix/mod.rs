//! What the coordinator needs, from any POSIX system. `../linux` does the same with what Linux has besides,
//! and says what each function is for.
#![allow(unsafe_code)]

pub mod cpus;
pub mod processes;
pub(crate) mod sharing;

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use nix::libc;
use nix::unistd::Pid;

pub fn this_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn is_small() -> bool {
    false
}

/// There is no portable way to know, so every worker starts the program anew.
pub fn is_single_threaded() -> bool {
    false
}

/// A worker ends when it finds its socket closed, within half a second.
pub fn die_with(parent: Pid) -> bool {
    Pid::parent() == parent
}

/// # Safety
/// As on Linux, nothing may use the descriptors afterwards.
pub unsafe fn close_all_but_standard_streams() -> bool {
    false
}

pub fn is_descriptor_link(_path: &Path) -> bool {
    false
}

pub fn nameless_file(_folder: &Path, _mode: u32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn give_name(_file: &File, _path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn widen_pipe(_pipe: &File) {}

pub fn room_in(_stream: &File) -> usize {
    libc::PIPE_BUF
}

/// This meets `ulimit -f` at once. A full disk shows only when the file is written.
pub fn reserve(file: &File, len: u64) -> io::Result<()> {
    file.set_len(len)
}

/// On macOS, `sync_all` also empties the drive's own cache. A share over SMB refuses that, and takes `fsync`.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY | libc::EINVAL)) => {
            Ok(nix::unistd::fsync(file)?)
        }
        synced => synced,
    }
}

#[cfg(target_os = "macos")]
pub fn copy_other_acl(from: &Path, to: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    // The older file may have gone during the run.
    let Ok(from) = File::open(from) else { return Ok(()) };
    // SAFETY: both descriptors are open, and the call needs no state.
    let copied = unsafe {
        libc::fcopyfile(from.as_raw_fd(), to.as_raw_fd(), std::ptr::null_mut(), libc::COPYFILE_ACL)
    };
    if copied == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "macos"))]
pub fn copy_other_acl(_from: &Path, _to: &File) -> io::Result<()> {
    Ok(())
}

pub fn own_memory() -> [u64; 2] {
    [0, 0]
}

/// All of the machine's memory, as there is no portable way to ask how much is free.
pub fn free_memory() -> Option<u64> {
    // SAFETY: asking touches no memory.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    Some(ask(libc::_SC_PHYS_PAGES)? * ask(libc::_SC_PAGESIZE)?)
}

pub fn free_cgroup_memory() -> Option<u64> {
    None
}

pub fn set_process_name(_name: &CStr) {}

pub fn cpu_name() -> String {
    std::env::consts::ARCH.into()
}
