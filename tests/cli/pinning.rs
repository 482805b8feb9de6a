//! `--pin` keeps each worker on one CPU, and neighbours keep apart without it. Only the Linux back end can do that.

use std::thread;

use crate::support::process::{Background, status_field, wait_until};
use crate::support::{SIM, Sandbox};

/// The CPU that the report names for each of three workers. `start` is how the command line begins.
fn reported_cpus(sandbox: &Sandbox, start: &str) -> [String; 3] {
    sandbox.shell(&format!("{start} -i in -o out -p 3 --report r")).ok();
    [0, 1, 2].map(|worker| sandbox.json("r")["workers"][worker]["cpu"].to_string())
}

#[test]
fn pinned_workers_stay_on_the_cpus_that_the_report_names() {
    let sandbox = Sandbox::with_ox_grid(30, 30);
    assert_eq!(reported_cpus(&sandbox, "$SIM"), ["null"; 3]);
    let mut cpus = reported_cpus(&sandbox, "$SIM --pin");
    assert!(cpus[0] != cpus[1] || thread::available_parallelism().unwrap().get() == 1);
    let only_cpu = cpus[1].as_str();
    assert_eq!(reported_cpus(&sandbox, &format!("taskset -c {only_cpu} $SIM --pin")), [only_cpu; 3]);

    let run = sandbox.start("-i in -o out -p 3 --pin -g 1000000000000");
    cpus.sort();
    wait_until("each worker is on its CPU", || {
        let allowed_cpus = |worker| status_field(worker, "Cpus_allowed_list").unwrap();
        let mut actual: Vec<String> = run.workers(3).into_iter().map(allowed_cpus).collect();
        actual.sort();
        actual == cpus
    });
}

#[test]
fn neighbours_that_need_all_cpus_keep_apart() {
    let sandbox = Sandbox::with_ox_grid(30, 30);
    let [first, second, _] = reported_cpus(&sandbox, "$SIM --pin");
    if thread::available_parallelism().unwrap().get() == 1 {
        return;
    }
    for transport in ["shm", "pipe"] {
        let job = format!("-i in -o out -p 2 --transport {transport} -g 1000000000000");
        let run =
            Background::start(&mut sandbox.program("taskset", &format!("-c {first},{second} '{SIM}' {job}")));
        wait_until("each worker has one of the CPUs", || {
            let allowed_cpus = |worker| status_field(worker, "Cpus_allowed_list").unwrap();
            let actual: Vec<String> = run.workers(2).into_iter().map(allowed_cpus).collect();
            actual.contains(&first) && actual.contains(&second)
        });
    }
}
