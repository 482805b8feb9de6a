//! Checks what a program has left: one file, or a file for each step.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sim_model::wording::path_name;
use sim_model::{Cancel, Result};

use super::any_grid::AnyGrid;
use super::diagnosis::{Diagnosis, Rulebook, diagnose};
use super::explain::explain;
use super::finding::Finding;
use super::solution::{Change, Solution, start_simulation};
use super::verdict::Verdict;

/// How many of a folder's steps a cause must reproduce, and how many cells they may have together.
const MOST_STEPS: usize = 128;
const MOST_CELLS: usize = 32 << 20;

pub fn examine_file(solution: &Solution, path: &Path) -> Result<Finding> {
    let verdict = Verdict::of(solution.metadata(), &solution.expected, path)?;
    let change = (solution.generations > 0).then(|| solution.change());
    let mut finding = explain(solution, change, &path_name(path), &verdict)?;
    if let Verdict::Wrong(_) = verdict {
        finding.accept(&diagnose(solution.observe(&verdict, None).as_slice())?);
    }
    Ok(finding)
}

/// Checks `steps`, each with its generations since `start`, oldest first. The last finding is the first wrong one.
pub fn examine_steps(
    rulebook: &Arc<Rulebook>,
    start: &AnyGrid,
    steps: &[(u64, PathBuf)],
    cancel: &Cancel,
) -> Result<Vec<Finding>> {
    let mut simulation = start_simulation(&rulebook.metadata, start, cancel)?;
    let (mut findings, mut before, mut change) = (Vec::new(), start.clone(), Change::None);
    // The first step that is right only if a later one shows that the program does more than copy.
    let mut first_unproven = None;
    for (number, (step, path)) in steps.iter().enumerate() {
        let generations = step - simulation.generation();
        simulation.step(generations)?;
        let solution =
            Solution::new(rulebook, before, generations, AnyGrid::of_simulation(&mut simulation)?, cancel);
        change = change.max(solution.change());
        let verdict = Verdict::of(solution.metadata(), &solution.expected, path)?;
        // Only the last step knows whether copies of the start would have passed.
        let is_last = number + 1 == steps.len();
        let mut finding = explain(&solution, is_last.then_some(change), &path_name(path), &verdict)?;
        if first_unproven.is_none()
            && matches!(verdict, Verdict::Unplaced)
            && solution.change() == Change::Position
        {
            first_unproven =
                Some((number, explain(&solution, Some(Change::Position), &path_name(path), &verdict)?));
        }
        if finding.result.has_wrong_cells() {
            finding.accept(&diagnose_steps(rulebook, start, steps, number, cancel)?);
        }
        let is_right = finding.is_right();
        findings.push(finding);
        if !is_right {
            break;
        }
        before = solution.expected;
    }
    if let Some((number, finding)) = first_unproven.filter(|_| change == Change::Position) {
        findings.truncate(number);
        findings.push(finding);
    }
    Ok(findings)
}

/// By all the steps, or if they are too many, by the first wrong one and others at even intervals.
fn diagnose_steps(
    rulebook: &Arc<Rulebook>,
    start: &AnyGrid,
    steps: &[(u64, PathBuf)],
    first_wrong: usize,
    cancel: &Cancel,
) -> Result<Diagnosis> {
    let interval = steps.len().div_ceil((MOST_CELLS / start.stored_cells().max(1)).clamp(1, MOST_STEPS));
    let is_used =
        |number: usize| number == first_wrong || (steps.len() - 1 - number).is_multiple_of(interval);
    let (mut judged, mut simulation) = (Vec::new(), start_simulation(&rulebook.metadata, start, cancel)?);
    for (_, (step, path)) in steps.iter().enumerate().filter(|(number, _)| is_used(*number)) {
        simulation.step(step - simulation.generation())?;
        let expected = AnyGrid::of_simulation(&mut simulation)?;
        let verdict = Verdict::of(&rulebook.metadata, &expected, path)?;
        judged.push((Solution::new(rulebook, start.clone(), *step, expected, cancel), verdict));
    }
    // Many programs save the start as it is, whatever they go on to do.
    let stepped = judged.iter().filter(|(solution, _)| solution.generations > 0);
    diagnose(&Vec::from_iter(stepped.filter_map(|(solution, verdict)| solution.observe(verdict, None))))
}
