//! Who may use a file: its owner, its group, its mode and its access control list (ACL).
//!
//! An output is a new file that takes an older one's name, so it must be given all of those anew.

use std::ffi::OsStr;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use nix::libc;
use nix::unistd::{AccessFlags, access};
use sim_os::system;
use xattr::FileExt;

use super::acl::Acl;

/// The mode of a file that only its owner may read and write.
pub const OWNER_ONLY: u32 = 0o600;

// These are the parts of a mode.
const PERMISSION_BITS: u32 = 0o7777;
const STICKY_BIT: u32 = 0o1000;
const GROUP_BITS: u32 = 0o070;
const EVERYBODY_BITS: u32 = 0o007;

// These are the extended attributes in which Linux keeps an ACL.
const POSIX_ACL: &str = "system.posix_acl_access";
const NFS4_ACL: &str = "system.nfs4_acl";

/// Refuses a file that is write-protected. Renaming would replace it all the same.
pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(access(path, AccessFlags::W_OK)?)
}

/// Refuses an `old` file that the owner of the `new` one may write, and yet not replace. That happens in a
/// sticky folder such as /tmp, and it is better to hear of it before the run than after.
pub fn check_replaceable(folder: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    const SUPERUSER: u32 = 0;
    let folder = folder.metadata()?;
    let user = new.metadata()?.uid();
    let is_sticky = folder.mode() & STICKY_BIT != 0;
    let is_entitled = user == SUPERUSER || user == old.uid() || user == folder.uid();
    if is_sticky && !is_entitled {
        let cause = "it is another user's, in a folder where only its owner may replace it";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
    }
    Ok(())
}

/// Lets `new` be used by those who may use the file at `old_path`, whose metadata is `old`.
pub fn copy_access(old_path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    copy_owner_and_group(old, new);
    let new_metadata = new.metadata()?;
    let has_same_owner = new_metadata.uid() == old.uid();
    let has_same_group = new_metadata.gid() == old.gid();
    let old_acl = read_attribute(old_path, POSIX_ACL.as_ref());

    // A new file starts with its folder's default ACL, which the older one may not have had.
    let _ = new.remove_xattr(POSIX_ACL);

    // Another group must get no more than everybody had. Under an ACL, the group's bits are only a limit for
    // the ACL's entries, and come back with those.
    let mut mode = old.mode() & PERMISSION_BITS;
    if !has_same_group || old_acl.is_some() {
        mode = limit_group_to_everybody(mode);
    }
    ignore_refusal(new.set_permissions(Permissions::from_mode(mode)))?;

    if let Some(bytes) = old_acl {
        let mut acl = Acl::from_bytes(&bytes);
        if !has_same_owner {
            acl.keep_former_owner(old.uid());
        }
        if !has_same_group {
            acl.keep_former_group(old.gid());
        }
        ignore_refusal(new.set_xattr(POSIX_ACL, &acl.to_bytes()))?;
    }
    copy_user_attributes(old_path, new)?;
    // This kind of ACL speaks of "the group" too, and must not open the file to another one.
    if has_same_group {
        copy_attribute(old_path, NFS4_ACL.as_ref(), new)?;
    }
    ignore_refusal(system::copy_other_acl(old_path, new))
}

/// Only the superuser may give a file away, but any member of a group may choose that group.
fn copy_owner_and_group(old: &Metadata, new: &File) {
    if fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(new, None, Some(old.gid()));
    }
}

/// Takes from the group each right that everybody lacks, so that `rw-rw-r--` becomes `rw-r--r--`.
fn limit_group_to_everybody(mode: u32) -> u32 {
    let allowed_for_group = (mode & EVERYBODY_BITS) << 3;
    (mode & !GROUP_BITS) | (mode & allowed_for_group)
}

/// Copies the extended attributes that users set themselves, whose names start with `user.`.
fn copy_user_attributes(old_path: &Path, new: &File) -> io::Result<()> {
    let Ok(names) = xattr::list(old_path) else { return Ok(()) };
    for name in names {
        if name.as_encoded_bytes().starts_with(b"user.") {
            copy_attribute(old_path, &name, new)?;
        }
    }
    Ok(())
}

fn copy_attribute(old_path: &Path, name: &OsStr, new: &File) -> io::Result<()> {
    match read_attribute(old_path, name) {
        Some(value) => ignore_refusal(new.set_xattr(name, &value)),
        None => Ok(()),
    }
}

/// An attribute that can't be read counts as missing.
fn read_attribute(path: &Path, name: &OsStr) -> Option<Vec<u8>> {
    xattr::get(path, name).unwrap_or(None)
}

/// Lets a refusal pass for success, but no other error.
///
/// A file system such as vfat has one mode for all of its files, and refuses to change it. In a container, an
/// ACL that names users from outside is invalid. Neither is worth losing a result for.
fn ignore_refusal(result: io::Result<()>) -> io::Result<()> {
    const REFUSALS: [i32; 6] =
        [libc::EINVAL, libc::EPERM, libc::EACCES, libc::ENOSYS, libc::ENOTSUP, libc::EOPNOTSUPP];
    if let Err(error) = &result
        && let Some(code) = error.raw_os_error()
        && REFUSALS.contains(&code)
    {
        return Ok(());
    }
    result
}
