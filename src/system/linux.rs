//! What the coordinator needs from Linux in particular. A port to another Unix starts here.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use nix::fcntl::{AT_FDCWD, AtFlags};
use nix::libc;
use nix::sys::signal::Signal;

/// This program. The path still runs after the binary has been replaced or removed.
pub const THIS_PROGRAM: &str = "/proc/self/exe";

/// A path by which other processes on this machine can open the very file that we hold.
pub fn path_to(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into()
}

/// Whether `path` is one of the links that stand for an open descriptor, as `/dev/stdout` leads to.
pub fn is_descriptor_link(path: &Path) -> bool {
    path.parent()
        .and_then(|folder| folder.canonicalize().ok())
        .is_some_and(|folder| folder.starts_with("/proc"))
}

/// A file in `folder` without a name, which vanishes with this process unless [`give_name`] is called.
pub fn nameless_file(folder: &Path) -> io::Result<File> {
    let file = File::options().write(true).custom_flags(libc::O_TMPFILE).open(folder)?;
    // Workers will open it this way, so it is of no use if that doesn't work.
    File::options().write(true).open(path_to(&file))?;
    Ok(file)
}

/// Fails if `path` exists.
pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    Ok(nix::unistd::linkat(AT_FDCWD, &path_to(file), AT_FDCWD, path, AtFlags::AT_SYMLINK_FOLLOW)?)
}

/// Sets aside `len` bytes for `file`, so that a full disk shows at once. Not every file system can.
pub fn reserve(file: &File, len: u64) -> io::Result<()> {
    use nix::errno::Errno::{EDQUOT, EFBIG, ENOSPC};
    match nix::fcntl::fallocate(file, nix::fcntl::FallocateFlags::empty(), 0, len as i64) {
        Err(error @ (ENOSPC | EDQUOT | EFBIG)) => Err(error.into()),
        _ => Ok(()),
    }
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

/// Whether this process was started with `signal` ignored, as by `nohup`.
pub fn ignored_signals() -> impl Fn(Signal) -> bool {
    let mask = field("/proc/self/status", "SigIgn:")
        .and_then(|mask| u64::from_str_radix(&mask, 16).ok())
        .unwrap_or(0);
    move |signal| mask >> (signal as i32 - 1) & 1 == 1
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

/// Names this process for `ps` and `top`, which would call one started from [`THIS_PROGRAM`] `exe`.
pub fn set_process_name(name: &std::ffi::CStr) {
    let _ = nix::sys::prctl::set_name(name);
}

pub fn cpu_name() -> String {
    let text = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = text.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
}
