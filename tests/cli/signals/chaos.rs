//! Random jobs, hit by a random signal at a random moment. `scripts/chaos` runs many more rounds.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use nix::sys::signal::Signal::{self, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTERM};
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::RULES;

use super::Target;
use crate::support::process::Background;
use crate::support::quirks::UNEVEN_CORES;
use crate::support::{Ran, SIM, Sandbox};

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
    let Outcomes { finished, hit, hit_at_start_up, hit_with_moves } = tally;
    println!("{finished} runs finished, and {hit} failed cleanly and then resumed or reran");
    println!(
        "{hit_at_start_up} of those were hit as they started, and {hit_with_moves} had boundaries that move"
    );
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
    /// How many of those were jobs whose boundaries move.
    hit_with_moves: u64,
}

impl Outcomes {
    fn has_enough_hits(&self, rounds: u64) -> bool {
        4 * self.hit >= rounds && self.hit_at_start_up > 0 && 16 * self.hit_with_moves >= rounds
    }
}

/// A random job, and what came of running it undisturbed.
struct RehearsedJob {
    /// It has the input in `in`, and the word `old` in `out`.
    sandbox: Sandbox,
    /// The arguments for `env`: any settings, then `sim`, and then its own arguments.
    arguments: String,
    rows: usize,
    workers: usize,
    expected: String,
    /// This is `None` if the job counts none.
    expected_populations: Option<String>,
    moves_boundaries: bool,
    duration: Duration,
}

impl RehearsedJob {
    /// `seed` is that of `rng`, for the message if the undisturbed run is wrong.
    fn random(rng: &mut Rng, seed: u64) -> RehearsedJob {
        let rule = rng.pick(&RULES);
        let edges = rng.pick(&[Dead, Wrap]);
        let generations = 1 + rng.below(60) as u64;
        // Only tall bands on the blocked schedule can move.
        let has_uneven_cores = rng.one_in(3);
        let workers = if has_uneven_cores { 2 + rng.below(4) } else { 1 + rng.below(12) };
        let rows = if has_uneven_cores { 90 * workers } else { 1 + rng.below(150) };
        let cols = 2 + rng.below(250);
        let start = rng.matrix(rule.symbols, rows, cols);
        let sandbox = Sandbox::with_input(&start);

        let mut job = format!("-i in -o out --from matrix {}", rule.options(generations, edges));
        let mut expected_populations = None;
        if rng.one_in(2) {
            job += " --populations counts --every 9";
            sandbox.sim(&job).ok();
            expected_populations = Some(sandbox.read("counts"));
            job += rng.pick(&["", " --snapshots steps --keep 2 --resume"]);
        } else {
            job += rng.pick(&["", "", " --snapshots steps --every 9 --keep 2 --resume"]);
        }
        job += rng.pick(&[" --transport shm", " --transport pipe"]);
        job += &format!(" -p {workers} --halo-depth {}", rng.pick(&[1, 1, 3]));
        let arguments = if has_uneven_cores {
            format!("{} '{SIM}' {job}", sandbox.quirks(UNEVEN_CORES))
        } else {
            format!("'{SIM}' {job} --schedule {}", rng.pick(&["blocked", "lockstep"]))
        };

        let began = Instant::now();
        Ran::from(sandbox.program("env", &format!("{arguments} --report r")).output().unwrap()).ok();
        let duration = began.elapsed();
        let moves_boundaries = sandbox.json("r")["workers"][0]["moves"] != 0;
        let expected = rule.run(&start, generations, edges);
        let job = RehearsedJob {
            sandbox,
            arguments,
            rows,
            workers,
            expected,
            expected_populations,
            moves_boundaries,
            duration,
        };
        assert!(job.is_right(), "seed {seed}: {}", job.arguments);
        job.sandbox.shell("rm -rf steps counts r disk").ok();
        job.sandbox.write("out", "old");
        job
    }

    fn command(&self) -> Command {
        self.sandbox.program("env", &self.arguments)
    }

    /// Whether the output, and any populations, are those of a whole run.
    fn is_right(&self) -> bool {
        let counts_are_right = |expected: &String| self.sandbox.read("counts") == *expected;
        self.sandbox.read("out") == self.expected && self.expected_populations.iter().all(counts_are_right)
    }

    /// Starts the job again, and returns at a random moment of its run.
    /// Often that is while its workers start.
    fn start_and_wait(&self, rng: &mut Rng) -> Background {
        let run = Background::start(&mut self.command());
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
            (Some(0), _) => assert!(self.is_right(), "{story}"),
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
            if ["in", "out", "steps", "counts"].contains(&name.as_str()) {
                continue;
            }
            assert!(coordinator_was_killed, "{name} is left; {story}");
            // SIGKILL can fall between the two calls that replace an older file, and leave the whole new one.
            let contents = self.sandbox.read_bytes(&name);
            let mut new_files = self.expected_populations.iter().chain([&self.expected]);
            let is_whole_draft = new_files.any(|expected| contents == expected.as_bytes());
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
    Ran::from(job.command().output().unwrap()).ok();
    assert!(job.is_right(), "{story}");
    tally.hit += 1;
    if job.moves_boundaries {
        tally.hit_with_moves += 1;
    }
    if was_starting {
        tally.hit_at_start_up += 1;
    }
}
