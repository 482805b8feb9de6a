//! The output may be anything that `cp` could write to.

use std::os::unix::fs::PermissionsExt;

use crate::support::oracle::OX_RULE;
use crate::support::process::Background;
use crate::support::{Dice, SIM, Sandbox};

fn setting() -> (Sandbox, String) {
    let start = Dice::new(1).matrix(".oOxX", 500, 400);
    (Sandbox::with_input(&start), OX_RULE.run(&start, 1, false))
}

#[test]
fn a_symlink_is_followed_and_the_mode_is_kept() {
    let (sandbox, expected) = setting();
    sandbox.shell("mkdir far && echo old > far/real && chmod 640 far/real && ln -s far/real link && ln -s far/new dangling").ok();
    for (link, real) in [("link", "far/real"), ("dangling", "far/new")] {
        sandbox.sim(&format!("-i in -o {link} -g 1 -p 2")).ok();
        assert!(sandbox.path(link).is_symlink() && sandbox.read(real) == expected);
    }
    assert_eq!(sandbox.path("far/real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.list("far"), ["new", "real"]);
}

#[test]
fn pipes_and_devices_are_written_straight() {
    let (sandbox, expected) = setting();
    for script in [
        "mkfifo fifo; $SIM -i in -o fifo -g 1 -p 2 & cat fifo; wait $! && test -p fifo",
        "$SIM -i <(cat in) -o /dev/stdout -g 1 -p 2",
        "$SIM -i - -o /dev/fd/3 -g 1 -p 2 < in 3> three && cat three",
        "echo first > log; $SIM -i in -o /dev/stdout -g 1 >> log; head -1 log | grep -q first && tail -n +2 log",
        "$SIM -i in -o /dev/null && test -c /dev/null && $SIM -i in -o - -g 1",
    ] {
        assert!(sandbox.shell(script).ok() == expected, "{script}");
    }
}

#[test]
fn a_closed_reader_ends_the_run_quietly() {
    assert_eq!(setting().0.shell("$SIM -i in -o - -p 2 | head -c 5").exits(0).err, "");
}

#[test]
fn the_output_may_replace_the_input() {
    let (sandbox, expected) = setting();
    sandbox.sim("-i in -o in -g 1 -p 3").ok();
    assert!(sandbox.read("in") == expected && sandbox.list("") == ["in"]);
}

#[test]
fn a_full_disk_or_a_file_size_limit_is_named_and_the_older_output_stays() {
    let (sandbox, _) = setting();
    sandbox.sim("-i in -o /dev/full").exits(3).says(&["/dev/full", "No space left"]);
    for (output, workers) in
        [("out", 1), ("out", 2), ("out.rle", 2), ("out.gz", 1), ("out.png", 1), ("out.gif", 1)]
    {
        sandbox.write(output, "old");
        sandbox
            .shell(&format!("ulimit -f 20; $SIM -i in -o {output} -g 1 -p {workers}"))
            .exits(3)
            .says(&[output, "too large"]);
        assert_eq!(sandbox.read(output), "old");
    }
    assert_eq!(sandbox.list("").len(), 6);
}

#[test]
fn many_runs_in_one_folder_leave_each_other_alone() {
    let (sandbox, expected) = setting();
    let start = |run: usize| {
        Background::start(&mut sandbox.program(SIM, &format!("-i in -o out{} -g 1 -p 3", run % 4)))
    };
    (0..12).map(start).collect::<Vec<_>>().into_iter().for_each(|run| drop(run.finish().ok()));
    assert_eq!(sandbox.list(""), ["in", "out0", "out1", "out2", "out3"]);
    assert!((0..4).all(|run| sandbox.read(&format!("out{run}")) == expected));
}

#[test]
fn no_output_costs_a_file_that_the_run_reads() {
    let (sandbox, expected) = setting();
    sandbox.shell("$SIM rules ox > r.toml; mkdir steps; cp in copy").ok();
    for arguments in [
        "-i in -o r.toml --rule r.toml",
        "-i in -o out --report r.toml --rule r.toml",
        "random --cover -o r.toml --rule r.toml",
        "check -i in --actual in --csv r.toml --rule r.toml",
        "-i - -o out --report in < in",
    ] {
        sandbox.shell(&format!("$SIM {arguments}")).refuses(&["named twice"]);
    }
    sandbox.sim("-i in -o steps/time_step_3.dat --snapshots steps").refuses(&["taken for a snapshot"]);
    sandbox.shell("$SIM -i copy -o /dev/fd/3 -g 1 3>> copy").ok();
    assert!(sandbox.read("copy") == expected);
}

#[test]
fn a_limit_that_the_output_will_meet_shows_before_the_run() {
    setting()
        .0
        .shell("ulimit -f 20; timeout 60 $SIM -i in -o out -g 1000000000000")
        .exits(3)
        .says(&["too large"]);
}
