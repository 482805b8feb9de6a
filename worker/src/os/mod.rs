//! A worker's dealings with the operating system. All that is particular to one of them is in `system`.

mod posix_memory;
mod ready;
mod socket;
#[cfg_attr(all(target_os = "linux", not(feature = "posix")), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "posix"), path = "posix.rs")]
mod system;

pub use ready::is_ready;
pub use socket::Socket;
pub use system::{HUGE_PAGE, SharedFile, Wakeups, halo_pipe, pin, private_memory, shared_memory};
