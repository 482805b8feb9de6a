//! The CPU time and the memory of a program, over all of its processes.

use serde_json::{Value, json};

use super::{csv_column, experiment, flags, reloaded};
use crate::support::json::assert_near;
use crate::support::{Sandbox, assert_has};

/// Measures a Python program that runs `body`, and then has `sim` write the result. Returns its setting.
#[cfg(all(target_os = "linux", not(feature = "posix")))]
fn measure_python(body: &str) -> Value {
    let sandbox = Sandbox::with_ox_grid(9, 9);
    let functions = "
import os, signal, sys, time
done, tell_done = os.pipe()
def in_child(work):
    if os.fork() == 0:
        work()
        os._exit(0)
def burn():
    while time.process_time() < 0.3: pass
    time.sleep(0.3)
";
    // The pipe ends when all children have, so the program knows that without waiting for any.
    let ending =
        "os.close(tell_done); os.read(done, 1); os.execv(os.environ['SIM'], ['sim', '-i', '-', '-o', '-'])";
    sandbox.write("mine.py", format!("{functions}{body}\n{ending}"));
    sandbox.sim("scale -i in -p 1 --runs 1 --no-sim --json j --command 'python3 mine.py < {input}'").ok();
    sandbox.json("j")["settings"][0].clone()
}

/// The children stop by their own CPU time, so the machine's speed doesn't matter.
#[test]
#[ignore = "needs Python"]
#[cfg(all(target_os = "linux", not(feature = "posix")))]
fn the_cpu_time_counts_children_that_nobody_waits_for() {
    for body in [
        "in_child(burn); in_child(lambda: in_child(burn))",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN); in_child(burn); in_child(burn)",
    ] {
        let setting = measure_python(body);
        let cpu_seconds = setting["cpu_seconds"].as_f64().unwrap();
        assert!(cpu_seconds > 0.5, "{body}: {cpu_seconds}");
        assert_near(&setting["busy_cores"], cpu_seconds / setting["whole"]["median"].as_f64().unwrap());
    }
}

#[test]
#[ignore = "needs Python"]
#[cfg(all(target_os = "linux", not(feature = "posix")))]
fn the_memory_of_all_processes_is_added_up_and_shared_pages_count_once() {
    let setting = measure_python(
        "
shared = b'x' * 60_000_000
def hold():
    own = b'y' * 40_000_000
    time.sleep(1)
in_child(hold); in_child(hold)",
    );
    let megabytes = setting["peak_megabytes"].as_f64().unwrap();
    assert!((135.0..190.0).contains(&megabytes), "{megabytes}");
}

#[test]
fn what_a_launcher_may_hide_is_left_out() {
    let sandbox = Sandbox::with_ox_grid(9, 9);
    sandbox.write("mpirun", "$SIM -i $1 -o -");
    let ran = sandbox.sim("scale -i in -p 1 --runs 1 --csv c --command 'sh mpirun {input}'");
    ran.exits(0).prints(&["ranks may run on other machines"]);
    for column in ["cpu_seconds", "busy_cores", "peak_megabytes"] {
        assert_eq!(csv_column(&sandbox.read("c"), column)[0], "");
    }
    assert!(csv_column(&sandbox.read("c"), "cpu_seconds")[1].parse::<f64>().unwrap() > 0.0);
}

/// An experiment at 1, 2 and 4 workers, with these wall times and busy cores.
fn with_busy_cores(seconds: [f64; 3], busy_cores: [f64; 3]) -> Value {
    let mut stored = experiment("mine {p}", &[1, 2, 4]);
    for index in 0..3 {
        let run = json!({"seconds": seconds[index], "cpu_seconds": seconds[index] * busy_cores[index]});
        stored["settings"][index]["runs"] = json!([run, run]);
    }
    stored
}

fn conclusion(stored: &Value) -> String {
    reloaded(stored, "")["fits"][0]["conclusion"].as_str().unwrap().to_owned()
}

#[test]
fn a_program_that_never_ran_in_parallel_is_told_from_one_that_scales_badly() {
    let threads = with_busy_cores([10.0, 10.0, 9.9], [1.0, 1.0, 1.05]);
    assert_eq!(flags(&threads), json!([[], ["not-parallel"], ["not-parallel"]]));
    assert_has(
        &conclusion(&threads),
        &["no more cores busy: 1.00 at -p 1, and 1.05 at -p 4", "Python's threads"],
    );
    assert_eq!(reloaded(&threads, "")["fits"][0]["supported"], false);

    let wasteful = with_busy_cores([10.0, 10.0, 9.9], [1.0, 2.0, 4.0]);
    assert_eq!(flags(&wasteful), json!([[], [], []]));
    assert_has(&conclusion(&wasteful), &["kept 4.0 cores busy", "3.96 times the CPU time"]);

    let two_at_most = with_busy_cores([10.0, 5.0, 5.0], [1.0, 2.0, 2.0]);
    assert_eq!(flags(&two_at_most), json!([[], [], []]));
    assert_has(&conclusion(&two_at_most), &["hardly any more cores busy: 2.00 at -p 2, and 2.00 at -p 4"]);

    assert_has(&conclusion(&with_busy_cores([3.0; 3], [3.9; 3])), &["more cores than workers", "heeds {p}"]);
}

#[test]
fn a_program_is_not_blamed_for_cores_that_it_could_not_have_had() {
    let mut on_one_cpu = with_busy_cores([10.0; 3], [1.0; 3]);
    on_one_cpu["cores"] = 1.into();
    let mut on_a_busy_machine = with_busy_cores([10.0; 3], [1.0; 3]);
    for setting in on_a_busy_machine["settings"].as_array_mut().unwrap() {
        setting["runs"] = json!([{"seconds": 10, "cpu_seconds": 10, "other_cpus": 7}]);
    }
    let mostly_start_up = with_busy_cores([0.02; 3], [1.0; 3]);
    let in_a_container = with_busy_cores([10.0, 5.0, 3.0], [0.01; 3]);
    let partly_parallel = with_busy_cores([10.0, 8.5, 8.5], [1.0, 1.18, 1.3]);
    let short_when_parallel = with_busy_cores([0.27, 0.27, 0.09], [1.0, 1.0, 3.0]);
    for stored in
        [on_one_cpu, on_a_busy_machine, mostly_start_up, in_a_container, partly_parallel, short_when_parallel]
    {
        assert!(!conclusion(&stored).contains("no more cores"), "{}", conclusion(&stored));
    }
}

#[test]
fn a_brief_run_may_be_mostly_start_up_and_the_baseline_may_have_several_workers() {
    assert_has(
        &conclusion(&with_busy_cores([0.3; 3], [1.0; 3])),
        &["no more cores busy", "try a larger job"],
    );
    let mut from_two = with_busy_cores([10.0; 3], [1.0; 3]);
    from_two["settings"].as_array_mut().unwrap().remove(0);
    assert_eq!(flags(&from_two), json!([["not-parallel"], ["not-parallel"]]));
}
