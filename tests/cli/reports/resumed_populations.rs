//! A resumed run writes the populations of an unbroken one, from the counts in its snapshot folder.

use nix::sys::signal::Signal::{SIGINT, SIGKILL, SIGTERM};
use sim_test_support::Rng;

use crate::support::Sandbox;
use crate::support::process::wait_until;

/// The hidden file in which a run keeps the populations that it has counted so far.
const COUNTS: &str = "steps/.sim-populations";

/// Resumes the run in `steps`, and compares its populations with an unbroken run's. Returns what it said.
#[track_caller]
fn resume_and_compare(sandbox: &Sandbox, options: &str, extension: &str) -> String {
    let job = format!("-i in -o /dev/null {options} --populations");
    let said = sandbox.sim(&format!("{job} resumed.{extension} --snapshots steps --resume")).exits(0).err;
    sandbox.sim(&format!("{job} unbroken.{extension}")).ok();
    let resumed = sandbox.read(&format!("resumed.{extension}"));
    let unbroken = sandbox.read(&format!("unbroken.{extension}"));
    assert_eq!(resumed, unbroken, "{options}");
    said
}

#[test]
fn populations_after_resumes_are_those_of_an_unbroken_run() {
    for start in [
        Rng::new(1).matrix(".oOxX", 30, 40),
        "x = 3, y = 3\nb2o$2o$bo!".into(),
        "#CXRLE Pos=5,-9 Gen=3\nx = 3, y = 2, rule = 345/2/4\n2A$ABA!".into(),
    ] {
        for extension in ["csv", "svg"] {
            let sandbox = Sandbox::with_input(&start);
            // The runs end between two rows, on a row, at the same place again, and earlier than before.
            for (generations, workers) in [(0, 1), (13, 2), (20, 3), (20, 1), (47, 2), (32, 1), (60, 1)] {
                let said = resume_and_compare(
                    &sandbox,
                    &format!("-g {generations} -p {workers} --every 5"),
                    extension,
                );
                assert!(!said.contains("warning"), "{said}");
            }
        }
    }
}

#[test]
fn populations_after_kills_are_those_of_an_unbroken_run() {
    let sandbox = Sandbox::with_ox_grid(30, 40);
    let job =
        "-i in -o out -p 2 -g 1000000000000 --every 7 --snapshots steps --keep 1 --resume --populations p";
    for signal in [SIGKILL, SIGTERM, SIGKILL, SIGKILL, SIGINT] {
        let before = sandbox.newest_snapshot("steps").unwrap_or(0);
        let run = sandbox.start(job);
        wait_until("the run has got further", || sandbox.newest_snapshot("steps") > Some(before + 14));
        run.signal(signal);
        assert!(!run.finish().err.contains("warning"));
    }
    assert!(!sandbox.path("p").exists());
    let newest = sandbox.newest_snapshot("steps").unwrap();
    let said = resume_and_compare(&sandbox, &format!("-g {} --every 7", newest + 10), "csv");
    assert!(said.contains(&format!("resuming from generation {newest} ")), "{said}");
}

#[test]
fn a_run_goes_back_as_far_as_its_counts_are_lacking() {
    for (damage, every, goes_back_to) in [
        (format!("rm {COUNTS}"), 5, 0),
        (format!("sed -i '/^15 /d' {COUNTS}"), 5, 15),
        (format!("sed -i '/^10 /s/ [0-9]*$//' {COUNTS}"), 5, 10),
        (format!("truncate -s -40 {COUNTS}"), 5, 25),
        (format!("sed -i '1s/run ./run z/' {COUNTS}"), 5, 0),
        ("true".into(), 3, 0),
    ] {
        let sandbox = Sandbox::with_ox_grid(30, 40);
        resume_and_compare(&sandbox, "-g 30 --every 5", "csv");
        sandbox.shell(&damage).ok();
        let said = resume_and_compare(&sandbox, &format!("-g 41 --every {every}"), "csv");
        assert!(said.contains(&format!("goes back to generation {goes_back_to};")), "{damage}: {said}");
    }
}

#[test]
fn a_wider_spacing_needs_no_going_back_and_an_emptied_folder_forgets_its_counts() {
    let sandbox = Sandbox::with_ox_grid(30, 40);
    resume_and_compare(&sandbox, "-g 25 --every 5", "csv");
    assert!(resume_and_compare(&sandbox, "-g 50 --every 10", "csv").contains("from generation 25"));
    // The `*` doesn't match the hidden files, so the counts stay.
    sandbox.shell("rm steps/*").ok();
    sandbox.write("in", Rng::new(2).matrix(".oOxX", 30, 40));
    resume_and_compare(&sandbox, "-g 20 --every 10", "csv");
    resume_and_compare(&sandbox, "-g 40 --every 10", "csv");
}
