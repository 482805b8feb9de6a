//! The coordinator notices a worker that dies or fails, and names it.

use std::os::fd::AsFd;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal::{SIGCONT, SIGKILL, SIGSTOP, SIGTERM, SIGUSR1};
use nix::sys::signal::kill;

use super::{assert_untouched, start_endless_run, with_older_output};
use crate::support::process::{Background, wait_until};
use crate::support::{SIM, Sandbox};

#[test]
fn the_worker_that_dies_is_named_and_not_its_neighbours() {
    let sandbox = with_older_output();
    for transport in ["shm", "pipe"] {
        for (index, signal) in [SIGKILL, SIGTERM, SIGKILL, SIGUSR1].into_iter().enumerate() {
            let run = start_endless_run(&sandbox, transport);
            let victim = run.workers(4)[index];
            kill(victim, signal).unwrap();
            let ran = run.finish().exits(3).says(&[&format!("(process {victim},"), signal.as_str()]);
            assert_eq!(ran.err.matches("worker").count(), 1, "{}", ran.err);
            assert_untouched(&sandbox);
        }
    }
}

/// For a moment after the fork, a worker still has the coordinator's signal handlers.
#[test]
fn a_worker_that_has_only_just_started_dies_of_sigterm_too() {
    let sandbox = with_older_output();
    for round in 0..12 {
        let run = start_endless_run(&sandbox, "shm");
        let index = round % 4;
        run.spin_until_started(index + 1);
        kill(run.children()[index], SIGTERM).unwrap();
        run.finish().exits(3).says(&["SIGTERM"]);
    }
}

#[test]
fn a_death_or_a_signal_is_noticed_while_the_coordinator_is_stuck_on_its_reader() {
    let sandbox = Sandbox::with_ox_grid(2000, 1000);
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
            run.finish().dies_of(SIGTERM);
        }
        drop(reader);
    }
}

#[test]
fn a_death_is_noticed_even_if_sigchld_came_ignored() {
    let sandbox = with_older_output();
    let run = Background::start(
        sandbox.program("bash", "-c").arg("trap '' CHLD; exec $SIM -i in -o out -p 3 -g 1000000000000"),
    );
    kill(run.workers(3)[1], SIGKILL).unwrap();
    run.finish().exits(3).says(&["SIGKILL"]);
}

#[test]
fn an_input_that_is_truncated_under_the_workers_is_named() {
    let sandbox = Sandbox::new();
    let row = "o".repeat(99) + "\n";
    // The coordinator is stopped between its look at the file and the workers' reading, which
    // starts only once all of them run. If they were too quick, it is tried again.
    wait_until("a run is caught in time", || {
        sandbox.write("in", row.repeat(1000));
        let run = sandbox.start("-i in -o /dev/null -p 200 -g 0");
        run.spin_until_started(1);
        run.signal(SIGSTOP);
        sandbox.write("in", &row);
        run.signal(SIGCONT);
        let ran = run.finish();
        if ran.status.success() {
            return false;
        }
        ran.exits(3).err.contains("can't read in: it became shorter")
    });
}
