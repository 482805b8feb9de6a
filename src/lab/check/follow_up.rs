//! Looks for the cause of a program's failures, once its planned runs are done. The further runs that this
//! takes don't count towards its result.

use std::{fs, io};

use sim_model::{Error, Result};

use super::assessment::{Assessment, TrialRun};
use super::candidate::Candidate;
use super::cases::TrialCase;
use super::diagnosis::{Diagnosis, WrittenGrid, diagnose};
use super::finding::Mark;
use super::line_ends::LineEnds;
use super::verdict::Verdict;
use crate::program::Placeholder;

/// A grid with fewer rows has too few line ends to show how a program treats them.
const FEWEST_TELLING_ROWS: usize = 3;

/// Gives the wrong `runs` the mistake that reproduces the `verdicts` of all runs. If their grids are too small
/// to be sure, the program gets the `spare` case too.
pub fn find_mistake(
    candidate: &Candidate,
    runs: &mut [TrialRun],
    verdicts: &[Verdict],
    spare: Option<&TrialCase>,
) -> Result<()> {
    let Some(last_wrong) = runs.iter().rfind(|run| run.finding.result.has_wrong_cells()) else {
        return Ok(());
    };
    // The evidence borrows this verdict, so it must be declared first.
    let spare_verdict;
    let mut evidence = Vec::new();
    for (run, verdict) in runs.iter().zip(verdicts) {
        evidence.extend(evidence_of(candidate, run.case, verdict, run.workers));
    }
    let mut diagnosis = diagnose_between_timed_runs(candidate, &evidence)?;
    if diagnosis.wants_more
        && let Some(spare) = spare
    {
        spare_verdict = candidate.attempt(spare, last_wrong.workers)?.verdict;
        evidence.extend(evidence_of(candidate, spare, &spare_verdict, last_wrong.workers));
        diagnosis = diagnose_between_timed_runs(candidate, &evidence)?;
    }
    for run in runs {
        run.finding.accept(&diagnosis);
    }
    Ok(())
}

fn evidence_of<'a>(
    candidate: &Candidate,
    case: &'a TrialCase,
    verdict: &'a Verdict,
    workers: usize,
) -> Option<WrittenGrid<'a>> {
    // A program that isn't told the -p has as many workers as it likes.
    let known_workers = if candidate.template.has(Placeholder::P) { Some(workers) } else { None };
    case.solution.evidence(verdict, known_workers)
}

/// The search keeps a CPU busy, which would spoil another program's time.
fn diagnose_between_timed_runs(candidate: &Candidate, evidence: &[WrittenGrid]) -> Result<Diagnosis> {
    let _guard = candidate.share_machine();
    diagnose(evidence)
}

/// Repeats the first failure that has no cause with other line ends. If they aren't to blame, it repeats a run
/// that was right, since a course's own inputs come with all kinds of line ends.
pub fn try_other_line_ends(candidate: &Candidate, assessment: &mut Assessment) -> Result<()> {
    if let Some(failure) = assessment.runs.iter().find(|run| is_unexplained(run))
        && let Some(cause) = line_ends_as_cause(candidate, failure)?
    {
        let case = failure.case;
        let mark = failure.finding.result;
        // The program may also fail now and then, whatever the input, so the failure must come again.
        if candidate.attempt(case, failure.workers)?.finding.result == mark {
            for run in &mut assessment.runs {
                if run.finding.result == mark && is_unexplained(run) && has_same_source(run.case, case) {
                    run.finding.causes.push(cause.clone());
                }
            }
        }
        return Ok(());
    }

    if let Some(run) = cheapest_right_run(&assessment.runs) {
        let notes = weaknesses_with_line_ends(candidate, run)?;
        assessment.notes.extend(notes);
    }
    Ok(())
}

/// Whether the run failed, and neither a known mistake nor a time-out says why.
fn is_unexplained(run: &TrialRun) -> bool {
    !run.finding.result.has_right_grid() && run.finding.causes.is_empty() && !run.timed_out
}

/// Whether both inputs are one file of the user's, or both are ours. They then have the same line ends.
fn has_same_source(one: &TrialCase, other: &TrialCase) -> bool {
    if one.input.is_given || other.input.is_given { one.input.path == other.input.path } else { true }
}

/// The right run with the least work, among those with enough rows if there are any.
fn cheapest_right_run<'r, 'a>(runs: &'r [TrialRun<'a>]) -> Option<&'r TrialRun<'a>> {
    runs.iter().filter(|run| run.finding.is_right()).min_by_key(|run| {
        let solution = &run.case.solution;
        let has_too_few_rows = solution.start.bounds().rows < FEWEST_TELLING_ROWS;
        (has_too_few_rows, solution.work)
    })
}

/// The words for the cause of `failure`, if some other line ends cure it.
fn line_ends_as_cause(candidate: &Candidate, failure: &TrialRun) -> Result<Option<String>> {
    let text = fs::read(&failure.case.input.path).map_err(file_error)?;
    let Some(original) = LineEnds::of(&text) else { return Ok(None) };
    let mark = failure.finding.result;
    // A crash has been cured if a grid comes, even one that another mistake has spoilt.
    let worst_if_cured = if mark > Mark::Wrong { Mark::Wrong } else { Mark::Layout };
    for other in original.with_one_change().into_iter().chain([original.with_both_changes()]) {
        if repeat_with(candidate, failure, &other.apply(&text))? <= worst_if_cured {
            let when = original.describe_against(other);
            return Ok(Some(format!("it {} only when the input {when}", verb_for(mark))));
        }
    }
    Ok(None)
}

/// A note for each change of line ends after which a `right_run` fails.
fn weaknesses_with_line_ends(candidate: &Candidate, right_run: &TrialRun) -> Result<Vec<String>> {
    let text = fs::read(&right_run.case.input.path).map_err(file_error)?;
    let Some(original) = LineEnds::of(&text) else { return Ok(Vec::new()) };
    let mut notes = Vec::new();
    for other in original.with_one_change() {
        let mark = repeat_with(candidate, right_run, &other.apply(&text))?;
        if !mark.has_right_grid() {
            notes.push(format!("it {} when the input {}", verb_for(mark), other.describe_against(original)));
        }
    }
    Ok(notes)
}

/// Repeats `run` on an input that has the same name, and holds `text`.
fn repeat_with(candidate: &Candidate, run: &TrialRun, text: &[u8]) -> Result<Mark> {
    let folder = candidate.workdir.path("line-ends");
    let input = folder.join(run.case.input.path.file_name().unwrap_or_default());
    fs::create_dir_all(&folder).map_err(file_error)?;
    sim_io::output::write_file(&input, text).map_err(file_error)?;
    Ok(candidate.attempt_on(run.case, &input, run.workers)?.finding.result)
}

fn file_error(error: io::Error) -> Error {
    Error::writing("an input with other line ends", error)
}

/// What a program does that gets this bad `mark`.
fn verb_for(mark: Mark) -> &'static str {
    if mark == Mark::Failed { "crashes" } else { "goes wrong" }
}
