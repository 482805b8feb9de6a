//! An experiment's runs, the figures that follow from them, and its exports.

use std::thread;

use nix::sys::signal::Signal::SIGINT;
use serde_json::json;

use super::{median_of_three, of_each_setting};
use crate::support::json::assert_near;
use crate::support::process::wait_until;
use crate::support::{Sandbox, assert_has};

#[test]
fn the_figures_follow_from_the_runs_and_oversubscribed_settings_stay_out_of_the_fit() {
    let sandbox = Sandbox::new();
    let cpus = thread::available_parallelism().unwrap().get();
    let ran = sandbox
        .sim(&format!("scale --rows {} --cols 50 -p 2,1024 --runs 3 --json j --workdir work", cpus + 2));
    let ran =
        ran.exits(0).prints(&["Strong scaling", "Stepping alone", "speed-up", "oversubscribed", "short"]);
    let json = sandbox.json("j");
    let settings = json["settings"].as_array().unwrap();
    // A grid can't have more workers than rows.
    assert_eq!(of_each_setting(&json, |setting| setting["workers"].clone()), json!([1, 2, cpus + 2]));
    let speedup = median_of_three(&settings[0]) / median_of_three(&settings[1]);
    let whole = &settings[1]["whole"];
    assert_near(&whole["speedup"], speedup);
    assert_near(&whole["efficiency"], speedup / 2.0);
    assert_near(&whole["karp_flatt"], 2.0 / speedup - 1.0);
    let cell_updates = (cpus + 2) * 50 * 100;
    assert_near(&whole["cell_updates_per_second"], cell_updates as f64 / median_of_three(&settings[1]));
    if cpus >= 2 {
        ran.prints(&["Karp-Flatt"]);
        assert_near(&json["fits"][0]["serial_fraction"], 2.0 / speedup - 1.0);
    }
    assert_eq!(settings[2]["flags"][0], "oversubscribed");
    assert!(sandbox.list("work").is_empty());
}

#[test]
fn weak_scaling_grows_the_rows_and_lists_are_compared() {
    let sandbox = Sandbox::with_ox_grid(10, 20);
    sandbox
        .sim("scale -i in -p 3 --weak --transport shm,pipe --halo-depth 1,2 --runs 3 --warmup 0 --json j")
        .exits(0)
        .prints(&["pipe depth 2"]);
    let json = sandbox.json("j");
    let settings = json["settings"].as_array().unwrap();
    assert_eq!(settings.len(), 8);
    let report = &settings[7]["runs"][0]["report"];
    assert_eq!(report["rows"], 30);
    assert_eq!(report["transport"], "pipe");
    assert_eq!(report["halo_depth"], 2);
    assert_near(
        &settings[7]["whole"]["efficiency"],
        median_of_three(&settings[6]) / median_of_three(&settings[7]),
    );
}

#[test]
fn a_hostile_file_name_stays_text_in_every_export() {
    let sandbox = Sandbox::new();
    sandbox.write("=1+<b>|*x*&", "oO\nxX\n");
    sandbox.sim("scale -i '=1+<b>|*x*&' -p 2 --runs 1 --csv c --markdown m --plot p.svg").exits(0);
    assert_has(&sandbox.read("c"), &["input,program,", "\n'=1+<b>|*x*&,sim,shm,1,auto,2,2,2,2,100,1,"]);
    assert_has(&sandbox.read("m"), &["=1+&lt;b&gt;\\|\\*x\\*&amp;", "| -p | runs |"]);
    assert_has(&sandbox.read("p.svg"), &["=1+&lt;b&gt;|*x*&amp;", "ideal", "Efficiency", "waiting"]);
}

#[test]
fn a_commands_time_counts_only_if_its_result_is_right() {
    let sandbox = Sandbox::new();
    // It is right on one process, though with CRLF line ends. On more it is wrong, crashes or hangs.
    let script = r"case $3 in
        1) $SIM -i $1 -o - | sed 's/$/\r/' > $2;;
        2) cp $1 $2;;
        3) exit 7;;
        *) sleep 1000;;
    esac";
    sandbox.write("mine", script);
    let command = "--command 'sh mine {input} {output} {p}'";
    let ran =
        sandbox.sim(&format!("scale --rows 9 --cols 9 -p 2,3,4 --runs 2 --timeout 3 --json j {command}"));
    ran.exits(1).prints(&[
        "-p 2 failed, and has no time: its result is wrong",
        "exited with code 7",
        "timed out",
    ]);
    // After the command's four settings comes `sim` itself, for comparison.
    let timed_runs =
        of_each_setting(&sandbox.json("j"), |setting| setting["runs"].as_array().unwrap().len().into());
    assert_eq!(timed_runs.as_array().unwrap()[..5], [2, 0, 0, 0, 2]);
}

#[test]
fn a_format_that_is_only_read_serves_as_input() {
    let sandbox = Sandbox::with_input("[M2]\n#R B3/S23\n.*$..*$***$\n");
    sandbox.sim("scale -i in --rows 20 --cols 20 -p 1,2 --runs 1 --json j").exits(0);
    assert_eq!(sandbox.json("j")["settings"][1]["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn ctrl_c_keeps_what_was_measured() {
    let sandbox = Sandbox::new();
    let script = "test -e once && touch twice && sleep 1000; touch once; $SIM -i $1 -o $2";
    sandbox.write("mine", format!("cd {}; {script}", sandbox.path("").display()));
    let command = "--command 'sh mine {input} {output}'";
    let run = sandbox.start(&format!(
        "scale --rows 9 --cols 9 -p 1 --warmup 0 --json j --plot p.svg --workdir work {command}"
    ));
    wait_until("the second round has begun", || sandbox.path("twice").exists());
    run.signal(SIGINT);
    run.finish().dies_of(SIGINT).prints(&["Interrupted"]);
    assert_eq!(sandbox.json("j")["complete"], false);
    assert_eq!(sandbox.json("j")["settings"][0]["runs"].as_array().unwrap().len(), 1);
    assert!(sandbox.list("work").is_empty() && sandbox.path("p.svg").exists());
}
