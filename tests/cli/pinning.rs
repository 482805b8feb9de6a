//! `--pin` keeps each worker on one CPU. Only the Linux back end can do that.

use std::{fs, thread};

use sim_test_support::Rng;

use crate::support::Sandbox;
use crate::support::process::wait_until;

#[test]
fn pinned_workers_stay_on_the_cpus_that_the_report_names() {
    let allowed = |pid: &str| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim().to_owned()
    };
    let sandbox = Sandbox::with_input(Rng::new(5).matrix(".oOxX", 30, 30));
    let reported = |options| {
        sandbox.shell(&format!("{options} -i in -o out -p 3 --report r")).ok();
        [0, 1, 2].map(|worker| sandbox.json("r")["workers"][worker]["cpu"].to_string())
    };
    assert_eq!(reported("$SIM"), ["null"; 3]);
    let mut cpus = reported("$SIM --pin");
    assert!(cpus[0] != cpus[1] || thread::available_parallelism().unwrap().get() == 1);
    assert_eq!(reported(&format!("taskset -c {} $SIM --pin", cpus[1])), [&*cpus[1]; 3]);

    let run = sandbox.start("-i in -o out -p 3 --pin -g 1000000000000");
    cpus.sort();
    wait_until("each worker is on its CPU", || {
        let mut actual: Vec<String> =
            run.workers(3).iter().map(|worker| allowed(&worker.to_string())).collect();
        actual.sort();
        actual == cpus
    });
}
