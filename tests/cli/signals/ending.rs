//! A signal to the coordinator ends the run, and leaves no worker and no file behind.

use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGKILL, SIGTERM};
use nix::sys::signal::{kill, killpg};
use nix::unistd::Pid;

use super::{Target, assert_untouched, start_endless_run, with_older_output};
use crate::support::process::{Background, is_asleep, status_field, wait_until};
use crate::support::{SIM, Sandbox};

#[test]
fn the_coordinator_dies_of_its_signal_and_leaves_nothing() {
    let sandbox = with_older_output();
    for (signal, transport, target) in [
        (SIGINT, "shm", Target::Group),
        (SIGINT, "pipe", Target::Coordinator),
        (SIGTERM, "pipe", Target::Group),
        (SIGHUP, "shm", Target::Coordinator),
        (SIGKILL, "shm", Target::Coordinator),
        (SIGKILL, "pipe", Target::Coordinator),
    ] {
        let run = start_endless_run(&sandbox, transport);
        run.workers(4);
        target.send(&run, signal).unwrap();
        assert_eq!(run.finish().dies_of(signal).err, "");
        assert_untouched(&sandbox);
    }
}

#[test]
fn a_signal_ends_a_coordinator_that_waits_for_its_input() {
    let sandbox = with_older_output();
    let (reader, _writer) = std::io::pipe().unwrap();
    let run = Background::start(sandbox.program(SIM, "-i - -o out -p 2").stdin(reader));
    wait_until("it waits", || is_asleep(run.pid));
    run.signal(SIGINT);
    run.finish().dies_of(SIGINT);
    assert_untouched(&sandbox);
}

#[test]
fn nohup_is_honoured() {
    let sandbox = with_older_output();
    let run = Background::start(
        sandbox.program("bash", "-c").arg("trap '' HUP; exec $SIM -i in -o out -p 2 -g 1000000000000"),
    );
    run.workers(2);
    killpg(run.pid, SIGHUP).unwrap();
    run.signal(SIGTERM);
    run.finish().dies_of(SIGTERM);
}

#[test]
#[ignore = "needs process namespaces"]
fn as_process_1_a_signal_ends_it_with_the_code_that_a_shell_would_give() {
    let as_process_1 = "--map-root-user --pid --fork --mount-proc";
    let sandbox = Sandbox::with_ox_grid(300, 20);
    if !sandbox.may_unshare(as_process_1) {
        return;
    }
    sandbox.shell("echo old > out; mkdir tmp").ok();
    // The first has nothing to clean up, the second has workers, and the third a program and a folder.
    for (arguments, processes) in [
        ("random --rows 2000000000 --cols 1000 -o /dev/null", 1),
        ("-i in -o out -p 2 -g 1000000000000", 3),
        ("check -i in --command 'tail -f {input}' --csv out", 2),
    ] {
        for signal in [SIGTERM, SIGINT, SIGHUP] {
            let mut command = sandbox.program("unshare", &format!("{as_process_1} '{SIM}' {arguments}"));
            let run = Background::start(command.env("TMPDIR", sandbox.path("tmp")));
            wait_until("it is at work", || {
                let has_work = !sandbox.list("tmp").is_empty() || run.others().len() == processes;
                has_work && run.children().first().is_some_and(|&sim| handles_sigchld(sim))
            });
            kill(run.children()[0], signal).unwrap();
            run.finish().exits(128 + signal as i32);
            assert!(sandbox.read("out") == "old\n" && sandbox.list("tmp").is_empty());
        }
    }
}

/// SIGCHLD's is the last handler that `sim` installs.
/// Process 1 never hears of a signal that it has no handler for.
fn handles_sigchld(process: Pid) -> bool {
    let Some(mask) = status_field(process, "SigCgt") else { return false };
    // The lowest bit of the mask stands for signal 1.
    let sigchld_bit = 1 << (Signal::SIGCHLD as i32 - 1);
    u64::from_str_radix(&mask, 16).unwrap() & sigchld_bit != 0
}
