//! The measuring itself: every setting is run in turn, round after round.

use sim_model::Result;
use sim_os::system::LISTS_USAGE;

use super::experiment::{Experiment, ScaleSetting};
use super::prediction::Prediction;
use super::runner::{JudgedRun, Runner};
use super::workload::Workload;
use crate::program::Sampling;

const BYTES_A_MEGABYTE: f64 = 1e6;

/// An experiment whose inputs and right results are ready.
pub struct PreparedPlan<'a> {
    /// What has been measured so far.
    pub experiment: Experiment,
    pub(super) runner: Runner<'a>,
    /// There is one for each of the experiment's settings.
    pub(super) methods: Vec<Method>,
    /// How often each setting is run, with the warm-up.
    pub(super) rounds: usize,
}

/// How a setting gets its times.
pub(super) enum Method {
    /// It is run. `sampling` says how its next run is watched.
    Timing {
        workload: Workload,
        sampling: Sampling,
    },
    Predicting(Box<Prediction>),
}

/// Whether the runs of an experiment gave the right results.
pub enum Correctness {
    AllRight,
    SomeWrong,
}

/// What the user may want to hear while an experiment goes on.
pub enum MeasuringEvent {
    RunsDone(u64),
    /// A setting has been given up. The text says which, and why.
    Failure(String),
}

impl Method {
    /// Sampling would disturb a timed run, so only the first run is sampled. That is usually the warm-up.
    pub(super) fn timing(workload: Workload) -> Method {
        let sampling = if LISTS_USAGE { Sampling::Usage } else { Sampling::Off };
        Method::Timing { workload, sampling }
    }

    /// Gets one more run for `setting`. A right one comes with what it used.
    fn run(&mut self, runner: &Runner, setting: &mut ScaleSetting) -> Result<JudgedRun> {
        let (workload, sampling) = match self {
            Method::Timing { workload, sampling } => (workload, sampling),
            Method::Predicting(prediction) => return prediction.measure(runner, &setting.series),
        };
        let mut judged = runner.measure(&setting.series, workload, setting.processes, *sampling)?;
        *sampling = Sampling::Off;
        if let JudgedRun::Right { run, usage: Some(usage) } = &mut judged {
            run.cpu_seconds = usage.cpu_time.map(|time| time.as_secs_f64());
            if setting.peak_megabytes.is_none() {
                setting.peak_megabytes = usage.peak_bytes.map(|bytes| bytes as f64 / BYTES_A_MEGABYTE);
            }
            // Only samples can tell the CPU time of such a program.
            if usage.hides_cpu_time {
                *sampling = Sampling::Usage;
            }
        }
        Ok(judged)
    }
}

impl PreparedPlan<'_> {
    pub fn total_runs(&self) -> usize {
        self.rounds * self.methods.len()
    }

    /// Takes the settings in turn, round after round, so that drift in the machine hits all alike. A setting
    /// that fails is given up, and the others go on.
    pub fn measure(&mut self, tell: &mut dyn FnMut(MeasuringEvent)) -> Result<Correctness> {
        let mut found_wrong_result = false;
        let mut first_error = None;
        let mut runs_done = 0;
        for round in 0..self.rounds {
            let is_warmup = round < self.experiment.warmup;
            for (setting, method) in self.experiment.settings.iter_mut().zip(&mut self.methods) {
                tell(MeasuringEvent::RunsDone(runs_done));
                runs_done += 1;
                if setting.failure.is_some() {
                    continue;
                }
                let place = format!("{} at -p {}", setting.series.name, setting.processes);
                match method.run(&self.runner, setting)? {
                    JudgedRun::Right { .. } if is_warmup => {}
                    JudgedRun::Right { run, .. } => setting.runs.push(*run),
                    JudgedRun::Wrong(reason) => {
                        found_wrong_result = true;
                        setting.give_up(reason);
                    }
                    JudgedRun::Broken(error) => {
                        setting.give_up(format!("{error:#}"));
                        first_error.get_or_insert(error.about(&place));
                    }
                }
                if let Some(first_line) = setting.failure.as_ref().and_then(|reason| reason.lines().next()) {
                    tell(MeasuringEvent::Failure(format!("{place} is given up: {first_line}")));
                }
            }
        }
        self.experiment.complete = true;

        // A wrong result is the more serious news, so it decides the exit code.
        if found_wrong_result {
            return Ok(Correctness::SomeWrong);
        }
        match first_error {
            Some(error) => Err(error),
            None => Ok(Correctness::AllRight),
        }
    }
}
