//! Checks what a program has left: one file, or a folder of `time_step_N.dat`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::diagnosis::{Diagnosis, Observation, Problem, Rulebook, diagnose};
use super::explain::explain;
use super::finding::Finding;
use super::verdict::Verdict;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::grid::Grid;
use crate::simulation::evolve;
use crate::wording::path_name;

/// How many of a folder's steps a cause must reproduce, and how many cells they may have together.
const MOST_STEPS: usize = 128;
const MOST_CELLS: usize = 32 << 20;

pub fn examine_file(problem: &Problem, path: &Path) -> Result<Finding> {
    let verdict = Verdict::of(problem.metadata(), &problem.expected, path)?;
    let mut finding = explain(problem, &path_name(path), &verdict);
    if let Verdict::Wrong(actual) = &verdict {
        finding.accept(&diagnose(&[Observation::new(problem, actual, None)])?);
    }
    Ok(finding)
}

/// Checks `steps`, each with its generations since `start`, oldest first. The last finding is the first wrong one.
pub fn examine_steps(
    rulebook: &Arc<Rulebook>,
    start: &Grid,
    steps: &[(u64, PathBuf)],
    cancel: &Cancel,
) -> Result<Vec<Finding>> {
    let (mut findings, mut grid, mut generation) = (Vec::new(), start.clone(), 0);
    for (number, (step, path)) in steps.iter().enumerate() {
        let problem = Problem::solve(rulebook, grid, step - generation, cancel)?;
        let verdict = Verdict::of(problem.metadata(), &problem.expected, path)?;
        let mut finding = explain(&problem, &path_name(path), &verdict);
        if finding.result.has_wrong_cells() {
            finding.accept(&diagnose_steps(rulebook, start, steps, number, cancel)?);
        }
        let is_right = finding.is_right();
        findings.push(finding);
        if !is_right {
            break;
        }
        (grid, generation) = (problem.expected, *step);
    }
    Ok(findings)
}

/// By all the steps, or if they are too many, by the first wrong one and others at even intervals.
fn diagnose_steps(
    rulebook: &Arc<Rulebook>,
    start: &Grid,
    steps: &[(u64, PathBuf)],
    first_wrong: usize,
    cancel: &Cancel,
) -> Result<Diagnosis> {
    let interval = steps.len().div_ceil((MOST_CELLS / start.cells.len().max(1)).clamp(1, MOST_STEPS));
    let is_used =
        |number: usize| number == first_wrong || (steps.len() - 1 - number).is_multiple_of(interval);
    let (mut judged, mut grid, mut generation) = (Vec::new(), start.clone(), 0);
    for (_, (step, path)) in steps.iter().enumerate().filter(|(number, _)| is_used(*number)) {
        (grid, generation) = (evolve(&rulebook.metadata, grid, step - generation, cancel)?, *step);
        let verdict = Verdict::of(&rulebook.metadata, &grid, path)?;
        judged.push((Problem::solved(rulebook, start.clone(), generation, grid.clone(), cancel), verdict));
    }
    // Many programs save the start as it is, whatever they go on to do.
    let stepped = judged.iter().filter(|(problem, _)| problem.generations > 0);
    let evidence = stepped.filter_map(|(problem, verdict)| {
        Some(Observation::new(problem, verdict.grid(&problem.expected)?, None))
    });
    diagnose(&evidence.collect::<Vec<_>>())
}
