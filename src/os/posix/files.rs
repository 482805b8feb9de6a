//! POSIX has no unnamed temporary file that can be named later, so an output starts under a hidden name.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use nix::libc;

pub fn unnamed_file(_folder: &Path, _mode: u32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn give_name(_file: &File, _path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_descriptor_link(_path: &Path) -> bool {
    false
}

/// Sets only the length. That meets `ulimit -f` at once, but a full disk shows only when the file is written.
pub fn reserve(file: &File, len: u64) -> io::Result<()> {
    file.set_len(len)
}

/// On macOS, `sync_all` also empties the drive's own cache. A share over SMB refuses that, and takes `fsync`.
pub fn sync(file: &File) -> io::Result<()> {
    let Err(error) = file.sync_all() else { return Ok(()) };
    match error.raw_os_error() {
        Some(libc::ENOTSUP | libc::ENOTTY | libc::EINVAL) => Ok(nix::unistd::fsync(file)?),
        _ => Err(error),
    }
}

/// macOS keeps access control lists in a place of their own.
#[cfg(target_os = "macos")]
pub fn copy_other_acl(from: &Path, to: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    // The older file may have gone during the run.
    let Ok(from) = File::open(from) else { return Ok(()) };
    // SAFETY: both descriptors are open, and the call needs no state.
    let status = unsafe {
        libc::fcopyfile(from.as_raw_fd(), to.as_raw_fd(), std::ptr::null_mut(), libc::COPYFILE_ACL)
    };
    if status != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

#[cfg(not(target_os = "macos"))]
pub fn copy_other_acl(_from: &Path, _to: &File) -> io::Result<()> {
    Ok(())
}
