//! A resumed run ends as an unbroken one does.

use nix::sys::signal::Signal::SIGKILL;
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::OX_RULE;

use crate::support::Sandbox;
use crate::support::process::wait_until;

#[test]
fn a_resumed_run_gives_the_bytes_of_an_unbroken_one_in_every_kind_of_file() {
    let large_matrix = Rng::new(2).matrix(".oOxX", 200, 150);
    let large_counted = format!("200\n150\n{}", Rng::new(3).matrix("01", 200, 150));
    for (start, options) in [
        (large_matrix.as_str(), ""),
        (large_counted.as_str(), "--edges wrap"),
        (".*.\n.*.\n.*.\n", "--rule life --rows 5 --cols 6"),
        ("3,3\n@,-\nxox\nxox\nxox\n", ""),
        ("#CXRLE Pos=5,-9 Gen=3\nx = 3, y = 3\nb2o$2o$bo!", ""),
        ("!\n.O\n..O\nOOO\n", "--rule B36/S23:T7,6"),
    ] {
        let sandbox = Sandbox::with_input(start);
        let unbroken = format!("-i in -o - {options}");
        let resuming = format!("{unbroken} --snapshots steps --every 10 --resume");
        sandbox.sim(&format!("{resuming} -g 25 -p 2")).ok();

        let longer = sandbox.sim(&format!("{resuming} -g 61 -p 3 --transport pipe"));
        assert_eq!(
            longer.says(&["resuming from generation 25"]).ok(),
            sandbox.sim(&format!("{unbroken} -g 61")).ok()
        );

        let shorter = sandbox.sim(&format!("{resuming} -g 15"));
        assert_eq!(shorter.says(&["generation 10"]).ok(), sandbox.sim(&format!("{unbroken} -g 15")).ok());
    }
}

#[test]
fn a_killed_run_resumes_and_keeps_others_out_while_it_lives() {
    let sandbox = Sandbox::with_ox_grid(100, 100);
    let job = "-i in -o out --snapshots steps --every 2000 --keep 1 --resume -p 2";
    let run = sandbox.start(&format!("{job} -g 1000000000000"));
    wait_until("there is a snapshot", || sandbox.newest_snapshot("steps") > Some(0));
    sandbox.sim(job).refuses(&["another run is writing"]);
    run.signal(SIGKILL);
    run.finish();

    let end = sandbox.newest_snapshot("steps").unwrap() + 7;
    sandbox.sim(&format!("{job} -g {end}")).says(&["resuming"]).ok();
    assert_eq!(sandbox.read("out"), sandbox.sim(&format!("-i in -o - -g {end}")).ok());
}

#[test]
fn a_folder_with_a_version_1_record_still_resumes() {
    let sandbox = Sandbox::with_fixtures("snapshots-v1");
    let resumed = sandbox.sim("-i input.txt -o - -g 9 --snapshots steps --resume");
    let expected = OX_RULE.run(&sandbox.read("input.txt"), 9, Dead);
    assert_eq!(resumed.says(&["resuming from generation 4"]).ok(), expected);
}
