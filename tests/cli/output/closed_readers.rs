//! A reader that stops early, as `head` does, is no failure.

use crate::support::Sandbox;

#[test]
fn a_closed_reader_ends_the_run_quietly() {
    assert_eq!(Sandbox::with_ox_grid(500, 400).shell("$SIM -i in -o - -p 2 | head -c 5").exits(0).err, "");
}

#[test]
fn a_reader_that_stops_costs_no_other_file() {
    let sandbox = Sandbox::with_ox_grid(30, 40);
    // Whatever is written to descriptor 3 meets a pipe whose reader has ended.
    let closed_pipe = "exec 3> >(true); wait $!";
    for command in [
        "-i in -o - --report file",
        "-i in -o - --trace file",
        "-i in -o - --populations file",
        "-i in -o - --to gif --report file",
        "-i in -o - --to png --report file",
        "-i in -o - --to rle --report file",
        "-i in -o file --populations - -g 9000",
        "-i in -o file --report -",
        "-i in -o file --trace -",
        "analyze in -g 3 --csv file",
        "analyze in -g 3 -o - --json file",
        "check -i in -g 0 --actual in --json file",
        "check -i in -g 0 --actual in --csv - --json file",
        "scale -i in -g 1 -p 1 --runs 1 --csv - --json file",
    ] {
        let ran = sandbox.shell(&format!("rm -f file; {closed_pipe}; $SIM {command} >&3 && test -s file"));
        assert!(ran.status.success(), "{command}: {ran:?}");
    }
    sandbox
        .shell(&format!("{closed_pipe}; $SIM -i in -o - --to gif -g 900 --every 9 --snapshots steps >&3"))
        .ok();
    assert_eq!(sandbox.newest_snapshot("steps"), Some(900));
}
