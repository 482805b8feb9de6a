//! A run that is stopped, as by Ctrl-Z, still hears signals and carries on where it was.

use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal::{SIGCONT, SIGSTOP, SIGTERM};
use nix::sys::signal::{kill, killpg};
use nix::unistd::Pid;

use super::{assert_untouched, with_older_output};
use crate::support::Sandbox;
use crate::support::process::{Background, is_alive, is_stopped, wait_until};

/// Stops one `process` of the `run` for a moment, and then lets all work for a moment.
/// It may have ended already.
fn pause(run: &Background, process: Pid) {
    wait_until("it has stopped", || {
        kill(process, SIGSTOP).is_err() || !is_alive(process) || is_stopped(process)
    });
    thread::sleep(Duration::from_millis(25));
    let _ = killpg(run.pid, SIGCONT);
    thread::sleep(Duration::from_millis(10));
}

#[test]
fn stopping_and_continuing_changes_nothing() {
    let sandbox = with_older_output();
    let expected = sandbox.sim("-i in -o - -g 5000").ok();
    for transport in ["shm", "pipe"] {
        let run = sandbox.start(&format!("-i in -o out -p 4 -g 5000 --transport {transport}"));
        while is_alive(run.pid) {
            if let Some(&worker) = run.others().first() {
                pause(&run, worker);
            }
            pause(&run, run.pid);
        }
        run.finish().ok();
        assert!(sandbox.read("out") == expected);
    }
}

/// Starts many workers, and calls `disturb` while only some of them exist.
/// If it returns false or comes too late, the run is tried again.
fn during_start_up(sandbox: &Sandbox, generations: u64, disturb: impl Fn(&Background) -> bool) -> Background {
    const WORKERS: usize = 256;
    let mut caught = None;
    wait_until("a run is caught as it starts", || {
        let run = sandbox.start(&format!("-i in -o out -p {WORKERS} -g {generations}"));
        run.spin_until_started(1);
        if disturb(&run) && (1..WORKERS).contains(&run.children().len()) {
            caught = Some(run);
        }
        caught.is_some()
    });
    caught.unwrap()
}

#[test]
fn ctrl_z_during_start_up_stops_the_coordinator_and_fg_carries_on() {
    let sandbox = with_older_output();
    let expected = sandbox.sim("-i in -o - -g 3").ok();
    for _ in 0..4 {
        // SIGSTOP acts as Ctrl-Z does, and whoever runs the tests cannot have left it ignored.
        let run = during_start_up(&sandbox, 3, |run| killpg(run.pid, SIGSTOP).is_ok());
        wait_until("it has stopped", || is_stopped(run.pid));
        killpg(run.pid, SIGCONT).unwrap();
        run.finish().ok();
        assert!(sandbox.read("out") == expected);
    }
}

#[test]
fn a_new_worker_that_is_stopped_does_not_make_the_coordinator_deaf() {
    let sandbox = with_older_output();
    for _ in 0..4 {
        let stop_the_newest =
            |run: &Background| run.children().last().is_some_and(|&worker| kill(worker, SIGSTOP).is_ok());
        let run = during_start_up(&sandbox, 1_000_000_000_000, stop_the_newest);
        run.signal(SIGTERM);
        run.finish().dies_of(SIGTERM);
        assert_untouched(&sandbox);
    }
}
