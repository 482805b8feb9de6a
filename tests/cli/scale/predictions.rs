//! `--predict`. How near its times come is the benchmark's business.

use serde_json::json;

use super::{csv_column, experiment, median_of_three, of_each_setting, reloaded};
use crate::support::json::assert_near;
use crate::support::patterns::GLIDER;
use crate::support::{Sandbox, assert_has};

#[test]
fn a_predicted_time_is_the_sum_of_its_parts_and_is_flagged_everywhere() {
    let sandbox = Sandbox::with_ox_grid(30, 40);
    let exports = "--json j --csv c --markdown m --plot p.svg --workdir work";
    let tables = sandbox.sim(&format!("scale -i in -p 1 --predict 4,64 --runs 3 --warmup 0 {exports}")).ok();
    let json = sandbox.json("j");
    let shape = |setting: &serde_json::Value| {
        json!([
            setting["processes"],
            setting["workers"],
            setting["predicted"],
            setting["runs"][0]["parts"]["band_rows"]
        ])
    };
    // A grid can't have more workers than rows.
    assert_eq!(
        of_each_setting(&json, shape),
        json!([[1, 1, false, null], [4, 4, true, 8], [64, 30, true, 1]])
    );

    let predicted = &json["settings"][2];
    let run = &predicted["runs"][0];
    let parts =
        ["coordinator", "startup", "read", "step", "write"].map(|part| run["parts"][part].as_f64().unwrap());
    assert_near(&run["seconds"], parts.iter().sum());
    assert_near(
        &predicted["whole"]["speedup"],
        median_of_three(&json["settings"][0]) / median_of_three(predicted),
    );
    assert!(predicted["cpu_seconds"].is_null() && json["fits"][0]["serial_fraction"].is_null());

    let flags = &csv_column(&sandbox.read("c"), "flags")[2];
    assert!(flags.contains("predicted") && !flags.contains("oversubscribed"), "{flags}");
    for written in [&tables, &sandbox.read("j"), &sandbox.read("m"), &sandbox.read("p.svg")] {
        assert_has(written, &["predicted", "Each worker has a core of its own"]);
    }
    assert_eq!(sandbox.sim("scale --load j").ok(), tables);
    assert!(sandbox.list("work").is_empty());
}

#[test]
fn it_works_with_every_kind_of_job() {
    let sandbox = Sandbox::with_input(format!("x = 3, y = 3, rule = B3/S23\n{GLIDER}!\n"));
    for (options, rows_and_workers) in [
        ("--sizes 12 --weak", [60, 5]),
        ("--sizes 12 --edges dead --transport pipe --schedule lockstep --halo-depth 2", [12, 5]),
        ("--sizes 400x3 --rule life", [400, 5]),
        ("--sizes 8 --rule cs3361-spring2026", [8, 4]),
        ("--sizes 12 --rule B3/S23:K12*,12", [12, 5]),
        ("--sizes 12 --rule B3/S23:S12", [12, 1]),
        ("-i in --rows 20 --cols 20", [20, 5]),
    ] {
        sandbox.sim(&format!("scale {options} -g 4 -p 1 --predict 5 --runs 1 --warmup 0 --json j")).ok();
        let setting = &sandbox.json("j")["settings"][1];
        assert_eq!(json!([setting["rows"], setting["workers"]]), json!(rows_and_workers), "{options}");
    }
}

#[test]
fn predicted_rows_are_neither_fitted_nor_a_baseline() {
    let mut stored = experiment("mine {p}", &[1, 2, 4, 1, 8]);
    for index in [3, 4] {
        stored["settings"][index]["predicted"] = true.into();
        stored["settings"][index]["runs"] = json!([{"seconds": 1.0}]);
    }
    let json = reloaded(&stored, "");
    assert_near(&json["fits"][0]["serial_fraction"], 0.2);
    assert_near(&json["settings"][3]["whole"]["speedup"], 10.0);
    Sandbox::with_input(stored.to_string())
        .sim("scale --load in --baseline 8")
        .refuses(&["--baseline 1, 2 or 4"]);
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "posix")))]
fn on_one_core_two_bands_still_exchange_halos() {
    let sandbox = Sandbox::with_ox_grid(30, 40);
    let script = r#"taskset -c "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
        $SIM scale -i in --predict 3 --runs 1 --json j"#;
    sandbox.shell(script).exits(0).prints(&["2 x 10 rows"]);
    assert_eq!(sandbox.json("j")["cores"], 1);
}
