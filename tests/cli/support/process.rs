//! A run in the background, to send signals to.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use super::Ran;

/// Only a hang takes this long, even on a busy machine. Speed is the benchmark's business.
const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The fields of `/proc/PID/stat` from the state on.
fn stat(pid: &str) -> Option<Vec<String>> {
    Some(
        fs::read_to_string(format!("/proc/{pid}/stat"))
            .ok()?
            .rsplit_once(") ")?
            .1
            .split(' ')
            .map(String::from)
            .collect(),
    )
}

pub fn state(pid: Pid) -> Option<String> {
    stat(&pid.to_string()).map(|fields| fields[0].clone())
}

pub fn is_alive(pid: Pid) -> bool {
    state(pid).is_some_and(|state| state != "Z")
}

/// It has a process group of its own, which is killed when this is dropped.
pub struct Background {
    child: Option<Child>,
    pub pid: Pid,
}

impl Background {
    pub fn start(command: &mut Command) -> Background {
        let child = command.process_group(0).spawn().unwrap();
        Background { pid: Pid::from_raw(child.id() as i32), child: Some(child) }
    }

    /// The live processes in its group, other than itself.
    pub fn others(&self) -> Vec<Pid> {
        let names =
            fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let in_group = names.filter(|name| {
            stat(name).is_some_and(|fields| fields[2] == self.pid.to_string() && fields[0] != "Z")
        });
        in_group
            .filter_map(|name| name.parse().ok())
            .map(Pid::from_raw)
            .filter(|&pid| pid != self.pid)
            .collect()
    }

    /// Quicker than `others`, but only while it lives.
    pub fn children(&self) -> Vec<Pid> {
        let list = fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.pid)).unwrap_or_default();
        list.split_whitespace().map(|pid| Pid::from_raw(pid.parse().unwrap())).collect()
    }

    pub fn workers(&self, count: usize) -> Vec<Pid> {
        wait_until("the workers have started", || self.others().len() == count);
        self.others()
    }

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
