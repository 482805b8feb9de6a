//! Random jobs, hit by a random signal at a random moment. `scripts/chaos` runs many more rounds.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTERM};
use nix::sys::signal::{kill, killpg};

use crate::support::oracle::RULES;
use crate::support::process::Background;
use crate::support::{Dice, SIM, Sandbox};

#[test]
fn every_round_ends_in_the_right_grid_or_a_clean_failure() {
    let number = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (first, rounds) = (number("SIM_CHAOS_SEED", 0), number("SIM_CHAOS_ROUNDS", 40));
    let finished = (first..first + rounds).filter(|&seed| round(seed)).count();
    println!("{rounds} rounds: {finished} finished, and the others failed cleanly and then resumed or reran");
}

/// Returns whether the run finished in spite of the signal.
fn round(seed: u64) -> bool {
    let mut dice = Dice::new(seed);
    let (rule, wraps, generations) =
        (dice.pick(&RULES), dice.pick(&[false, true]), 1 + dice.below(60) as u64);
    let (rows, cols) = (1 + dice.below(150), 2 + dice.below(250));
    let start = dice.matrix(rule.symbols, rows, cols);
    let (sandbox, expected) = (Sandbox::with_input(&start), rule.run(&start, generations, wraps));
    let (workers, transport, depth) =
        (1 + dice.below(12), dice.pick(&["shm", "pipe"]), dice.pick(&[1, 1, 3]));
    let snapshots = dice.pick(&["", "", "--snapshots steps --every 9 --keep 2 --resume"]);
    let job = format!(
        "-i in -o out --from matrix {} -p {workers} --transport {transport} --halo-depth {depth} {snapshots}",
        rule.options(generations, wraps)
    );

    let began = Instant::now();
    sandbox.sim(&job).ok();
    let lasts = began.elapsed().as_micros() as usize;
    let _ = std::fs::remove_dir_all(sandbox.path("steps"));
    sandbox.write("out", "old");

    let run = Background::start(&mut sandbox.program(SIM, &job));
    std::thread::sleep(Duration::from_micros(dice.below(lasts) as u64));
    let (signal, aim, which) = (
        dice.pick(&[SIGKILL, SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGSTOP]),
        dice.pick(&["coordinator", "group", "worker", "worker"]),
        dice.below(12),
    );
    // The process may have ended already.
    let _ = match aim {
        "coordinator" => kill(run.pid, signal),
        "group" => killpg(run.pid, signal),
        _ => run.children().iter().cycle().nth(which).map_or(Ok(()), |&worker| kill(worker, signal)),
    };
    if signal == SIGSTOP {
        std::thread::sleep(Duration::from_millis(30));
        let _ = killpg(run.pid, SIGCONT);
    }
    let ran = run.finish();

    let (output, story) =
        (sandbox.read("out"), format!("seed {seed}: {job}; {signal} to the {aim}; {ran:?}"));
    match (ran.status.code(), aim) {
        (Some(0), _) => assert!(output == expected, "{story}"),
        (Some(3), "worker") => assert!(output == "old" && ran.err.contains(signal.as_str()), "{story}"),
        (None, "coordinator" | "group") => assert!(
            ran.status.signal() == Some(signal as i32) && (output == "old" || output == expected),
            "{story}"
        ),
        _ => panic!("{story}"),
    }
    // SIGKILL can fall between the two calls that replace an older file, and leave the whole new one.
    let is_whole_draft = |name: &str| signal == SIGKILL && aim != "worker" && sandbox.read(name) == expected;
    assert!(
        sandbox
            .list("")
            .iter()
            .all(|name| ["in", "out", "steps"].contains(&name.as_str()) || is_whole_draft(name)),
        "{story}"
    );
    if !ran.status.success() {
        sandbox.sim(&job).ok();
        assert!(sandbox.read("out") == expected, "{story}");
    }
    ran.status.success()
}
