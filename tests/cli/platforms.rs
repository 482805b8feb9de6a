//! In a Slurm shell, in a container, on an old kernel, and within the limits of macOS.

use nix::sys::signal::{Signal, kill};

use crate::support::process::{Background, wait_until};
use crate::support::{SIM, Sandbox, ox_job};

/// What `srun -n 8 --pty bash` leaves in the environment of its shell.
const SLURM_SHELL: &str =
    "export SLURM_PTY_PORT=40123 SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=0 SLURM_TASK_PID=$$";

fn setting() -> (Sandbox, String) {
    ox_job(300, 20, 3)
}

#[test]
fn a_command_typed_in_a_slurm_shell_runs() {
    let (sandbox, expected) = setting();
    for pmi in ["", "PMI_SIZE=8 PMI_RANK=0"] {
        sandbox.shell(&format!("{SLURM_SHELL} {pmi}; $SIM -i in -o out -g 3 -p 8 && true")).ok();
        assert_eq!(sandbox.read("out"), expected);
    }
}

#[test]
fn ranks_that_are_started_from_that_shell_still_refuse_to_repeat_the_job() {
    let (sandbox, _) = setting();
    for launch in [
        "exec $SIM",
        "SLURM_PROCID=3 $SIM",
        "OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_RANK=0 $SIM",
        "PMI_SIZE=8 PMI_RANK=0 MPI_LOCALNRANKS=8 $SIM",
    ] {
        sandbox.shell(&format!("{SLURM_SHELL}; {launch} -i in -o out; exit")).refuses(&["one of 8 ranks"]);
    }
}

#[test]
#[ignore = "needs process namespaces"]
fn as_process_1_a_signal_ends_it_with_the_code_that_a_shell_would_give() {
    let as_process_1 = "--map-root-user --pid --fork --mount-proc";
    let (sandbox, _) = setting();
    if !sandbox.shell(&format!("unshare {as_process_1} true")).status.success() {
        return eprintln!("skipped: this machine forbids process namespaces");
    }
    sandbox.shell("echo old > out; mkdir tmp").ok();
    // The first has nothing to clean up, the second has workers, and the third a program and a folder.
    for (arguments, processes) in [
        ("random --rows 2000000000 --cols 1000 -o /dev/null", 1),
        ("-i in -o out -p 2 -g 1000000000000", 3),
        ("check -i in --command 'tail -f {input}' --csv out", 2),
    ] {
        for signal in [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP] {
            let mut command = sandbox.program("unshare", &format!("{as_process_1} '{SIM}' {arguments}"));
            let run = Background::start(command.env("TMPDIR", sandbox.path("tmp")));
            wait_until("it is at work", || {
                let has_work = !sandbox.list("tmp").is_empty() || run.others().len() == processes;
                has_work && run.children().first().is_some_and(|sim| handles_sigchld(sim.as_raw()))
            });
            kill(run.children()[0], signal).unwrap();
            run.finish().exits(128 + signal as i32);
            assert!(sandbox.read("out") == "old\n" && sandbox.list("tmp").is_empty());
        }
    }
}

/// That is the last handler that it installs. Process 1 never hears of a signal that it has no handler for.
fn handles_sigchld(process: i32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let caught =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:\t")?, 16).ok());
    caught.is_some_and(|signals| signals & 1 << (Signal::SIGCHLD as i32 - 1) != 0)
}

#[test]
fn workers_share_memory_on_a_kernel_without_memfd() {
    let (sandbox, expected) = setting();
    assert_eq!(sandbox.sim_on("no-memfd", "-i in -o - -g 3 -p 4").ok(), expected);
}

/// macOS allows 256 open files, which a large class would pass. A small limit and a small class are quicker.
#[test]
fn many_programs_at_once_pass_a_soft_limit_on_open_files() {
    let (sandbox, _) = setting();
    sandbox.write("small", "o\n");
    // The runs on the larger input are timed, and take turns. The others linger, so that they overlap.
    let script = "[[ $(< $1) == o ]] && sleep 0.5; $SIM -q --rule ox -i $1 -o - -g 3";
    (0..20).for_each(|number| sandbox.write(&format!("{number}.sh"), script));
    let grade = "$SIM grade *.sh -j 20 -i in small -g 3 --command 'bash {program} {input}'";
    sandbox.shell(&format!("ulimit -S -n 32; {grade}")).exits(0).prints(&["20 of 20 programs right"]);
}

#[cfg(feature = "posix")]
#[test]
fn snapshots_work_on_a_share_that_refuses_a_full_sync() {
    let (sandbox, expected) = setting();
    sandbox.sim_on("no-full-sync", "-i in -o out -g 3 --snapshots disk/steps --populations p").ok();
    assert_eq!(sandbox.read("disk/steps/time_step_3.dat"), expected);
}
