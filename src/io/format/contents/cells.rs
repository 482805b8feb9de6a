//! The cells of a file, in whichever form takes the least memory.

use sim_model::grid::{Grid, Point, Quadtree, Rect, Sparse};
use sim_model::{Error, Result};

use super::bit_packed::BitPackedRows;

/// The cells that a run starts from.
///
/// Only the workers can read [`Cells::Regular`]. The methods here that give out cells fail on it.
pub enum Cells {
    /// A byte for each cell.
    Grid(Grid),
    /// The rows of a grid format, at a few bits for each cell.
    BitPacked(BitPackedRows),
    /// The live cells of a pattern, at their places on the plane.
    Sparse(Sparse),
    /// The same, for a pattern that may be too large to expand.
    Tree(Box<Quadtree>),
    /// The grid that this rectangle cuts out of a pattern.
    Framed(Sparse, Rect),
    /// Rows that are still in the file, for the workers to read and to check.
    Regular(RegularRows),
}

/// Where the rows lie in a file whose rows all have one length, and how they are written.
pub struct RegularRows {
    pub rows: usize,
    pub cols: usize,
    /// The first row starts at this byte of the file.
    pub offset: u64,
    /// The byte that stands for each state.
    pub symbols: Vec<u8>,
    /// The bytes that follow each row. A binary format has none.
    pub line_end: Vec<u8>,
}

impl Default for Cells {
    fn default() -> Cells {
        Cells::Grid(Grid::default())
    }
}

impl Cells {
    /// The number of rows and the number of columns.
    pub fn size(&self) -> (usize, usize) {
        match self {
            Cells::Grid(grid) => (grid.rows, grid.cols),
            Cells::BitPacked(rows) => rows.size(),
            Cells::Sparse(pattern) => {
                let bounds = pattern.bounds();
                (bounds.rows, bounds.cols)
            }
            Cells::Tree(tree) => {
                let bounds = tree.bounds();
                (bounds.rows, bounds.cols)
            }
            Cells::Framed(_, frame) => (frame.rows, frame.cols),
            Cells::Regular(file) => (file.rows, file.cols),
        }
    }

    /// Gives all the cells at once, with a byte for each.
    pub fn into_grid(self) -> Result<Grid> {
        match self {
            Cells::Grid(grid) => Ok(grid),
            Cells::Sparse(pattern) => pattern.to_grid(),
            Cells::Tree(tree) => tree.window(tree.bounds()),
            Cells::Regular(_) => Err(Error::failed("the cells are still in their file")),
            Cells::BitPacked(_) | Cells::Framed(..) => {
                let (rows, cols) = self.size();
                let mut grid = Grid::new(rows, cols)?;
                grid.cells.clear();
                self.drain_rows(&mut |states| {
                    grid.cells.extend_from_slice(states);
                    Ok(())
                })?;
                Ok(grid)
            }
        }
    }

    /// Gives the live cells, at their places on the plane. Cells that have no place are centred.
    pub fn into_sparse(self) -> Result<Sparse> {
        match self {
            Cells::Sparse(pattern) => Ok(pattern),
            Cells::Tree(tree) => tree.to_sparse(),
            Cells::Grid(grid) => Sparse::from_grid(&grid),
            _ => {
                let (rows, cols) = self.size();
                self.into_sparse_at(Point::centring(rows, cols))
            }
        }
    }

    /// Gives the live cells, with the grid's top-left cell at `corner`.
    pub(crate) fn into_sparse_at(self, corner: Point) -> Result<Sparse> {
        if let Cells::Framed(pattern, frame) = self {
            if frame.origin == corner {
                return Ok(pattern);
            }
            return pattern.moved(corner.x - frame.origin.x, corner.y - frame.origin.y);
        }
        let (_, cols) = self.size();
        let mut pattern = Sparse::new();
        let mut row_start = corner;
        self.drain_rows(&mut |states| {
            for row in states.chunks(cols) {
                pattern.add_row(row_start, row)?;
                row_start.y += 1;
            }
            Ok(())
        })?;
        Ok(pattern)
    }

    /// Calls `visit` with all the cells from top to bottom, several whole rows at a time.
    pub fn drain_rows(self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        match self {
            Cells::BitPacked(rows) => rows.drain(visit),
            Cells::Framed(pattern, frame) => frame
                .in_pieces()
                .try_for_each(|piece| visit(&pattern.window(piece.origin, piece.rows, piece.cols)?.cells)),
            _ => visit(&self.into_grid()?.cells),
        }
    }
}
