//! Our dealings with the operating system. All that is particular to one of them is in `system`.

mod access;
mod acl;
mod checksum;
mod close;
pub mod descendants;
mod destination;
mod draft;
mod finished;
mod hidden;
mod listing;
pub mod machine;
pub mod memory;
mod output;
mod outputs;
pub mod process;
mod supervised;
#[cfg_attr(all(target_os = "linux", not(feature = "posix")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "posix"), path = "posix/mod.rs")]
pub mod system;

pub use checksum::checksum;
pub use close::{close, confirm_writes, write_file};
pub use finished::{Finished, publish_all, publish_or_salvage};
pub use output::{Output, is_gzip_name};
pub use outputs::Outputs;
pub use process::cpus;
pub use supervised::{Check, Supervised, TICK};
