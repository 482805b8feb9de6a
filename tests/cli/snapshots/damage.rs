//! A snapshot that has been changed or cut is never resumed from.

use std::fs;

use sim_test_support::Rng;

use crate::support::Sandbox;

#[test]
fn a_damaged_snapshot_is_named_and_removing_it_lets_the_run_resume() {
    let large = Rng::new(6).matrix(".oOxX", 200, 150);
    let job = "-i in -o - -p 2 --snapshots steps --every 2 --resume";
    for (start, extension) in
        [(large.as_str(), "dat"), ("oOx\nXo.\nxxO\n", "dat"), ("x = 3, y = 3\nb2o$2o$bo!", "rle")]
    {
        let sandbox = Sandbox::with_input(start);
        let expected = sandbox.sim("-i in -o - -g 9").ok();
        let first = format!("steps/time_step_0.{extension}");
        let newest = format!("steps/time_step_6.{extension}");
        let never_saved = format!("steps/time_step_8.{extension}");
        for (damage, bad_file) in [
            (format!("printf XO | dd of={newest} conv=notrunc"), &newest),
            (format!("truncate -s -3 {newest}"), &newest),
            (format!("cp {first} {newest}"), &newest),
            (format!("cp {newest} {never_saved}"), &never_saved),
        ] {
            sandbox.shell(&format!("rm -rf steps; $SIM {job} -g 6 && {damage}")).ok();
            sandbox.sim(&format!("{job} -g 9")).refuses(&[bad_file, "remove it"]);
            fs::remove_file(sandbox.path(bad_file)).unwrap();
            assert_eq!(sandbox.sim(&format!("{job} -g 9")).says(&["resuming"]).ok(), expected);
        }
    }
}

#[test]
fn a_cut_snapshot_of_version_1_gets_the_same_advice() {
    let sandbox = Sandbox::with_fixtures("snapshots-v1");
    sandbox.shell("truncate -s -3 steps/time_step_4.dat").ok();
    let ran = sandbox.sim("-i input.txt -o - -g 9 --snapshots steps --resume");
    let message = ran.exits(2).says(&["time_step_4.dat", "remove it"]).err;
    assert!(!message.contains("--pad"), "{message}");
}
