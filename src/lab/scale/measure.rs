//! The measuring itself: every setting is run in turn, round after round.

use sim_model::{Error, Result};

use super::experiment::Experiment;
use super::runner::{JudgedRun, Runner, Workload};

/// An experiment whose inputs and right results are ready.
pub struct PreparedPlan<'a> {
    /// What has been measured so far.
    pub experiment: Experiment,
    pub(super) runner: Runner<'a>,
    /// The workload of each of the experiment's settings.
    pub(super) workloads: Vec<Workload>,
    /// How often each setting is run, with the warm-up.
    pub(super) rounds: usize,
}

/// Whether the runs of an experiment gave the right results.
pub enum Correctness {
    AllRight,
    SomeWrong,
}

impl PreparedPlan<'_> {
    pub fn total_runs(&self) -> usize {
        self.rounds * self.workloads.len()
    }

    /// Takes the settings in turn, round after round, so that drift in the machine hits all alike. A setting
    /// that fails is given up, and the others go on. `progress` is told how many runs are done.
    pub fn measure(&mut self, progress: &mut dyn FnMut(u64)) -> Result<Correctness> {
        let mut found_wrong_result = false;
        let mut first_error = None;
        let mut runs_done = 0;
        for round in 0..self.rounds {
            let is_warmup = round < self.experiment.warmup;
            for (setting, workload) in self.experiment.settings.iter_mut().zip(&self.workloads) {
                progress(runs_done);
                runs_done += 1;
                if setting.failure.is_some() {
                    continue;
                }
                match self.runner.measure(setting, workload)? {
                    JudgedRun::Right(_) if is_warmup => {}
                    JudgedRun::Right(run) => setting.runs.push(*run),
                    JudgedRun::Wrong(reason) => {
                        found_wrong_result = true;
                        setting.give_up(reason);
                    }
                    JudgedRun::SimFailed(reason) => {
                        if first_error.is_none() {
                            first_error =
                                Some(Error::failed(format!("at -p {}, {reason}", setting.processes)));
                        }
                        setting.give_up(reason);
                    }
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
