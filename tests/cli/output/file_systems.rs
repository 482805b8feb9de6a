//! Exit code 0 means a right file, on any file system. `scripts/test-file-systems` tries the real ones.

use std::fs;
use std::path::Path;

use nix::sys::signal::Signal::SIGTERM;
use nix::unistd::Pid;

use super::{WRITERS, one_step_job};
use crate::support::process::{Background, wait_until};
use crate::support::quirks::{FULL_NFS, NFS, VFAT};
use crate::support::{SIM, Sandbox};

fn is_old(sandbox: &Sandbox, path: &str) -> bool {
    sandbox.read_bytes(path) == b"old"
}

#[test]
fn a_disk_that_is_full_only_at_close_fails_every_writer_and_the_older_file_stays() {
    for (command, name) in WRITERS {
        let sandbox = one_step_job();
        let path = format!("disk/{name}");
        sandbox.write(&path, "old");
        sandbox.sim_on(FULL_NFS, &format!("{command} {path}")).exits(3).says(&[&path, "No space left"]);
        assert!(is_old(&sandbox, &path) && sandbox.list("disk") == [name], "{command} {name}");
    }
}

#[test]
fn such_a_disk_fails_standard_output_descriptors_and_snapshots_too() {
    for arguments in [
        "-i in -o - > disk/out",
        "-i in -o /dev/fd/3 3> disk/out",
        "rules ox > disk/out",
        "check -i in -g 1 --actual right > disk/out",
        "-i in -o /dev/null --snapshots disk/steps",
        "scale -i in -g 1 -p 1 --runs 1 --workdir disk",
    ] {
        one_step_job().sim_on(FULL_NFS, arguments).exits(3).says(&["No space left"]);
    }
}

#[test]
fn every_writer_replaces_a_file_where_chmod_and_links_are_refused() {
    for (command, name) in WRITERS {
        let sandbox = one_step_job();
        let path = format!("disk/{name}");
        sandbox.write(&path, "old");
        sandbox.sim_on(VFAT, &format!("{command} {path}")).ok();
        assert!(!is_old(&sandbox, &path) && sandbox.list("disk") == [name], "{command} {name}");
    }
}

#[test]
fn a_run_with_side_files_resumes_on_nfs_and_vfat() {
    for quirks in [NFS, VFAT] {
        let sandbox = one_step_job();
        let job = "-i in -o disk/out -p 2 --populations disk/p --snapshots disk/steps --resume";
        sandbox.sim_on(quirks, &format!("{job} -g 2")).ok();
        sandbox.sim_on(quirks, &format!("{job} -g 5")).says(&["from generation 2"]).ok();
        assert_eq!(sandbox.read("disk/p"), sandbox.sim("-i in -o out -g 5 --populations -").ok());
        assert_eq!(sandbox.read("disk/out"), sandbox.read("out"));
        assert_eq!(sandbox.list("disk"), ["out", "p", "steps"]);
    }
}

/// The lengths of the files in `folder` that `process` has open, unnamed ones included.
fn open_file_lengths(process: Pid, folder: &Path) -> Vec<u64> {
    let mut lengths = Vec::new();
    for descriptor in fs::read_dir(format!("/proc/{process}/fd")).unwrap().flatten() {
        let link = descriptor.path();
        if let Ok(target) = link.read_link()
            && target.starts_with(folder)
            && let Ok(file) = link.metadata()
        {
            lengths.push(file.len());
        }
    }
    lengths
}

/// Whether bytes get lost is a matter of timing. They can't be if the file is long enough from the start.
#[test]
fn without_fallocate_the_output_has_its_whole_length_before_the_workers_write() {
    let sandbox = one_step_job();
    let length = sandbox.read("in").len() as u64;
    let job = format!("{} '{SIM}' -i in -o disk/out -p 2 -g 1000000000000", sandbox.quirks("no-fallocate"));
    let run = Background::start(&mut sandbox.program("env", &job));
    let disk = sandbox.path("disk").canonicalize().unwrap();
    wait_until("the draft has its length", || open_file_lengths(run.pid, &disk).contains(&length));
}

#[test]
fn a_signal_while_the_result_is_synced_replaces_nothing() {
    let sandbox = one_step_job();
    sandbox.write("disk/f", sandbox.read("in"));
    let ran = sandbox.sim_on("no-tmpfile,term-at-sync", "-i disk/f -o disk/f -g 1");
    ran.dies_of(SIGTERM);
    assert!(sandbox.read("disk/f") == sandbox.read("in") && sandbox.list("disk") == ["f"]);
}

#[test]
fn where_locks_do_not_reach_the_later_run_keeps_the_snapshot_folder() {
    for side_file in ["", "--populations /dev/null"] {
        let sandbox = one_step_job();
        let job = format!(
            "{} '{SIM}' -i in -o /dev/null -g 1000000000000 --snapshots disk/steps --every 5000 --resume {side_file}",
            sandbox.quirks("no-tmpfile,no-locks")
        );
        let first = Background::start(&mut sandbox.program("env", &job));
        wait_until("there is a snapshot", || sandbox.path("disk/steps/time_step_0.dat").exists());
        let second = Background::start(&mut sandbox.program("env", &job));
        first.finish().exits(3).says(&["another run has taken over", "disk/steps"]);
        let snapshots_so_far = sandbox.visible("disk/steps").len();
        wait_until("the second goes on", || sandbox.visible("disk/steps").len() > snapshots_so_far + 1);
        drop(second);
    }
}

/// NFS keeps a lock on a folder to one machine, and passes a lock on a file to its server.
#[test]
fn the_lock_of_a_snapshot_folder_is_on_a_file() {
    let sandbox = one_step_job();
    sandbox.sim("-i in -o out -g 1 --snapshots steps").ok();
    let lock = fs::File::open(sandbox.path("steps/.sim-lock")).unwrap();
    lock.lock().unwrap();
    sandbox.sim("-i in -o out -g 2 --snapshots steps --resume").refuses(&["another run is writing"]);
}

#[test]
#[cfg(feature = "posix")]
fn snapshots_work_on_a_share_that_refuses_a_full_sync() {
    let sandbox = one_step_job();
    sandbox.sim_on("no-full-sync", "-i in -o out -g 3 --snapshots disk/steps --populations p").ok();
    assert_eq!(sandbox.read("disk/steps/time_step_1.dat"), sandbox.read("right"));
    assert_eq!(sandbox.read("disk/steps/time_step_3.dat"), sandbox.sim("-i in -o - -g 3").ok());
}
