//! What the coordinator needs from Linux in particular.
#![allow(unsafe_code)]

pub mod cpus;
pub mod processes;
pub(crate) mod sharing;

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use nix::fcntl::{AT_FDCWD, AtFlags, FcntlArg, fcntl};
use nix::libc;
use nix::sys::signal::Signal;
use nix::unistd::Pid;

/// The path still runs after the binary has been replaced or removed.
pub fn this_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Whether a fork of this process would keep little memory alive.
pub fn is_small() -> bool {
    kilobytes("/proc/self/status", "RssAnon:").is_some_and(|bytes| bytes < 4 << 20)
}

/// Whether a fork of this process can simply run on.
pub fn is_single_threaded() -> bool {
    // The folder has a link for each thread, and two more.
    fs::metadata("/proc/self/task").is_ok_and(|folder| folder.nlink() == 3)
}

/// Has this process killed when `parent` ends, however it ends. Returns false if it has already.
pub fn die_with(parent: Pid) -> bool {
    // Where it is refused, a worker still ends when it finds its socket closed.
    let _ = nix::sys::prctl::set_pdeathsig(Signal::SIGKILL);
    Pid::parent() == parent
}

/// Returns false if the kernel is too old to do it.
///
/// # Safety
/// Nothing may use the closed descriptors afterwards.
pub unsafe fn close_all_but_standard_streams() -> bool {
    // SAFETY: it touches no memory.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) == 0 }
}

/// Whether `path` is one of the links that stand for some process's open descriptor.
pub fn is_descriptor_link(path: &Path) -> bool {
    path.parent()
        .and_then(|folder| folder.canonicalize().ok())
        .is_some_and(|folder| folder.starts_with("/proc"))
}

fn own_link_to(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// A file in `folder` without a name, which vanishes with this process unless [`give_name`] is called.
pub fn nameless_file(folder: &Path, mode: u32) -> io::Result<File> {
    let file =
        File::options().read(true).write(true).custom_flags(libc::O_TMPFILE).mode(mode).open(folder)?;
    // Without /proc, it could never be given one.
    own_link_to(&file).metadata()?;
    Ok(file)
}

/// Fails if `path` exists.
pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    Ok(nix::unistd::linkat(AT_FDCWD, &own_link_to(file), AT_FDCWD, path, AtFlags::AT_SYMLINK_FOLLOW)?)
}

/// Has a pipe hold more, so that its two ends take turns less often. A refusal does no harm.
pub fn widen_pipe(pipe: &File) {
    let _ = fcntl(pipe, FcntlArg::F_SETPIPE_SZ(1 << 20));
}

/// How many bytes a stream that is ready for writing takes without blocking.
pub fn room_in(stream: &File) -> usize {
    let mut queued: libc::c_int = 0;
    let capacity = fcntl(stream, FcntlArg::F_GETPIPE_SZ).unwrap_or(0);
    // SAFETY: the kernel writes one int.
    unsafe { libc::ioctl(stream.as_raw_fd(), libc::FIONREAD, &mut queued) };
    // A pipe is made of pages, and those in use may be only half full.
    ((capacity - 2 * queued).max(0) as usize).saturating_sub(2 * libc::PIPE_BUF).max(libc::PIPE_BUF)
}

/// Makes `file` `len` bytes long, and sets the room aside so that a full disk shows at once.
pub fn reserve(file: &File, len: u64) -> io::Result<()> {
    use nix::errno::Errno::{EDQUOT, EFBIG, ENOSPC};
    match nix::fcntl::fallocate(file, nix::fcntl::FallocateFlags::empty(), 0, len as i64) {
        Ok(()) => Ok(()),
        Err(error @ (ENOSPC | EDQUOT | EFBIG)) => Err(error.into()),
        // ext3 and NFS 3 can't set room aside. The length still matters: what a worker copies into a mapping
        // past the file's end is lost.
        Err(_) => file.set_len(len),
    }
}

/// Waits until `file` has reached the disk.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Copies an ACL that is no extended attribute. Linux has none.
pub fn copy_other_acl(_from: &Path, _to: &File) -> io::Result<()> {
    Ok(())
}

/// The word after `key` on its line of a file such as `/proc/meminfo`.
fn field(path: impl AsRef<Path>, key: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let mut words = text
        .lines()
        .map(str::split_whitespace)
        .find_map(|mut words| (words.next() == Some(key)).then_some(words))?;
    words.next().map(str::to_owned)
}

fn kilobytes(path: &str, key: &str) -> Option<u64> {
    Some(field(path, key)?.parse::<u64>().ok()? * 1024)
}

/// The bytes of address space, and of data, that this process has now.
pub fn own_memory() -> [u64; 2] {
    ["VmSize:", "VmData:"].map(|key| kilobytes("/proc/self/status", key).unwrap_or(0))
}

/// The bytes that the machine can give without swapping.
pub fn free_memory() -> Option<u64> {
    kilobytes("/proc/meminfo", "MemAvailable:")
}

/// The bytes left under the tightest limit among this process's cgroups, of either version.
pub fn free_cgroup_memory() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let free = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, used) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max", "anon"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
            _ => return None,
        };
        let free_in = |folder: &Path| {
            let limit: u64 = fs::read_to_string(folder.join(limit)).ok()?.trim().parse().ok()?;
            Some(limit.saturating_sub(field(folder.join("memory.stat"), used)?.parse().ok()?))
        };
        Path::new(&format!("{root}{group}")).ancestors().filter_map(free_in).min()
    };
    groups.lines().filter_map(free).min()
}

/// Names this process for `ps` and `top`, which would call one started from [`this_program`] `exe`.
pub fn set_process_name(name: &std::ffi::CStr) {
    let _ = nix::sys::prctl::set_name(name);
}

pub fn cpu_name() -> String {
    let text = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = text.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}
