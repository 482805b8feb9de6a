//! Refuses work that wouldn't fit in memory, before anything is allocated for it.

use std::fmt::Display;

use nix::sys::resource::{Resource, getrlimit};

use super::linux;
use crate::error::{Result, refuse};
use crate::wording::bytes;

/// Asking costs more than so little memory could.
const TRIVIAL: u128 = 4 << 20;

/// Checks that there is room for `total` more bytes, `in_one_process` of them in a single process.
pub fn check(what: impl Display, total: u128, in_one_process: u128) -> Result<()> {
    if total < TRIVIAL {
        return Ok(());
    }
    let ulimit = |resource, used: u64| {
        getrlimit(resource).ok().map(|(soft, _)| soft.saturating_sub(used + TRIVIAL as u64))
    };
    let [address_space, data] = linux::own_memory();
    let limits = [
        (in_one_process, ulimit(Resource::RLIMIT_AS, address_space), "`ulimit -v` leaves"),
        (in_one_process, ulimit(Resource::RLIMIT_DATA, data), "`ulimit -d` leaves"),
        (total, linux::free_cgroup_memory().filter(|&free| free < 1 << 60), "the cgroup's limit leaves"),
        (total, linux::free_memory(), "this machine has free only"),
    ];
    for (needed, free, limit) in limits {
        if let Some(free) = free.map(u128::from).filter(|&free| free < needed) {
            refuse!("{what} needs {} of memory, and {limit} {}", bytes(needed), bytes(free));
        }
    }
    Ok(())
}
