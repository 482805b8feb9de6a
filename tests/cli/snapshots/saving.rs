//! Which generations are saved, and which snapshots `--keep` removes.

use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::OX_RULE;

use crate::support::Sandbox;

#[test]
fn snapshots_come_at_0_every_k_and_the_end() {
    let sandbox = Sandbox::with_ox_grid(20, 30);
    sandbox.sim("-i in -o out -g 7 -p 3 --snapshots a/steps --every 3").ok();
    let generations = [0, 3, 6, 7];
    assert_eq!(
        sandbox.visible("a/steps"),
        generations.map(|generation| format!("time_step_{generation}.dat"))
    );
    for generation in generations {
        let expected = OX_RULE.run(&sandbox.read("in"), generation, Dead);
        assert_eq!(sandbox.read(&format!("a/steps/time_step_{generation}.dat")), expected);
    }
    sandbox.sim("-i in -o out -g 12 --snapshots kept --keep 2").ok();
    assert_eq!(sandbox.visible("kept"), ["time_step_11.dat", "time_step_12.dat"]);
}

#[test]
fn keep_and_resume_touch_only_the_runs_own_snapshots() {
    let sandbox = Sandbox::with_input("oOx\nXo.\n");
    sandbox.sim("-i in -o out -g 2 --snapshots steps").ok();
    sandbox
        .sim("-i steps/time_step_0.dat -o out --snapshots steps --keep 1")
        .refuses(&["taken for a snapshot"]);
    sandbox.write("steps/time_step_2.rle", "mine\n");
    sandbox.write("steps/time_step_003.dat", "mine\n");
    sandbox.sim("-i in -o out -g 5 --snapshots steps --resume --keep 1").says(&["from generation 2"]).ok();
    assert_eq!(sandbox.visible("steps"), ["time_step_003.dat", "time_step_2.rle", "time_step_5.dat"]);
}

#[test]
fn the_record_stays_short_under_keep_and_survives_half_a_line() {
    let sandbox = Sandbox::with_input("oOx\nXo.\n");
    let job = "-i in -o out --snapshots steps --keep 2";
    sandbox.sim(&format!("{job} -g 150")).ok();
    let record = sandbox.read("steps/.sim-run.toml");
    assert!(record.lines().count() < 100, "{record}");
    sandbox.write("steps/.sim-run.toml", record + "151 = \"0123");
    sandbox.sim(&format!("{job} -g 152 --resume")).says(&["from generation 150"]).ok();
}
