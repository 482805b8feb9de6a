//! Who may use a file: its owner, its group, its mode and its access control list (ACL).
//!
//! An output is a new file that takes an older one's name, so it must be given all of those anew.

use std::ffi::OsStr;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use nix::libc;
use sim_os::system;
use xattr::FileExt;

use super::acl::Acl;

/// The extended attributes in which Linux keeps an ACL.
const POSIX_ACL: &str = "system.posix_acl_access";
const NFS4_ACL: &str = "system.nfs4_acl";

/// Lets `new` be used by those who may use the file at `old_path`, whose metadata is `old`.
pub fn copy_access(old_path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    // Only the superuser may give a file away, but any member of a group may choose that group.
    if fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(new, None, Some(old.gid()));
    }
    let now = new.metadata()?;
    let old_attribute = |name: &OsStr| xattr::get(old_path, name).ok().flatten();
    let acl = old_attribute(POSIX_ACL.as_ref()).map(|bytes| Acl::from_bytes(&bytes));

    // A new file starts with its folder's default ACL, which the older one may not have had.
    let _ = new.remove_xattr(POSIX_ACL);
    let mut mode = old.mode() & 0o7777;
    // Another group must get no more than everybody had. Under an ACL, the group's bits are only a limit for
    // the ACL's entries, and come back with those.
    if now.gid() != old.gid() || acl.is_some() {
        let everybody = mode & 0o007;
        mode &= !0o070 | everybody << 3;
    }
    unless_refused(new.set_permissions(Permissions::from_mode(mode)))?;

    if let Some(mut acl) = acl {
        if now.uid() != old.uid() {
            acl.keep_former_owner(old.uid());
        }
        if now.gid() != old.gid() {
            acl.keep_former_group(old.gid());
        }
        unless_refused(new.set_xattr(POSIX_ACL, &acl.to_bytes()))?;
    }
    let listed = xattr::list(old_path).into_iter().flatten();
    let mut names = Vec::from_iter(listed.filter(|name| name.as_encoded_bytes().starts_with(b"user.")));
    // This kind of ACL speaks of "the group" too, and must not open the file to another one.
    if now.gid() == old.gid() {
        names.push(NFS4_ACL.into());
    }
    for name in names {
        if let Some(value) = old_attribute(&name) {
            unless_refused(new.set_xattr(&name, &value))?;
        }
    }
    unless_refused(system::copy_other_acl(old_path, new))
}

/// A file system such as vfat has one mode for all of its files, and refuses to change it. In a container, an
/// ACL that names users from outside is invalid. Neither is worth losing a result for.
fn unless_refused(result: io::Result<()>) -> io::Result<()> {
    const REFUSALS: [i32; 6] =
        [libc::EINVAL, libc::EPERM, libc::EACCES, libc::ENOSYS, libc::ENOTSUP, libc::EOPNOTSUPP];
    match result {
        Err(error) if error.raw_os_error().is_some_and(|number| REFUSALS.contains(&number)) => Ok(()),
        result => result,
    }
}
