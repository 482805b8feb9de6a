//! `--trace` shows what each process did, and when.

use crate::support::trace::{assert_is_a_whole_trace, lanes};
use crate::support::{Sandbox, assert_has};

#[test]
fn a_trace_has_a_lane_for_each_process_on_either_schedule() {
    let sandbox = Sandbox::with_ox_grid(200, 150);
    for schedule in ["blocked", "lockstep"] {
        let job = format!("-i in -o out -p 3 -g 20 --schedule {schedule} --snapshots {schedule} --every 10");
        sandbox.sim(&format!("{job} --trace t.json")).ok();
        assert_is_a_whole_trace(&sandbox.json("t.json"), 3);
        sandbox.sim(&format!("{job} --trace t.svg --populations p.svg")).ok();
        assert_has(&sandbox.read("t.svg"), &["<svg", "coordinator", "worker 2", "halo wait", schedule]);
        assert_has(&sandbox.read("p.svg"), &["<svg", "population"]);
    }
}

#[test]
fn a_long_runs_trace_stays_small() {
    let sandbox = Sandbox::with_ox_grid(8, 8);
    sandbox.sim("-i in -o out -p 2 -g 20000 --trace t.json").ok();
    let spans = &lanes(&sandbox.json("t.json"))["worker 1"];
    assert!((100..=8000).contains(&spans.len()), "{}", spans.len());
}

#[test]
fn a_trace_says_when_the_workers_took_turns_on_the_cpus() {
    let cpus = std::thread::available_parallelism().unwrap().get();
    let sandbox = Sandbox::with_ox_grid(cpus + 1, 50);
    for workers in [cpus, cpus + 1] {
        for name in ["t.svg", "t.json"] {
            sandbox.sim(&format!("-i in -o out -p {workers} --trace {name}")).ok();
            let warning = format!("{workers} workers took turns on {cpus} CPU");
            assert_eq!(sandbox.read(name).contains(&warning), workers > cpus, "{name}");
        }
    }
    assert!(!sandbox.read("t.svg").contains("longer than the mean"));
}
