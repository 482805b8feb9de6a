//! Shared memory by `shm_open`. The POSIX back end always uses it, and the Linux one on old kernels.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::OwnedFd;

use nix::fcntl::OFlag;
use nix::libc::off_t;
use nix::sys::mman::{shm_open, shm_unlink};
use nix::sys::stat::Mode;
use nix::unistd::ftruncate;

/// Creates memory for processes to share. It loses its name at once, so it goes when its last holder does.
pub fn shared_memory(len: usize) -> io::Result<OwnedFd> {
    let random_number = RandomState::new().hash_one(());
    // macOS allows 31 characters.
    let name = format!("/sim-{random_number:016x}");
    let flags = OFlag::O_RDWR | OFlag::O_CREAT | OFlag::O_EXCL;
    let owner_only = Mode::S_IRUSR | Mode::S_IWUSR;
    let memory = shm_open(name.as_str(), flags, owner_only)?;
    shm_unlink(name.as_str())?;
    ftruncate(&memory, len as off_t)?;
    Ok(memory)
}
