//! The two promises: what each release stored still opens, and what it offered still works.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, fixture};

/// Their folders in `fixtures`, oldest first.
const RELEASES: [&str; 2] = ["released", "released-f843529"];

fn sandbox(release: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -r '{}'/. .", fixture(release).display())).ok();
    sandbox
}

/// The name and the arguments on each line of a list.
fn cases(release: &str, list: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(fixture(release).join(list)).unwrap();
    text.lines().map(|line| line.split_once(' ').unwrap()).map(|(a, b)| (a.into(), b.into())).collect()
}

#[test]
fn every_run_gives_the_same_bytes_and_every_snapshot_folder_resumes() {
    for release in RELEASES {
        let sandbox = sandbox(release);
        for (name, arguments) in cases(release, "runs.txt") {
            let compare = format!("cmp - outputs/{name}.txt");
            let job = format!("set -f; $SIM {arguments} -o -");
            sandbox.shell(&format!("{job} -g 9 | {compare}")).ok();
            let resume = format!("{job} --snapshots snapshots/{name} --resume -p 2");
            sandbox.shell(&format!("{resume} -g 6")).says(&["resuming from generation 4"]).ok();
            sandbox.shell(&format!("{resume} -g 9 | {compare}")).says(&["resuming from generation 6"]).ok();
        }
    }
}

#[test]
fn a_folder_that_went_through_both_releases_resumes() {
    let resumed =
        sandbox(RELEASES[1]).sim("-i inputs/unsized.rle -o - -g 20 --snapshots snapshots/migrated --resume");
    let expected = sandbox(RELEASES[0]).read("outputs/unsized.txt");
    assert_eq!(resumed.says(&["resuming from generation 8"]).ok(), expected);
}

#[test]
fn a_folder_whose_pattern_the_release_placed_wrongly_carries_on_from_its_own_snapshot() {
    let sandbox = sandbox(RELEASES[0]);
    let resumed = sandbox.sim("-i inputs/unsized.rle -o - -g 20 --snapshots snapshots/unsized --resume");
    assert_eq!(resumed.says(&["resuming from generation 4"]).ok(), sandbox.read("outputs/unsized.txt"));
}

#[test]
fn every_format_is_written_and_read_as_before() {
    let sandbox = sandbox(RELEASES[0]);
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

/// Every field of `old` is in `new`, with the same type. A null stands for a figure that may be absent.
fn assert_keeps_fields(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                let new = new.get(key).unwrap_or_else(|| panic!("{place}.{key} is gone"));
                assert_keeps_fields(old, new, &format!("{place}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert!(place.ends_with("flags") || old.len() == new.len(), "{place} has another length");
            old.iter().zip(new).for_each(|(old, new)| assert_keeps_fields(old, new, place));
        }
        (Value::Null, _) => {}
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{place}"),
    }
}

#[test]
fn json_keeps_its_fields_and_csv_its_columns() {
    RELEASES.into_iter().for_each(assert_keeps_results);
}

fn assert_keeps_results(release: &str) {
    let sandbox = sandbox(release);
    for (name, arguments) in cases(release, "results.txt") {
        let ran = sandbox.shell(&format!("PATH=${{SIM%/*}}:$PATH; sim {arguments} new"));
        ran.exits(name.starts_with("check").into());
        let stored = format!("results/{name}");
        if name.ends_with(".json") {
            assert_keeps_fields(&sandbox.json(&stored), &sandbox.json("new"), &name);
        } else {
            let [old, new] =
                [&stored, "new"].map(|file| sandbox.read(file).lines().next().unwrap().to_owned());
            assert!(format!("{new},").starts_with(&format!("{old},")), "{name} has {new}");
        }
    }
}
