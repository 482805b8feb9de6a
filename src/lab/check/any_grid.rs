//! A grid to compare: dense if it is bounded or small, and else only its live cells.

use std::sync::Arc;

use sim_engine::Simulation;
use sim_io::format::Cells;
use sim_model::Result;
use sim_model::grid::{Grid, Point, Rect, Sparse};

/// A pattern that has sent gliders away soon spans more cells than any memory holds.
const MOST_DENSE_CELLS: u128 = 16 << 20;

/// On an infinite grid, either is the live cells' bounding box.
#[derive(Clone)]
pub enum AnyGrid {
    Dense(Arc<Grid>),
    Sparse(Arc<Sparse>),
}

/// Where two grids of one size differ.
pub struct Difference {
    pub cells: usize,
    /// Of the first one, from 0.
    pub row: usize,
    pub col: usize,
}

impl AnyGrid {
    pub fn of(cells: Cells) -> Result<AnyGrid> {
        match cells {
            Cells::Sparse(pattern) if pattern.bounds().area() > MOST_DENSE_CELLS => {
                Ok(AnyGrid::Sparse(pattern.into()))
            }
            cells => Ok(AnyGrid::Dense(cells.into_grid()?.into())),
        }
    }

    /// The generation that `simulation` has reached.
    pub fn of_simulation(simulation: &mut Simulation) -> Result<AnyGrid> {
        match simulation.plane() {
            Some(plane) => AnyGrid::of(Cells::Sparse(copy_of_pattern(plane.pattern()?)?)),
            None => Ok(AnyGrid::Dense(simulation.cells()?.into())),
        }
    }

    /// A copy.
    pub fn to_cells(&self) -> Result<Cells> {
        match self {
            AnyGrid::Dense(grid) => Ok(Cells::Grid(grid.window(grid.origin, grid.rows, grid.cols)?)),
            AnyGrid::Sparse(pattern) => Ok(Cells::Sparse(copy_of_pattern(pattern)?)),
        }
    }

    pub fn as_dense(&self) -> Option<&Arc<Grid>> {
        if let AnyGrid::Dense(grid) = self { Some(grid) } else { None }
    }

    pub fn bounds(&self) -> Rect {
        match self {
            AnyGrid::Dense(grid) => Rect { origin: grid.origin, rows: grid.rows, cols: grid.cols },
            AnyGrid::Sparse(pattern) => pattern.bounds(),
        }
    }

    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        let Rect { rows, cols, .. } = self.bounds();
        (rows, cols)
    }

    /// How many cells it keeps in memory.
    pub fn stored_cells(&self) -> usize {
        match self {
            AnyGrid::Dense(grid) => grid.cells.len(),
            AnyGrid::Sparse(pattern) => pattern.tiles().len() * sim_model::grid::tile::SIDE.pow(2),
        }
    }

    /// So many `rows` and `cols` of it, from this `row` and `col` on.
    pub fn part(&self, (row, col): (usize, usize), rows: usize, cols: usize) -> Result<Grid> {
        let origin = self.bounds().origin.moved(col as i64, row as i64);
        match self {
            AnyGrid::Dense(grid) => grid.window(origin, rows, cols),
            AnyGrid::Sparse(pattern) => pattern.window(origin, rows, cols),
        }
    }

    /// Whether they have the same cells, wherever they lie.
    pub fn looks_like(&self, other: &AnyGrid) -> bool {
        match (self, other) {
            (AnyGrid::Dense(own), AnyGrid::Dense(other)) => {
                (own.rows, own.cols) == (other.rows, other.cols) && own.cells == other.cells
            }
            _ => self.size() == other.size() && self.difference(other).is_none(),
        }
    }

    /// From `other`, which has the same size, when their top-left cells are laid on each other.
    pub fn difference(&self, other: &AnyGrid) -> Option<Difference> {
        match (self, other) {
            (AnyGrid::Sparse(own), AnyGrid::Sparse(other)) => sparse_difference(own, other),
            _ => dense_difference(self.as_dense()?, other.as_dense()?),
        }
    }
}

fn copy_of_pattern(pattern: &Sparse) -> Result<Sparse> {
    let mut copy = Sparse::new();
    for (at, tile) in pattern.tiles() {
        copy.edit(at, tile.planes().len(), |planes| planes.copy_from_slice(tile.planes()))?;
    }
    Ok(copy)
}

/// Of two grids of one size.
pub fn dense_difference(own: &Grid, other: &Grid) -> Option<Difference> {
    if own.cells == other.cells {
        return None;
    }
    let pairs = || own.cells.iter().zip(&other.cells);
    let first = pairs().position(|(own, other)| own != other)?;
    let cells = pairs().filter(|(own, other)| own != other).count();
    Some(Difference { cells, row: first / own.cols, col: first % own.cols })
}

fn sparse_difference(own: &Sparse, other: &Sparse) -> Option<Difference> {
    let (own_corner, other_corner) = (own.bounds().origin, other.bounds().origin);
    let from_corner = |cell: Point, corner: Point| (cell.y - corner.y, cell.x - corner.x);
    let state_at = |pattern: &Sparse, corner: Point, (row, col)| pattern.state(corner.moved(col, row));
    let changed = own
        .cells()
        .map(|(cell, state)| (from_corner(cell, own_corner), state))
        .filter(|&(place, state)| state_at(other, other_corner, place) != state)
        .map(|(place, _)| place);
    let only_in_other = other
        .cells()
        .map(|(cell, _)| from_corner(cell, other_corner))
        .filter(|&place| state_at(own, own_corner, place) == 0);
    let mut cells = 0;
    let (row, col) = changed.chain(only_in_other).inspect(|_| cells += 1).min()?;
    Some(Difference { cells, row: row as usize, col: col as usize })
}
