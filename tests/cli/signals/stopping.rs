//! A run that is stopped, as by Ctrl-Z, still hears signals and carries on where it was.

use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal::{SIGCONT, SIGSTOP, SIGTERM};
use nix::sys::signal::{kill, killpg};

use super::{assert_untouched, setting};
use crate::support::Sandbox;
use crate::support::process::{Background, is_alive, is_stopped, wait_until};

#[test]
fn stopping_and_continuing_changes_nothing() {
    let sandbox = setting();
    let expected = sandbox.sim("-i in -o - -g 5000").ok();
    for transport in ["shm", "pipe"] {
        let run = sandbox.start(&format!("-i in -o out -p 4 -g 5000 --transport {transport}"));
        while is_alive(run.pid) {
            for stopped in run.others().into_iter().take(1).chain([run.pid]) {
                let _ = kill(stopped, SIGSTOP);
                wait_until("it has stopped", || {
                    !is_alive(stopped) || is_stopped(stopped) || kill(stopped, SIGSTOP).is_err()
                });
                thread::sleep(Duration::from_millis(25));
                let _ = killpg(run.pid, SIGCONT);
                thread::sleep(Duration::from_millis(10));
            }
        }
        run.finish().ok();
        assert!(sandbox.read("out") == expected);
    }
}

/// Starts many workers, and calls `disturb` while only some of them exist.
fn during_start_up(sandbox: &Sandbox, generations: u64, disturb: impl Fn(&Background) -> bool) -> Background {
    let mut caught = None;
    wait_until("a run is caught as it starts", || {
        let run = sandbox.start(&format!("-i in -o out -p 256 -g {generations}"));
        while run.children().is_empty() && is_alive(run.pid) {}
        caught = (disturb(&run) && (1..256).contains(&run.children().len())).then_some(run);
        caught.is_some()
    });
    caught.unwrap()
}

#[test]
fn ctrl_z_during_start_up_stops_the_coordinator_and_fg_carries_on() {
    let sandbox = setting();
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
    let sandbox = setting();
    for _ in 0..4 {
        let stop_the_newest =
            |run: &Background| run.children().last().is_some_and(|&worker| kill(worker, SIGSTOP).is_ok());
        let run = during_start_up(&sandbox, 1_000_000_000_000, stop_the_newest);
        run.signal(SIGTERM);
        run.finish().dies_of(SIGTERM);
        assert_untouched(&sandbox);
    }
}
