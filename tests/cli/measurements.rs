//! `--populations`, `--trace` and `--pin`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::oracle::{LIFE, OX_RULE};
use crate::support::{Rng, Sandbox, assert_has};

#[test]
fn populations_are_those_of_the_grid_at_0_every_k_and_the_end() {
    let start = Rng::new(1).matrix(".oOxX", 90, 140);
    let sandbox = Sandbox::with_input(&start);
    let mut grids = vec![start];
    (0..41).for_each(|_| grids.push(OX_RULE.run(grids.last().unwrap(), 1, true)));
    let line = |generation: usize| {
        let counts = OX_RULE.symbols.chars().map(|symbol| grids[generation].matches(symbol).count());
        let (live, by_state): (usize, Vec<String>) =
            (counts.clone().skip(1).sum(), counts.map(|n| n.to_string()).collect());
        format!("{generation},{live},{}\n", by_state.join(","))
    };
    for (every, options) in
        [(1, "-p 1"), (1, "-p 3"), (3, "-p 2 --halo-depth 4"), (20, "-p 4 --schedule lockstep"), (41, "")]
    {
        sandbox
            .sim(&format!("-i in -o out -g 41 --edges wrap --populations p --every {every} {options}"))
            .ok();
        let lines: String =
            (0..=41).filter(|generation| generation % every == 0 || *generation == 41).map(line).collect();
        assert_eq!(
            sandbox.read("p"),
            format!("generation,population,state_0,state_1,state_2,state_3,state_4\n{lines}")
        );
        assert!(sandbox.read("out") == grids[41]);
    }
}

#[test]
fn two_states_give_one_column_on_a_grid_the_plane_and_after_resuming() {
    let start = Rng::new(2).matrix("01", 40, 77);
    let sandbox = Sandbox::with_input(&start);
    let line =
        |generation| format!("{generation},{}\n", LIFE.run(&start, generation, false).matches('1').count());
    let job = "-i in -o out --from matrix -p 2 --populations - --every 4 --snapshots steps --resume";
    assert_eq!(
        sandbox.sim(&format!("{job} -g 6")).ok(),
        "generation,population\n".to_owned() + &[0, 4, 6].map(line).concat()
    );
    assert_eq!(
        sandbox.sim(&format!("{job} -g 12")).ok(),
        "generation,population\n".to_owned() + &[0, 4, 8, 12].map(line).concat()
    );
    sandbox.write("r.rle", "x = 3, y = 3\nb2o$2o$bo!");
    assert_eq!(
        sandbox.sim("-i r.rle -o out -g 1103 --every 2000 --populations -").ok(),
        "generation,population\n0,5\n1103,116\n"
    );
    assert_eq!(sandbox.sim("-i r.rle -o out -g 0 --populations -").ok(), "generation,population\n0,5\n");
}

#[test]
#[ignore = "needs ../shared"]
fn bristols_ten_thousand_populations_come_out_at_several_process_counts() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/course/bristol");
    let published = std::fs::read_to_string(format!("{folder}/64x64.csv")).unwrap();
    let sandbox = Sandbox::new();
    for workers in [1, 3, 8] {
        let counted = sandbox
            .sim(&format!("-i {folder}/64x64.pgm -o out -g 10000 --edges wrap -p {workers} --populations -"))
            .ok();
        assert_eq!(counted.lines().count(), 10_002);
        assert!(counted.lines().skip(2).eq(published.lines().skip(1)), "at -p {workers}");
    }
}

/// Each lane's spans, as name, start and end.
fn lanes(trace: &Value) -> BTreeMap<String, Vec<(String, f64, f64)>> {
    let (events, text) =
        (trace["traceEvents"].as_array().unwrap(), |value: &Value| value.as_str().unwrap().to_owned());
    let spans = |lane: &Value| {
        let own = events.iter().filter(|event| event["ph"] == "X" && event["tid"] == lane["tid"]);
        let number = |event: &Value, field| event[field].as_f64().unwrap();
        own.map(|event| {
            (text(&event["name"]), number(event, "ts"), number(event, "ts") + number(event, "dur"))
        })
        .collect()
    };
    assert!(events.iter().all(|event| event["pid"] == 1), "Perfetto shuffles lanes that are processes");
    let names = events.iter().filter(|event| event["name"] == "thread_name");
    assert!(names.clone().map(|lane| lane["tid"].as_u64().unwrap()).is_sorted_by(|a, b| a < b));
    names.map(|lane| (text(&lane["args"]["name"]), spans(lane))).collect()
}

/// The trace of a run with snapshots on so many workers has every activity, in order, on one clock.
pub fn assert_is_a_whole_trace(trace: &Value, workers: usize) {
    let lanes = lanes(trace);
    assert_eq!(lanes.len(), 1 + workers);
    let coordinator = &lanes["coordinator"];
    for (name, spans) in &lanes {
        assert!(spans.windows(2).all(|pair| pair[0].2 <= pair[1].1 + 0.01), "{name} overlaps itself");
        let own = if name == "coordinator" { &[][..] } else { &["compute", "halo wait"] };
        for activity in own.iter().chain(&["start", "read", "snapshot", "write"]) {
            assert!(spans.iter().any(|span| span.0 == *activity), "{name} has no {activity}");
        }
        // A rank's clock is known only to within a round trip.
        for (activity, start, end) in spans.iter().filter(|span| ["snapshot", "write"].contains(&&*span.0)) {
            let covers = |span: &(String, f64, f64)| {
                span.0 == *activity && span.1 < end + 2e4 && *start < span.2 + 2e4
            };
            assert!(
                coordinator.iter().any(covers),
                "{name}'s {activity} at {start} is outside the coordinator's"
            );
        }
    }
}

#[test]
fn a_trace_has_a_lane_for_each_process_on_either_schedule() {
    let sandbox = Sandbox::with_input(Rng::new(3).matrix(".oOxX", 200, 150));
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
    let sandbox = Sandbox::with_input(Rng::new(4).matrix(".oOxX", 8, 8));
    sandbox.sim("-i in -o out -p 2 -g 20000 --trace t.json").ok();
    let spans = &lanes(&sandbox.json("t.json"))["worker 1"];
    assert!((100..=8000).contains(&spans.len()), "{}", spans.len());
}

#[test]
#[cfg(not(feature = "posix"))]
fn pinned_workers_stay_on_the_cpus_that_the_report_names() {
    use crate::support::process::{Background, wait_until};
    let allowed = |pid: &str| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim().to_owned()
    };
    let sandbox = Sandbox::with_input(Rng::new(5).matrix(".oOxX", 30, 30));
    let reported = |options| {
        sandbox.shell(&format!("{options} -i in -o out -p 3 --report r")).ok();
        [0, 1, 2].map(|worker| sandbox.json("r")["workers"][worker]["cpu"].to_string())
    };
    assert_eq!(reported("$SIM"), ["null"; 3]);
    let mut cpus = reported("$SIM --pin");
    assert!(cpus[0] != cpus[1] || std::thread::available_parallelism().unwrap().get() == 1);
    assert_eq!(reported(&format!("taskset -c {} $SIM --pin", cpus[1])), [&*cpus[1]; 3]);

    let run = Background::start(
        &mut sandbox.program(crate::support::SIM, "-i in -o out -p 3 --pin -g 1000000000000"),
    );
    cpus.sort();
    wait_until("each worker is on its CPU", || {
        let mut actual: Vec<String> =
            run.workers(3).iter().map(|worker| allowed(&worker.to_string())).collect();
        actual.sort();
        actual == cpus
    });
}
