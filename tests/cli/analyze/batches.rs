//! Many files: folders, failures, and worker processes.

use nix::sys::signal::{Signal, kill, killpg};

use crate::support::Sandbox;
use crate::support::patterns::{ACORN, GLIDER, GLIDER_RLE, GUN, pattern};
use crate::support::process::Background;

#[test]
fn a_bad_file_does_not_lose_the_others() {
    let sandbox = pattern(GLIDER);
    sandbox.write("bad.rle", "x = 3, y = 1\n3?!\n");
    sandbox.write("=block.cells", "OO\nOO\n");
    let ran = sandbox.sim("analyze in bad.rle missing =block.cells --csv out.csv --json out.json");
    assert_eq!(ran.exits(2).says(&["bad.rle, line 2", "missing"]).out.lines().count(), 2);
    assert_eq!(
        sandbox.read("out.csv"),
        "file,outcome,generation,period,dx,dy,population,ships,growth,rule,growth_kind\n\
         in,spaceship,0,4,1,1,5,,,life,\n'=block.cells,still,0,1,,,4,,,life,\n"
    );
    assert_eq!(sandbox.json("out.json")[1]["file"], "=block.cells");
}

/// A sandbox with the folder `all`, whose first file takes the longest, and whose others give all kinds of message.
fn mixed_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell("mkdir all all/inner.rle empty").ok();
    sandbox.write("all/f.cells", "OO\nOO\n");
    sandbox.write("all/a.rle", format!("x = 7, y = 3\n{ACORN}!\n"));
    sandbox.write("all/e.RLE", format!("x = 36, y = 9\n{GUN}!\n"));
    sandbox.write("all/b.rle", "x = 3, y = 1\n3?!\n");
    sandbox.write("all/d.rle", "x = 1, y = 1, rule = B36/S23\n3o!\n");
    sandbox.write("all/c.rle", format!("x = 0, y = 0\n{GLIDER}9999999$9999999b2o$9999999b2o!\n"));
    sandbox.write("all/.hidden.rle", GLIDER_RLE);
    sandbox.write("all/notes.txt", "These are my patterns.\n");
    sandbox
}

#[test]
fn a_folder_stands_for_its_pattern_files_in_order() {
    let sandbox = mixed_folder();
    sandbox.sim("analyze all -g 7000 --csv out.csv").exits(2).says(&["all/b.rle, line 2"]);
    assert_eq!(
        sandbox.shell("cut -d, -f1,2,10,11 out.csv").ok(),
        "file,outcome,rule,growth_kind\nall/a.rle,settled,life,\nall/c.rle,unsettled,life,\n\
         all/d.rle,oscillator,B36/S23,\nall/e.RLE,unsettled,life,gun\nall/f.cells,still,life,\n"
    );
    sandbox.sim("analyze empty all/f.cells").exits(2).says(&["folder empty", ".rle"]).prints(&["still"]);
    sandbox.sim("analyze all -o out.rle").refuses(&["one grid", "6 files"]);
    sandbox.sim("analyze all --json all/a.rle").refuses(&["named twice"]);
}

#[test]
fn all_that_is_printed_and_written_is_the_same_with_any_number_of_workers() {
    let sandbox = mixed_folder();
    let results = |workers: usize| {
        let command =
            format!("$SIM analyze all - missing /dev/fd/3 /dev/fd/99 -g 7000 -p {workers} --json out.json");
        sandbox
            .shell(&format!(
                "cat all/a.rle | {command} --rule life 3< all/f.cells 2>&1; echo $?; cat out.json"
            ))
            .ok()
    };
    let in_turn = results(1);
    for phrase in
        ["-: settled", "/dev/fd/3: still", "may yet hit", "warning: all/d.rle", "can't read missing"]
    {
        assert!(in_turn.contains(phrase), "{phrase} is not in {in_turn}");
    }
    assert_eq!(results(2), in_turn);
    assert_eq!(results(20), in_turn);
    sandbox.sim("analyze all -p 0").refuses(&["from 1"]);
}

#[test]
fn a_rule_file_is_spared_and_found_by_the_workers() {
    let sandbox = Sandbox::new();
    sandbox.shell("$SIM rules life > mine.toml").ok();
    sandbox.write("in", GLIDER_RLE);
    let printed = sandbox.sim("analyze in in -p 2 --rule mine.toml").ok();
    assert_eq!(printed.matches("spaceship").count(), 2);
    sandbox.sim("analyze in in -p 2 --rule mine.toml --csv mine.toml").refuses(&["named twice"]);
}

/// Two workers, each of which waits for ever for a named pipe.
fn start_endless_batch() -> (Sandbox, Background) {
    let sandbox = Sandbox::new();
    sandbox.shell("mkfifo first second").ok();
    let run = sandbox.start("analyze first second -p 2 --csv out.csv");
    (sandbox, run)
}

#[test]
fn an_interrupt_ends_the_workers_and_writes_nothing() {
    for reaches_workers in [false, true] {
        let (sandbox, run) = start_endless_batch();
        run.workers(2);
        if reaches_workers {
            killpg(run.pid, Signal::SIGINT).unwrap();
        } else {
            run.signal(Signal::SIGINT);
        }
        assert_eq!(run.finish().dies_of(Signal::SIGINT).err, "");
        assert!(!sandbox.path("out.csv").exists());
    }
}

#[test]
fn a_dying_worker_ends_the_run() {
    let (sandbox, run) = start_endless_batch();
    kill(run.workers(2)[1], Signal::SIGKILL).unwrap();
    run.finish().exits(3).says(&["worker", "SIGKILL"]);
    assert!(!sandbox.path("out.csv").exists());
}
