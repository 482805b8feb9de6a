//! The two promises: what each release stored still opens, and what it offered still works.

use std::mem::discriminant;

use serde_json::Value;

use crate::support::{Sandbox, assert_has, fixture_text};

/// The folders in `fixtures` with what each release wrote.
const RELEASES: [&str; 2] = [FIRST_RELEASE, SECOND_RELEASE];
const FIRST_RELEASE: &str = "released";
const SECOND_RELEASE: &str = "released-f843529";

/// A command that a release ran.
struct StoredRun {
    /// The name under which its results are stored.
    name: String,
    arguments: String,
}

/// The runs in the file `list`, which has a name and then the arguments on each line.
fn stored_runs(sandbox: &Sandbox, list: &str) -> Vec<StoredRun> {
    let mut runs = Vec::new();
    for line in sandbox.read(list).lines() {
        let (name, arguments) = line.split_once(' ').unwrap();
        runs.push(StoredRun { name: name.into(), arguments: arguments.into() });
    }
    runs
}

#[test]
fn every_run_gives_the_same_bytes_and_every_snapshot_folder_resumes() {
    for release in RELEASES {
        let sandbox = Sandbox::with_fixtures(release);
        for StoredRun { name, arguments } in stored_runs(&sandbox, "runs.txt") {
            let compare = format!("cmp - outputs/{name}.txt");
            // `set -f` keeps the shell from expanding the `*` of a rule such as `B3/S23:K8*,8`.
            let job = format!("set -f; $SIM {arguments} -o -");
            sandbox.shell(&format!("{job} -g 9 | {compare}")).ok();
            let resume = format!("{job} --snapshots snapshots/{name} --resume -p 2");
            sandbox.shell(&format!("{resume} -g 6")).says(&["resuming from generation 4"]).ok();
            assert_has(&sandbox.read(&format!("snapshots/{name}/.sim-run.toml")), &["version = 3\n"]);
            sandbox.shell(&format!("{resume} -g 9 | {compare}")).says(&["resuming from generation 6"]).ok();
        }
    }
}

#[test]
fn an_old_folder_is_refused_to_another_rule_and_stays_as_it_was() {
    for release in RELEASES {
        let sandbox = Sandbox::with_fixtures(release);
        let record = sandbox.read("snapshots/matrix/.sim-run.toml");
        let resume = "-i inputs/matrix.txt -o out --snapshots snapshots/matrix --resume";
        sandbox.sim(&format!("{resume} --rule cs3361-2025")).refuses(&["another rule (ox)"]);
        assert_eq!(sandbox.read("snapshots/matrix/.sim-run.toml"), record);
    }
}

/// A record of version 2 may have populations beside it, whose first line is a hash of the record's fields.
#[test]
fn the_populations_of_an_old_folder_are_kept() {
    let sandbox = Sandbox::with_fixtures(SECOND_RELEASE);
    let job = "-i inputs/matrix.txt -o out -g 8 --every 2";
    sandbox.sim(&format!("{job} --populations unbroken.csv --snapshots new")).ok();
    let counts = sandbox.read("new/.sim-populations");
    let lines_up_to_4: Vec<&str> = counts.lines().skip(1).take(3).collect();
    let old_run_id = "29e857ba22210cd05c9ea1bace07ccc5";
    sandbox.write(
        "snapshots/matrix/.sim-populations",
        format!("run {old_run_id}\n{}\n", lines_up_to_4.join("\n")),
    );

    let resume = format!("{job} --populations resumed.csv --snapshots snapshots/matrix --resume");
    sandbox.sim(&resume).says(&["resuming from generation 4"]).ok();
    assert_eq!(sandbox.read("resumed.csv"), sandbox.read("unbroken.csv"));
}

#[test]
fn a_folder_that_went_through_both_releases_resumes() {
    let sandbox = Sandbox::with_fixtures(SECOND_RELEASE);
    let resumed = sandbox.sim("-i inputs/unsized.rle -o - -g 20 --snapshots snapshots/migrated --resume");
    let expected = fixture_text(&format!("{FIRST_RELEASE}/outputs/unsized.txt"));
    assert_eq!(resumed.says(&["resuming from generation 8"]).ok(), expected);
}

#[test]
fn a_folder_whose_pattern_the_release_placed_wrongly_carries_on_from_its_own_snapshot() {
    let sandbox = Sandbox::with_fixtures(FIRST_RELEASE);
    let resumed = sandbox.sim("-i inputs/unsized.rle -o - -g 20 --snapshots snapshots/unsized --resume");
    assert_eq!(resumed.says(&["resuming from generation 4"]).ok(), sandbox.read("outputs/unsized.txt"));
}

#[test]
fn every_format_is_written_and_read_as_before() {
    let sandbox = Sandbox::with_fixtures(FIRST_RELEASE);
    for format in ["matrix", "counted", "board", "rle", "cells", "life106"] {
        let stored = format!("outputs/to-{format}.txt");
        let written = sandbox.sim(&format!("-i inputs/counted.txt -o - -g 2 --to {format}")).ok();
        assert_eq!(written, sandbox.read(&stored));
        let read = sandbox.sim(&format!("-i {stored} -o - -g 0 --to matrix")).ok();
        assert_eq!(read, sandbox.read("outputs/to-matrix.txt"));
    }
    sandbox.sim("-i inputs/matrix.txt -o new.png -g 9 --cell-size 2").ok();
    sandbox.sim("-i inputs/matrix.txt -o new.gif -g 3 --cell-size 2").ok();
    sandbox.shell("cmp new.png outputs/matrix.png && cmp new.gif outputs/matrix.gif").ok();
}

#[test]
fn json_keeps_its_fields_and_csv_its_columns() {
    for release in RELEASES {
        let sandbox = Sandbox::with_fixtures(release);
        for StoredRun { name, arguments } in stored_runs(&sandbox, "results.txt") {
            // The stored checks found wrong files. Some commands start `sim` by its name.
            let exit_code = if name.starts_with("check") { 1 } else { 0 };
            sandbox.shell(&format!("PATH=$(dirname \"$SIM\"):$PATH; sim {arguments} new")).exits(exit_code);
            let stored = format!("results/{name}");
            if name.ends_with(".json") {
                let mut old = sandbox.json(&stored);
                if name == "plane-report.json" {
                    // That release listed the coordinator as a worker. The changelog has the upgrade step.
                    old["workers"] = Value::Array(Vec::new());
                }
                assert_keeps_fields(&old, &sandbox.json("new"), &name);
            } else {
                assert_keeps_columns(&sandbox.read(&stored), &sandbox.read("new"), &name);
            }
        }
    }
}

/// Asserts that every field of `old` is in `new`, with the same type. `place` says where in the file they are.
fn assert_keeps_fields(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old_fields), Value::Object(new_fields)) => {
            for (key, old_value) in old_fields {
                let Some(new_value) = new_fields.get(key) else { panic!("{place}.{key} is gone") };
                assert_keeps_fields(old_value, new_value, &format!("{place}.{key}"));
            }
        }
        (Value::Array(old_items), Value::Array(new_items)) => {
            // The flags of a timing depend on the machine.
            assert!(
                place.ends_with("flags") || old_items.len() == new_items.len(),
                "{place} has another length"
            );
            for (old_item, new_item) in old_items.iter().zip(new_items) {
                assert_keeps_fields(old_item, new_item, place);
            }
        }
        // A null stands for a figure that may be absent.
        (Value::Null, _) => {}
        _ => assert_eq!(discriminant(old), discriminant(new), "{place}"),
    }
}

/// Asserts that the CSV table `new` starts with the columns of `old`.
fn assert_keeps_columns(old: &str, new: &str, name: &str) {
    let old_columns: Vec<&str> = old.lines().next().unwrap().split(',').collect();
    let new_columns: Vec<&str> = new.lines().next().unwrap().split(',').collect();
    assert!(new_columns.starts_with(&old_columns), "{name} has {new_columns:?}");
}
