//! The machine's processes, from `ps`. An orphan is found only while it stays in its process group, and
//! threads don't show.

use std::collections::HashSet;
use std::process::Command;

use nix::unistd::Pid;

use crate::listing::Process;

pub fn adopt_orphans() -> nix::Result<()> {
    Ok(())
}

/// None, as `ps` lists all anyway.
pub fn present() -> HashSet<Pid> {
    HashSet::new()
}

pub fn processes(except: &HashSet<Pid>) -> Vec<Process> {
    let columns = ["pid=", "ppid=", "pgid=", "state=", "comm="].into_iter().flat_map(|name| ["-o", name]);
    let table = Command::new("ps").arg("-A").args(columns).output().map(|ran| ran.stdout);
    let table = String::from_utf8_lossy(&table.unwrap_or_default()).into_owned();
    table.lines().filter_map(describe).filter(|process| !except.contains(&process.id)).collect()
}

fn describe(line: &str) -> Option<Process> {
    let mut words = line.split_whitespace();
    let mut number = || words.next()?.parse().ok().map(Pid::from_raw);
    let (id, parent, group, state) = (number()?, number()?, number()?, words.next()?);
    let (name, is_busy) = (words.collect(), state.starts_with('R'));
    (!state.starts_with('Z')).then_some(Process { id, parent, group, name, threads: 1, is_busy })
}

#[test]
fn a_line_of_ps_is_a_process_unless_it_is_a_zombie() {
    let process = describe("  412     1   400 R+   /usr/bin/python3").unwrap();
    assert_eq!([process.id, process.parent, process.group].map(Pid::as_raw), [412, 1, 400]);
    assert!(process.is_busy && process.name == "/usr/bin/python3");
    assert!(describe("413 412 400 Z (python3)").is_none());
}

#[test]
fn ps_lists_this_process() {
    let processes = processes(&HashSet::new());
    assert!(processes.iter().any(|process| (process.id, process.parent) == (Pid::this(), Pid::parent())));
}
