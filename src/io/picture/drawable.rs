//! What a picture needs of cells, dense or sparse, and the colour of many cells at once.

use sim_model::Result;
use sim_model::grid::tile::{self, SIDE};
use sim_model::grid::{Grid, Point, Rect, Sparse};

use crate::palette::{self, Color};

pub trait Drawable {
    /// What a picture of it shows.
    fn extent(&self) -> Rect;

    fn live_cells(&self) -> u64;

    fn dense(&self, view: Rect) -> Result<Grid>;

    /// Visits at least the live cells in `view`, in any order.
    fn each_live(&self, view: Rect, visit: impl FnMut(Point, u8));
}

impl Drawable for Grid {
    fn extent(&self) -> Rect {
        Rect { origin: self.origin, rows: self.rows, cols: self.cols }
    }

    fn live_cells(&self) -> u64 {
        self.cells.iter().filter(|&&state| state != 0).count() as u64
    }

    fn dense(&self, view: Rect) -> Result<Grid> {
        self.window(view.origin, view.rows, view.cols)
    }

    fn each_live(&self, _: Rect, mut visit: impl FnMut(Point, u8)) {
        for (row, south) in self.each_row().zip(0..) {
            for (&state, east) in row.iter().zip(0..).filter(|(state, _)| **state != 0) {
                visit(self.origin.moved(east, south), state);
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
        for (at, tile) in self.tiles().filter(|(at, _)| !at.rect().intersection(view).is_empty()) {
            for row in 0..SIDE {
                let mut live = tile::live(tile.planes(), row);
                while live != 0 {
                    let col = live.trailing_zeros() as usize;
                    visit(at.origin().moved(col as i64, row as i64), tile::state(tile.planes(), row, col));
                    live &= live - 1;
                }
            }
        }
    }
}

/// The colour of each square of `side` by `side` cells in `view`, row after row, or `None` if all are dead.
///
/// It is the mean of the live cells' colours, dimmed where they are few. But it keeps most of its
/// brightness, or a glider would vanish.
pub fn shades(cells: &impl Drawable, view: Rect, side: usize, colors: &[Color]) -> Vec<Option<Color>> {
    /// Few enough that a GIF's palette holds every shade of a colour.
    const LEVELS: usize = 100;
    const DIMMEST: usize = 60;
    let width = view.cols.div_ceil(side);
    let mut sums = vec![([0u64; 3], 0u64); view.rows.div_ceil(side) * width];
    cells.each_live(view, |cell, state| {
        let (row, col) = ((cell.y - view.origin.y) as usize, (cell.x - view.origin.x) as usize);
        if row < view.rows && col < view.cols {
            let (sum, live) = &mut sums[row / side * width + col / side];
            sum.iter_mut().zip(colors[usize::from(state)]).for_each(|(sum, part)| *sum += u64::from(part));
            *live += 1;
        }
    });
    let shade = |(sum, live): ([u64; 3], u64)| {
        let level = DIMMEST + live as usize * (LEVELS - DIMMEST) / side / side;
        (live > 0)
            .then(|| palette::blend(colors[0], sum.map(|sum| ((sum + live / 2) / live) as u8), level, LEVELS))
    };
    sums.into_iter().map(shade).collect()
}
