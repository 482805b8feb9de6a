//! Taking memory, and asking how much is left.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use memmap2::{Advice, MmapMut};
use nix::errno::Errno;
use nix::libc;
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::unistd::{SysconfVar, sysconf};
use procfs_core::process::StatM;
use procfs_core::{FromRead, ProcessCGroups};

use crate::listing::MemoryUse;

/// The bytes of a huge page. One entry of the CPU's address cache (TLB) covers that much.
pub const HUGE_PAGE: usize = 2 << 20;

const MEMINFO: &str = "/proc/meminfo";

/// A cgroup of version 1 that has no limit reports a number above this one.
const UNLIMITED_BYTES: u64 = 1 << 60;

/// Takes at least `len` bytes of zeroed memory, on huge pages if the system has them.
pub fn private_memory(len: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(len.next_multiple_of(HUGE_PAGE))?;
    // This is only a hint. A system without huge pages refuses it, and all still works.
    let _ = memory.advise(Advice::HugePage);
    Ok(memory)
}

/// Asks for huge pages under the room that `list` has.
#[allow(unsafe_code)]
pub fn prefer_huge_pages<T>(list: &mut Vec<T>) {
    let start = list.as_mut_ptr().cast::<u8>();
    let to_first_page = start.addr().wrapping_neg() % HUGE_PAGE;
    let whole_pages = (list.capacity() * size_of::<T>()).saturating_sub(to_first_page) / HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the pages lie within the list's memory, and this hint changes none of their bytes.
        unsafe {
            libc::madvise(start.add(to_first_page).cast(), whole_pages * HUGE_PAGE, libc::MADV_HUGEPAGE)
        };
    }
}

/// Creates memory for processes to share. It has no name, so it goes when its last holder does.
pub fn shared_memory(len: usize) -> io::Result<OwnedFd> {
    let file = match memfd_create(c"sim-halo", MFdFlags::MFD_CLOEXEC) {
        Ok(descriptor) => File::from(descriptor),
        // A cluster with an old C library may have a kernel from before 3.17 too.
        Err(Errno::ENOSYS) => return crate::shm_open::shared_memory(len),
        Err(error) => return Err(error.into()),
    };
    file.set_len(len as u64)?;
    Ok(file.into())
}

/// The memory that this process holds now, or zeros if the system doesn't tell.
pub fn own_memory() -> MemoryUse {
    let Some(pages) = own_pages() else { return MemoryUse::default() };
    let page_size = page_size();
    MemoryUse { address_space: pages.size * page_size, data: pages.data * page_size }
}

/// The bytes in RAM that belong to this process and to no file. A fork would keep these alive.
pub(super) fn own_anonymous_memory() -> Option<u64> {
    let pages = own_pages()?;
    Some(pages.resident.saturating_sub(pages.shared) * page_size())
}

pub(super) fn page_size() -> u64 {
    sysconf(SysconfVar::PAGE_SIZE).ok().flatten().expect("Linux always knows its page size") as u64
}

/// Every run asks for this, so it reads the one line of `statm`, and not the sixty of `status`.
fn own_pages() -> Option<StatM> {
    StatM::from_file("/proc/self/statm").ok()
}

/// The bytes that the machine can give without swapping.
pub fn free_memory() -> Option<u64> {
    Some(1024 * number_after("MemAvailable:", Path::new(MEMINFO))?)
}

/// How many processes the kernel has killed since it started, because the memory ran out.
pub fn kills_for_lack_of_memory() -> Option<u64> {
    number_after("oom_kill", Path::new("/proc/vmstat"))
}

/// The bytes left under the tightest limit of a control group (cgroup), as Slurm and Docker set them.
pub fn free_cgroup_memory() -> Option<u64> {
    let mut free_amounts = Vec::new();
    for group in ProcessCGroups::from_file("/proc/self/cgroup").ok()? {
        let version = match group.controllers.as_slice() {
            [] => CGROUP_V2,
            [controller] if controller == "memory" => CGROUP_V1,
            _ => continue,
        };
        // The limits of the groups above this one apply too.
        let folder = PathBuf::from(format!("{}{}", version.root, group.pathname));
        let groups = folder.ancestors().take_while(|folder| folder.starts_with(version.root));
        free_amounts.extend(groups.filter_map(|folder| version.free_in(folder)));
    }
    free_amounts.into_iter().min()
}

/// Where one version of cgroups keeps its figures for memory.
struct CgroupVersion {
    /// The folder of the topmost group.
    root: &'static str,
    /// The file in a group's folder that holds its limit.
    limit_file: &'static str,
    /// The line of `memory.stat` for the bytes in use, without the cached files that the kernel can drop.
    used_key: &'static str,
}

const CGROUP_V1: CgroupVersion = CgroupVersion {
    root: "/sys/fs/cgroup/memory",
    limit_file: "memory.limit_in_bytes",
    used_key: "total_rss",
};
const CGROUP_V2: CgroupVersion =
    CgroupVersion { root: "/sys/fs/cgroup", limit_file: "memory.max", used_key: "anon" };

impl CgroupVersion {
    /// The bytes left in the group that has this `folder`, if it has a limit.
    fn free_in(&self, folder: &Path) -> Option<u64> {
        let limit: u64 = fs::read_to_string(folder.join(self.limit_file)).ok()?.trim().parse().ok()?;
        if limit >= UNLIMITED_BYTES {
            return None;
        }
        let used = number_after(self.used_key, &folder.join("memory.stat"))?;
        Some(limit.saturating_sub(used))
    }
}

/// Finds the number that follows `key` in a file of lines such as `anon 4096`.
pub(super) fn number_after(key: &str, path: &Path) -> Option<u64> {
    for line in fs::read_to_string(path).ok()?.lines() {
        let mut words = line.split_whitespace();
        if words.next() == Some(key) {
            return words.next()?.parse().ok();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_figures_are_in_bytes() {
        let status = procfs_core::process::Status::from_file("/proc/self/status").unwrap();
        let is_near = |bytes: u64, kilobytes: u64| (kilobytes / 16..kilobytes * 16).contains(&(bytes / 1024));
        assert!(is_near(own_memory().address_space, status.vmsize.unwrap()));
        assert!(is_near(own_memory().data, status.vmdata.unwrap()));
        assert!(is_near(own_anonymous_memory().unwrap(), status.rssanon.unwrap()));
        let available = procfs_core::Meminfo::from_file(MEMINFO).unwrap().mem_available.unwrap();
        assert!(is_near(free_memory().unwrap(), available / 1024));
    }
}
