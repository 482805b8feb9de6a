//! Steps a light cone with the [`Reference`], showing each cell what the hooks say that it sees.
//!
//! The kernels can't do this, as they know only the right way.
//!
//! Rows are numbered here by their position in the cone. Each is stored with one radius of *ghost cells* at
//! both ends, which hold what lies beyond it. So the cone's column `col` is at index `radius + col`.

use std::ops::Range;
use std::{array, mem};

use sim_model::grid::Grid;
use sim_model::transition::SumTable;
use sim_model::{Cancel, EdgePair, Reference, Result};

use super::hooks::{Age, Hooks, SeenRow};
use super::light_cone::{HookedJob, LightCone};
use crate::cover::TableEntry;

/// States that can be written while they are being read, as happens when a grid is updated in place.
type States = [std::cell::Cell<u8>];

/// The cone's window after the last generation. `on_entry` hears of each use of an entry of the rule's table.
pub fn run(cone: &LightCone, cancel: &Cancel, on_entry: impl FnMut(TableEntry)) -> Result<Grid> {
    let job = &cone.job;
    let mut memory = Grid::new(3 * cone.rows.len() + 1, cone.cols.len() + 2 * job.transition.radius())?;
    let mut copies = ConeCopies::new(cone, &mut memory);
    let mut stepper = RowStepper::new(job, on_entry);
    let views: Vec<_> = cone.rows.iter().map(|row| cone_rows_seen_from(cone, row.row)).collect();
    let mut seen = Vec::new();

    for remaining in (0..job.generations).rev() {
        cancel.check()?;
        for (row, view) in views.iter().enumerate() {
            if cone.rows[row].distance > remaining {
                continue;
            }
            let target = copies.row(row, Age::New);
            if view.is_empty() {
                // No worker steps this row.
                if job.hooks.clears_leftovers {
                    copy_states(copies.dead_row, target);
                }
                continue;
            }
            seen.clear();
            seen.extend(view.iter().map(|&seen_row| copies.seen_row(seen_row)));
            let mut cols = stepped_cols(cone, remaining);
            if job.hooks.in_place {
                copy_states(copies.row(row, Age::Old), target);
                // On a torus, the new states of the first cells must reach the ghost cells at once.
                for col in cols.by_ref().take(job.transition.radius()) {
                    stepper.step(&seen, target, col..col + 1);
                    copies.fill_ghosts(target);
                }
            }
            stepper.step(&seen, target, cols);
            copies.fill_ghosts(target);
        }
        mem::swap(&mut copies.old, &mut copies.new);
    }
    copies.window(cone)
}

/// The cone's rows that the grid's `row` sees. A row outside the cone can't matter, so it may as well be dead.
fn cone_rows_seen_from(cone: &LightCone, row: usize) -> Vec<Option<SeenRow>> {
    let in_cone = |seen: SeenRow| Some(SeenRow { row: cone.position_of(seen.row)?, age: seen.age });
    cone.job.rows_seen_from(row).into_iter().map(|seen| seen.and_then(in_cone)).collect()
}

/// The cone's columns to step when so many generations are `remaining` after this one.
fn stepped_cols(cone: &LightCone, remaining: u64) -> Range<usize> {
    let needed = cone.cols_when(remaining);
    let stepped = cone.job.hooks.stepped(cone.job.start.cols);
    let first = needed.start.max(stepped.start);
    let end = needed.end.min(stepped.end).max(first);
    first - cone.cols.start..end - cone.cols.start
}

fn copy_states(source: &States, target: &States) {
    for (source, target) in source.iter().zip(target) {
        target.set(source.get());
    }
}

/// Asks the reference for the next states of a row.
struct RowStepper<'a, OnEntry> {
    job: &'a HookedJob<'a>,
    /// The weight of each state. With a place for every byte, a look-up needs no bounds check.
    weights: [i32; 256],
    on_entry: OnEntry,
}

impl<'a, OnEntry: FnMut(TableEntry)> RowStepper<'a, OnEntry> {
    fn new(job: &'a HookedJob<'a>, on_entry: OnEntry) -> Self {
        let mut weights = [0; 256];
        if let Some(table) = job.transition.as_sum() {
            for state in table.each_state() {
                weights[usize::from(state)] = table.weight(state);
            }
        }
        RowStepper { job, weights, on_entry }
    }

    /// Writes `cols` of the row `target`, whose cells see the rows in `seen`, from north to south.
    fn step(&mut self, seen: &[&States], target: &States, cols: Range<usize>) {
        let HookedJob { transition, hooks, .. } = self.job;
        match transition.as_sum() {
            Some(table) if seen.len() == 3 => self.step_by_sums::<3>(table, hooks, seen, target, cols),
            Some(table) => self.step_by_sums::<5>(table, hooks, seen, target, cols),
            None => {
                let radius = transition.radius();
                for col in cols {
                    let sees = |south, east| state_seen(seen, col, south, east);
                    target[radius + col].set(Reference::next_state_seeing(transition, sees));
                }
            }
        }
    }

    /// The same for a rule that adds up a window of `SIDE` x `SIDE` cells, whose entries have hooks of their own.
    /// A search spends most of its time here. With rows of a known number and length, it runs twice as fast.
    #[inline(never)]
    fn step_by_sums<const SIDE: usize>(
        &mut self,
        table: &SumTable,
        hooks: &Hooks,
        seen: &[&States],
        target: &States,
        cols: Range<usize>,
    ) {
        let target = &target[SIDE / 2..][cols.clone()];
        let seen: [&States; SIDE] = array::from_fn(|row| &seen[row][cols.start..][..target.len() + SIDE - 1]);
        for (col, cell) in target.iter().enumerate() {
            let weight = |south, east| self.weights[usize::from(state_seen(&seen, col, south, east))];
            let (sum, outer) = Reference::add_up(table.neighborhood(), weight);
            let entry = TableEntry { state: state_seen(&seen, col, 0, 0), sum, outer };
            (self.on_entry)(entry);
            cell.set(hooks.look_up(table, entry));
        }
    }
}

/// What the cell in column `col` of the middle row of `seen` finds so many rows south and columns east.
#[inline]
fn state_seen(seen: &[&States], col: usize, south: isize, east: isize) -> u8 {
    let radius = (seen.len() / 2) as isize;
    seen[(radius + south) as usize][col + (radius + east) as usize].get()
}

/// A ghost cell that repeats a cell of its own row. The other ghost cells stay dead.
struct GhostCell {
    index: usize,
    source_index: usize,
}

/// Three copies of a cone's cells, one of each [`Age`].
struct ConeCopies<'a> {
    starting: &'a States,
    old: &'a States,
    new: &'a States,
    dead_row: &'a States,
    ghosts: Vec<GhostCell>,
}

impl<'a> ConeCopies<'a> {
    /// Fills all three with the starting grid, so that a cell which is never stepped stays as it is. `memory`
    /// is dead cells, with room for them and for one more row.
    fn new(cone: &LightCone, memory: &'a mut Grid) -> ConeCopies<'a> {
        let radius = cone.job.transition.radius();
        let copy_len = cone.rows.len() * memory.cols;
        let states = std::cell::Cell::from_mut(&mut memory.cells[..]).as_slice_of_cells();
        let (starting, rest) = states.split_at(copy_len);
        let (old, rest) = rest.split_at(copy_len);
        let (new, dead_row) = rest.split_at(copy_len);
        let copies = ConeCopies { starting, old, new, dead_row, ghosts: ghost_cells(cone) };

        for (row, cone_row) in cone.rows.iter().enumerate() {
            let target = copies.row(row, Age::Starting);
            let source = &cone.job.start.row(cone_row.row)[cone.cols.clone()];
            for (cell, &state) in target[radius..].iter().zip(source) {
                cell.set(state);
            }
            copies.fill_ghosts(target);
        }
        copy_states(starting, old);
        copy_states(starting, new);
        copies
    }

    fn row(&self, row: usize, age: Age) -> &'a States {
        let copy = match age {
            Age::Starting => self.starting,
            Age::Old => self.old,
            Age::New => self.new,
        };
        let width = self.dead_row.len();
        &copy[row * width..][..width]
    }

    fn seen_row(&self, seen: Option<SeenRow>) -> &'a States {
        match seen {
            Some(SeenRow { row, age }) => self.row(row, age),
            None => self.dead_row,
        }
    }

    fn fill_ghosts(&self, row: &States) {
        for ghost in &self.ghosts {
            row[ghost.index].set(row[ghost.source_index].get());
        }
    }

    /// The cone's window in the last finished generation.
    fn window(&self, cone: &LightCone) -> Result<Grid> {
        let mut window = Grid::new(cone.window.rows.len(), cone.window.cols.len())?;
        let first_index = cone.job.transition.radius() + cone.window.cols.start - cone.cols.start;
        for (window_row, grid_row) in cone.window.rows.clone().enumerate() {
            let row = cone.position_of(grid_row).expect("a light cone holds its window");
            let source = &self.row(row, Age::Old)[first_index..];
            for (state, cell) in window.row_mut(window_row).iter_mut().zip(source) {
                *state = cell.get();
            }
        }
        Ok(window)
    }
}

/// The ghost cells at which the hooks find a column of the cone.
fn ghost_cells(cone: &LightCone) -> Vec<GhostCell> {
    let HookedJob { transition, hooks, start, .. } = cone.job;
    let radius = transition.radius();
    let width = cone.cols.len() + 2 * radius;
    let mut ghosts = Vec::new();
    for index in (0..radius).chain(width - radius..width) {
        let col = (cone.cols.start + index) as isize - radius as isize;
        if let Some(source) = hooks.locate(EdgePair::LeftAndRight, start.cols, col)
            && cone.cols.contains(&source)
        {
            ghosts.push(GhostCell { index, source_index: radius + source - cone.cols.start });
        }
    }
    ghosts
}
