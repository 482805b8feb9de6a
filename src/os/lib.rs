//! What `sim` needs from the operating system. All that differs between systems is in [`system`].

pub mod descendants;
mod listing;
pub mod machine;
mod posix_memory;
pub mod process;
mod ready;
mod socket;
#[cfg_attr(all(target_os = "linux", not(feature = "posix")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "posix"), path = "posix/mod.rs")]
pub mod system;

pub use process::cpus;
pub use ready::{TICK, is_ready};
pub use socket::Socket;
pub use system::sharing::{HUGE_PAGE, SharedFile, Wakeups, halo_pipe, pin, private_memory, shared_memory};
