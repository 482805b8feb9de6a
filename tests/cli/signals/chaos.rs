//! Random jobs, hit by a random signal at a random moment. `scripts/chaos` runs many more rounds.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use nix::sys::signal::Signal::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTERM};
use nix::sys::signal::{kill, killpg};
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::RULES;

use crate::support::Sandbox;
use crate::support::process::is_alive;

#[test]
fn every_round_ends_in_the_right_grid_or_a_clean_failure() {
    let number = |name, usual| env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (first, rounds) = (number("SIM_CHAOS_SEED", 0), number("SIM_CHAOS_ROUNDS", 40));
    let (mut finished, mut hit, mut hit_at_start_up) = (0, 0, 0);
    // A signal that comes too late proves nothing, so rounds go on until enough have landed.
    for seed in first..first + 20 * rounds {
        if finished + hit >= rounds && 4 * hit >= rounds && hit_at_start_up > 0 {
            break;
        }
        match round(seed) {
            Outcome::Finished => finished += 1,
            Outcome::Hit { at_start_up } => {
                (hit, hit_at_start_up) = (hit + 1, hit_at_start_up + u64::from(at_start_up))
            }
        }
    }
    println!(
        "{finished} runs finished, and {hit} failed cleanly and then resumed or reran: {hit_at_start_up} of them as they started"
    );
    assert!(4 * hit >= rounds && hit_at_start_up > 0, "too few signals landed");
}

enum Outcome {
    /// In spite of the signal.
    Finished,
    /// `at_start_up` is before all the workers existed.
    Hit { at_start_up: bool },
}

fn round(seed: u64) -> Outcome {
    let mut rng = Rng::new(seed);
    let (rule, edges, generations) = (rng.pick(&RULES), rng.pick(&[Dead, Wrap]), 1 + rng.below(60) as u64);
    let (rows, cols) = (1 + rng.below(150), 2 + rng.below(250));
    let start = rng.matrix(rule.symbols, rows, cols);
    let sandbox = Sandbox::with_input(&start);
    let (workers, transport, depth) = (1 + rng.below(12), rng.pick(&["shm", "pipe"]), rng.pick(&[1, 1, 3]));
    let snapshots = rng.pick(&["", "", "--snapshots steps --every 9 --keep 2 --resume"]);
    let schedule = rng.pick(&["blocked", "lockstep"]);
    let job = format!(
        "-i in -o out --from matrix {} -p {workers} --transport {transport} --halo-depth {depth} --schedule {schedule} {snapshots}",
        rule.options(generations, edges)
    );

    let began = Instant::now();
    sandbox.sim(&job).ok();
    let lasts = began.elapsed().as_micros() as usize;
    let expected = sandbox.read("out");
    // On a larger job, the oracle would take most of the round's time.
    if rows * cols * generations as usize <= 100_000 {
        assert!(expected == rule.run(&start, generations, edges), "seed {seed}: {job}");
    }
    let _ = fs::remove_dir_all(sandbox.path("steps"));
    sandbox.write("out", "old");

    let run = sandbox.start(&job);
    if rng.below(4) == 0 {
        let started = 1 + rng.below(workers);
        while run.children().len() < started && is_alive(run.pid) {}
    } else {
        thread::sleep(Duration::from_micros(rng.below(lasts) as u64));
    }
    let (signal, aim, which) = (
        rng.pick(&[SIGKILL, SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGSTOP]),
        rng.pick(&["coordinator", "group", "worker", "worker"]),
        rng.below(12),
    );
    let existing = run.children().len();
    // The process may have ended already.
    let _ = match aim {
        "coordinator" => kill(run.pid, signal),
        "group" => killpg(run.pid, signal),
        _ => run.children().iter().cycle().nth(which).map_or(Ok(()), |&worker| kill(worker, signal)),
    };
    let at_start_up = (1..workers.min(rows / 2)).contains(&existing);
    if signal == SIGSTOP {
        thread::sleep(Duration::from_millis(30));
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
    if ran.status.success() { Outcome::Finished } else { Outcome::Hit { at_start_up } }
}
