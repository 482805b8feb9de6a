//! `sim scale`. Times are never asserted, only what is worked out from them.

mod conclusions;
mod experiments;
mod imported;
mod load;
mod predictions;
mod programs;
mod settings;
mod usage;

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::json::each_item;

/// The median of the times of a `setting` that was run three times.
fn median_of_three(setting: &Value) -> f64 {
    let mut times = [0, 1, 2].map(|run| setting["runs"][run]["seconds"].as_f64().unwrap());
    times.sort_by(f64::total_cmp);
    times[1]
}

/// What `pick` takes from each setting of an `experiment`.
fn of_each_setting(experiment: &Value, pick: impl Fn(&Value) -> Value) -> Value {
    each_item(&experiment["settings"], pick)
}

/// The stored experiment of a program with a serial fraction of a fifth, on 4 cores with 8 hardware threads.
fn experiment(command: &str, counts: &[u32]) -> Value {
    let setting = |&processes: &u32| {
        let run = json!({"seconds": 2.0 + 8.0 / f64::from(processes), "other_cpus": 0.0});
        json!({"program": "command", "processes": processes, "rows": 100, "cols": 100, "runs": [run, run]})
    };
    json!({
        "version": "0.1.0", "cpu": "Some CPU", "cores": 8, "physical_cores": 4, "hardware_threads": 8,
        "input": "in", "rule": "life", "edges": "dead", "generations": 10, "weak": false, "warmup": 1,
        "command": command, "complete": true, "settings": counts.iter().map(setting).collect::<Value>(),
    })
}

/// The `experiment` as `sim scale` writes it again after loading it with `options`.
fn reloaded(experiment: &Value, options: &str) -> Value {
    let sandbox = Sandbox::with_input(experiment.to_string());
    sandbox.sim(&format!("scale --load in --json j {options}")).ok();
    sandbox.json("j")
}

/// The flags that each setting of the `experiment` gets.
fn flags(experiment: &Value) -> Value {
    of_each_setting(&reloaded(experiment, ""), |setting| setting["flags"].clone())
}

/// The values in one `column` of a CSV table that has no quoted cells before that column.
fn csv_column(table: &str, column: &str) -> Vec<String> {
    let header: Vec<&str> = table.lines().next().unwrap().split(',').collect();
    let index = header.iter().position(|&name| name == column).unwrap();
    // The machine's description is quoted, and has commas. Counting from the end passes it by.
    let is_after_machine = header[..index].contains(&"machine");
    let cell = |line: &str| {
        let cell = if is_after_machine {
            line.rsplit(',').nth(header.len() - 1 - index)
        } else {
            line.split(',').nth(index)
        };
        cell.unwrap().to_owned()
    };
    table.lines().skip(1).map(cell).collect()
}
