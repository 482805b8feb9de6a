//! The machine's processes, from `/proc`.

use std::collections::HashSet;
use std::fs;

use nix::unistd::Pid;

use crate::listing::Process;

pub fn adopt_orphans() -> nix::Result<()> {
    nix::sys::prctl::set_child_subreaper(true)
}

pub fn present() -> HashSet<Pid> {
    let names = fs::read_dir("/proc").into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.filter_map(|name| name.to_str()?.parse().ok()).map(Pid::from_raw).collect()
}

pub fn processes(except: &HashSet<Pid>) -> Vec<Process> {
    present().difference(except).filter_map(|&id| describe(id)).collect()
}

fn describe(id: Pid) -> Option<Process> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let fields: Vec<&str> = rest.split(' ').collect();
    // By its number in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<i64>().ok();
    let (state, ticks, threads) = (fields[0], field(14)? + field(15)?, field(20)? as usize);
    let (parent, group) = (Pid::from_raw(field(4)? as i32), Pid::from_raw(field(5)? as i32));
    // A process whose first thread has ended shows as a zombie, though its others run on.
    let is_alive = state != "Z" || threads > 1;
    let is_busy = state == "R" && ticks >= 2;
    is_alive.then(|| Process { id, parent, group, name: name.into(), threads, is_busy })
}
