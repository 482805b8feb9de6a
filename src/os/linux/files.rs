//! The calls from which an output that appears whole is built.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, AtFlags, FallocateFlags, fallocate};
use nix::libc;
use nix::unistd::linkat;

/// Creates an unnamed temporary file in `folder`. It vanishes when it is closed, unless [`give_name`] is called.
pub fn unnamed_file(folder: &Path, mode: u32) -> io::Result<File> {
    let file =
        File::options().read(true).write(true).custom_flags(libc::O_TMPFILE).mode(mode).open(folder)?;
    // Where /proc is not mounted, the file could never be given a name.
    descriptor_link(&file).metadata()?;
    Ok(file)
}

/// Links an [`unnamed_file`] into its folder as `path`. It fails if `path` exists.
pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    linkat(AT_FDCWD, &descriptor_link(file), AT_FDCWD, path, AtFlags::AT_SYMLINK_FOLLOW)?;
    Ok(())
}

/// The link in `/proc` that leads to an open file, even to one without a name.
fn descriptor_link(file: &File) -> PathBuf {
    PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// Whether the link at `path` stands for some process's open descriptor, as `/proc/412/fd/1` does.
pub fn is_descriptor_link(path: &Path) -> bool {
    let Some(folder) = path.parent() else { return false };
    folder.canonicalize().is_ok_and(|folder| folder.starts_with("/proc"))
}

/// Makes `file` `len` bytes long, and sets the room aside so that a full disk shows at once.
pub fn reserve(file: &File, len: u64) -> io::Result<()> {
    match fallocate(file, FallocateFlags::empty(), 0, len as i64) {
        Ok(()) => Ok(()),
        Err(no_room @ (Errno::ENOSPC | Errno::EDQUOT | Errno::EFBIG)) => Err(no_room.into()),
        // ext3 and NFS 3 can't set room aside. The length still matters: what a worker copies into a mapping
        // past the file's end is lost.
        Err(_) => file.set_len(len),
    }
}

/// Waits until `file` has reached the disk.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Copies an access control list that is not kept in an extended attribute. Linux has no such lists.
pub fn copy_other_acl(_from: &Path, _to: &File) -> io::Result<()> {
    Ok(())
}
