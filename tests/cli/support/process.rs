//! Runs in the background, waiting for them, and what Linux says about their processes.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use nix::sys::signal::{SigHandler, Signal, kill, killpg, signal};
use nix::unistd::{Pid, getpgid};

use super::Ran;

/// Only a hang takes this long, even on a busy machine. Speed is the benchmark's business.
const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until the condition `holds`, and fails the test if it never does. `what` describes it.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Under `nohup`, or in a script's background, the tests inherit signals that are ignored. `command` won't.
///
/// Only the runs that get signals use this: it makes Rust start them with a full `fork`, which is slow.
#[allow(unsafe_code)]
pub fn restore_default_signals(command: &mut Command) {
    // SAFETY: setting a signal's default action is safe after a fork.
    unsafe {
        command.pre_exec(|| {
            for kind in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT] {
                signal(kind, SigHandler::SigDfl)?;
            }
            Ok(())
        });
    }
}

/// The process IDs in `text`, which has white space between them.
pub fn read_pids(text: &str) -> Vec<Pid> {
    text.split_whitespace().map(|number| Pid::from_raw(number.parse().unwrap())).collect()
}

/// The value of a line such as `SigCgt:` in `/proc/PID/status`, if the process exists.
pub fn status_field(pid: Pid, name: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(value.trim().to_owned())
}

/// The letter that `ps` shows for a process's state, if the process exists.
fn state(pid: Pid) -> Option<char> {
    // The file reads `PID (NAME) STATE ...`, and the name may hold anything.
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (_, after_name) = stat.rsplit_once(") ")?;
    after_name.chars().next()
}

/// A zombie, which has ended but has not been waited for, is not alive.
pub fn is_alive(pid: Pid) -> bool {
    !matches!(state(pid), None | Some('Z'))
}

pub fn is_asleep(pid: Pid) -> bool {
    state(pid) == Some('S')
}

pub fn is_stopped(pid: Pid) -> bool {
    state(pid) == Some('T')
}

/// A run in the background. It has a process group of its own, which is killed when this is dropped.
pub struct Background {
    /// This is `None` once the run has been waited for.
    child: Option<Child>,
    pub pid: Pid,
}

impl Background {
    pub fn start(command: &mut Command) -> Background {
        restore_default_signals(command);
        let child = command.process_group(0).spawn().unwrap();
        Background { pid: Pid::from_raw(child.id() as i32), child: Some(child) }
    }

    /// The live processes in its group, other than itself.
    pub fn others(&self) -> Vec<Pid> {
        let mut others = Vec::new();
        for entry in fs::read_dir("/proc").unwrap().flatten() {
            let Ok(number) = entry.file_name().to_string_lossy().parse() else { continue };
            let pid = Pid::from_raw(number);
            if pid != self.pid && getpgid(Some(pid)) == Ok(self.pid) && is_alive(pid) {
                others.push(pid);
            }
        }
        others
    }

    /// Its child processes. This is quicker than `others`, but works only while it lives.
    pub fn children(&self) -> Vec<Pid> {
        read_pids(&fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.pid)).unwrap_or_default())
    }

    /// Returns as soon as it has `count` children, or has ended.
    /// A sleep between looks would miss the start-up.
    pub fn spin_until_started(&self, count: usize) {
        while self.children().len() < count && is_alive(self.pid) {}
    }

    /// Waits until it has `count` workers, and returns them.
    pub fn workers(&self, count: usize) -> Vec<Pid> {
        wait_until("the workers have started", || self.others().len() == count);
        self.others()
    }

    /// Sends `signal` to it, and not to its workers.
    pub fn signal(&self, signal: Signal) {
        kill(self.pid, signal).unwrap();
    }

    /// Waits until it and all its workers have ended.
    #[track_caller]
    pub fn finish(mut self) -> Ran {
        wait_until("the run ends", || !is_alive(self.pid));
        wait_until("no worker is left", || self.others().is_empty());
        self.child.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = killpg(self.pid, Signal::SIGKILL);
            let _ = child.wait();
        }
    }
}
