//! Tries someone's program on every input at every process count.

use std::path::PathBuf;
use std::sync::RwLock;
use std::time::Duration;

use itertools::Itertools;
use regex::Regex;
use sim_model::Result;

use super::assessment::{Assessment, TrialRun};
use super::candidate::{Attempt, Candidate, TrialSettings};
use super::cases::{Cases, TrialCase};
use super::follow_up;
use super::verdict::Verdict;
use crate::program::Template;
use crate::workdir::Workdir;

/// After so many time-outs in a row, a program's other runs are left out.
const MOST_TIMEOUTS: usize = 3;

/// The runs that every program of a check gets.
pub struct Trials<'a> {
    cases: Cases<'a>,
    settings: TrialSettings,
}

impl<'a> Trials<'a> {
    /// `workers` are the values of `-p`, in any order.
    pub fn new(
        cases: Cases<'a>,
        workers: &[usize],
        timeout: Duration,
        expected_stdout: Option<Regex>,
    ) -> Trials<'a> {
        let settings = TrialSettings {
            workers: workers.iter().copied().sorted().dedup().collect(),
            timeout,
            expected_stdout,
            most_change: cases.most_change(),
            machine: RwLock::new(()),
        };
        Trials { cases, settings }
    }

    /// The file that each input's rule comes from, if it comes from one.
    pub fn rule_files(&self) -> impl Iterator<Item = &Option<PathBuf>> {
        self.cases.all.iter().map(|case| &case.solution.metadata().rule.file)
    }

    /// How many runs a program gets.
    pub fn planned(&self) -> usize {
        self.cases.all.len() * self.settings.workers.len()
    }

    /// Tries one program, and looks for the cause of its failures. `progress` hears of each planned run.
    pub fn assess(&self, template: &Template, progress: &mut dyn FnMut()) -> Result<Assessment<'_>> {
        let parent = self.cases.workdir;
        let workdir = Workdir::create(Some(&parent.path("")), &parent.cancel)?;
        let candidate = Candidate { settings: &self.settings, template, workdir };

        let mut assessment = Assessment::new(&self.cases.all, &self.settings.workers);
        let verdicts = self.make_planned_runs(&candidate, &mut assessment, progress)?;
        follow_up::find_mistake(&candidate, &mut assessment.runs, &verdicts, self.cases.spare.as_ref())?;
        follow_up::try_other_line_ends(&candidate, &mut assessment)?;
        Ok(assessment)
    }

    /// Adds the runs to `assessment`, and returns the verdict of each.
    fn make_planned_runs<'s>(
        &'s self,
        candidate: &Candidate,
        assessment: &mut Assessment<'s>,
        progress: &mut dyn FnMut(),
    ) -> Result<Vec<Verdict>> {
        let size_of_case = |case: &TrialCase| (case.solution.start.stored_cells(), case.solution.generations);
        let largest_case = self.cases.all.iter().position_max_by_key(size_of_case);
        let lowest = self.settings.workers.first().copied();
        let highest = self.settings.workers.last().copied();
        let mut verdicts = Vec::new();
        let mut timeouts_in_a_row = 0;

        for (number, case) in self.cases.all.iter().enumerate() {
            for &workers in &self.settings.workers {
                if timeouts_in_a_row >= MOST_TIMEOUTS {
                    progress();
                    continue;
                }
                // The largest case is timed at the lowest and at the highest -p.
                let is_largest = Some(number) == largest_case;
                let is_timed_at_lowest = is_largest && Some(workers) == lowest;
                let is_timed_at_highest = is_largest && Some(workers) == highest;
                let attempt = if is_timed_at_lowest || is_timed_at_highest {
                    candidate.attempt_alone(case, workers)?
                } else {
                    candidate.attempt(case, workers)?
                };

                let Attempt { verdict, finding, seconds, timed_out, parallelism } = attempt;
                let [seconds_at_lowest, seconds_at_highest] = &mut assessment.seconds;
                if is_timed_at_lowest {
                    *seconds_at_lowest = seconds;
                }
                if is_timed_at_highest {
                    *seconds_at_highest = seconds;
                }
                assessment.parallelism = assessment.parallelism.max(parallelism);
                assessment.runs.push(TrialRun { case, workers, finding, timed_out });
                verdicts.push(verdict);
                timeouts_in_a_row = if timed_out { timeouts_in_a_row + 1 } else { 0 };
                progress();
            }
        }
        Ok(verdicts)
    }
}
