//! How many workers a run gets.

use std::thread;

use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::FIVE_BY_FIVE;

use crate::support::Sandbox;

#[test]
fn a_5x5_rule_on_12_rows_runs_6_of_12_workers_and_says_so() {
    let start = Rng::new(3).matrix(".oOxX", 12, 9);
    let sandbox = Sandbox::with_input(&start);
    let ran = sandbox.sim("-i in -o - -p 12 --rule cs3361-spring2026 --halo-depth 4 --report r");
    assert_eq!(
        ran.says(&["running 6 workers rather than 12", "halo depth lowered from 4 to 1"]).ok(),
        FIVE_BY_FIVE.run(&start, 100, Dead)
    );
    assert_eq!(sandbox.json("r")["workers"].as_array().unwrap().len(), 6);
    assert_eq!(sandbox.sim("-i in -o out -p 20 -q").exits(0).err, "");
}

#[test]
fn auto_means_the_cpus_that_the_process_may_use() {
    let sandbox = Sandbox::with_ox_grid(1024, 2);
    sandbox.sim("-i in -o out -p auto --report r").ok();
    assert_eq!(
        sandbox.json("r")["workers"].as_array().unwrap().len(),
        thread::available_parallelism().unwrap().get()
    );
}
