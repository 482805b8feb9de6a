//! Processes: starting a copy of this program, learning of its end, and what this one has inherited.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::errno::Errno;
use nix::libc;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use nix::unistd::{ForkResult, Pid, fork};

use crate::system;

/// The signals by which a user ends a run.
pub const TERMINATING: [Signal; 4] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT];

/// The CPUs that this process may use, after affinity and cgroup quotas.
pub fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Makes room for so many `more` open files. The usual soft limit is 1,024, and on macOS only 256.
pub fn allow_descriptors(more: usize) {
    let wanted = more as u64 + 64;
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE)
        && soft < 2 * wanted
    {
        let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(soft + wanted), hard);
    }
}

/// Starts child processes that run `main`, each with a socket as its standard input.
///
/// A child is a plain fork. It starts this program anew, with `argument`, only if it would otherwise
/// inherit another thread's locks or keep a large grid alive. Nothing waits for that `exec`, so a child
/// that Ctrl-Z stops on the way holds nobody up.
pub struct Spawner {
    main: fn() -> u8,
    program: CString,
    argument: &'static CStr,
    is_small: bool,
}

impl Spawner {
    /// Given `argument`, this program must call `main`.
    pub fn new(main: fn() -> u8, argument: &'static CStr) -> io::Result<Spawner> {
        let program = CString::new(system::this_program()?.into_os_string().into_vec())?;
        Ok(Spawner { main, program, argument, is_small: system::is_small() })
    }

    /// Starts one child for each of `inputs`, and gives `started` its id. Children die with this thread.
    pub fn spawn_all<F: std::os::fd::AsFd>(
        self,
        inputs: impl Iterator<Item = io::Result<F>>,
        mut started: impl FnMut(Pid),
    ) -> io::Result<()> {
        let parent = Pid::this();
        for input in inputs {
            let (input, runs_on) = (input?, self.is_small && system::is_single_threaded());
            // SAFETY: unless this process has one thread, the child makes only calls that are safe after a fork.
            match unsafe { fork() }? {
                ForkResult::Parent { child } => started(child),
                ForkResult::Child => self.become_child(input.as_fd(), parent, runs_on),
            }
        }
        Ok(())
    }

    fn become_child(&self, input: BorrowedFd, parent: Pid, runs_on: bool) -> ! {
        const CANT_START: i32 = 127;
        let arguments = [c"sim".as_ptr(), self.argument.as_ptr(), std::ptr::null()];
        // SAFETY: the strings end in a null. This never returns or unwinds to the owners of what it closes.
        unsafe {
            for signal in TERMINATING.into_iter().filter(|&signal| !is_ignored(signal)) {
                libc::signal(signal as i32, libc::SIG_DFL);
            }
            if system::die_with(parent) && libc::dup2(input.as_raw_fd(), libc::STDIN_FILENO) >= 0 {
                if runs_on && system::close_all_but_standard_streams() {
                    libc::_exit(std::panic::catch_unwind(self.main).map_or(CANT_START, i32::from));
                }
                libc::execv(self.program.as_ptr(), arguments.as_ptr());
            }
            libc::_exit(CANT_START)
        }
    }
}

/// How `child` ended, if it has. The `waitpid` of nix loses a death by a real-time signal.
pub fn reap(child: Pid, wait: bool) -> Option<ExitStatus> {
    let (mut status, flags) = (0, if wait { 0 } else { libc::WNOHANG });
    loop {
        // SAFETY: the kernel writes only the status.
        match Errno::result(unsafe { libc::waitpid(child.as_raw(), &mut status, flags) }) {
            Err(Errno::EINTR) => {}
            Ok(1..) => return Some(ExitStatus::from_raw(status)),
            _ => return None,
        }
    }
}

/// Whether this process ignores `signal`, as it does SIGHUP under `nohup`.
pub fn is_ignored(signal: Signal) -> bool {
    // SAFETY: all zeros is a valid action, and with no new action the call only reports the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal as i32, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// A duplicate, to write to, of a descriptor that whoever started this process left open for it.
pub fn inherited_output(number: RawFd) -> io::Result<File> {
    // SAFETY: these calls touch no memory, and fail cleanly for a number that isn't open.
    let ask = |question| Errno::result(unsafe { libc::fcntl(number, question, 3) });
    // Those that we open ourselves all close on exec, and an inherited one can't.
    if ask(libc::F_GETFD)? & libc::FD_CLOEXEC != 0 || ask(libc::F_GETFL)? & libc::O_ACCMODE == libc::O_RDONLY
    {
        return Err(Errno::EBADF.into());
    }
    let duplicate = ask(libc::F_DUPFD_CLOEXEC)?;
    // SAFETY: the duplicate is new, so nothing else owns it.
    Ok(unsafe { File::from_raw_fd(duplicate) })
}
