//! Who may use a file: its owner, its group, its mode and its access control list (ACL).
//!
//! An output is a new file that takes an older one's name, so it must be given all of those anew.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use nix::libc;
use xattr::FileExt;

use super::system;

/// The extended attributes in which Linux keeps an ACL.
const POSIX_ACL: &str = "system.posix_acl_access";
const NFS4_ACL: &str = "system.nfs4_acl";

/// Lets `new` be used by those who may use the file at `old_path`, whose metadata is `old`.
pub fn copy_access(old_path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    // Only the superuser may give a file away, but any member of a group may choose that group.
    if fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(new, None, Some(old.gid()));
    }
    let mut mode = old.mode() & 0o7777;
    if new.metadata()?.gid() != old.gid() {
        // The new file's group must get no more than everybody had.
        let everybody = mode & 0o007;
        mode &= !0o070 | everybody << 3;
    }
    unless_refused(new.set_permissions(Permissions::from_mode(mode)))?;

    // A new file starts with its folder's default ACL, which the older one may not have had.
    let _ = new.remove_xattr(POSIX_ACL);
    // The list need not name the system's own attributes.
    let listed = xattr::list(old_path).into_iter().flatten();
    let mut names = Vec::from_iter(listed.filter(|name| name.as_encoded_bytes().starts_with(b"user.")));
    names.extend([POSIX_ACL.into(), NFS4_ACL.into()]);
    for name in names {
        if let Ok(Some(value)) = xattr::get(old_path, &name) {
            unless_refused(new.set_xattr(&name, &value))?;
        }
    }
    unless_refused(system::copy_other_acl(old_path, new))
}

/// A file system such as vfat has one mode for all of its files, and refuses to change it.
fn unless_refused(result: io::Result<()>) -> io::Result<()> {
    const REFUSALS: [i32; 5] = [libc::EPERM, libc::EACCES, libc::ENOSYS, libc::ENOTSUP, libc::EOPNOTSUPP];
    match result {
        Err(error) if error.raw_os_error().is_some_and(|number| REFUSALS.contains(&number)) => Ok(()),
        result => result,
    }
}
