//! Makes one mistake on one problem, and compares the result with what was written.
//!
//! A small window goes first. Its light cone is a fraction of a large grid, and rules out nearly all mistakes.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::PoisonError;

use sim_engine::evolve;
use sim_io::format::Metadata;
use sim_model::grid::Grid;
use sim_model::transition::{SumTable, Transition};
use sim_model::{Result, Topology};

use super::evidence::Observation;
use super::mistake::Model;
use super::problem::{Problem, fingerprint};
use super::stepper::Stepper;
use super::stepping::{Boundary, Entry, Region, Stepping};

const WINDOW_ROWS: usize = 4;
const WINDOW_COLS: usize = 16;
/// A kernel is at least so many times as fast as the [`Stepper`].
pub const KERNEL_GAIN: u128 = 16;

/// The work that a search may still do, as [`Stepper::cost`] counts it. A time limit would make the
/// diagnosis depend on the machine.
pub struct Budget {
    pub left: u128,
    pub has_refused: bool,
}

impl Budget {
    fn pays(&mut self, cost: u128) -> bool {
        let left = self.left.checked_sub(cost);
        self.has_refused |= left.is_none();
        self.left = left.unwrap_or(self.left);
        left.is_some()
    }
}

/// False too if the budget doesn't allow finding out.
pub fn reproduces(model: &Model, seen: &Observation, budget: &mut Budget) -> Result<bool> {
    let (problem, start) = (seen.problem, &*seen.problem.start);
    let bands = match model {
        Model::Stepping(_, Some(sharing)) | Model::DroppedRows(sharing) => {
            sharing.bands(start.rows, seen.workers)
        }
        _ => Vec::from_iter(std::iter::once(0..start.rows)),
    };
    let mut gives = |window: Option<Region>, wanted: u64| {
        Replay { problem, model, bands: &bands, window, budget }.remembered().map(|gave| gave == Some(wanted))
    };
    let keeps_size = matches!(model, Model::Rule(_) | Model::Entry(..) | Model::Stepping(..));
    if keeps_size && problem.metadata().topology.is_bounded() {
        if (seen.actual.rows, seen.actual.cols) != (start.rows, start.cols) {
            return Ok(false);
        }
        for window in windows(model, seen, &bands) {
            let wanted = fingerprint(&cut(seen.actual, &window));
            if !gives(Some(window), wanted)? {
                return Ok(false);
            }
        }
    }
    gives(None, seen.fingerprint)
}

/// Where the mistake must show if it was made, and where the grid is wrong. They lie on a lattice, so that
/// the files of a class share them.
fn windows(model: &Model, seen: &Observation, bands: &[Range<usize>]) -> Vec<Region> {
    let (problem, Grid { rows, cols, .. }) = (seen.problem, &*seen.problem.start);
    let span = |at: usize, side: usize, len: usize| at / side * side..len.min(at / side * side + side);
    let mut windows = Vec::new();
    let edges = match model {
        Model::Stepping(stepping, Some(_)) if !stepping.in_place && !bands.is_empty() => {
            let row = match stepping.lost_halos {
                Some(lost) if lost.below => bands[0].end - 1,
                Some(_) => bands[bands.len() - 1].start,
                None => rows - 1,
            };
            let col = if stepping.col_rim.joins_ends() { cols / 2 } else { 0 };
            windows.push(Region { rows: row..row + 1, cols: span(col, 2 * WINDOW_COLS, *cols) });
            Topology::Dead
        }
        Model::Stepping(stepping, _) if stepping.in_place && stepping.row_rim.joins_ends() => return windows,
        Model::Rule(variant) => variant.topology.as_bounded(),
        _ => problem.metadata().topology.as_bounded(),
    };
    let side = 2 * u128::from(problem.generations) * problem.metadata().rule.transition.radius() as u128;
    let cone =
        (side + WINDOW_ROWS as u128).min(*rows as u128) * (side + WINDOW_COLS as u128).min(*cols as u128);
    if let Some((row, col)) =
        seen.first_difference.filter(|_| !edges.is_twisted() && 2 * cone < (rows * cols) as u128)
    {
        windows.push(Region { rows: span(row, WINDOW_ROWS, *rows), cols: span(col, WINDOW_COLS, *cols) });
    }
    windows
}

fn cut(grid: &Grid, window: &Region) -> Grid {
    let cells = window.rows.clone().flat_map(|row| &grid.row(row)[window.cols.clone()]).copied().collect();
    Grid { rows: window.rows.len(), cols: window.cols.len(), cells, origin: grid.origin }
}

/// The entries of the rule's table that can have led to the first wrong cell. A single wrong one is among
/// them, as a run is right until it first meets it.
pub fn suspect_entries(seen: &Observation, budget: &mut Budget) -> Result<BTreeSet<Entry>> {
    let (problem, mut entries) = (seen.problem, rustc_hash::FxHashSet::default());
    let Metadata { rule, topology, .. } = problem.metadata();
    if let (Some((row, col)), Some(boundary), true) =
        (seen.first_difference, Boundary::of(topology.as_bounded()), topology.is_bounded())
    {
        let (stepping, band) = (Stepping::with(boundary), 0..problem.start.rows);
        let (job, window) =
            ((&*problem.start, problem.generations), Region { rows: row..row + 1, cols: col..col + 1 });
        let stepper = Stepper::new(&rule.transition, &stepping, std::slice::from_ref(&band), job, window);
        if rule.transition.as_sum().is_some() && budget.pays(4 * stepper.cost()) {
            stepper.run(&problem.cancel, |entry| _ = entries.insert(entry))?;
        }
    }
    Ok(entries.into_iter().collect())
}

struct Replay<'a> {
    problem: &'a Problem,
    model: &'a Model,
    bands: &'a [Range<usize>],
    /// `None` for the whole result.
    window: Option<Region>,
    budget: &'a mut Budget,
}

impl Replay<'_> {
    /// The result's fingerprint. It is paid for even if it is known, so that a file's diagnosis doesn't
    /// depend on the files before it.
    fn remembered(&mut self) -> Result<Option<u64>> {
        let problem = self.problem;
        let key =
            BuildHasherDefault::<DefaultHasher>::default().hash_one((self.model, self.bands, &self.window));
        let replays = || problem.replays.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(result, cost)) = replays().get(&key) {
            return Ok(result.filter(|_| self.budget.pays(cost)));
        }
        let before = self.budget.left;
        let result = self.result()?.map(|grid| fingerprint(&grid));
        if result.is_some() || !self.budget.has_refused {
            replays().insert(key, (result, before - self.budget.left));
        }
        Ok(result)
    }

    /// `None` if the mistake can't be made here, or costs too much.
    fn result(&mut self) -> Result<Option<Grid>> {
        let Problem { start, generations, expected, cancel, .. } = self.problem;
        let metadata @ Metadata { rule, topology, .. } = self.problem.metadata();
        let own = &rule.transition;
        let (start, expected): (&Grid, &Grid) = (start, expected);
        match *self.model {
            Model::Rule(ref variant) => {
                let Some(states) = &variant.states else {
                    return self.rightly(&variant.transition, None, variant.topology, start, *generations);
                };
                let theirs = |own: &u8| states.iter().position(|state| state == own).map(|state| state as u8);
                let Some(cells) = start.cells.iter().map(theirs).collect() else { return Ok(None) };
                let start = Grid { cells, ..*start };
                let mut result =
                    self.rightly(&variant.transition, None, variant.topology, &start, *generations)?;
                result
                    .iter_mut()
                    .flat_map(|grid| &mut grid.cells)
                    .for_each(|cell| *cell = states[usize::from(*cell)]);
                Ok(result)
            }
            Model::Entry(entry, next) => {
                self.rightly(own, Some((entry, next)), *topology, start, *generations)
            }
            Model::Stepping(ref stepping, _) => {
                let stepper =
                    Stepper::new(own, stepping, self.bands, (start, *generations), self.part_of(start));
                self.budget.pays(stepper.cost()).then(|| stepper.run(cancel, |_| ())).transpose()
            }
            Model::DroppedRows(_) => {
                let (Some(band), Some(rest)) = (self.bands.last(), generations.checked_sub(1)) else {
                    return Ok(None);
                };
                let first = evolve(metadata, start.clone(), 1, cancel)?;
                let kept = cut(&first, &Region { rows: 0..band.end, cols: 0..start.cols });
                self.rightly(own, None, *topology, &kept, rest)
            }
            Model::Generations { times, plus } => {
                let taken = u64::try_from(i128::from(times) * i128::from(*generations) + plus).ok();
                taken.map(|taken| evolve(metadata, start.clone(), taken, cancel)).transpose()
            }
            Model::TransposedResult => {
                let column = |col| expected.each_row().map(move |row| row[col]);
                let cells = (0..expected.cols).flat_map(column).collect();
                Ok(Some(Grid { rows: expected.cols, cols: expected.rows, cells, ..*expected }))
            }
            Model::SwappedSides => {
                let misread = Grid { rows: start.cols, cols: start.rows, ..start.clone() };
                self.rightly(own, None, *topology, &misread, *generations)
            }
        }
    }

    fn part_of(&self, grid: &Grid) -> Region {
        self.window.clone().unwrap_or(Region { rows: 0..grid.rows, cols: 0..grid.cols })
    }

    /// Steps in the right way: on a kernel, unless the work is less than that of preparing one.
    fn rightly(
        &mut self,
        transition: &Transition,
        wrong_entry: Option<(Entry, u8)>,
        topology: Topology,
        start: &Grid,
        generations: u64,
    ) -> Result<Option<Grid>> {
        let (window, cancel) = (self.part_of(start), &self.problem.cancel);
        let entries =
            transition.as_sum().map_or(0, |table| SumTable::entries(table.neighborhood(), table.weights()));
        let preparing = 30_000 + 30 * entries as u128;
        let boundary = Boundary::of(topology.as_bounded()).filter(|_| topology.is_bounded());
        if let Some(boundary) = boundary {
            let (stepping, band) = (Stepping { wrong_entry, ..Stepping::with(boundary) }, 0..start.rows);
            let bands = std::slice::from_ref(&band);
            let stepper = Stepper::new(transition, &stepping, bands, (start, generations), window.clone());
            if stepper.cost() <= preparing {
                return self.budget.pays(stepper.cost()).then(|| stepper.run(cancel, |_| ())).transpose();
            }
        }
        let reach = generations.min(1 << 30) as usize * transition.radius();
        let cone = boundary
            .filter(|_| self.window.is_some())
            .map(|boundary| Cone::around(&window, reach, boundary, start));
        let cells = match &cone {
            Some(cone) => cone.rows.len() as u128 * cone.cols.len() as u128,
            None if topology.is_bounded() => start.cells.len() as u128,
            // A wrong rule may well grow at the speed of light.
            None => (start.rows + 2 * reach) as u128 * (start.cols + 2 * reach) as u128,
        };
        if !self.budget.pays(preparing + cells.saturating_mul(generations.into()) / KERNEL_GAIN) {
            return Ok(None);
        }
        let mut metadata = Metadata { topology, ..self.problem.metadata().clone() };
        metadata.rule.transition = with_entry(transition, wrong_entry);
        let Some(cone) = cone else { return evolve(&metadata, start.clone(), generations, cancel).map(Some) };
        let cells = cone.rows.iter().flat_map(|&row| cone.cols.iter().map(move |&col| start.row(row)[col]));
        let part = Grid::from_cells(cone.rows.len(), cone.cols.len(), cells.collect())?;
        Ok(Some(cut(&evolve(&metadata, part, generations, cancel)?, &cone.window)))
    }
}

/// The rows and columns that can affect a window, and where the window lies among them. Stepped as a grid
/// of their own, they go wrong only outside the window.
struct Cone {
    rows: Vec<usize>,
    cols: Vec<usize>,
    window: Region,
}

impl Cone {
    fn around(window: &Region, reach: usize, boundary: Boundary, grid: &Grid) -> Cone {
        let along = |wanted: &Range<usize>, len: usize| {
            if wanted.len() + 2 * reach >= len {
                return ((0..len).collect(), wanted.clone());
            }
            let indices = wanted.start as isize - reach as isize..(wanted.end + reach) as isize;
            let first = if boundary.joins_ends() { reach } else { reach.min(wanted.start) };
            (indices.filter_map(|index| boundary.locate(len, index)).collect(), first..first + wanted.len())
        };
        let ((rows, window_rows), (cols, window_cols)) =
            (along(&window.rows, grid.rows), along(&window.cols, grid.cols));
        Cone { rows, cols, window: Region { rows: window_rows, cols: window_cols } }
    }
}

fn with_entry(transition: &Transition, wrong_entry: Option<(Entry, u8)>) -> Transition {
    let (Some(table), Some((wrong, next))) = (transition.as_sum(), wrong_entry) else {
        return transition.clone();
    };
    let Ok(table) = SumTable::build(table.neighborhood(), table.weights().into(), |state, sum, outer| {
        Ok::<_, Infallible>(if (Entry { state, sum, outer }) == wrong {
            next
        } else {
            table.next(state, sum, outer)
        })
    });
    Transition::Sum(table)
}
