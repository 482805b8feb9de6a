//! Finds the first wrong generation in a folder of `time_step_N.dat`.

use std::path::PathBuf;

use super::{Finding, Problem};
use crate::error::Result;
use crate::format::Scene;
use crate::grid::Grid;
use crate::wording::count;

/// Checks `steps`, oldest first, from `grid` at `generation`. The last finding is the first wrong one.
pub fn examine(
    scene: &Scene,
    mut grid: Grid,
    mut generation: u64,
    steps: &[(u64, PathBuf)],
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (step, path) in steps {
        let problem = Problem::solve(scene, grid, step - generation)?;
        let mut finding = problem.examine(path)?;
        if !finding.is_right() {
            let since = match problem.generations {
                0 => String::new(),
                gap => format!(", {} after the last right one", count(gap, "step")),
            };
            finding.explanation =
                format!("the first wrong generation is {step}{since}\n{}", finding.explanation);
            findings.push(finding);
            break;
        }
        findings.push(finding);
        (grid, generation) = (problem.expected, *step);
    }
    Ok(findings)
}
