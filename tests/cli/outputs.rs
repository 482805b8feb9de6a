//! The output may be anything that `cp` could write to.

use std::os::unix::fs::PermissionsExt;

use crate::support::process::Background;
use crate::support::{SIM, Sandbox, ox_job};

fn setting() -> (Sandbox, String) {
    ox_job(500, 400, 1)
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
    sandbox.sim("-i in -o out -g 2 --snapshots steps").ok();
    let before = sandbox.shell("cat steps/* steps/.sim-run.toml").ok();
    for arguments in [
        "-i in -o steps/time_step_3.dat --snapshots steps",
        "-i in -o steps/.sim-run.toml --snapshots steps",
        "-i in -o out --trace steps/../steps/time_step_1.dat --snapshots steps",
        "-i in -o new/time_step_1.dat --snapshots new",
        "check --steps steps --json steps/time_step_2.dat",
    ] {
        sandbox.sim(arguments).refuses(&["taken for a snapshot"]);
    }
    for arguments in [
        "-o out --populations ./out",
        "-o - --report /dev/fd/1",
        "-o out --trace t --report t",
        "-o out --report /dev/fd/3 3>> out",
    ] {
        sandbox.shell(&format!("$SIM -i in {arguments}")).refuses(&["named twice"]);
    }
    sandbox.sim("-i in -o new --snapshots new -g 1000000000000").refuses(&["can't write new"]);
    assert!(sandbox.shell("cat steps/* steps/.sim-run.toml").ok() == before && !sandbox.path("new").exists());
    sandbox.shell("$SIM -i copy -o /dev/fd/3 -g 1 3<> copy").ok();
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

#[test]
fn a_descriptor_that_we_were_given_keeps_what_it_held() {
    let (sandbox, expected) = setting();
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
    // These are our own input and draft, and nobody gave them to us.
    for descriptor in [3, 4] {
        sandbox.sim(&format!("-i in -o out --report /dev/fd/{descriptor}")).refuses(&["Bad file descriptor"]);
    }
}

#[test]
fn the_output_may_lie_in_a_snapshot_folder_that_is_yet_to_be_made() {
    let (sandbox, expected) = setting();
    sandbox.sim("-i in -o new/out.txt --report new/report.json -g 1 --snapshots new").ok();
    assert!(sandbox.read("new/out.txt") == expected && sandbox.visible("new").len() == 4);
}

#[test]
fn a_name_that_promises_a_format_which_we_do_not_write_gets_a_warning() {
    let sandbox = Sandbox::with_input("oO\n");
    for name in ["out.svg", "out.JPG", "out.mc", "out.mc.gz", "out.xlsx"] {
        sandbox.sim(&format!("-i in -o {name} -g 0")).says(&["warning", name, "matrix"]).ok();
    }
    for arguments in ["out.dat", "out.42", "out.svg --to matrix"] {
        assert_eq!(sandbox.sim(&format!("-i in -g 0 -o {arguments}")).exits(0).err, "");
    }
}

#[test]
fn no_output_costs_a_rule_file_that_a_pattern_names() {
    let (sandbox, rule) =
        (Sandbox::with_input("x = 3, y = 1, rule = WireWorld:P5,5\nBAC!\n"), "WireWorld.rule");
    sandbox.write(rule, include_str!("../../fixtures/WireWorld.rule"));
    sandbox.sim("-i in -o out -g 2 --snapshots steps").ok();
    for command in [
        "-i in -o",
        "analyze in -o",
        "analyze in out --csv",
        "check -i in --actual out --csv",
        "check --steps steps --rule WireWorld --json",
        "check -i in --command 'cat {input}' --csv",
        "grade in -i in --command 'cat {program} {input}' --csv",
        "scale -i in --csv",
    ] {
        sandbox.sim(&format!("{command} {rule}")).refuses(&["named twice"]);
    }
    assert_eq!(sandbox.read(rule), include_str!("../../fixtures/WireWorld.rule"));
}

#[test]
fn data_under_the_name_of_another_format_gets_a_warning() {
    let (sandbox, _) = setting();
    let ran = sandbox.sim("-i in -o out --trace t.png --populations p.pdf --report r.svg").exits(0);
    ran.says(&["t.png gets JSON", "p.pdf gets CSV", "r.svg gets JSON"]);
    assert_eq!(
        sandbox.sim("-i in -o out --trace t.svg.gz --populations p.csv --report r.json").exits(0).err,
        ""
    );
    assert!(sandbox.shell("gzip -cd t.svg.gz").ok().contains("<svg"));
}
