//! Shared memory as any POSIX system has it.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::OwnedFd;

use nix::fcntl::OFlag;
use nix::sys::mman::{shm_open, shm_unlink};
use nix::sys::stat::Mode;

/// Memory for processes to share. It loses its name at once, so it goes when its last holder does.
pub fn shared_memory(len: usize) -> io::Result<OwnedFd> {
    // macOS allows 31 characters.
    let name = format!("/sim-{:016x}", RandomState::new().hash_one(()));
    let memory =
        shm_open(&*name, OFlag::O_RDWR | OFlag::O_CREAT | OFlag::O_EXCL, Mode::S_IRUSR | Mode::S_IWUSR)?;
    shm_unlink(&*name)?;
    nix::unistd::ftruncate(&memory, len as _)?;
    Ok(memory)
}
