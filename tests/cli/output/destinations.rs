//! The output may be anything that `cp` could write to.

use std::os::unix::fs::PermissionsExt;

use crate::support::OxJob;

#[test]
fn a_symlink_is_followed_and_the_mode_is_kept() {
    let OxJob { sandbox, expected } = OxJob::new(500, 400, 1);
    sandbox.write("far/real", "old\n");
    sandbox.shell("chmod 640 far/real && ln -s far/real link && ln -s far/new dangling").ok();
    for (link, real) in [("link", "far/real"), ("dangling", "far/new")] {
        sandbox.sim(&format!("-i in -o {link} -g 1 -p 2")).ok();
        assert!(sandbox.path(link).is_symlink() && sandbox.read(real) == expected);
    }
    assert_eq!(sandbox.path("far/real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.list("far"), ["new", "real"]);
}

#[test]
fn pipes_and_devices_are_written_straight() {
    let OxJob { sandbox, expected } = OxJob::new(500, 400, 1);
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
fn the_output_may_replace_the_input() {
    let OxJob { sandbox, expected } = OxJob::new(500, 400, 1);
    sandbox.sim("-i in -o in -g 1 -p 3").ok();
    assert!(sandbox.read("in") == expected && sandbox.list("") == ["in"]);
}

#[test]
fn many_runs_in_one_folder_leave_each_other_alone() {
    let OxJob { sandbox, expected } = OxJob::new(500, 400, 1);
    let outputs = ["out0", "out1", "out2", "out3"];
    let mut runs = Vec::new();
    for output in outputs.repeat(3) {
        runs.push(sandbox.start(&format!("-i in -o {output} -g 1 -p 3")));
    }
    for run in runs {
        run.finish().ok();
    }
    assert_eq!(sandbox.list(""), ["in", "out0", "out1", "out2", "out3"]);
    assert!(outputs.iter().all(|output| sandbox.read(output) == expected));
}

#[test]
fn a_descriptor_that_we_were_given_keeps_what_it_held() {
    let OxJob { sandbox, expected } = OxJob::new(500, 400, 1);
    for (arguments, ending) in [
        ("-o out --report /dev/stderr 2>> log", "}\n"),
        ("-o /dev/fd/3 3>> log", expected.as_str()),
        ("-o /proc/self/fd/7 7>> log", &expected),
        ("-o link 3>> log", &expected),
    ] {
        sandbox
            .shell(&format!("ln -sf /dev/fd/3 link; echo kept > log; $SIM -i in -g 1 -p 2 {arguments}"))
            .ok();
        let log = sandbox.read("log");
        assert!(log.starts_with("kept\n") && log.ends_with(ending), "{arguments}");
    }
    // Descriptors 3 and 4 are the input and the draft that `sim` opens itself. Nobody gave them to it.
    for descriptor in [3, 4] {
        sandbox.sim(&format!("-i in -o out --report /dev/fd/{descriptor}")).refuses(&["Bad file descriptor"]);
    }
}

#[test]
fn the_output_may_lie_in_a_snapshot_folder_that_is_yet_to_be_made() {
    let OxJob { sandbox, expected } = OxJob::new(500, 400, 1);
    sandbox.sim("-i in -o new/out.txt --report new/report.json -g 1 --snapshots new").ok();
    assert!(sandbox.read("new/out.txt") == expected && sandbox.visible("new").len() == 4);
}
