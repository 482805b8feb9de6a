//! The cells of a file, in whichever form takes the least memory.

use sim_model::grid::{Grid, Point, Rect, Sparse};
use sim_model::{Error, Result};

use super::packed::{PIECE_CELLS, Packed};

pub enum Cells {
    Grid(Grid),
    /// The rows of a grid format.
    Packed(Packed),
    /// A pattern at its place on the plane.
    Sparse(Sparse),
    /// The grid that is this rectangle of a pattern.
    Framed(Sparse, Rect),
    /// Still in the file, for the workers to read and to check.
    Regular(RegularRows),
}

/// Where rows of one length lie in a file, and how they are spelled.
pub struct RegularRows {
    pub rows: usize,
    pub cols: usize,
    /// Of the first row.
    pub offset: u64,
    pub symbols: Vec<u8>,
    pub line_end: Vec<u8>,
}

impl Default for Cells {
    fn default() -> Cells {
        Cells::Grid(Grid::default())
    }
}

impl Cells {
    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Cells::Grid(Grid { rows, cols, .. })
            | Cells::Framed(_, Rect { rows, cols, .. })
            | Cells::Regular(RegularRows { rows, cols, .. }) => (*rows, *cols),
            Cells::Packed(packed) => packed.size(),
            Cells::Sparse(pattern) => {
                let Rect { rows, cols, .. } = pattern.bounds();
                (rows, cols)
            }
        }
    }

    /// All the cells at once. They must not be in a file.
    pub fn into_grid(self) -> Result<Grid> {
        match self {
            Cells::Grid(grid) => Ok(grid),
            Cells::Sparse(pattern) => pattern.to_grid(),
            Cells::Regular(_) => Err(Error::failed("the cells are still in their file")),
            cells => {
                let (rows, cols) = cells.size();
                let mut grid = Grid::new(rows, cols)?;
                grid.cells.clear();
                cells.drain_rows(&mut |states| {
                    grid.cells.extend_from_slice(states);
                    Ok(())
                })?;
                Ok(grid)
            }
        }
    }

    /// The live cells, at their places on the plane. They must not be in a file.
    pub fn into_sparse(self) -> Result<Sparse> {
        match self {
            Cells::Sparse(pattern) => Ok(pattern),
            Cells::Grid(grid) => Sparse::from_grid(&grid),
            cells => {
                let (rows, cols) = cells.size();
                cells.plotted_at(Point::centring(rows, cols))
            }
        }
    }

    /// The live cells, with the grid's top-left cell at `corner`.
    pub(super) fn plotted_at(self, mut corner: Point) -> Result<Sparse> {
        let mut moved = Sparse::new();
        match self {
            Cells::Framed(pattern, frame) if frame.origin == corner => return Ok(pattern),
            Cells::Framed(pattern, Rect { origin, .. }) => pattern.runs().try_for_each(|run| {
                moved.set_run(
                    corner.moved(run.start.x - origin.x, run.start.y - origin.y),
                    run.len,
                    run.state,
                )
            })?,
            cells => {
                let cols = cells.size().1;
                cells.drain_rows(&mut |states| {
                    states.chunks(cols).try_for_each(|row| {
                        corner.y += 1;
                        moved.set_row(corner.moved(0, -1), row)
                    })
                })?
            }
        }
        Ok(moved)
    }

    /// Shows `visit` all the cells from top to bottom, some whole rows at a time. They must not be in a file.
    pub fn drain_rows(self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        match self {
            Cells::Packed(packed) => packed.drain(visit),
            Cells::Framed(pattern, Rect { origin, rows, cols }) => {
                let step = (PIECE_CELLS / cols).max(1);
                (0..rows).step_by(step).try_for_each(|row| {
                    visit(&pattern.window(origin.moved(0, row as i64), step.min(rows - row), cols)?.cells)
                })
            }
            cells => visit(&cells.into_grid()?.cells),
        }
    }
}
