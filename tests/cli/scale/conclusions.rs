//! POP's metrics, and that no fit or cause is stated unless the times bear it.

use serde_json::{Value, json};

use super::{experiment, reloaded};
use crate::support::json::assert_near;
use crate::support::{Sandbox, assert_has, fixture_text};

/// A run of `sim` whose workers computed for these times, and whose stepping took `step` seconds.
fn run(computed: &[f64], step: f64) -> Value {
    let released: Value =
        serde_json::from_str(&fixture_text("released-f843529/results/report.json")).unwrap();
    let mut report = released.clone();
    report["workers"] = computed.iter().map(|_| released["workers"][0].clone()).collect();
    for (worker, seconds) in computed.iter().enumerate() {
        report["workers"][worker]["compute_seconds"] = json!(seconds);
    }
    report["seconds"]["step"] = json!(step);
    json!({"seconds": step + 0.01, "report": report})
}

/// An experiment of `sim` in which one worker computes for 8 seconds, and two make these `runs`.
fn sim_experiment(runs: &[Value]) -> Value {
    let mut stored = experiment("", &[1, 2]);
    stored["command"] = Value::Null;
    for (index, runs) in [json!([run(&[8.0], 8.0), run(&[8.0], 8.0)]), json!(runs)].into_iter().enumerate() {
        stored["settings"][index]["program"] = "sim".into();
        stored["settings"][index]["runs"] = runs;
    }
    stored
}

fn twice(run: Value) -> [Value; 2] {
    [run.clone(), run]
}

/// What `sim scale` prints for a stored experiment, and its figure.
fn report_and_figure(stored: &Value) -> (String, String) {
    let sandbox = Sandbox::with_input(stored.to_string());
    (sandbox.sim("scale --load in --plot p.svg").ok(), sandbox.read("p.svg"))
}

#[test]
fn pops_metrics_follow_their_definitions_and_multiply_to_the_efficiency() {
    let mut stored = sim_experiment(&twice(run(&[4.0, 6.0], 8.0)));
    let setting = &reloaded(&stored, "")["settings"][1];
    assert_near(&setting["load_balance"], 5.0 / 6.0);
    assert_near(&setting["communication_efficiency"], 6.0 / 8.0);
    assert_near(&setting["computation_scaling"], 8.0 / 10.0);
    assert_near(&setting["stepping"]["efficiency"], 5.0 / 6.0 * 6.0 / 8.0 * 8.0 / 10.0);

    // Under weak scaling, two workers have twice the work.
    stored["weak"] = true.into();
    assert_near(&reloaded(&stored, "")["settings"][1]["computation_scaling"], 16.0 / 10.0);
}

#[test]
fn the_metric_that_costs_the_most_is_named() {
    for (runs, phrases) in [
        (
            twice(run(&[2.0, 6.0], 6.0)),
            ["load balance costs the most, at 67%", "2.0 s, is waiting for halos"],
        ),
        (
            twice(run(&[4.0, 4.0], 5.0)),
            ["communication efficiency costs the most, at 80%", "1.0 s, is waiting"],
        ),
        (twice(run(&[8.0, 8.0], 8.0)), ["computation scaling costs the most, at 50%", "is longer computing"]),
        (twice(run(&[4.0, 4.0], 4.0)), ["None of POP's metrics", "No loss stands out"]),
        ([run(&[4.0, 4.0], 6.0), run(&[6.0, 6.0], 6.0)], ["disagree on which of POP's", "disagree on where"]),
        ([run(&[4.0, 4.0], 4.0), run(&[4.0, 4.0], 6.0)], ["None of POP's metrics", "No loss stands out"]),
    ] {
        assert_has(&report_and_figure(&sim_experiment(&runs)).0, &phrases);
    }
    let (report, _) = report_and_figure(&sim_experiment(&[run(&[2.0, 6.0], 6.0)]));
    assert!(report.contains("One run is too few") && !report.contains("costs the most"), "{report}");
}

#[test]
fn workers_that_took_turns_on_a_cpu_get_no_metrics_and_no_cause() {
    let mut stored = sim_experiment(&twice(run(&[2.0, 6.0], 8.0)));
    stored["cores"] = 1.into();
    assert!(reloaded(&stored, "")["settings"][1]["load_balance"].is_null());
    let (report, figure) = report_and_figure(&stored);
    for claim in ["POP", "Karp-Flatt", "imbalance", "loss", "serial fraction"] {
        assert!(!report.contains(claim), "{claim}: {report}");
    }
    assert_has(&figure, &["in turns on too few CPUs", "more workers than CPUs"]);
}

/// An experiment of a command that took these `seconds` at 1, 2, 3 and more workers.
fn with_times(seconds: &[f64]) -> Value {
    let mut stored = experiment("mine {p}", &Vec::from_iter(1..=seconds.len() as u32));
    for (index, seconds) in seconds.iter().enumerate() {
        stored["settings"][index]["runs"] = json!([{"seconds": seconds}, {"seconds": seconds}]);
    }
    stored
}

#[test]
fn a_fit_is_shown_only_if_the_times_bear_it() {
    let (report, figure) = report_and_figure(&with_times(&[9.0, 6.0, 5.0]));
    assert_has(&report, &["Amdahl's law fits a serial fraction of 0.333"]);
    assert_has(&figure, &["(f = 0.333)"]);

    for (seconds, reason) in [
        (&[9.0][..], "only one number of workers"),
        (&[9.0, 6.0], "it takes three counts"),
        (&[0.009, 0.006, 0.005], "too short"),
        (&[9.0, 10.0, 11.0], "hardly any faster"),
        (&[9.0, 8.8, 8.6], "hardly any faster"),
        (&[9.0, 50.0, 3.0], "no serial fraction fits"),
        (&[9.0, 4.0, 2.0], "ideally or better"),
        (&[9.0, 4.5, 3.0, 8.0], "don't follow Amdahl's law"),
    ] {
        let stored = with_times(seconds);
        let (report, figure) = report_and_figure(&stored);
        assert!(report.contains(reason) && !report.contains("law fits"), "{report}");
        assert!(!figure.contains("f = ") && !figure.contains("Amdahl"), "{seconds:?}");
        assert_eq!(reloaded(&stored, "")["fits"][0]["supported"], false);
    }
}

#[test]
fn noisy_times_bear_no_fit() {
    let mut stored = with_times(&[9.0, 6.0, 5.0]);
    stored["settings"][1]["runs"] = json!([{"seconds": 3.0}, {"seconds": 9.0}]);
    let (report, figure) = report_and_figure(&stored);
    assert!(report.contains("too noisy") && !figure.contains("f = "), "{report}");
}

#[test]
fn a_fit_from_several_workers_says_what_its_fraction_is_of() {
    // A tenth of the time on one worker is serial.
    let sandbox = Sandbox::with_input("processes,seconds\n9,2\n18,1.5\n36,1.25\n");
    let report = sandbox.sim("scale --load in --plot p.svg").ok();
    assert_has(&report, &["0.500 of the time on 9 workers, which would be 0.10 of the time on one"]);
    assert_has(&sandbox.read("p.svg"), &["measured from 9 workers"]);
}

#[test]
fn nothing_is_measured_from_a_missing_or_lonely_baseline() {
    let mut without_baseline = with_times(&[9.0, 6.0, 5.0]);
    without_baseline["settings"][0]["runs"] = json!([]);
    without_baseline["settings"][0]["failure"] = "it crashed".into();
    assert_has(&report_and_figure(&without_baseline).0, &["no time at the baseline", "-p 1 failed"]);
    for stored in [without_baseline, with_times(&[9.0])] {
        let (report, figure) = report_and_figure(&stored);
        assert!(!report.contains("efficiency") && !figure.contains("Speed-up") && figure.contains("Seconds"));
    }

    let mut without_times = with_times(&[9.0]);
    without_times["settings"][0]["runs"] = json!([]);
    let (_, figure) = report_and_figure(&without_times);
    assert!(figure.contains("nothing to draw") && !figure.contains("Seconds"));
}

#[test]
fn times_that_differ_a_thousandfold_keep_their_digits_and_line_up() {
    let (report, _) = report_and_figure(&with_times(&[123.456, 0.99996, 0.0012345]));
    assert_has(&report, &["\n 1     2  123  ", "\n 2     2    1.00  ", "\n 3     2    0.00123  "]);
}
