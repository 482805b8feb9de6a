//! Exit code 0 means a right file, on any file system. `scripts/test-file-systems` tries the real ones.

use std::os::unix::process::ExitStatusExt;

use nix::sys::signal::Signal;

use crate::support::process::{Background, wait_until};
use crate::support::quirks::{FULL_NFS, NFS, VFAT};
use crate::support::{SIM, Sandbox, ox_job};

/// Every way to have a file written. The file's name comes last.
const WRITERS: [(&str, &str); 22] = [
    ("-i in -g 1 -o", "out"),
    ("-i in -g 1 -p 3 -o", "out"),
    ("-i in -g 1 -p 2 -o", "out.rle"),
    ("-i in -g 1 -p 2 -o", "out.gz"),
    ("-i in -g 1 -o", "out.rle.gz"),
    ("-i in -g 1 -o", "out.png"),
    ("-i in -g 1 -o", "out.gif"),
    ("-i in -g 1 -o /dev/null --report", "out.json"),
    ("-i in -g 1 -o /dev/null --trace", "out.json"),
    ("-i in -g 1 -o /dev/null --populations", "out.csv"),
    ("-i in -g 1 -o /dev/null --populations", "out.svg"),
    ("random --rows 9 --cols 9 -o", "out"),
    ("random --rows 9 --cols 9 -o", "out.png"),
    ("analyze in -g 1 -o", "out"),
    ("analyze in -g 1 --csv", "out.csv"),
    ("analyze in -g 1 --json", "out.json"),
    ("check -i in -g 1 --actual right --csv", "out.csv"),
    ("check -i in -g 1 --actual right --json", "out.json"),
    ("grade right -i in -g 1 --command 'env IN={input} cat {program}' --markdown", "out.md"),
    ("scale -i in -g 1 -p 1 --runs 1 --warmup 0 --csv", "out.csv"),
    ("scale -i in -g 1 -p 1 --runs 1 --warmup 0 --json", "out.json"),
    ("scale -i in -g 1 -p 1 --runs 1 --warmup 0 --plot", "out.svg"),
];

/// With a grid in `in`, and its next generation in `right`.
fn setting() -> Sandbox {
    let (sandbox, right) = ox_job(40, 30, 1);
    sandbox.write("right", right);
    sandbox
}

fn is_old(sandbox: &Sandbox, path: &str) -> bool {
    std::fs::read(sandbox.path(path)).unwrap() == b"old"
}

#[test]
fn a_disk_that_is_full_only_at_close_fails_every_writer_and_the_older_file_stays() {
    for (command, name) in WRITERS {
        let (sandbox, path) = (setting(), format!("disk/{name}"));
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
        setting().sim_on(FULL_NFS, arguments).exits(3).says(&["No space left"]);
    }
}

#[test]
fn every_writer_replaces_a_file_where_chmod_and_links_are_refused() {
    for (command, name) in WRITERS {
        let (sandbox, path) = (setting(), format!("disk/{name}"));
        sandbox.write(&path, "old");
        sandbox.sim_on(VFAT, &format!("{command} {path}")).ok();
        assert!(!is_old(&sandbox, &path) && sandbox.list("disk") == [name], "{command} {name}");
    }
}

#[test]
fn a_run_with_side_files_resumes_on_nfs_and_vfat() {
    for quirks in [NFS, VFAT] {
        let sandbox = setting();
        let job = "-i in -o disk/out -p 2 --populations disk/p --snapshots disk/steps --resume";
        sandbox.sim_on(quirks, &format!("{job} -g 2")).ok();
        sandbox.sim_on(quirks, &format!("{job} -g 5")).says(&["from generation 2"]).ok();
        assert_eq!(sandbox.read("disk/p"), sandbox.sim("-i in -o out -g 5 --populations -").ok());
        assert_eq!(sandbox.read("disk/out"), sandbox.read("out"));
        assert_eq!(sandbox.list("disk"), ["out", "p", "steps"]);
    }
}

/// Whether bytes get lost is a matter of timing. They can't be if the file is long enough from the start.
#[test]
fn without_fallocate_the_output_has_its_whole_length_before_the_workers_write() {
    let sandbox = setting();
    let length = sandbox.read("in").len() as u64;
    let job = format!("{} '{SIM}' -i in -o disk/out -p 2 -g 1000000000000", sandbox.quirks("no-fallocate"));
    let run = Background::start(&mut sandbox.program("env", &job));
    let disk = sandbox.path("disk").canonicalize().unwrap();
    wait_until("the draft has its length", || {
        let open_files = std::fs::read_dir(format!("/proc/{}/fd", run.pid)).unwrap().flatten();
        open_files.map(|entry| entry.path()).any(|link| {
            link.read_link().is_ok_and(|path| path.starts_with(&disk))
                && link.metadata().is_ok_and(|draft| draft.len() == length)
        })
    });
}

#[test]
fn a_signal_while_the_result_is_synced_replaces_nothing() {
    let sandbox = setting();
    sandbox.write("disk/f", sandbox.read("in"));
    let ran = sandbox.sim_on("no-nameless,term-at-sync", "-i disk/f -o disk/f -g 1");
    assert_eq!(ran.status.signal(), Some(Signal::SIGTERM as i32), "{ran:?}");
    assert!(sandbox.read("disk/f") == sandbox.read("in") && sandbox.list("disk") == ["f"]);
}

#[test]
fn where_locks_do_not_reach_the_later_run_keeps_the_snapshot_folder() {
    for side_file in ["", "--populations /dev/null"] {
        let sandbox = setting();
        let job = format!(
            "{} '{SIM}' -i in -o /dev/null -g 1000000000000 --snapshots disk/steps --every 5000 --resume {side_file}",
            sandbox.quirks("no-nameless,no-locks")
        );
        let first = Background::start(&mut sandbox.program("env", &job));
        wait_until("there is a snapshot", || sandbox.path("disk/steps/time_step_0.dat").exists());
        let second = Background::start(&mut sandbox.program("env", &job));
        first.finish().exits(3).says(&["another run has taken over", "disk/steps"]);
        let so_far = sandbox.visible("disk/steps").len();
        wait_until("the second goes on", || sandbox.visible("disk/steps").len() > so_far + 1);
        drop(second);
    }
}

/// NFS keeps a lock on a folder to one machine, and passes a lock on a file to its server.
#[test]
fn the_lock_of_a_snapshot_folder_is_on_a_file() {
    let sandbox = setting();
    sandbox.sim("-i in -o out -g 1 --snapshots steps").ok();
    let lock = std::fs::File::open(sandbox.path("steps/.sim-lock")).unwrap();
    lock.lock().unwrap();
    sandbox.sim("-i in -o out -g 2 --snapshots steps --resume").refuses(&["another run is writing"]);
}

#[test]
#[ignore = "needs setfacl"]
fn every_writer_keeps_the_acl_of_the_file_that_it_replaces() {
    for (command, name) in WRITERS {
        let sandbox = setting();
        sandbox.write(name, "old");
        let before =
            sandbox.shell(&format!("setfacl --set u::rw,u:1000:rw,g::-,o::- {name}; getfacl -n {name}"));
        sandbox.sim(&format!("{command} {name}")).ok();
        assert_eq!(sandbox.shell(&format!("getfacl -n {name}")).ok(), before.ok(), "{command}");
    }
}

#[test]
#[ignore = "needs setfacl"]
fn a_file_without_an_acl_does_not_get_that_of_its_folder() {
    let sandbox = setting();
    let before =
        sandbox.shell("echo old > out; chmod 640 out; setfacl -d -m u:1000:rw .; getfacl -n out").ok();
    sandbox.shell("$SIM -i in -o out && $SIM -i in -o new").ok();
    assert_eq!(sandbox.shell("getfacl -n out").ok(), before);
    sandbox.shell("getfacl -n new").prints(&["user:1000:rw"]);
}

/// In a container such as Apptainer's, the other users that an ACL names have no number.
#[test]
#[ignore = "needs setfacl and user namespaces"]
fn an_acl_that_cannot_be_copied_costs_no_result_and_opens_the_file_to_nobody() {
    let sandbox = setting();
    if !sandbox.shell("unshare --map-root-user true").status.success() {
        return eprintln!("skipped: this machine forbids user namespaces");
    }
    sandbox.shell("echo old > out; setfacl --set u::rw,u:1000:rw,g::-,o::- out").ok();
    sandbox.shell("unshare --map-root-user $SIM -i in -o out -g 1").ok();
    assert_eq!(sandbox.read("out"), sandbox.read("right"));
    assert_eq!(sandbox.shell("stat -c %a out").ok(), "600\n");
}

#[test]
#[ignore = "needs root and setfacl"]
fn a_guest_who_replaces_a_file_keeps_its_owner_in_and_their_own_group_out() {
    let sandbox = setting();
    let prepare = "cp $SIM sim; chmod -R a+rwX .; echo old > out; chown 54001:54001 out";
    sandbox.shell(&format!("{prepare}; setfacl --set u::rw,u:54002:rw,g::r,o::- out")).ok();
    let run_as = |user: u32, group: u32, command: &str| {
        sandbox.shell(&format!("setpriv --reuid {user} --regid {group} --clear-groups {command}"))
    };
    run_as(54002, 54002, "./sim -i in -o out -g 1").ok();
    run_as(54001, 54001, "cmp out right").ok();
    run_as(54003, 54001, "cmp out right").ok();
    run_as(54004, 54002, "cat out").exits(1);
    run_as(54001, 54001, "./sim -i in -o out -g 2").ok();
    run_as(54002, 54002, "./sim -i in -o out -g 3").ok();
}

#[test]
#[ignore = "needs root"]
fn another_users_file_in_a_sticky_folder_is_refused_before_the_run() {
    let sandbox = setting();
    sandbox.shell("cp $SIM sim; echo old > theirs; chmod -R a+rwX .; chmod +t .").ok();
    let as_user = "setpriv --reuid 54005 --regid 54005 --clear-groups ./sim -i in -o mine";
    sandbox.shell(&format!("{as_user} --report theirs")).refuses(&["theirs", "another user's"]);
    sandbox.shell(&format!("{as_user} && {as_user} && ./sim -i in -o mine")).ok();
}
