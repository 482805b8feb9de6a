//! Several programs in one experiment: their turns, their names, their speed-ups and their failures.

use serde_json::json;

use super::{csv_column, median_of_three, of_each_setting};
use crate::support::json::assert_near;
use crate::support::{Sandbox, assert_has};

/// A sandbox with a grid, and with right programs of these `names`. Each run adds the name and its `-p` to `log`.
fn with_programs(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_ox_grid(9, 9);
    for name in names {
        let log = sandbox.path("log");
        sandbox.write(name, format!("printf '{name}%s ' $2 >> {}; $SIM -i $1 -o -", log.display()));
    }
    sandbox
}

const THREE_PROGRAMS: &str =
    "--serial 'sh s {input}' --command 'sh a {input} {p}' --command 'sh b {input} {p}'";

#[test]
fn programs_take_turns_and_get_both_speed_ups() {
    let sandbox = with_programs(&["s", "a", "b"]);
    let options = "-i in -p 2 --runs 3 --warmup 0 --name pool --json j --csv c --plot p.svg";
    let tables = sandbox.sim(&format!("scale {options} {THREE_PROGRAMS}")).ok();
    assert_eq!(sandbox.read("log"), "s a1 a2 b1 b2 ".repeat(3));
    assert_has(
        &tables,
        &["relative speed-up  absolute speed-up", "absolute speed-up: over the serial program"],
    );
    assert_has(&sandbox.read("p.svg"), &["relative: over itself", "absolute: over serial", ">pool<"]);
    assert_eq!(csv_column(&sandbox.read("c"), "name"), ["serial", "pool", "pool", "b", "b", "sim", "sim"]);
    assert_eq!(csv_column(&sandbox.read("c"), "program")[3], "sh b {input} {p}");

    let json = sandbox.json("j");
    let [serial, b_at_1, b_at_2, sim] = [0, 3, 4, 6].map(|index| &json["settings"][index]);
    assert_near(&b_at_2["whole"]["speedup"], median_of_three(b_at_1) / median_of_three(b_at_2));
    assert_near(&b_at_2["absolute_speedup"], median_of_three(serial) / median_of_three(b_at_2));
    assert!(sim["absolute_speedup"].is_null());
    assert_eq!(json["command"], "sh a {input} {p}");
    assert_eq!(sandbox.sim("scale --load j").ok(), tables);
}

#[test]
fn under_weak_scaling_the_serial_program_does_one_workers_share() {
    let sandbox = with_programs(&["s", "a", "b"]);
    let options = "-i in --weak --baseline 2 -p 6 --runs 3 --warmup 0 --no-sim --json j";
    sandbox.sim(&format!("scale {options} {THREE_PROGRAMS}")).ok();
    let json = sandbox.json("j");
    assert_eq!(of_each_setting(&json, |setting| setting["rows"].clone()), json!([9, 18, 54, 18, 54]));
    let settings = &json["settings"];
    assert_near(
        &settings[2]["absolute_speedup"],
        6.0 * median_of_three(&settings[0]) / median_of_three(&settings[2]),
    );
}

#[test]
fn one_programs_failure_costs_the_others_nothing() {
    let sandbox = with_programs(&["a"]);
    sandbox.write("crash", "echo 'out of range' >&2; kill -SEGV $$");
    sandbox.write("chatty", "$SIM -i $1 -o -; echo 'took 3 s'");
    sandbox.write("hang", "sleep 1000");
    let commands = "--serial 'sh hang {input}' --command 'sh crash {input} {p}' --command './missing {input} {p}' \
                    --command 'sh chatty {input} {p}' --command 'sh a {input} {p}'";
    let ran = sandbox.sim(&format!("scale -i in -p 2 --runs 2 --timeout 3 --no-sim --json j {commands}"));
    ran.exits(1).says(&["crash at -p 1 is given up"]).prints(&[
        "serial: -p 1 failed, and has no time: the program timed out",
        "crash: -p 1,2 failed, and has no time: the program was killed by SIGSEGV (signal 11)\n  | out of range",
        "missing: -p 1,2 failed, and has no time: can't run ./missing",
        "chatty: -p 1,2 failed, and has no time: its result is no grid",
    ]);
    let timed_runs =
        of_each_setting(&sandbox.json("j"), |setting| setting["runs"].as_array().unwrap().len().into());
    assert_eq!(timed_runs, json!([0, 0, 0, 0, 0, 0, 0, 2, 2]));
}

#[test]
fn a_mistyped_program_leaves_an_earlier_study_alone() {
    let sandbox = with_programs(&[]);
    sandbox.write("j", "earlier");
    sandbox
        .sim("scale -i in --no-sim --json j --command './missing {input} {p}'")
        .refuses(&["can't run ./missing"]);
    assert_eq!(sandbox.read("j"), "earlier");

    sandbox.write("mine", "");
    sandbox.sim("scale -i in --no-sim --command 'mine {input} {p}'").refuses(&["write ./mine"]);
    sandbox
        .sim("scale -i in --no-sim --command 'sh mine {input} {p}'")
        .exits(1)
        .prints(&["without {output}"]);
}

#[test]
fn names_tell_all_programs_apart() {
    let sandbox = with_programs(&["a", "b"]);
    let scale =
        |options: &str| sandbox.sim(&format!("scale -i in -p 1 --runs 1 --warmup 0 --csv c {options}"));
    let a = "--command 'sh a {input}'";
    scale(&format!("{a} --command 'sh b {{input}}' --command 'sh a {{input}} again'")).ok();
    assert_eq!(csv_column(&sandbox.read("c"), "name"), ["command 1", "b", "command 3", "sim"]);

    scale(&format!("{a} --name x --name y")).refuses(&["2 names for 1 command"]);
    scale(&format!("{a} {a} --name x --name x")).refuses(&["two programs are called `x`"]);
    scale(&format!("{a} --name sim")).refuses(&["two programs are called `sim`"]);
    scale(&format!("{a} --name ''")).refuses(&["is empty"]);
    scale("--no-sim").refuses(&["nothing to measure"]);
    scale(&format!("{a} --no-sim --predict 4")).refuses(&["cannot be used with"]);
}

#[test]
fn names_and_commands_stay_text_in_every_export() {
    let sandbox = with_programs(&["a"]);
    let program = r#"--name '=1+<b>|*x*' --command "A='</svg>' sh a {input} {p}""#;
    sandbox.sim(&format!("scale -i in -p 2 --runs 1 --csv c --markdown m --plot p.svg {program}")).ok();
    assert_eq!(csv_column(&sandbox.read("c"), "name")[0], "'=1+<b>|*x*");
    assert_has(&sandbox.read("m"), &["| =1+&lt;b&gt;\\|\\*x\\* | 1 |", "A='&lt;/svg&gt;'"]);
    assert_has(&sandbox.read("p.svg"), &[">=1+&lt;b&gt;|*x*<", "A='&lt;/svg&gt;'"]);
}
