//! The processes that a program under test has started: what they are, and an end to them.
//!
//! The program runs under a *keeper*, a fork of this process that only waits. The keeper leads the
//! program's process group, and on Linux it adopts the program's orphans. So the processes of one run are
//! those below its keeper, even after `setsid` or a double fork, and whatever else is running.
#![allow(unsafe_code)]

use std::collections::HashSet;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::libc;
use nix::poll::PollFlags;
use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::unistd::{ForkResult, Pid, fork};

use crate::is_ready;

pub use crate::listing::Process;
use crate::system;
use crate::system::processes;

/// Between asking a program to end and making it. A launcher such as `mpirun` needs the moment.
const GRACE: Duration = Duration::from_millis(300);
/// A process that outlasts this much SIGKILL is another user's, or is stuck in the kernel.
const LONGEST_KILLING: Duration = Duration::from_secs(5);

pub struct Ending {
    pub status: ExitStatus,
    pub took: Duration,
}

/// A running program. Dropping it ends the program and all that it started.
pub struct Descendants {
    keeper: Child,
    /// Gives the program's status and time, and then its end when the keeper has no child left.
    report: PipeReader,
    has_ended: bool,
    /// The processes that were there before it, at which a look needn't look.
    strangers: HashSet<Pid>,
}

impl Descendants {
    pub fn start(mut command: Command) -> io::Result<Descendants> {
        let (report, writer) = io::pipe()?;
        let (parent, descriptor, strangers) = (Pid::this(), writer.as_raw_fd(), processes::present());
        // SAFETY: `fork_program` makes only calls that are safe after a fork.
        unsafe { command.process_group(0).pre_exec(move || fork_program(parent, descriptor)) };
        Ok(Descendants { keeper: command.spawn()?, report, has_ended: false, strangers })
    }

    /// How the program ended, if it does within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<Ending>> {
        if !is_ready(&self.report, PollFlags::POLLIN, timeout)? {
            return Ok(None);
        }
        self.has_ended = true;
        let mut words = [[0; 8]; 2];
        let [status, nanoseconds] = match self.report.read_exact(words.as_flattened_mut()) {
            Ok(()) => words.map(u64::from_ne_bytes),
            // Only SIGKILL ends the keeper, as when the program sends it to its whole group.
            Err(_) => [Signal::SIGKILL as u64, 0],
        };
        Ok(Some(Ending {
            status: ExitStatus::from_raw(status as i32),
            took: Duration::from_nanos(nanoseconds),
        }))
    }

    /// The program and all that it has started, as they are now.
    pub fn look(&self) -> Vec<Process> {
        let keeper = self.keeper_id();
        let mut others = processes::processes(&self.strangers);
        others.retain(|process| process.id != keeper);
        let (mut found, mut ids) = (Vec::new(), HashSet::from([keeper]));
        loop {
            let known = found.len();
            found.extend(others.extract_if(.., |it| it.group == keeper || ids.contains(&it.parent)));
            if found.len() == known {
                return found;
            }
            ids.extend(found[known..].iter().map(|process| process.id));
        }
    }

    /// The keeper is reaped last, so that this number can't pass to another process or group.
    fn keeper_id(&self) -> Pid {
        Pid::from_raw(self.keeper.id() as i32)
    }

    fn keeper_ends_within(&mut self, timeout: Duration) -> bool {
        is_ready(&self.report, PollFlags::POLLIN, timeout).unwrap_or(false)
            && self.report.read(&mut [0; 16]).is_ok_and(|len| len == 0)
    }
}

impl Drop for Descendants {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = killpg(self.keeper_id(), Signal::SIGTERM);
            let _ = self.wait(GRACE);
        }
        // A stranger's number may have passed to a descendant since.
        self.strangers.clear();
        let start = Instant::now();
        while !self.keeper_ends_within(Duration::from_millis(2)) && start.elapsed() < LONGEST_KILLING {
            for process in self.look() {
                // A group that it leads dies at one stroke, however fast its members fork.
                let _ = killpg(process.id, Signal::SIGKILL);
                let _ = kill(process.id, Signal::SIGKILL);
            }
        }
        let _ = killpg(self.keeper_id(), Signal::SIGKILL);
        let _ = self.keeper.wait();
    }
}

/// Returns in a new process, which is to run the program. The calling one becomes its keeper.
fn fork_program(parent: Pid, report: RawFd) -> io::Result<()> {
    processes::adopt_orphans()?;
    if !system::die_with(parent) {
        return Err(Errno::ESRCH.into());
    }
    let (keeper, mask) = (Pid::this(), SigSet::thread_get_mask()?);
    // The signals that the program sends to its group or its parent must leave the keeper alone.
    SigSet::all().thread_block()?;
    let start = Instant::now();
    // SAFETY: this process has one thread, and both sides go on with calls that are safe after a fork.
    match unsafe { fork() }? {
        ForkResult::Child if system::die_with(keeper) => Ok(mask.thread_set_mask()?),
        ForkResult::Child => Err(Errno::ESRCH.into()),
        ForkResult::Parent { child } => keep(child, start, report),
    }
}

/// Reaps children until there are none, and reports the end of `program`.
fn keep(program: Pid, start: Instant, report: RawFd) -> ! {
    // SAFETY: the calls get buffers of the stated sizes. This never returns to the owners of what it closes.
    unsafe {
        // A pipe of another run, held open here, would hide its end from its reader.
        libc::dup2(report, libc::STDOUT_FILENO);
        if !system::close_all_but_standard_streams() {
            (3..libc::getdtablesize().min(1 << 16)).for_each(|descriptor| _ = libc::close(descriptor));
        }
        loop {
            let mut status = 0;
            match Errno::result(libc::wait(&mut status)) {
                Ok(child) if child == program.as_raw() => {
                    let words = [status as u64, start.elapsed().as_nanos() as u64];
                    libc::write(libc::STDOUT_FILENO, words.as_ptr().cast(), size_of_val(&words));
                }
                Ok(_) | Err(Errno::EINTR) => {}
                Err(_) => libc::_exit(0),
            }
        }
    }
}
