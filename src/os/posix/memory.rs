//! POSIX has no huge pages and no cgroups, and tells only the size of the machine's memory.
#![allow(unsafe_code)]

use std::io;

use memmap2::MmapMut;
use nix::libc;

use crate::listing::MemoryUse;

pub use crate::shm_open::shared_memory;

/// Here this is only the size of the steps in which memory is given back.
pub const HUGE_PAGE: usize = 2 << 20;

pub fn private_memory(len: usize) -> io::Result<MmapMut> {
    MmapMut::map_anon(len)
}

pub fn prefer_huge_pages<T>(_list: &mut Vec<T>) {}

pub fn own_memory() -> MemoryUse {
    MemoryUse::default()
}

/// Returns all of the machine's memory, as there is no portable way to ask how much is free.
pub fn free_memory() -> Option<u64> {
    Some(system_setting(libc::_SC_PHYS_PAGES)? * system_setting(libc::_SC_PAGESIZE)?)
}

fn system_setting(name: libc::c_int) -> Option<u64> {
    // SAFETY: asking touches no memory.
    let value = unsafe { libc::sysconf(name) };
    u64::try_from(value).ok()
}

pub fn kills_for_lack_of_memory() -> Option<u64> {
    None
}

pub fn free_cgroup_memory() -> Option<u64> {
    None
}
