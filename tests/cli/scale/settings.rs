//! What the options ask for reaches the runs.

use serde_json::{Value, json};

use super::{median_of_three, of_each_setting};
use crate::support::json::assert_near;
use crate::support::patterns::GLIDER;
use crate::support::{Sandbox, fixture_text};

#[test]
fn each_size_and_schedule_is_a_series() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .sim("scale --sizes 8,12x30,8x8 --schedule lockstep,blocked -p 1 --runs 1 --warmup 0 --json j");
    ran.exits(0).prints(&["2 sizes", "8x8 lockstep", "12x30 blocked"]);
    let ran_as = |setting: &Value| {
        ["rows", "cols", "schedule"].map(|field| setting["runs"][0]["report"][field].clone()).into()
    };
    assert_eq!(
        of_each_setting(&sandbox.json("j"), ran_as),
        json!([[8, 8, "lockstep"], [8, 8, "blocked"], [12, 30, "lockstep"], [12, 30, "blocked"]])
    );
    for size in ["0", "10x", "1x2x3", "big"] {
        sandbox.sim(&format!("scale --sizes {size}")).refuses(&["such as 2000x500"]);
    }
}

#[test]
fn a_baseline_is_measured_in_place_of_one_worker() {
    let sandbox = Sandbox::new();
    sandbox
        .sim("scale --sizes 8 --weak --baseline 2 -p 6 --runs 3 --warmup 0 --json j")
        .exits(0)
        .prints(&["Baseline: -p 2"]);
    let json = sandbox.json("j");
    assert_eq!(
        of_each_setting(&json, |setting| json!([setting["workers"], setting["rows"]])),
        json!([[2, 16], [6, 48]])
    );
    let efficiency = median_of_three(&json["settings"][0]) / median_of_three(&json["settings"][1]);
    assert_near(&json["settings"][1]["whole"]["efficiency"], efficiency);
    assert_near(&json["settings"][1]["whole"]["speedup"], 3.0 * efficiency);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "posix")))]
fn pinned_workers_report_their_cpus() {
    let sandbox = Sandbox::new();
    for (option, is_pinned) in [("--pin", true), ("", false)] {
        sandbox.sim(&format!("scale --sizes 8 -p 1 --runs 1 --warmup 0 --json j {option}")).ok();
        let run = &sandbox.json("j")["settings"][0]["runs"][0];
        assert_eq!(run["report"]["workers"][0]["cpu"].is_u64(), is_pinned);
    }
}

/// Whatever else the machine is doing, a spinning process on the only allowed CPU takes its share.
#[test]
#[cfg(all(target_os = "linux", not(feature = "posix")))]
fn other_work_on_the_same_cpu_is_noticed() {
    let sandbox = Sandbox::with_ox_grid(8, 8);
    sandbox.write("slow", "sleep 0.4; $SIM -i $1 -o $2");
    let script = r#"taskset -pc "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" $$
        timeout 60 sh -c 'while :; do :; done' & trap "kill $!" EXIT
        $SIM scale -i in --runs 1 --warmup 0 --plot p.svg --command 'sh slow {input} {output}'"#;
    sandbox.shell(script).exits(0).prints(&["other CPUs", "busy: other work"]);
    assert!(sandbox.read("p.svg").contains("machine busy"));
}

#[test]
fn a_pattern_can_be_given_a_grid() {
    let sandbox = Sandbox::with_input(format!("x = 3, y = 3, rule = B3/S23\n{GLIDER}!\n"));
    sandbox.sim("scale -i in").refuses(&["--rows N --cols N"]);
    let arguments = "--rows 9 --cols 12 --weak -p 2 -g 4 --runs 1 --warmup 0 --json j";
    let command = "sh -c '$SIM -i {input} -o {output} -g {generations} -p {p}'";
    sandbox.sim(&format!("scale -i in {arguments} --command \"{command}\"")).ok();
    assert_eq!(of_each_setting(&sandbox.json("j"), |setting| setting["rows"].clone()), json!([9, 18, 9, 18]));
}

#[test]
fn a_named_rule_reaches_the_runs_from_wherever_it_was_found() {
    let rule = fixture_text("WireWorld.rule").replace("WireWorld", "Mine");
    for (folder, option) in [("patterns", ""), ("rules", "--rules-dir rules")] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("{folder}/Mine.rule"), &rule);
        sandbox.write("patterns/wire.rle", "x = 4, y = 1, rule = Mine:P6,4\nBA2C!\n");
        sandbox
            .sim(&format!("scale -i patterns/wire.rle --weak -p 2 --runs 1 --warmup 0 --json j {option}"))
            .ok();
        let report = &sandbox.json("j")["settings"][1]["runs"][0]["report"];
        assert_eq!(json!([report["rule"], report["rows"]]), json!(["Mine", 8]));
    }
}
