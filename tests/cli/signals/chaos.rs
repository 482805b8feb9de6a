//! Random jobs, hit by a random signal at a random moment. `scripts/chaos` runs many more rounds.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use nix::sys::signal::Signal::{self, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTERM};
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::RULES;

use super::Target;
use crate::support::process::Background;
use crate::support::{Ran, Sandbox};

#[test]
fn every_round_ends_in_the_right_grid_or_a_clean_failure() {
    let first_seed = number_from_environment("SIM_CHAOS_SEED", 0);
    let rounds = number_from_environment("SIM_CHAOS_ROUNDS", 40);
    let mut tally = Outcomes::default();
    // A signal that comes too late proves nothing, so rounds go on until enough have landed.
    for seed in first_seed..first_seed + 20 * rounds {
        play_round(seed, &mut tally);
        if tally.finished + tally.hit >= rounds && tally.has_enough_hits(rounds) {
            break;
        }
    }
    let Outcomes { finished, hit, hit_at_start_up } = tally;
    println!("{finished} runs finished, and {hit} failed cleanly and then resumed or reran");
    println!("{hit_at_start_up} of those were hit as they started");
    assert!(tally.has_enough_hits(rounds), "too few signals landed");
}

fn number_from_environment(name: &str, default: u64) -> u64 {
    match env::var(name) {
        Ok(value) => value.parse().unwrap(),
        Err(_) => default,
    }
}

/// How the rounds have ended so far.
#[derive(Default)]
struct Outcomes {
    /// These runs finished in spite of the signal.
    finished: u64,
    /// The signal ended these.
    hit: u64,
    /// How many of those were hit before all their workers existed.
    hit_at_start_up: u64,
}

impl Outcomes {
    fn has_enough_hits(&self, rounds: u64) -> bool {
        4 * self.hit >= rounds && self.hit_at_start_up > 0
    }
}

/// A random job, and what came of running it undisturbed.
struct RehearsedJob {
    /// It has the input in `in`, and the word `old` in `out`.
    sandbox: Sandbox,
    arguments: String,
    rows: usize,
    workers: usize,
    expected: String,
    duration: Duration,
}

impl RehearsedJob {
    /// `seed` is that of `rng`, for the message if the undisturbed run is wrong.
    fn random(rng: &mut Rng, seed: u64) -> RehearsedJob {
        let rule = rng.pick(&RULES);
        let edges = rng.pick(&[Dead, Wrap]);
        let generations = 1 + rng.below(60) as u64;
        let rows = 1 + rng.below(150);
        let cols = 2 + rng.below(250);
        let start = rng.matrix(rule.symbols, rows, cols);
        let workers = 1 + rng.below(12);
        let mut arguments =
            format!("-i in -o out --from matrix {} -p {workers}", rule.options(generations, edges));
        arguments += rng.pick(&[" --transport shm", " --transport pipe"]);
        arguments += &format!(" --halo-depth {}", rng.pick(&[1, 1, 3]));
        arguments += rng.pick(&["", "", " --snapshots steps --every 9 --keep 2 --resume"]);
        arguments += rng.pick(&[" --schedule blocked", " --schedule lockstep"]);

        let sandbox = Sandbox::with_input(&start);
        let began = Instant::now();
        sandbox.sim(&arguments).ok();
        let duration = began.elapsed();
        let expected = rule.run(&start, generations, edges);
        assert!(sandbox.read("out") == expected, "seed {seed}: {arguments}");
        let _ = fs::remove_dir_all(sandbox.path("steps"));
        sandbox.write("out", "old");
        RehearsedJob { sandbox, arguments, rows, workers, expected, duration }
    }

    /// Starts the job again, and returns at a random moment of its run.
    /// Often that is while its workers start.
    fn start_and_wait(&self, rng: &mut Rng) -> Background {
        let run = self.sandbox.start(&self.arguments);
        if rng.one_in(4) {
            run.spin_until_started(1 + rng.below(self.workers));
        } else {
            let microseconds = rng.below(self.duration.as_micros() as usize);
            thread::sleep(Duration::from_micros(microseconds as u64));
        }
        run
    }

    /// Whether `run` has some of its workers, but not yet all. A band of any rule needs at most two rows.
    fn is_starting(&self, run: &Background) -> bool {
        (1..self.workers.min(self.rows / 2)).contains(&run.children().len())
    }

    /// Asserts that the run gave the right output, or else said why not and left the older output whole.
    fn assert_ended_cleanly(&self, ran: &Ran, signal: Signal, target: Target, story: &str) {
        let output = self.sandbox.read("out");
        match (ran.status.code(), target) {
            (Some(0), _) => assert!(output == self.expected, "{story}"),
            (Some(3), Target::Worker(_)) => {
                assert!(output == "old" && ran.err.contains(signal.as_str()), "{story}")
            }
            (None, Target::Coordinator | Target::Group) => {
                assert_eq!(ran.status.signal(), Some(signal as i32), "{story}");
                assert!(output == "old" || output == self.expected, "{story}");
            }
            _ => panic!("{story}"),
        }
    }

    /// Asserts that the run left no file behind that it could have removed.
    fn assert_left_no_litter(&self, signal: Signal, target: Target, story: &str) {
        let coordinator_was_killed = signal == SIGKILL && !matches!(target, Target::Worker(_));
        for name in self.sandbox.list("") {
            if ["in", "out", "steps"].contains(&name.as_str()) {
                continue;
            }
            assert!(coordinator_was_killed, "{name} is left; {story}");
            // SIGKILL can fall between the two calls that replace an older file, and leave the whole new one.
            let is_whole_draft = self.sandbox.read_bytes(&name) == self.expected.as_bytes();
            // The POSIX back end has no unnamed temporary files, so its draft has a name while it is written.
            let is_partial_draft =
                cfg!(feature = "posix") && name.starts_with(".sim-") && name.ends_with(".tmp");
            assert!(is_whole_draft || is_partial_draft, "{name} is left; {story}");
        }
    }
}

/// Runs a random job, sends it a random signal, checks what comes of that, and counts the outcome.
fn play_round(seed: u64, tally: &mut Outcomes) {
    let mut rng = Rng::new(seed);
    let job = RehearsedJob::random(&mut rng, seed);
    let signal = rng.pick(&[SIGKILL, SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGSTOP]);
    let worker = Target::Worker(rng.below(12));
    let target = rng.pick(&[Target::Coordinator, Target::Group, worker, worker]);

    let run = job.start_and_wait(&mut rng);
    let was_starting = job.is_starting(&run);
    // The process may have ended already.
    let _ = target.send(&run, signal);
    if signal == SIGSTOP {
        thread::sleep(Duration::from_millis(30));
        let _ = Target::Group.send(&run, SIGCONT);
    }
    let ran = run.finish();

    let story = format!("seed {seed}: {}; {signal} to {target:?}; {ran:?}", job.arguments);
    job.assert_ended_cleanly(&ran, signal, target, &story);
    job.assert_left_no_litter(signal, target, &story);
    if ran.status.success() {
        tally.finished += 1;
        return;
    }
    job.sandbox.sim(&job.arguments).ok();
    assert!(job.sandbox.read("out") == job.expected, "{story}");
    tally.hit += 1;
    if was_starting {
        tally.hit_at_start_up += 1;
    }
}
