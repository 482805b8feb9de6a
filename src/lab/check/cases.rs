//! The inputs on which programs are tried, each with its right result.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sim_io::format::{Cells, Metadata};
use sim_model::grid::Grid;
use sim_model::grid::random::{Odds, Rng};
use sim_model::wording::path_name;
use sim_model::{Error, Result};

use super::any_grid::AnyGrid;
use super::diagnosis::Rulebook;
use super::solution::{Change, Solution};
use crate::cover::Cover;
use crate::program::copy_input;
use crate::workdir::Workdir;

/// The side of a square like a course's inputs: large enough to tell mistakes apart, small enough for Python,
/// and prime, so that every `-p` leaves rows over.
const ORDINARY_SIDE: usize = 59;
/// Sides that no usual count divides, single rows and columns, and at last fewer rows than workers.
const AWKWARD_SHAPES: [(usize, usize); 9] =
    [(37, 19), (13, 37), (11, 11), (7, 1), (5, 3), (3, 5), (2, 2), (1, 7), (1, 1)];

pub struct Case {
    /// As in "a 3 x 5 grid", or the path that was given.
    pub name: String,
    /// Our copy, in the workdir.
    pub input: PathBuf,
    pub is_given: bool,
    pub solution: Solution,
}

pub struct Cases<'a> {
    pub(super) workdir: &'a Workdir,
    pub(super) all: Vec<Case>,
    /// An ordinary grid, for when the others are too small to tell why a program is wrong.
    pub(super) spare: Option<Case>,
}

impl<'a> Cases<'a> {
    pub fn new(workdir: &'a Workdir) -> Cases<'a> {
        Cases { workdir, all: Vec::new(), spare: None }
    }

    /// Adds a file that was read as `grid`. Programs get its bytes if it `is_verbatim`, and else the grid.
    pub fn add_given(
        &mut self,
        path: &Path,
        is_verbatim: bool,
        metadata: Metadata,
        grid: AnyGrid,
        generations: &[u64],
    ) -> Result<()> {
        let (rulebook, folder) = (Rulebook::new(metadata), format!("given-{}", self.all.len()));
        let copy = self.workdir.path(&folder).join(path.file_name().unwrap_or_default());
        let input = if is_verbatim {
            let copied = fs::create_dir(self.workdir.path(&folder)).and_then(|()| copy_input(path, &copy));
            copied
                .map(|()| copy)
                .map_err(|error| Error::writing(format!("a copy of {}", path_name(path)), error))?
        } else {
            self.save(&rulebook, &grid.to_cells()?.into_grid()?)?
        };
        self.add(&rulebook, (path_name(path), input, true), &grid, generations)?;
        self.keep_a_spare(&rulebook, generations)
    }

    /// Adds grids of our own, which are the same every time: one of this size, or else an ordinary one, one
    /// that covers the rule's table, and the awkward shapes.
    pub fn add_own(
        &mut self,
        metadata: Metadata,
        size: [Option<usize>; 2],
        generations: &[u64],
    ) -> Result<()> {
        let rulebook = Rulebook::new(metadata);
        let Metadata { rule, topology, .. } = &rulebook.metadata;
        let (mut rng, odds) = (Rng::new(1), Odds::new(rule.transition.states(), None));
        let [rows, cols] = size.map(|side| side.unwrap_or(ORDINARY_SIDE));
        let mut grids = vec![(rng.grid(odds, rows, cols)?, "grid".to_owned())];
        if size == [None; 2] {
            if rule.transition.as_sum().is_some() {
                let Cover { grid, met, entries } = Cover::within(rule, ORDINARY_SIDE - 4)?;
                let share = if met == entries {
                    "covering grid".into()
                } else {
                    format!("grid that tries {met} of the rule's {entries} entries")
                };
                grids.push((grid, share));
            }
            for (rows, cols) in AWKWARD_SHAPES
                .into_iter()
                .filter(|&(rows, cols)| topology.as_bounded().allows_size(rows, cols))
            {
                grids.push((rng.grid(odds, rows, cols)?, "grid".into()));
            }
        }
        for (grid, kind) in grids {
            let (name, input) =
                (format!("a {} x {} {kind}", grid.rows, grid.cols), self.save(&rulebook, &grid)?);
            self.add(&rulebook, (name, input, false), &made(&rulebook.metadata, grid)?, generations)?;
        }
        self.keep_a_spare(&rulebook, generations)
    }

    fn add(
        &mut self,
        rulebook: &Arc<Rulebook>,
        (name, input, is_given): (String, PathBuf, bool),
        grid: &AnyGrid,
        generations: &[u64],
    ) -> Result<()> {
        for &generations in generations {
            let solution = Solution::solve(rulebook, grid.clone(), generations, &self.workdir.cancel)?;
            self.all.push(Case { name: name.clone(), input: input.clone(), is_given, solution });
        }
        Ok(())
    }

    fn keep_a_spare(&mut self, rulebook: &Arc<Rulebook>, generations: &[u64]) -> Result<()> {
        const MOST_GENERATIONS: u64 = 1000;
        let metadata = &rulebook.metadata;
        let is_needless =
            self.all.iter().any(|case| case.solution.start.stored_cells() >= ORDINARY_SIDE.pow(2));
        // A program can't learn of another size from a file that states none.
        if is_needless || metadata.style.unstated_size.is_some() {
            self.spare = None;
        } else if let (None, Some(&generations @ ..=MOST_GENERATIONS)) = (&self.spare, generations.last()) {
            let odds = Odds::new(metadata.rule.transition.states(), None);
            let grid = Rng::new(1).grid(odds, ORDINARY_SIDE, ORDINARY_SIDE)?;
            let input =
                self.workdir.save("spare.txt", metadata.format, &metadata.separated_like_input(), &grid)?;
            let solution =
                Solution::solve(rulebook, made(metadata, grid)?, generations, &self.workdir.cancel)?;
            self.spare = Some(Case { name: String::new(), input, is_given: false, solution });
        }
        Ok(())
    }

    fn save(&self, rulebook: &Rulebook, grid: &Grid) -> Result<PathBuf> {
        let metadata = &rulebook.metadata;
        let name = format!("input-{}.txt", self.all.len() + 1);
        self.workdir.save(&name, metadata.format, &metadata.separated_like_input(), grid)
    }

    /// The most that any of the grids changes. `None` if none is to be stepped.
    pub fn change(&self) -> Option<Change> {
        let stepped = self.all.iter().filter(|case| case.solution.generations > 0);
        stepped.map(|case| case.solution.change()).max()
    }
}

/// A grid of our own making, as it would be read: on the plane, that is only its live cells.
fn made(metadata: &Metadata, grid: Grid) -> Result<AnyGrid> {
    AnyGrid::of(Cells::Grid(if metadata.topology.is_bounded() { grid } else { grid.cropped()? }))
}
