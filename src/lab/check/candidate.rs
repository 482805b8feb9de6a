//! Runs a program once, and judges what it wrote.

use std::path::Path;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use regex::Regex;
use sim_model::Result;
use sim_model::grid::Rect;
use sim_model::wording::{count, printable};

use super::cases::TrialCase;
use super::explain::explain;
use super::finding::{Finding, Mark};
use super::solution::{GridChange, Solution};
use super::verdict::Verdict;
use crate::program::{Parallelism, ProgramOutcome, Sampling, Task, Template};
use crate::workdir::Workdir;

/// What is the same for every program of a check.
pub struct TrialSettings {
    /// The values of `-p`, in rising order.
    pub workers: Vec<usize>,
    pub timeout: Duration,
    pub expected_stdout: Option<Regex>,
    /// The most that any of the grids changes.
    pub most_change: Option<GridChange>,
    /// Programs may be assessed side by side, but a timed run needs the machine to itself. So it locks this for
    /// writing, and all other work locks it for reading.
    pub machine: RwLock<()>,
}

/// A program under trial.
pub struct Candidate<'a> {
    pub settings: &'a TrialSettings,
    pub template: &'a Template,
    pub workdir: Workdir,
}

/// What came of one run.
pub struct Attempt {
    pub verdict: Verdict,
    pub finding: Finding,
    /// How long the program took, if it wrote the right grid.
    pub seconds: Option<f64>,
    pub timed_out: bool,
    pub parallelism: Parallelism,
}

impl Candidate<'_> {
    /// Runs the program on `case`, perhaps while others run.
    pub fn attempt(&self, case: &TrialCase, workers: usize) -> Result<Attempt> {
        self.attempt_on(case, &case.input.path, workers)
    }

    /// As [`Candidate::attempt`], with another file that holds the case's grid.
    pub fn attempt_on(&self, case: &TrialCase, input: &Path, workers: usize) -> Result<Attempt> {
        let _guard = self.share_machine();
        self.run(case, input, workers)
    }

    /// Runs the program on `case` while no other runs, so that its time means something.
    pub fn attempt_alone(&self, case: &TrialCase, workers: usize) -> Result<Attempt> {
        let _guard = self.settings.machine.write().unwrap_or_else(PoisonError::into_inner);
        self.run(case, &case.input.path, workers)
    }

    /// Waits for any timed run to end. No other starts until the guard is dropped.
    pub fn share_machine(&self) -> RwLockReadGuard<'_, ()> {
        self.settings.machine.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn run(&self, case: &TrialCase, input: &Path, workers: usize) -> Result<Attempt> {
        let solution = &case.solution;
        let output = self.workdir.vacant("output.txt");
        let Rect { rows, cols, .. } = solution.start.bounds();
        let task = Task { input, output: &output, workers, generations: solution.generations, rows, cols };
        // Its parallelism is watched only at the highest -p.
        let is_watched = self.settings.workers.last() == Some(&workers);
        let sampling = if is_watched { Sampling::Parallelism } else { Sampling::Off };
        let observed = self.template.run(&task, self.settings.timeout, &self.workdir, sampling)?;

        let (verdict, seconds) = match observed.outcome {
            ProgramOutcome::Failed(how) => (Verdict::Failed(how), None),
            ProgramOutcome::Finished(usage) => {
                (judge_output(solution, &output, &observed.last_words)?, Some(usage.wall_time.as_secs_f64()))
            }
        };
        let label =
            format!("{}, {}, -p {workers}", case.input.name, count(solution.generations, "generation"));
        let mut finding = explain(solution, self.settings.most_change, &label, &verdict)?;
        if finding.is_right()
            && let Some(pattern) = &self.settings.expected_stdout
            && !pattern.is_match(&observed.stdout)
        {
            let pattern = printable(pattern.as_str());
            let text = format!("the right grid, but nothing on its standard output matches `{pattern}`");
            finding = Finding::new(&label, Mark::Layout, &text);
        }
        // For a missing output or a failure, the verdict has the program's last words already.
        let wants_last_words = !matches!(finding.result, Mark::Right | Mark::Missing | Mark::Failed);
        if wants_last_words && !observed.last_words.is_empty() {
            finding.details += &format!("the program printed:{}\n", observed.last_words);
        }

        Ok(Attempt {
            verdict,
            seconds: if finding.result.has_right_grid() { seconds } else { None },
            finding,
            timed_out: observed.timed_out,
            parallelism: observed.parallelism,
        })
    }
}

/// Judges the `output` of a program that has ended normally.
fn judge_output(solution: &Solution, output: &Path, last_words: &str) -> Result<Verdict> {
    if !output.exists() {
        return Ok(Verdict::Missing(format!("the program wrote no output{last_words}")));
    }
    Verdict::of_output(solution.metadata(), &solution.expected, output)
}
