//! Tries someone's program on a series of inputs and process counts, until it fails.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sim_worker::table::Window;

use super::{Finding, Problem, Verdict};
use crate::error::{Error, Result};
use crate::format::Scene;
use crate::grid::Grid;
use crate::random::{Dice, Odds};
use crate::study::cover::covering_grid;
use crate::study::program::{Outcome, Task, Template};
use crate::study::workdir::Workdir;
use crate::wording::{count, path_name};

/// Single rows and columns, fewer rows than workers, and sides that no usual count divides.
const AWKWARD_SHAPES: [(usize, usize); 9] =
    [(1, 1), (2, 2), (1, 7), (7, 1), (3, 5), (5, 3), (11, 11), (13, 37), (37, 19)];

pub struct Case {
    pub scene: Scene,
    pub grid: Grid,
    /// `None` for a grid of our own making.
    pub path: Option<PathBuf>,
}

/// A covering grid and awkward shapes. They are the same every time.
pub fn own_cases(scene: &Scene) -> Result<Vec<Case>> {
    let (mut dice, odds) = (Dice::new(1), Odds::new(scene.rule.table.states(), None));
    let mut grids = AWKWARD_SHAPES
        .iter()
        .map(|&(rows, cols)| dice.grid(odds, rows, cols))
        .collect::<Result<Vec<Grid>>>()?;
    if scene.rule.table.window() != Window::FiveByFive {
        grids.push(covering_grid(&scene.rule)?.0);
    }
    Ok(grids.into_iter().map(|grid| Case { scene: scene.clone(), grid, path: None }).collect())
}

pub struct Trials<'a> {
    pub template: &'a Template,
    pub workers: &'a [usize],
    pub generations: &'a [u64],
    pub timeout: Duration,
    pub workdir: &'a Workdir,
}

impl Trials<'_> {
    /// Smallest first. The last finding is the first wrong one.
    pub fn run(&self, mut cases: Vec<Case>) -> Result<Vec<Finding>> {
        cases.sort_by_key(|case| case.grid.cells.len());
        let mut findings = Vec::new();
        for (&generations, case) in
            self.generations.iter().flat_map(|generations| cases.iter().map(move |case| (generations, case)))
        {
            let problem = Problem::solve(&case.scene, case.grid.clone(), generations)?;
            let input = case.path.clone().map_or_else(
                || self.workdir.save("input.txt", case.scene.format, &case.scene, &case.grid),
                Ok,
            )?;
            let name = case
                .path
                .as_deref()
                .map_or_else(|| format!("a {} x {} grid", case.grid.rows, case.grid.cols), path_name);
            for &workers in self.workers {
                let label = format!("{name}, {}, -p {workers}", count(generations, "generation"));
                let task =
                    Task { input: &input, output: &self.workdir.vacant("output.txt"), workers, generations };
                let mut finding = self.attempt(&problem, &task, label)?;
                let is_right = finding.is_right();
                if !is_right && case.path.is_none() {
                    finding.explanation += &format!("the input is kept as {}\n", path_name(&keep(&input)?));
                }
                findings.push(finding);
                if !is_right {
                    return Ok(findings);
                }
            }
        }
        Ok(findings)
    }

    fn attempt(&self, problem: &Problem, task: &Task, label: String) -> Result<Finding> {
        let verdict = match self.template.run(task, self.timeout, self.workdir)? {
            Outcome::Finished(_) if !task.output.exists() => {
                Verdict::Missing("the program wrote no output".into())
            }
            Outcome::Finished(_) => Verdict::of(problem.scene, &problem.expected, task.output)?,
            Outcome::Failed(how) => Verdict::Failed(how),
        };
        problem.explain(label, verdict)
    }
}

/// Copies `input` to a new file in the current folder.
fn keep(input: &Path) -> Result<PathBuf> {
    let copy = || {
        let (mut file, path) = tempfile::Builder::new()
            .prefix("failing-input-")
            .suffix(".txt")
            .make_in(".", |path| std::fs::File::create_new(path))?
            .keep()?;
        file.write_all(&std::fs::read(input)?).map(|()| path.file_name().unwrap_or_default().into())
    };
    copy().map_err(|error| Error::writing("the failing input", error))
}
