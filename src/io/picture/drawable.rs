//! What a picture needs to know of cells, whether they are dense or sparse.

use sim_model::Result;
use sim_model::grid::tile::{self, SIDE};
use sim_model::grid::{Grid, Point, Rect, Sparse};

/// Cells that can be drawn.
pub trait Drawable {
    /// The rectangle that a picture of all of them shows.
    fn extent(&self) -> Rect;

    /// How many of them are alive.
    fn live_cells(&self) -> u64;

    /// Copies the cells in `view` into a dense grid.
    fn dense(&self, view: Rect) -> Result<Grid>;

    /// Calls `visit` with the place and the state of each live cell in `view`, in any order. It may visit
    /// live cells outside `view` too.
    fn each_live(&self, view: Rect, visit: impl FnMut(Point, u8));
}

impl Drawable for Grid {
    fn extent(&self) -> Rect {
        self.rect()
    }

    fn live_cells(&self) -> u64 {
        self.cells.iter().filter(|&&state| state != 0).count() as u64
    }

    fn dense(&self, view: Rect) -> Result<Grid> {
        self.window(view.origin, view.rows, view.cols)
    }

    fn each_live(&self, _view: Rect, mut visit: impl FnMut(Point, u8)) {
        for (south, row) in self.each_row().enumerate() {
            for (east, &state) in row.iter().enumerate() {
                if state != 0 {
                    visit(self.origin.moved(east as i64, south as i64), state);
                }
            }
        }
    }
}

impl Drawable for Sparse {
    fn extent(&self) -> Rect {
        self.bounds()
    }

    fn live_cells(&self) -> u64 {
        self.population()
    }

    fn dense(&self, view: Rect) -> Result<Grid> {
        self.window(view.origin, view.rows, view.cols)
    }

    fn each_live(&self, view: Rect, mut visit: impl FnMut(Point, u8)) {
        for (at, tile) in self.tiles() {
            if at.rect().intersection(view).is_empty() {
                continue;
            }
            for row in 0..SIDE {
                let mut unvisited = tile::live(tile.planes(), row);
                while unvisited != 0 {
                    let col = unvisited.trailing_zeros() as usize;
                    visit(at.origin().moved(col as i64, row as i64), tile::state(tile.planes(), row, col));
                    // This clears the lowest bit that is set.
                    unvisited &= unvisited - 1;
                }
            }
        }
    }
}
