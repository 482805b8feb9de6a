//! Processes: starting a copy of this program, learning of its end, and what this one has inherited.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::errno::Errno;
use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal};
use nix::unistd::{ForkResult, Pid, fork};

use crate::socket::Socket;
use crate::system::processes;

/// The signals by which a user ends a run.
pub const TERMINATING: [Signal; 4] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT];

/// The exit code of a child that couldn't start. A shell uses the same for a command that it can't find.
const CANT_START: i32 = 127;

/// Starts child processes that run `main`, each with a socket as its standard input.
///
/// A child is a plain fork. It starts this program anew by `exec` only if it would otherwise inherit
/// another thread's locks, or keep a large grid alive. Nothing waits for that `exec`, so a child that
/// Ctrl-Z stops on the way holds nobody up.
pub struct Spawner {
    main: fn() -> u8,
    /// The path of this program, for `exec`.
    program: CString,
    /// The argument that makes this program call `main`.
    argument: &'static CStr,
    /// Whether a fork would keep only a little of this process's memory alive.
    is_small: bool,
}

impl Spawner {
    /// When this program is started with `argument`, it must call `main`.
    pub fn new(main: fn() -> u8, argument: &'static CStr) -> io::Result<Spawner> {
        let program = CString::new(processes::this_program()?.into_os_string().into_vec())?;
        Ok(Spawner { main, program, argument, is_small: processes::is_small() })
    }

    /// Starts one child for each of `inputs`, and gives `started` its id. Neither may start a thread.
    /// Children die with this thread.
    pub fn spawn_all<F: AsFd>(
        self,
        inputs: impl Iterator<Item = io::Result<F>>,
        mut started: impl FnMut(Pid),
    ) -> io::Result<()> {
        tidy_heap();
        let parent = Pid::this();
        let usual_mask = SigSet::thread_get_mask()?;
        let may_skip_exec = self.is_small && processes::is_single_threaded();
        for input in inputs {
            let input = input?;
            // A new child still has our handlers, which would swallow a signal that is meant to end it. So
            // these signals must wait until it has dropped them.
            SigSet::from_iter(TERMINATING).thread_block()?;
            // SAFETY: unless this process has one thread, the child makes only calls that are safe after a fork.
            let forked = unsafe { fork() };
            match forked {
                Ok(ForkResult::Parent { child }) => started(child),
                Ok(ForkResult::Child) => self.become_child(input.as_fd(), parent, usual_mask, may_skip_exec),
                Err(_) => {}
            }
            usual_mask.thread_set_mask()?;
            forked?;
        }
        Ok(())
    }

    /// Runs in the child, right after the fork.
    ///
    /// Another thread of the parent may have held a lock at that moment, such as the allocator's, and
    /// nobody would ever release it here. So nothing before the `exec` may allocate, lock or print.
    fn become_child(&self, input: BorrowedFd, parent: Pid, signal_mask: SigSet, may_skip_exec: bool) -> ! {
        let arguments = [c"sim".as_ptr(), self.argument.as_ptr(), std::ptr::null()];
        // SAFETY: the strings end in a null. This never returns or unwinds to the owners of what it closes.
        unsafe {
            // The parent's handlers only set a flag, which a child doesn't look at.
            for signal in TERMINATING {
                if !is_ignored(signal) {
                    libc::signal(signal as i32, libc::SIG_DFL);
                }
            }
            if signal_mask.thread_set_mask().is_err() || !processes::die_with(parent) {
                libc::_exit(CANT_START);
            }
            if libc::dup2(input.as_raw_fd(), libc::STDIN_FILENO) < 0 {
                libc::_exit(CANT_START);
            }
            // An `exec` would close the parent's other descriptors. Without one, we must do that ourselves.
            if may_skip_exec && processes::close_all_but_standard_streams() {
                match std::panic::catch_unwind(self.main) {
                    Ok(exit_code) => libc::_exit(exit_code.into()),
                    Err(_) => libc::_exit(CANT_START),
                }
            }
            libc::execv(self.program.as_ptr(), arguments.as_ptr());
            libc::_exit(CANT_START)
        }
    }
}

/// A large request makes the allocator merge and sort its free blocks. Otherwise each child would do that, and would
/// have to copy every page that they lie on.
fn tidy_heap() {
    const LARGE_REQUEST: usize = 64 << 10;
    std::hint::black_box(Vec::<u8>::with_capacity(LARGE_REQUEST));
}

/// The socket of a child that a [`Spawner`] has started. Unlike `io::stdin`, this sets up no buffer.
pub fn socket_to_parent() -> io::Result<Socket> {
    // SAFETY: standard input is open, and stays so while it is duplicated.
    let input = unsafe { BorrowedFd::borrow_raw(libc::STDIN_FILENO) };
    Ok(Socket::new(input.try_clone_to_owned()?.into()))
}

/// Tells how `child` ended, if it has. With `wait`, it first waits for the end.
///
/// It calls `waitpid` directly, because the one in `nix` loses a death by a real-time signal.
pub fn reap(child: Pid, wait: bool) -> Option<ExitStatus> {
    let flags = if wait { 0 } else { libc::WNOHANG };
    let mut status = 0;
    loop {
        // SAFETY: the kernel writes only the status.
        match Errno::result(unsafe { libc::waitpid(child.as_raw(), &mut status, flags) }) {
            Err(Errno::EINTR) => continue,
            // Zero means that the child is still running.
            Ok(0) | Err(_) => return None,
            Ok(_) => return Some(ExitStatus::from_raw(status)),
        }
    }
}

/// Whether this process ignores `signal`, as it does SIGHUP under `nohup`.
pub fn is_ignored(signal: Signal) -> bool {
    // SAFETY: all zeros is a valid action, and with no new action the call only reports the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        let has_answered = libc::sigaction(signal as i32, std::ptr::null(), &mut action) == 0;
        has_answered && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes room for `more` open files. The usual soft limit is 1,024, and on macOS only 256.
pub fn allow_descriptors(more: usize) {
    /// Room for the files that any run opens.
    const SPARE: u64 = 64;
    let wanted = more as u64 + SPARE;
    let Ok((soft_limit, hard_limit)) = getrlimit(Resource::RLIMIT_NOFILE) else { return };
    if soft_limit < 2 * wanted {
        // If this is refused, opening a file fails later, with a message that names the limit.
        let _ = setrlimit(Resource::RLIMIT_NOFILE, hard_limit.min(soft_limit + wanted), hard_limit);
    }
}

/// Duplicates a descriptor that whoever started this process left open for writing, as `3> file` does.
pub fn inherited_output(number: RawFd) -> io::Result<File> {
    /// The duplicate must not take the number of a standard stream.
    const LOWEST_NUMBER: RawFd = 3;
    // SAFETY: these commands touch no memory, and fail cleanly for a number that isn't open.
    let fcntl = |command| Errno::result(unsafe { libc::fcntl(number, command, LOWEST_NUMBER) });

    // The descriptors that we open ourselves all close on exec, and an inherited one can't.
    let is_our_own = fcntl(libc::F_GETFD)? & libc::FD_CLOEXEC != 0;
    let is_read_only = fcntl(libc::F_GETFL)? & libc::O_ACCMODE == libc::O_RDONLY;
    if is_our_own || is_read_only {
        return Err(Errno::EBADF.into());
    }
    let duplicate = fcntl(libc::F_DUPFD_CLOEXEC)?;
    // SAFETY: the duplicate is new, so nothing else owns it.
    Ok(unsafe { File::from_raw_fd(duplicate) })
}
