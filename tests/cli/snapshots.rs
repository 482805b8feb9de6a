//! `--snapshots`, `--every`, `--keep` and `--resume`.

use nix::sys::signal::Signal;

use crate::support::oracle::OX_RULE;
use crate::support::process::{Background, wait_until};
use crate::support::{Rng, SIM, Sandbox, fixture};

#[test]
fn snapshots_come_at_0_every_k_and_the_end() {
    let start = Rng::new(1).matrix(".oOxX", 20, 30);
    let sandbox = Sandbox::with_input(&start);
    sandbox.sim("-i in -o out -g 7 -p 3 --snapshots a/steps --every 3").ok();
    assert_eq!(sandbox.visible("a/steps"), [0, 3, 6, 7].map(|step| format!("time_step_{step}.dat")));
    for step in [0, 3, 6, 7] {
        assert_eq!(sandbox.read(&format!("a/steps/time_step_{step}.dat")), OX_RULE.run(&start, step, false));
    }
    sandbox.sim("-i in -o out -g 12 --snapshots kept --keep 2").ok();
    assert_eq!(sandbox.visible("kept"), ["time_step_11.dat", "time_step_12.dat"]);
}

#[test]
fn a_resumed_run_gives_the_bytes_of_an_unbroken_one_in_every_kind_of_file() {
    let (large, life) = (Rng::new(2).matrix(".oOxX", 200, 150), Rng::new(3).matrix("01", 200, 150));
    for (start, options) in [
        (large.as_str(), ""),
        (&format!("200\n150\n{life}"), "--edges wrap"),
        (".*.\n.*.\n.*.\n", "--rule life --rows 5 --cols 6"),
        ("3,3\n@,-\nxox\nxox\nxox\n", ""),
        ("#CXRLE Pos=5,-9 Gen=3\nx = 3, y = 3\nb2o$2o$bo!", ""),
        ("!\n.O\n..O\nOOO\n", "--rule B36/S23:T7,6"),
    ] {
        let sandbox = Sandbox::with_input(start);
        let job = format!("-i in -o - {options} --snapshots steps --every 10 --resume");
        sandbox.sim(&format!("{job} -g 25 -p 2")).ok();
        let resumed = sandbox
            .sim(&format!("{job} -g 61 -p 3 --transport pipe"))
            .says(&["resuming from generation 25"])
            .ok();
        assert_eq!(resumed, sandbox.sim(&format!("-i in -o - {options} -g 61")).ok());
        assert_eq!(
            sandbox.sim(&format!("{job} -g 15")).says(&["generation 10"]).ok(),
            sandbox.sim(&format!("-i in -o - {options} -g 15")).ok()
        );
    }
}

#[test]
fn a_killed_run_resumes_and_keeps_others_out_while_it_lives() {
    let sandbox = Sandbox::with_input(Rng::new(4).matrix(".oOxX", 100, 100));
    let job = "-i in -o out --snapshots steps --every 2000 --keep 1 --resume -p 2";
    let run = Background::start(&mut sandbox.program(SIM, &format!("{job} -g 1000000000000")));
    let newest = || {
        sandbox
            .list("steps")
            .iter()
            .filter_map(|name| name.strip_prefix("time_step_")?.strip_suffix(".dat")?.parse::<u64>().ok())
            .max()
    };
    wait_until("there is a snapshot", || sandbox.path("steps").exists() && newest() > Some(0));
    sandbox.sim(job).refuses(&["another run is writing"]);
    run.signal(Signal::SIGKILL);
    run.finish();
    let end = newest().unwrap() + 7;
    sandbox.sim(&format!("{job} -g {end}")).says(&["resuming"]).ok();
    assert_eq!(sandbox.read("out"), sandbox.sim(&format!("-i in -o - -g {end}")).ok());
}

#[test]
fn a_folder_of_another_run_is_refused_and_left_alone() {
    let sandbox = Sandbox::with_input("oOx\nXo.\n");
    sandbox.write("other", "oOx\nXoo\n");
    sandbox.write("foreign/time_step_3.dat", "oOx\nXo.\n");
    sandbox.sim("-i in -o out -g 1 --snapshots steps").ok();
    for (arguments, why) in [
        ("-i other --snapshots steps", "another input"),
        ("-i other --snapshots steps --resume", "another input"),
        ("-i in --snapshots steps --resume --rule cs3361-2025", "another rule"),
        ("-i in --snapshots steps --resume --edges wrap", "other edges"),
        ("-i in --snapshots steps --resume --rows 4", "another size"),
        ("-i in --snapshots foreign --keep 1", "no record"),
    ] {
        sandbox.sim(&format!("{arguments} -o out")).refuses(&[why]);
    }
    assert_eq!((sandbox.visible("steps").len(), sandbox.list("foreign").len()), (2, 1));
    sandbox.write("steps/time_step_1.dat", "oOx\n");
    sandbox.sim("-i in -o out --snapshots steps --resume").refuses(&["time_step_1.dat"]);
    sandbox.write("steps/.sim-run.toml", "version = 3\n");
    sandbox.sim("-i in -o out --snapshots steps --resume").refuses(&["newer sim"]);
}

#[test]
fn a_folder_with_a_version_1_record_still_resumes() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -r '{}'/. .", fixture("snapshots-v1").display())).ok();
    let resumed = sandbox
        .sim("-i input.txt -o - -g 9 --snapshots steps --resume")
        .says(&["resuming from generation 4"])
        .ok();
    assert_eq!(resumed, OX_RULE.run(&sandbox.read("input.txt"), 9, false));
}

#[test]
fn a_pattern_in_another_place_is_another_run() {
    let sandbox = Sandbox::with_input("#CXRLE Pos=-9,-9\nx = 3, y = 3\nbo$2bo$3o!");
    sandbox.sim("-i in -o out -g 4 --rule B3/S23:P20,20 --snapshots steps").ok();
    sandbox
        .sim("-i in -o out -g 8 --rows 20 --cols 20 --snapshots steps --resume")
        .refuses(&["another place"]);
}

#[test]
fn keep_and_resume_touch_only_the_runs_own_snapshots() {
    let sandbox = Sandbox::with_input("oOx\nXo.\n");
    sandbox.sim("-i in -o out -g 2 --snapshots steps").ok();
    sandbox
        .sim("-i steps/time_step_0.dat -o out --snapshots steps --keep 1")
        .refuses(&["taken for a snapshot"]);
    sandbox.shell("cd steps; echo mine | tee time_step_2.rle time_step_003.dat").ok();
    sandbox.sim("-i in -o out -g 5 --snapshots steps --resume --keep 1").says(&["from generation 2"]).ok();
    assert_eq!(sandbox.visible("steps"), ["time_step_003.dat", "time_step_2.rle", "time_step_5.dat"]);
}

#[test]
fn a_rule_with_two_symbols_swapped_is_another_rule() {
    let sandbox = Sandbox::with_input(Rng::new(5).matrix(".oOxX", 9, 9));
    sandbox
        .shell(r#"$SIM rules ox > r.toml; sed 's/"o"/"T"/g; s/"x"/"o"/g; s/"T"/"x"/g' r.toml > swapped.toml"#)
        .ok();
    sandbox.sim("-i in -o out -g 2 --rule r.toml --snapshots steps").ok();
    sandbox
        .sim("-i in -o out -g 4 --rule swapped.toml --snapshots steps --resume")
        .refuses(&["symbols are `.oOxX`"]);
}

#[test]
fn a_damaged_snapshot_is_named_and_removing_it_lets_the_run_resume() {
    let large = Rng::new(6).matrix(".oOxX", 200, 150);
    for (start, extension) in
        [(large.as_str(), "dat"), ("oOx\nXo.\nxxO\n", "dat"), ("x = 3, y = 3\nb2o$2o$bo!", "rle")]
    {
        let sandbox = Sandbox::with_input(start);
        let (job, expected) =
            ("-i in -o - -p 2 --snapshots steps --every 2 --resume", sandbox.sim("-i in -o - -g 9").ok());
        let (old, newest, unknown) =
            [0, 6, 8].map(|step| format!("steps/time_step_{step}.{extension}")).into();
        for (damage, bad) in [
            (
                format!(
                    "printf O | dd of={newest} bs=1 seek=1 conv=notrunc; printf X | dd of={newest} conv=notrunc"
                ),
                &newest,
            ),
            (format!("truncate -s -3 {newest}"), &newest),
            (format!("cp {old} {newest}"), &newest),
            (format!("cp {newest} {unknown}"), &unknown),
        ] {
            sandbox.shell(&format!("rm -rf steps; $SIM {job} -g 6 && {damage}")).ok();
            sandbox.sim(&format!("{job} -g 9")).refuses(&[bad, "remove it"]);
            std::fs::remove_file(sandbox.path(bad)).unwrap();
            assert_eq!(sandbox.sim(&format!("{job} -g 9")).says(&["resuming"]).ok(), expected);
        }
    }
}

#[test]
fn a_cut_snapshot_of_version_1_gets_the_same_advice() {
    let sandbox = Sandbox::new();
    sandbox
        .shell(&format!(
            "cp -r '{}'/. .; truncate -s -3 steps/time_step_4.dat",
            fixture("snapshots-v1").display()
        ))
        .ok();
    let ran = sandbox
        .sim("-i input.txt -o - -g 9 --snapshots steps --resume")
        .exits(2)
        .says(&["time_step_4.dat", "remove it"]);
    assert!(!ran.err.contains("--pad"), "{}", ran.err);
}

#[test]
fn the_record_stays_short_under_keep_and_survives_half_a_line() {
    let sandbox = Sandbox::with_input("oOx\nXo.\n");
    sandbox.sim("-i in -o out -g 150 --snapshots steps --keep 2").ok();
    let record = sandbox.read("steps/.sim-run.toml");
    assert!(record.lines().count() < 100, "{record}");
    sandbox.write("steps/.sim-run.toml", record + "151 = \"0123");
    sandbox
        .sim("-i in -o out -g 152 --snapshots steps --keep 2 --resume")
        .says(&["from generation 150"])
        .ok();
}

#[test]
fn another_shift_or_twist_is_another_run() {
    for (first, second) in [(":T30+3,20", ":T30+4,20"), (":K30*,20", ":K30,20*")] {
        let sandbox = Sandbox::with_input("x = 3, y = 3\nbo$2bo$3o!");
        sandbox.sim(&format!("-i in -o out -g 2 --snapshots steps --rule B3/S23{first}")).ok();
        sandbox
            .sim(&format!("-i in -o out --snapshots steps --resume --rule B3/S23{second}"))
            .refuses(&["other edges"]);
    }
}
