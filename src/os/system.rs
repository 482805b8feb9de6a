//! All that differs between operating systems, in two back ends with one interface.
//!
//! `linux/` uses what is special to Linux. `posix/` uses only what any Unix system has, and is the back end
//! of macOS. The feature `posix` selects it on Linux too, which is how it is tested.
//!
//! The two folders have the same files with the same items. The Linux file says what each item is for, and
//! the POSIX file says only how it differs.
//!
//! | file | for | Linux | POSIX |
//! | --- | --- | --- | --- |
//! | `cpus.rs` | placing workers, and measuring the load | affinity, `/proc/stat` | not available |
//! | `files.rs` | outputs that appear whole | `O_TMPFILE`, `fallocate` | hidden names, `ftruncate` |
//! | `memory.rs` | bands, halo rings and the memory check | huge pages, `memfd_create` | `shm_open` |
//! | `pipes.rs` | halos and streamed output | pipes that can grow | pipes of the usual size |
//! | `processes.rs` | starting workers, and listing processes | `prctl`, `/proc` | `exec`, `ps` |
//! | `sandbox.rs` | confining a student's program | Landlock, and `namespaces.rs` | not available |
//! | `shared_file.rs` | workers that write one file | a mapping of the file | `pwrite` |
//! | `wakeups.rs` | sleeping until a halo has come | a futex | a byte on a pipe |

pub use backend::cpus::{cpu_name, keep_to_every_other_cpu, pin};
pub use backend::files::{copy_other_acl, give_name, is_descriptor_link, reserve, sync, unnamed_file};
pub use backend::memory::{
    HUGE_PAGE, free_cgroup_memory, free_memory, kills_for_lack_of_memory, own_memory, prefer_huge_pages,
    private_memory, shared_memory,
};
pub use backend::pipes::{halo_pipe, room_in, widen_pipe};
pub use backend::processes::{LISTS_USAGE, set_process_name, this_program};
pub use backend::shared_file::SharedFile;
pub use backend::wakeups::Wakeups;
pub(crate) use backend::{cpus, pipes, processes, sandbox};

#[cfg(all(target_os = "linux", not(feature = "posix")))]
use crate::linux as backend;
#[cfg(any(not(target_os = "linux"), feature = "posix"))]
use crate::posix as backend;
