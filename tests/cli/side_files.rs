//! `--populations`, `--report` and `--trace` beside the output: after a resume, a failure or a closed pipe.

use nix::sys::signal::Signal;

use crate::support::process::{Background, wait_until};
use crate::support::quirks::{NFS, VFAT};
use crate::support::{Rng, SIM, Sandbox};

const COUNTS: &str = "steps/.sim-populations";

fn setting() -> Sandbox {
    Sandbox::with_input(Rng::new(1).matrix(".oOxX", 30, 40))
}

fn newest_snapshot(sandbox: &Sandbox) -> Option<u64> {
    let names = if sandbox.path("steps").exists() { sandbox.list("steps") } else { Vec::new() };
    names.iter().filter_map(|name| name.strip_prefix("time_step_")?.split('.').next()?.parse().ok()).max()
}

/// Resumes the run in `steps`, and compares its populations with an unbroken run's. Returns what it said.
#[track_caller]
fn resume_and_compare(sandbox: &Sandbox, options: &str, extension: &str) -> String {
    let job = format!("-i in -o /dev/null {options} --populations");
    let said = sandbox.sim(&format!("{job} resumed.{extension} --snapshots steps --resume")).exits(0).err;
    sandbox.sim(&format!("{job} unbroken.{extension}")).ok();
    let [resumed, unbroken] =
        ["resumed", "unbroken"].map(|name| sandbox.read(&format!("{name}.{extension}")));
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
            for (last, workers) in [(0, 1), (13, 2), (20, 3), (20, 1), (47, 2), (32, 1), (60, 1)] {
                let said =
                    resume_and_compare(&sandbox, &format!("-g {last} -p {workers} --every 5"), extension);
                assert!(!said.contains("warning"), "{said}");
            }
        }
    }
}

#[test]
fn populations_after_kills_are_those_of_an_unbroken_run() {
    let sandbox = setting();
    let job =
        "-i in -o out -p 2 -g 1000000000000 --every 7 --snapshots steps --keep 1 --resume --populations p";
    for signal in [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGKILL, Signal::SIGKILL, Signal::SIGINT] {
        let before = newest_snapshot(&sandbox).unwrap_or(0);
        let run = Background::start(&mut sandbox.program(SIM, job));
        wait_until("the run has got further", || newest_snapshot(&sandbox) > Some(before + 14));
        run.signal(signal);
        assert!(!run.finish().err.contains("warning"));
    }
    assert!(!sandbox.path("p").exists());
    let newest = newest_snapshot(&sandbox).unwrap();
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
        let sandbox = setting();
        resume_and_compare(&sandbox, "-g 30 --every 5", "csv");
        sandbox.shell(&damage).ok();
        let said = resume_and_compare(&sandbox, &format!("-g 41 --every {every}"), "csv");
        assert!(said.contains(&format!("goes back to generation {goes_back_to};")), "{damage}: {said}");
    }
}

#[test]
fn a_wider_spacing_needs_no_going_back_and_an_emptied_folder_forgets_its_counts() {
    let sandbox = setting();
    resume_and_compare(&sandbox, "-g 25 --every 5", "csv");
    assert!(resume_and_compare(&sandbox, "-g 50 --every 10", "csv").contains("from generation 25"));
    // This leaves the hidden files.
    sandbox.shell("rm steps/*").ok();
    sandbox.write("in", Rng::new(2).matrix(".oOxX", 30, 40));
    resume_and_compare(&sandbox, "-g 20 --every 10", "csv");
    resume_and_compare(&sandbox, "-g 40 --every 10", "csv");
}

#[test]
fn counts_take_no_more_memory_in_a_long_run() {
    // The counts alone would be 32 MB.
    let sandbox = Sandbox::with_input("x = 2, y = 2, rule = 23/3/200:T8,8\n2A$2A!");
    let job = "ulimit -d 25000; $SIM -i in -o out -g 20000 --populations";
    assert_eq!(sandbox.shell(&format!("{job} - | wc -l")).ok().trim(), "20002");
    sandbox.shell(&format!("{job} p.svg")).ok();
}

#[test]
fn a_run_that_fails_on_one_file_replaces_none() {
    let names = ["-o", "--report", "--trace", "--populations"];
    for full in names {
        let sandbox = setting();
        let start = sandbox.read("in");
        let mut job = "-i in".to_owned();
        for (option, file) in names.into_iter().zip(["in", "report", "trace", "populations"]) {
            sandbox.write(file, &start);
            job += &format!(" {option} {}", if option == full { "/dev/full" } else { file });
        }
        sandbox.sim(&job).exits(3).says(&["/dev/full", "No space left"]);
        assert_eq!(sandbox.list(""), ["in", "populations", "report", "trace"]);
        assert!(sandbox.list("").iter().all(|file| sandbox.read(file) == start), "{job}");
    }
}

#[test]
fn nor_does_a_check_or_an_analysis() {
    for command in [
        "check -i in --actual in --csv old --json /dev/full",
        "check -i in --actual in --csv old > /dev/full",
        "analyze in -g 3 -o old --json /dev/full",
        "analyze in -g 3 --csv old --json /dev/full",
    ] {
        let sandbox = setting();
        sandbox.write("old", "old");
        sandbox.shell(&format!("$SIM {command}")).exits(3);
        assert_eq!(sandbox.read("old"), "old", "{command}");
    }
}

#[test]
fn a_study_that_fails_replaces_no_table_and_keeps_its_new_ones() {
    for command in [
        "scale -i in -p 1 --runs 1",
        "grade in -i in -g 0 -p 1 --command 'sh -c \"cp $1 $2\" {program} {input} {output}'",
    ] {
        let sandbox = setting();
        sandbox.write("old", "old");
        sandbox.sim(&format!("{command} --csv old --markdown new --json /dev/full")).exits(3);
        assert_eq!(sandbox.read("old"), "old", "{command}");
        assert!(sandbox.read("new").contains('|'), "{command}");
    }
}

#[test]
fn when_the_output_cannot_take_its_name_the_side_files_are_taken_back() {
    for quirks in ["none", NFS, VFAT] {
        for has_report in [true, false] {
            let sandbox = setting();
            let variables = sandbox.quirks(quirks);
            if has_report {
                sandbox.write("disk/report", "old");
            }
            // It opens its files in order, and waits at each FIFO. Between the two, a folder takes the output's name.
            let job = "-i in -o disk/out --report disk/report --trace first --populations second";
            let script = format!(
                "mkfifo first second; env {variables} $SIM {job} & run=$!
                 exec 3< first; mkdir disk/out; cat <&3 > trace & cat second > populations; wait $run"
            );
            sandbox.shell(&script).exits(3).says(&["disk/out", "the result is kept as"]);
            let report = std::fs::read_to_string(sandbox.path("disk/report")).ok();
            assert_eq!(report.as_deref(), has_report.then_some("old"), "{quirks}");
            sandbox.shell("$SIM -i in -o - | cmp - disk/.sim-*.tmp").ok();
        }
    }
}

#[test]
fn a_reader_that_stops_costs_no_other_file() {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix(".oOxX", 30, 40));
    // Whatever is written to descriptor 3 meets a pipe whose reader has ended.
    let closed_pipe = "exec 3> >(true); wait $!";
    for command in [
        "-i in -o - --report file",
        "-i in -o - --trace file",
        "-i in -o - --populations file",
        "-i in -o - --to gif --report file",
        "-i in -o - --to png --report file",
        "-i in -o - --to rle --report file",
        "-i in -o file --populations - -g 9000",
        "-i in -o file --report -",
        "-i in -o file --trace -",
        "analyze in -g 3 --csv file",
        "analyze in -g 3 -o - --json file",
        "check -i in -g 0 --actual in --json file",
        "check -i in -g 0 --actual in --csv - --json file",
        "scale -i in -g 1 -p 1 --runs 1 --csv - --json file",
    ] {
        let ran = sandbox.shell(&format!("rm -f file; {closed_pipe}; $SIM {command} >&3 && test -s file"));
        assert!(ran.status.success(), "{command}: {ran:?}");
    }
    sandbox
        .shell(&format!("{closed_pipe}; $SIM -i in -o - --to gif -g 900 --every 9 --snapshots steps >&3"))
        .ok();
    assert_eq!(newest_snapshot(&sandbox), Some(900));
}
