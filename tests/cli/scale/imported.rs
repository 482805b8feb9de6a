//! `--load` on timings from elsewhere: a plain CSV, and hyperfine's JSON.

use serde_json::{Value, json};

use super::{csv_column, of_each_setting};
use crate::support::json::assert_near;
use crate::support::{Sandbox, assert_has};

/// A program with a serial fraction of a fifth.
const TIMINGS: &str = "processes,seconds\n1,10\n2,6.5\n4,4\n2,5.5\n";

/// The name, the count and the median time of each setting that `text` gives.
fn loaded(text: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::with_input(text);
    sandbox.sim("scale --load in --json j").ok();
    of_each_setting(&sandbox.json("j"), |setting| {
        json!([setting["name"], setting["processes"], setting["whole"]["median"]])
    })
}

#[test]
fn a_csv_gets_the_tables_the_fit_and_the_figure_and_says_that_it_is_unverified() {
    let sandbox = Sandbox::with_input(TIMINGS);
    let tables = sandbox.sim("scale --load in --json j --csv c --markdown m --plot p.svg").ok();
    for written in [&tables, &sandbox.read("m"), &sandbox.read("p.svg")] {
        assert_has(written, &["weren't verified", "0.200"]);
        assert!(!written.contains("Gcell") && !written.contains("Machine"));
    }
    let table = sandbox.read("c");
    assert_eq!(
        csv_column(&table, "flags"),
        ["single-run unverified", "noisy unverified", "single-run unverified"]
    );
    assert_eq!(csv_column(&table, "speedup")[2], "2.5");
    assert_eq!(csv_column(&table, "rows"), ["", "", ""]);
    assert_eq!(sandbox.sim("scale --load j").ok(), tables);
}

#[test]
fn a_csv_is_read_as_people_save_it() {
    let utf16: Vec<u8> = format!("\u{feff}{TIMINGS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(loaded(utf16), loaded(TIMINGS));
    for text in [
        format!("\u{feff}{}", TIMINGS.replace('\n', "\r\n")),
        TIMINGS.replace(',', "\t"),
        TIMINGS.replace(',', " , "),
        TIMINGS.replace(',', ";").replace('.', ","),
        format!("sep=,\nMy runs, on Tuesday\n\n{TIMINGS},\n# the end, at last\n#8,3\n"),
        "\"Seconds\",node,Processes\n10,a,1\n6.5,\"b,c\",2.0\n\"Seconds\",node,Processes\n4e0,,4\n5.5,a,2,\n"
            .into(),
    ] {
        assert_eq!(loaded(&text), json!([["in", 1, 10.0], ["in", 2, 6.0], ["in", 4, 4.0]]), "{text}");
    }
    Sandbox::with_input("processes,size,seconds\n1,5,2\n")
        .sim("scale --load in")
        .says(&["`size` is ignored"])
        .ok();
}

#[test]
fn runs_from_a_queue_may_start_at_several_processes_beside_a_serial_program() {
    let sandbox = Sandbox::with_input(
        "program,processes,seconds\nmpi,4096,5\nserial,1,900\nmpi,16,60\nomp,32,40\nomp,64,25\n",
    );
    sandbox
        .sim("scale --load in --json j")
        .exits(0)
        .prints(&["Baseline: -p 16", "omp: At 64 workers the efficiency is 80%, compared with 32"]);
    let figures = |setting: &Value| json!([setting["whole"]["speedup"], setting["absolute_speedup"]]);
    assert_eq!(
        of_each_setting(&sandbox.json("j"), figures),
        json!([[1.0, 15.0], [12.0, 180.0], [null, 1.0], [1.0, 22.5], [1.6, 36.0]])
    );
}

#[test]
fn timings_can_be_declared_weak() {
    let sandbox = Sandbox::with_input("processes,seconds\n1,10\n4,12.5\n");
    sandbox.sim("scale --load in --weak --json j").exits(0).prints(&["Weak scaling"]);
    assert_near(&sandbox.json("j")["settings"][1]["whole"]["efficiency"], 0.8);
    sandbox.write("strong", super::experiment("mine", &[1]).to_string());
    sandbox.sim("scale --load strong --weak").refuses(&["not weak scaling"]);
}

#[test]
fn a_bad_csv_is_refused_with_its_line_and_cause() {
    for (row, cause) in [
        ("2,fast", "`fast` is no number of seconds"),
        ("2,0", "`0` is no number of seconds"),
        ("2,NaN", "`NaN` is no number of seconds"),
        ("2,0m3.2s", "`0m3.2s` is no number of seconds"),
        ("2,\"1,234\"", "`1,234` is no number of seconds"),
        ("2,1,5", "3 cells, and the header has 2"),
        ("2,\"3\n4,5", "not closed on its line"),
        ("2,", "nothing under `seconds`"),
        ("2.5,3", "`2.5` is no number of processes"),
        ("0,3", "`0` is no number of processes"),
        ("slurmstepd: job cancelled", "nothing under `seconds`"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = format!("{TIMINGS}\n{row}\n").replace('\n', line_end);
            Sandbox::with_input(text).sim("scale --load in").refuses(&["in, line 7", cause]);
        }
    }
    for (text, cause) in [
        ("procs,time\n1,2\n", "no row names both the columns `processes` and `seconds`"),
        ("processes,seconds\n", "no row under this header"),
        ("processes,seconds,seconds\n1,2,3\n", "two columns are called `seconds`"),
    ] {
        Sandbox::with_input(text).sim("scale --load in").refuses(&["in, line 1", cause]);
    }
}

/// What hyperfine exports for two commands, at three values of the parameter `n`.
fn hyperfine_export() -> Value {
    let mut results = Vec::new();
    for count in [1, 2, 3] {
        for (command, seconds) in
            [(format!("python3 life.py -p {count}"), 6.0), (format!("N={count} ./life2"), 3.0)]
        {
            let times = [seconds / f64::from(count); 2];
            let parameters = json!({"n": count.to_string()});
            results.push(
                json!({"command": command, "times": times, "exit_codes": [0, 0], "parameters": parameters}),
            );
        }
    }
    json!({"results": results})
}

#[test]
fn hyperfines_results_are_grouped_by_command_and_its_failed_runs_get_no_time() {
    let mut export = hyperfine_export();
    export["results"][3]["exit_codes"][1] = 139.into();
    export["results"][5]["exit_codes"][0] = Value::Null;
    let (python, c) = ("python3 life.py -p {p}", "N={p} ./life2");
    assert_eq!(
        loaded(export.to_string()),
        json!([
            [python, 1, 6.0],
            [python, 2, 3.0],
            [python, 3, 2.0],
            [c, 1, 3.0],
            [c, 2, null],
            [c, 3, null]
        ])
    );
    let ran = Sandbox::with_input(export.to_string()).sim("scale --load in");
    ran.exits(0).prints(&["unverified", "exited with code 139", "killed by a signal"]);
}

#[test]
fn a_bad_export_of_hyperfine_is_refused_with_its_line_and_cause() {
    for (field, value, cause) in [
        ("parameters", json!({}), "has 0 parameters"),
        ("parameters", json!({"n": "1", "size": "9"}), "has 2 parameters"),
        ("parameters", json!({"n": "gcc"}), "gcc\"` is no number of processes"),
        ("times", json!([1.0, 0.0]), "`0.0` is no time of a run"),
        ("times", json!([]), "no list of times"),
        ("command", json!(7), "expected a string"),
    ] {
        let mut export = hyperfine_export();
        export["results"][2][field] = value;
        let result_a_line = export.to_string().replace("{\"command\"", "\n{\"command\"");
        Sandbox::with_input(result_a_line).sim("scale --load in").refuses(&["in, line 4", cause]);
    }
}

#[test]
fn hyperfines_results_are_never_matched_by_guessing() {
    let mut export = hyperfine_export();
    export["results"].as_array_mut().unwrap().remove(2);
    Sandbox::with_input(export.to_string())
        .sim("scale --load in")
        .refuses(&["in, line 1", "can't be matched"]);

    let mut export = hyperfine_export();
    for index in [0, 2, 4] {
        export["results"][index]["command"] = "./serial".into();
    }
    Sandbox::with_input(export.to_string())
        .sim("scale --load in")
        .says(&["`./serial` reads the same at every count"])
        .ok();
}
