//! `--load`, and through it the figures and flags of experiments with known times.

use serde_json::{Value, json};

use super::{experiment, flags, reloaded};
use crate::support::json::assert_near;
use crate::support::{Sandbox, assert_has, fixture_text};

/// Asserts that `new` has all the values of `old`, but for rounding. It may have more.
fn assert_holds(new: &Value, old: &Value) {
    match old {
        Value::Object(fields) => {
            // A conclusion is for people, and its words may change.
            for (key, field) in fields.iter().filter(|(key, _)| *key != "conclusion") {
                assert_holds(&new[key], field);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_holds(&new[index], item);
            }
        }
        Value::Number(number) => assert_near(new, number.as_f64().unwrap()),
        _ => assert_eq!(new, old),
    }
}

#[test]
fn released_experiments_load_with_the_same_figures() {
    let first = ["scale", "weak", "command"].map(|name| format!("released/results/{name}.json"));
    let second = ["scale", "sizes", "weak", "command", "compared"]
        .map(|name| format!("released-f843529/results/{name}.json"));
    for path in first.iter().chain(&second) {
        let old = serde_json::from_str(&fixture_text(path)).unwrap();
        assert_holds(&reloaded(&old, "--plot p.svg"), &old);
    }
}

#[test]
fn experiments_are_told_apart_and_their_comparison_loads_again() {
    let sandbox = Sandbox::new();
    for name in ["before.json", "after.json", "old/after.json"] {
        sandbox.write(name, experiment("mine", &[1, 2, 4]).to_string());
    }
    let tables = sandbox.sim("scale --load before.json after.json --json both --csv c --plot p.svg").ok();
    assert_has(&tables, &["before: Machine: Some CPU, 4 cores with 8 hardware threads", "\nafter     2"]);
    assert_has(&sandbox.read("p.svg"), &[">before (f = 0.200)<", ">after (f = 0.200)<"]);
    assert_has(&sandbox.read("c"), &[",before,", ",after,"]);
    assert_eq!(sandbox.sim("scale --load both").ok(), tables);
    sandbox.sim("scale --load after.json old/after.json").exits(0).prints(&["\nold/after.json  "]);
    sandbox.sim("scale --load after.json after.json").exits(0).prints(&["after (1)", "after (2)"]);
    sandbox.sim("scale --load after.json --json after.json").refuses(&["would be overwritten"]);
    sandbox.sim("scale --load after.json -p 2").refuses(&["cannot be used with"]);
}

#[test]
fn another_baseline_gives_other_figures() {
    let json = reloaded(&experiment("mine", &[1, 2, 8]), "--baseline 2");
    // The times are 10, 6 and 3 seconds, of which 2 are serial.
    assert_holds(
        &json["settings"][2]["whole"],
        &json!({"speedup": 2, "efficiency": 0.5, "karp_flatt": 1.0 / 3.0}),
    );
    assert_near(&json["fits"][0]["serial_fraction"], 1.0 / 3.0);
    let sandbox = Sandbox::with_input(json.to_string());
    let tables = sandbox.sim("scale --load in --baseline 8").ok();
    assert!(
        tables.contains("which would be 0.20 of the time on one") && !tables.contains("240%"),
        "{tables}"
    );
    sandbox.sim("scale --load in --baseline 4").refuses(&["no -p 4", "--baseline 1, 2 or 8"]);
}

#[test]
fn cores_are_told_from_threads_and_ranks_may_be_on_other_nodes() {
    let flags_of = |command| flags(&experiment(command, &[1, 4, 8, 64]));
    for command in ["mine {p}", "sh no-mpirun.sh {p}", "mpirun --oversubscribe -n {p} mine"] {
        assert_eq!(flags_of(command), json!([[], [], ["shared-cores"], ["oversubscribed"]]));
    }
    for command in ["mpirun -n {p} mine", "/usr/bin/mpiexec.hydra -n {p} mine", "sh -c 'srun -n {p} mine'"] {
        assert_eq!(flags_of(command), json!([[], [], [], []]));
    }
}

#[test]
fn other_work_counts_when_it_is_in_the_workers_way() {
    let mut busy = experiment("mine", &[1, 4, 8]);
    for setting in busy["settings"].as_array_mut().unwrap() {
        setting["runs"][0]["other_cpus"] = 2.into();
    }
    assert_eq!(flags(&busy), json!([[], [], ["shared-cores", "busy"]]));
    assert_has(reloaded(&busy, "")["fits"][0]["conclusion"].as_str().unwrap(), &["busy with other work"]);
}

#[test]
fn every_count_has_its_tick_in_every_panel() {
    for counts in [&[1, 2][..], &[1, 3, 6, 12, 24, 48, 96]] {
        let sandbox = Sandbox::with_input(experiment("mine", counts).to_string());
        sandbox.sim("scale --load in --plot p.svg").ok();
        for count in counts {
            assert_eq!(sandbox.read("p.svg").matches(&format!("\"middle\">{count}<")).count(), 3, "{count}");
        }
    }
}

#[test]
fn stored_text_stays_text() {
    let text = "<x>\u{ffff}\u{202e}\u{1b}";
    let mut stored = experiment(text, &[1, 2]);
    for field in ["version", "cpu", "input", "rule", "name"] {
        stored[field] = text.into();
    }
    stored["settings"][0]["name"] = text.into();
    stored["settings"][1]["failure"] = text.into();
    let sandbox = Sandbox::with_input(stored.to_string());
    let tables = sandbox.sim("scale --load in --plot p.svg --markdown m --csv c").ok();
    for written in [tables, sandbox.read("p.svg"), sandbox.read("m"), sandbox.read("c")] {
        assert!(
            written.contains("u{202e}") && !written.contains(['\u{ffff}', '\u{202e}', '\u{1b}']),
            "{written}"
        );
    }
    assert!(!sandbox.read("p.svg").contains("<x>"));
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let good = experiment("mine", &[1, 2]).to_string();
    let cases = [
        (String::new(), "in is empty"),
        ("[]".into(), "no experiment"),
        ("input,program\n".into(), "not JSON"),
        (good[..100].into(), "cut short"),
        ("{\n\"rows\": 4}".into(), "missing field"),
        (good.replace("\"cores\":8", "\n\"cores\":-8"), "in, line 2"),
        (good.replace("10.0", "0"), "line 1, column 173: this setting has a run of 0.0 seconds"),
        (
            good.replace("{\"cols\":100,\"processes\":2", "\n{\"processes\":0"),
            "line 2, column 1: this setting has 0 processes",
        ),
        (experiment("mine", &[]).to_string(), "no settings"),
    ];
    for (text, cause) in cases {
        Sandbox::with_input(text).sim("scale --load in").refuses(&[cause, "sim scale --json"]);
    }
}

#[test]
fn a_measured_experiment_must_have_its_job_and_its_machine() {
    for field in ["cpu", "cores", "rule", "edges", "generations", "rows", "cols"] {
        let mut stored = experiment("mine", &[1, 2]);
        stored.as_object_mut().unwrap().remove(field);
        stored["settings"][1].as_object_mut().unwrap().remove(field);
        let ran = Sandbox::with_input(stored.to_string()).sim("scale --load in");
        ran.refuses(&["in, line 1", &format!("field `{field}`")]);
    }
}
