//! Refuses work that wouldn't fit in memory, before anything is allocated for it.
//!
//! Linux grants more memory than it has, and kills a process when the pages are first used. Asking beforehand
//! turns that into a message.

use std::fmt::Display;

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use sim_os::system;

use crate::wording::bytes;
use crate::{Error, Result};

/// For fewer bytes than this, asking would cost more than it is worth. So that much is kept free.
const TRIVIAL_BYTES: u64 = 4 << 20;

/// Checks that there is room for `total` more bytes, `in_one_process` of them in a single process.
/// `what` names the work, for the message.
pub fn check(what: impl Display, total: u128, in_one_process: u128) -> Result<()> {
    if total < u128::from(TRIVIAL_BYTES) {
        return Ok(());
    }
    // A `ulimit` applies to each process by itself.
    let used = system::own_memory();
    if let Some(free) = left_under_ulimit(Resource::RLIMIT_AS, used.address_space) {
        check_limit(&what, in_one_process, "`ulimit -v` leaves", free)?;
    }
    if let Some(free) = left_under_ulimit(Resource::RLIMIT_DATA, used.data) {
        check_limit(&what, in_one_process, "`ulimit -d` leaves", free)?;
    }
    // The other two limits apply to all processes together.
    if let Some(free) = system::free_cgroup_memory() {
        check_limit(&what, total, "the cgroup's limit leaves", free)?;
    }
    if let Some(free) = system::free_memory() {
        check_limit(&what, total, "this machine has free only", free)?;
    }
    Ok(())
}

/// The bytes that this process may still take of `resource`, or `None` if there is no limit.
fn left_under_ulimit(resource: Resource, used: u64) -> Option<u64> {
    let (soft_limit, _hard_limit) = getrlimit(resource).ok()?;
    if soft_limit == RLIM_INFINITY {
        return None;
    }
    Some(soft_limit.saturating_sub(used + TRIVIAL_BYTES))
}

fn check_limit(what: &dyn Display, needed: u128, limit_wording: &str, free: u64) -> Result<()> {
    let free = u128::from(free);
    if needed > free {
        let message =
            format!("{what} needs {} of memory, and {limit_wording} {}", bytes(needed), bytes(free));
        return Err(Error::lack_of_memory(message));
    }
    Ok(())
}
