//! Tries someone's program on every input at every process count, and looks for the cause of its failures.

use std::fs;
use std::path::Path;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use regex::Regex;
use sim_model::wording::{count, path_name, printable};
use sim_model::{Error, Result};

use super::assessment::{Assessment, Run};
use super::cases::{Case, Cases};
use super::diagnosis::{Observation, diagnose};
use super::explain::explain;
use super::finding::{Finding, Mark};
use super::line_ends::LineEnds;
use super::solution::Change;
use super::verdict::Verdict;
use crate::program::{Outcome, Parallelism, Task, Template};
use crate::workdir::Workdir;

/// After so many time-outs in a row, a program's other runs are left out.
const MOST_TIMEOUTS: usize = 3;

pub struct Trials<'a> {
    cases: Cases<'a>,
    /// The most that any of them changes.
    change: Option<Change>,
    /// In rising order.
    workers: Vec<usize>,
    timeout: Duration,
    expected_stdout: Option<Regex>,
    /// Programs may be assessed side by side. A timed run locks this for writing, and all other work for reading.
    machine: RwLock<()>,
}

/// One run, before it is put into words.
struct Attempt {
    verdict: Verdict,
    finding: Finding,
    seconds: Option<f64>,
    timed_out: bool,
    parallelism: Parallelism,
}

impl<'a> Trials<'a> {
    pub fn new(
        cases: Cases<'a>,
        workers: &[usize],
        timeout: Duration,
        expected_stdout: Option<Regex>,
    ) -> Trials<'a> {
        let workers = std::collections::BTreeSet::from_iter(workers).into_iter().copied().collect();
        Trials { change: cases.change(), cases, workers, timeout, expected_stdout, machine: RwLock::new(()) }
    }

    /// The files that the inputs' rules come from.
    pub fn rule_files(&self) -> impl Iterator<Item = &Option<std::path::PathBuf>> {
        self.cases.all.iter().map(|case| &case.solution.rulebook.metadata.rule.file)
    }

    /// How many runs a program gets.
    pub fn planned(&self) -> usize {
        self.cases.all.len() * self.workers.len()
    }

    /// `progress` hears of each of the planned runs.
    pub fn assess(&self, template: &Template, progress: &mut dyn FnMut()) -> Result<Assessment<'_>> {
        let workdir = Workdir::create(Some(&self.cases.workdir.path("")), &self.cases.workdir.cancel)?;
        let candidate = Candidate { trials: self, template, workdir };
        let (cases, workers) = (&self.cases.all[..], &self.workers[..]);
        let largest =
            cases.iter().max_by_key(|case| (case.solution.start.stored_cells(), case.solution.generations));
        let (runs, notes, mut verdicts) = (Vec::new(), Vec::new(), Vec::new());
        let mut assessment =
            Assessment { cases, workers, runs, parallelism: Parallelism::None, seconds: [None; 2], notes };
        for (case, &count) in cases.iter().flat_map(|case| workers.iter().map(move |count| (case, count))) {
            if assessment.runs.iter().rev().take_while(|run| run.timed_out).count() < MOST_TIMEOUTS {
                let extremes = [workers.first(), workers.last()].map(|extreme| extreme == Some(&count));
                let is_timed =
                    largest.is_some_and(|largest| std::ptr::eq(largest, case)) && extremes.contains(&true);
                let Attempt { verdict, finding, seconds, timed_out, parallelism } =
                    candidate.attempt(case, &case.input, count, is_timed)?;
                assessment.parallelism = assessment.parallelism.max(parallelism);
                for extreme in (0..2).filter(|&extreme| is_timed && extremes[extreme]) {
                    assessment.seconds[extreme] = seconds.filter(|_| finding.result <= Mark::Layout);
                }
                assessment.runs.push(Run { case, workers: count, finding, timed_out });
                verdicts.push(verdict);
            }
            progress();
        }
        candidate.find_mistake(&mut assessment.runs, &verdicts)?;
        candidate.try_line_ends(&mut assessment)?;
        Ok(assessment)
    }
}

/// A program under trial.
struct Candidate<'a> {
    trials: &'a Trials<'a>,
    template: &'a Template,
    workdir: Workdir,
}

impl Candidate<'_> {
    fn attempt(&self, case: &Case, input: &Path, workers: usize, is_timed: bool) -> Result<Attempt> {
        let Trials { machine, timeout, expected_stdout, .. } = self.trials;
        let _alone = is_timed.then(|| machine.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!is_timed).then(|| machine.read().unwrap_or_else(PoisonError::into_inner));
        let (solution, output) = (&case.solution, self.workdir.vacant("output.txt"));
        let task = Task { input, output: &output, workers, generations: solution.generations };
        let watched = self.trials.workers.last() == Some(&workers);
        let observe = self.template.observe(&task, *timeout, &self.workdir, watched)?;
        let (verdict, seconds) = match observe.outcome {
            Outcome::Failed(how) => (Verdict::Failed(how), None),
            Outcome::Finished(_) if !output.exists() => {
                (Verdict::Missing(format!("the program wrote no output{}", observe.last_words)), None)
            }
            Outcome::Finished(took) => match Verdict::of(solution.metadata(), &solution.expected, &output)? {
                Verdict::Malformed(cause) => {
                    (Verdict::Malformed(cause.replace(&path_name(&output), "its output")), None)
                }
                verdict => (verdict, Some(took.as_secs_f64())),
            },
        };
        let label = format!("{}, {}, -p {workers}", case.name, count(solution.generations, "generation"));
        let mut finding = explain(solution, self.trials.change, &label, &verdict)?;
        if let Some(pattern) = expected_stdout
            .as_ref()
            .filter(|pattern| finding.is_right() && !pattern.is_match(&observe.stdout))
        {
            let pattern = printable(pattern.as_str());
            let text = format!("the right grid, but nothing on its standard output matches `{pattern}`");
            finding = Finding::new(&label, Mark::Layout, &text);
        }
        if (Mark::Layout..=Mark::Malformed).contains(&finding.result) && !observe.last_words.is_empty() {
            finding.evidence += &format!("the program printed:{}\n", observe.last_words);
        }
        Ok(Attempt {
            verdict,
            finding,
            seconds,
            timed_out: observe.timed_out,
            parallelism: observe.parallelism,
        })
    }

    /// Gives the wrong runs the mistake that reproduces all runs. If their grids are too small to be sure,
    /// the program gets the spare one too.
    fn find_mistake(&self, runs: &mut [Run], verdicts: &[Verdict]) -> Result<()> {
        let Some(wrong) = runs.iter().rfind(|run| run.finding.result.has_wrong_cells()) else {
            return Ok(());
        };
        let search = |evidence: &[Observation]| {
            let _shared = self.trials.machine.read().unwrap_or_else(PoisonError::into_inner);
            diagnose(evidence)
        };
        let spare_verdict;
        let mut evidence: Vec<Observation> = runs
            .iter()
            .zip(verdicts)
            .filter_map(|(run, verdict)| self.observe(run.case, verdict, run.workers))
            .collect();
        let mut diagnosis = search(&evidence)?;
        if let Some(spare) = self.trials.cases.spare.as_ref().filter(|_| diagnosis.wants_more) {
            spare_verdict = self.attempt(spare, &spare.input, wrong.workers, false)?.verdict;
            evidence.extend(self.observe(spare, &spare_verdict, wrong.workers));
            diagnosis = search(&evidence)?;
        }
        runs.iter_mut().for_each(|run| run.finding.accept(&diagnosis));
        Ok(())
    }

    fn observe<'a>(&self, case: &'a Case, verdict: &'a Verdict, workers: usize) -> Option<Observation<'a>> {
        let workers = self.template.has("{p}").then_some(workers);
        case.solution.observe(verdict, workers)
    }

    /// Repeats the first failure that has no cause with other line ends. If they aren't to blame, repeats
    /// a run that was right, as a course's own inputs come with all of them.
    fn try_line_ends(&self, assessment: &mut Assessment) -> Result<()> {
        let is_unexplained =
            |run: &&Run| run.finding.result > Mark::Layout && run.finding.causes.is_empty() && !run.timed_out;
        let Some(run) = assessment.runs.iter().find(is_unexplained) else {
            return self.try_right_run(assessment);
        };
        let (case, workers, result) = (run.case, run.workers, run.finding.result);
        // A crash has been cured if a grid comes, even one that another mistake has spoilt.
        let cured = if result > Mark::Wrong { Mark::Wrong } else { Mark::Layout };
        let Some((own, other, _)) = self.first_line_ends(case, workers, 0..3, |mark| mark <= cured)? else {
            return self.try_right_run(assessment);
        };
        // It may also fail now and then, whatever the input.
        if self.attempt(case, &case.input, workers, false)?.finding.result == result {
            let cause = format!("it {} only when the input {}", stumbles(result), own.unlike(other));
            let is_alike = |run: &&mut Run| {
                run.finding.result == result
                    && run.finding.causes.is_empty()
                    && !run.timed_out
                    && run.case.is_given == case.is_given
                    && (!case.is_given || run.case.input == case.input)
            };
            for run in assessment.runs.iter_mut().filter(is_alike) {
                run.finding.causes.push(cause.clone());
            }
        }
        Ok(())
    }

    fn try_right_run(&self, assessment: &mut Assessment) -> Result<()> {
        let right = assessment.runs.iter().filter(|run| run.finding.is_right());
        let Some(run) =
            right.min_by_key(|run| (run.case.solution.start.size().0 < 3, run.case.solution.work()))
        else {
            return Ok(());
        };
        for way in 0..2 {
            if let Some((own, other, result)) =
                self.first_line_ends(run.case, run.workers, way..way + 1, |mark| mark > Mark::Layout)?
            {
                assessment.notes.push(format!(
                    "it {} when the input {}",
                    stumbles(result),
                    other.unlike(own)
                ));
            }
        }
        Ok(())
    }

    /// The case's own line ends, the first of these [`LineEnds::others`] whose result `counts`, and that result.
    fn first_line_ends(
        &self,
        case: &Case,
        workers: usize,
        ways: std::ops::Range<usize>,
        counts: impl Fn(Mark) -> bool,
    ) -> Result<Option<(LineEnds, LineEnds, Mark)>> {
        let failed = |error| Error::writing("an input with other line ends", error);
        let bytes = fs::read(&case.input).map_err(failed)?;
        let Some(own) = LineEnds::of(&bytes) else { return Ok(None) };
        fs::create_dir_all(self.workdir.path("line-ends")).map_err(failed)?;
        let input = self.workdir.path("line-ends").join(case.input.file_name().unwrap_or_default());
        for &other in &own.others()[ways] {
            sim_io::output::write_file(&input, &other.apply(&bytes)[..]).map_err(failed)?;
            let result = self.attempt(case, &input, workers, false)?.finding.result;
            if counts(result) {
                return Ok(Some((own, other, result)));
            }
        }
        Ok(None)
    }
}

fn stumbles(result: Mark) -> &'static str {
    if result == Mark::Failed { "crashes" } else { "goes wrong" }
}
