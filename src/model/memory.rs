//! Refuses work that wouldn't fit in memory, before anything is allocated for it.

use std::fmt::Display;

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use sim_os::system;

use crate::wording::bytes;
use crate::{Error, Result};

/// Asking costs more than so little memory could.
const TRIVIAL: u128 = 4 << 20;

/// Checks that there is room for `total` more bytes, `in_one_process` of them in a single process.
pub fn check(what: impl Display, total: u128, in_one_process: u128) -> Result<()> {
    if total < TRIVIAL {
        return Ok(());
    }
    let ulimit = |resource, used: u64| {
        let (soft, _) = getrlimit(resource).ok().filter(|&(soft, _)| soft != RLIM_INFINITY)?;
        Some(soft.saturating_sub(used + TRIVIAL as u64))
    };
    let [address_space, data] = system::own_memory();
    let limits = [
        (in_one_process, ulimit(Resource::RLIMIT_AS, address_space), "`ulimit -v` leaves"),
        (in_one_process, ulimit(Resource::RLIMIT_DATA, data), "`ulimit -d` leaves"),
        (total, system::free_cgroup_memory().filter(|&free| free < 1 << 60), "the cgroup's limit leaves"),
        (total, system::free_memory(), "this machine has free only"),
    ];
    for (needed, free, limit) in limits {
        if let Some(free) = free.map(u128::from).filter(|&free| free < needed) {
            let (needed, free) = (bytes(needed), bytes(free));
            return Err(Error::lack_of_memory(format_args!(
                "{what} needs {needed} of memory, and {limit} {free}"
            )));
        }
    }
    Ok(())
}
