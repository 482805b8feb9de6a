//! Real signals, to the coordinator and to its workers.

use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTERM, SIGUSR1};
use nix::sys::signal::{kill, killpg};

use crate::support::process::{self, Background, wait_until};
use crate::support::{Rng, SIM, Sandbox};

fn setting() -> Sandbox {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix(".oOxX", 300, 200));
    sandbox.write("out", "old");
    sandbox
}

fn endless(sandbox: &Sandbox, transport: &str) -> Background {
    Background::start(
        &mut sandbox.program(SIM, &format!("-i in -o out -p 4 -g 1000000000000 --transport {transport}")),
    )
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox) {
    assert_eq!((sandbox.read("out"), sandbox.list("")), ("old".into(), vec!["in".into(), "out".into()]));
}

#[test]
fn the_worker_that_dies_is_named_and_not_its_neighbours() {
    let sandbox = setting();
    for transport in ["shm", "pipe"] {
        for (victim, signal) in [SIGKILL, SIGTERM, SIGKILL, SIGUSR1].into_iter().enumerate() {
            let run = endless(&sandbox, transport);
            let victim = run.workers(4)[victim];
            kill(victim, signal).unwrap();
            let ran = run.finish().exits(3).says(&[&format!("(process {victim},"), signal.as_str()]);
            assert_eq!(ran.err.matches("worker").count(), 1, "{}", ran.err);
            assert_untouched(&sandbox);
        }
    }
}

#[test]
fn a_death_or_a_signal_is_noticed_while_the_coordinator_is_stuck_on_its_reader() {
    let sandbox = Sandbox::with_input(Rng::new(2).matrix(".oOxX", 2000, 1000));
    for hits_a_worker in [true, false] {
        let (reader, writer) = std::io::pipe().unwrap();
        let run = Background::start(
            sandbox.program(SIM, "-i in -o - -p 2 -g 0").stdout(writer.try_clone().unwrap()),
        );
        let victim = run.workers(2)[1];
        let has_room =
            || poll(&mut [PollFd::new(writer.as_fd(), PollFlags::POLLOUT)], PollTimeout::ZERO) != Ok(0);
        wait_until("the pipe is full", || !has_room());
        if hits_a_worker {
            kill(victim, SIGKILL).unwrap();
            run.finish().exits(3).says(&["SIGKILL"]);
        } else {
            run.signal(SIGTERM);
            assert_eq!(run.finish().status.signal(), Some(SIGTERM as i32));
        }
        drop(reader);
    }
}

#[test]
fn a_signal_ends_a_coordinator_that_waits_for_its_input() {
    let sandbox = setting();
    let (reader, _writer) = std::io::pipe().unwrap();
    let run = Background::start(sandbox.program(SIM, "-i - -o out -p 2").stdin(reader));
    wait_until("it waits", || process::state(run.pid).is_some_and(|state| state == "S"));
    run.signal(SIGINT);
    assert_eq!(run.finish().status.signal(), Some(SIGINT as i32));
    assert_untouched(&sandbox);
}

/// Starts many workers, and calls `disturb` while only some of them exist.
fn during_start_up(sandbox: &Sandbox, generations: u64, disturb: impl Fn(&Background) -> bool) -> Background {
    let mut caught = None;
    wait_until("a run is caught as it starts", || {
        let run =
            Background::start(&mut sandbox.program(SIM, &format!("-i in -o out -p 256 -g {generations}")));
        while run.children().is_empty() && process::is_alive(run.pid) {}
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
        wait_until("it has stopped", || process::state(run.pid).is_some_and(|state| state == "T"));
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
        assert_eq!(run.finish().status.signal(), Some(SIGTERM as i32));
        assert_untouched(&sandbox);
    }
}

#[test]
fn the_coordinator_dies_of_its_signal_and_leaves_nothing() {
    let sandbox = setting();
    for (signal, transport, to_group) in [
        (SIGINT, "shm", true),
        (SIGINT, "pipe", false),
        (SIGTERM, "pipe", true),
        (SIGHUP, "shm", false),
        (SIGKILL, "shm", false),
        (SIGKILL, "pipe", false),
    ] {
        let run = endless(&sandbox, transport);
        run.workers(4);
        if to_group { killpg(run.pid, signal) } else { kill(run.pid, signal) }.unwrap();
        let ran = run.finish();
        assert_eq!((ran.status.signal(), ran.err.as_str()), (Some(signal as i32), ""));
        assert_untouched(&sandbox);
    }
}

#[test]
fn nohup_is_honoured() {
    let sandbox = setting();
    let run = Background::start(
        sandbox.program("bash", "-c").arg("trap '' HUP; exec $SIM -i in -o out -p 2 -g 1000000000000"),
    );
    run.workers(2);
    killpg(run.pid, SIGHUP).unwrap();
    run.signal(SIGTERM);
    assert_eq!(run.finish().status.signal(), Some(SIGTERM as i32));
}

#[test]
fn stopping_and_continuing_changes_nothing() {
    let sandbox = setting();
    let expected = sandbox.sim("-i in -o - -g 5000").ok();
    for transport in ["shm", "pipe"] {
        let run = Background::start(
            &mut sandbox.program(SIM, &format!("-i in -o out -p 4 -g 5000 --transport {transport}")),
        );
        while process::is_alive(run.pid) {
            for stopped in run.others().into_iter().take(1).chain([run.pid]) {
                let _ = kill(stopped, SIGSTOP);
                wait_until("it has stopped", || {
                    process::state(stopped).is_none_or(|state| state == "T" || state == "Z")
                        || kill(stopped, SIGSTOP).is_err()
                });
                std::thread::sleep(std::time::Duration::from_millis(25));
                let _ = killpg(run.pid, SIGCONT);
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        }
        run.finish().ok();
        assert!(sandbox.read("out") == expected);
    }
}

#[test]
fn an_input_that_is_truncated_under_the_workers_is_named() {
    let sandbox = Sandbox::new();
    let row = "o".repeat(99) + "\n";
    // The coordinator is stopped between its look at the file and the workers' reading, which
    // starts only once all of them run. If they were too quick, it is tried again.
    wait_until("a run is caught in time", || {
        sandbox.write("in", row.repeat(1000));
        let run = Background::start(&mut sandbox.program(SIM, "-i in -o /dev/null -p 200 -g 0"));
        wait_until("a worker has started", || !run.others().is_empty() || !process::is_alive(run.pid));
        run.signal(SIGSTOP);
        sandbox.write("in", &row);
        run.signal(SIGCONT);
        let ran = run.finish();
        !ran.status.success() && ran.exits(3).err.contains("can't read in: it became shorter")
    });
}

#[test]
fn a_death_is_noticed_even_if_sigchld_came_ignored() {
    let sandbox = setting();
    let run = Background::start(
        sandbox.program("bash", "-c").arg("trap '' CHLD; exec $SIM -i in -o out -p 3 -g 1000000000000"),
    );
    kill(run.workers(3)[1], SIGKILL).unwrap();
    run.finish().exits(3).says(&["SIGKILL"]);
}
