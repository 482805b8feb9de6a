//! One colour for a square of many cells, for a grid that is too large to draw cell by cell.
//!
//! That is the mean of its live cells' colours, dimmed where they are few. [`shades`] visits only the live
//! cells of a sparse pattern. A [`RowShader`] visits every cell, but needs sums for only one row of squares.

use sim_model::grid::tile::{self, SIDE};
use sim_model::grid::{Grid, Point, Rect, Sparse};

use crate::palette::{self, Color};

/// The brightness of a square that is full of live cells. With so few levels, a GIF's palette holds every
/// shade of a colour.
const FULL_BRIGHTNESS: usize = 100;
/// The brightness of a square with hardly any live cells. If it were much lower, a glider would vanish.
const LEAST_BRIGHTNESS: usize = 60;

/// Returns the colour of each square of `side` by `side` cells in `view`, row after row.
///
/// A square without live cells has `None`.
pub fn shades(cells: &Sparse, view: Rect, side: usize, colors: &[Color]) -> Vec<Option<Color>> {
    let squares_across = view.cols.div_ceil(side);
    let squares_down = view.rows.div_ceil(side);
    let mut squares: Vec<ColorSum> = vec![[0; 4]; squares_across * squares_down];
    each_live_cell(cells, view, |cell, state| {
        // A cell above or to the left of the view gets a huge number here, and is left out too.
        let row = (cell.y - view.origin.y) as usize;
        let col = (cell.x - view.origin.x) as usize;
        if row < view.rows && col < view.cols {
            let square = &mut squares[(row / side) * squares_across + col / side];
            add(square, &sum_of_one(colors[usize::from(state)]));
        }
    });
    squares.into_iter().map(|square| shade(square, side, colors[0])).collect()
}

/// Calls `visit` with the place and the state of each live cell in the tiles that touch `view`, in any order.
fn each_live_cell(cells: &Sparse, view: Rect, mut visit: impl FnMut(Point, u8)) {
    for (at, tile) in cells.tiles() {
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

/// Shades the squares of a view from dense rows, which come from top to bottom.
pub struct RowShader {
    view: Rect,
    side: usize,
    background: Color,
    /// What a cell adds to its square, for each state.
    sum_of_state: Box<[ColorSum; 256]>,
    /// The sums of the current row of squares.
    squares: Vec<ColorSum>,
    /// The colours of the squares above that row.
    shades: Vec<Color>,
}

impl RowShader {
    pub fn new(view: Rect, side: usize, colors: &[Color]) -> RowShader {
        let mut sum_of_state = Box::new([[0; 4]; 256]);
        for (state, &color) in colors.iter().enumerate().skip(1) {
            sum_of_state[state] = sum_of_one(color);
        }
        let squares = vec![[0; 4]; view.cols.div_ceil(side)];
        let shades = Vec::with_capacity(squares.len() * view.rows.div_ceil(side));
        RowShader { view, side, background: colors[0], sum_of_state, squares, shades }
    }

    /// Adds the cells of `grid` that lie in the view. They must lie below all cells so far.
    pub fn add(&mut self, grid: &Grid) {
        let shared = grid.rect().intersection(self.view);
        if shared.is_empty() {
            return;
        }
        let col_in_grid = (shared.origin.x - grid.origin.x) as usize;
        let col_in_view = (shared.origin.x - self.view.origin.x) as usize;
        for y in shared.origin.y..shared.end().y {
            self.finish_rows((y - self.view.origin.y) as usize / self.side);
            let row = grid.row((y - grid.origin.y) as usize);
            self.add_row(col_in_view, &row[col_in_grid..col_in_grid + shared.cols]);
        }
    }

    /// Returns the colour of each square, row after row.
    pub fn finish(mut self) -> Vec<Color> {
        self.finish_rows(self.view.rows.div_ceil(self.side));
        self.shades
    }

    /// Adds `states`, which start in column `col` of the view, to the current row of squares.
    fn add_row(&mut self, col: usize, states: &[u8]) {
        let mut rest = states;
        let mut width = self.side - col % self.side;
        for square in &mut self.squares[col / self.side..] {
            let (cells, later_cells) = rest.split_at(width.min(rest.len()));
            let mut sum = *square;
            for &state in cells {
                add(&mut sum, &self.sum_of_state[usize::from(state)]);
            }
            *square = sum;
            rest = later_cells;
            width = self.side;
        }
    }

    /// Shades rows of squares, until so many `rows` are done.
    fn finish_rows(&mut self, rows: usize) {
        while self.shades.len() < rows * self.squares.len() {
            let shade_of = |&square| shade(square, self.side, self.background).unwrap_or(self.background);
            self.shades.extend(self.squares.iter().map(shade_of));
            self.squares.fill([0; 4]);
        }
    }
}

/// The sums of red, green and blue over the live cells of one square, and then the number of those cells.
///
/// It is no struct, because `vec!` takes zeroed pages from the system only for plain numbers. The squares
/// that stay dead then use no memory.
type ColorSum = [u64; 4];

/// The sums of a square with one live cell.
#[inline]
fn sum_of_one([red, green, blue]: Color) -> ColorSum {
    [red.into(), green.into(), blue.into(), 1]
}

#[inline]
fn add(sum: &mut ColorSum, more: &ColorSum) {
    for (total, addend) in sum.iter_mut().zip(more) {
        *total += addend;
    }
}

#[inline]
fn shade(sum: ColorSum, side: usize, background: Color) -> Option<Color> {
    let [red, green, blue, count] = sum;
    if count == 0 {
        return None;
    }
    // Adding half the divisor rounds to the nearest number.
    let mean = [red, green, blue].map(|channel| ((channel + count / 2) / count) as u8);
    // We divide twice, as `side * side` could overflow on the plane.
    let extra_brightness = count as usize * (FULL_BRIGHTNESS - LEAST_BRIGHTNESS) / side / side;
    Some(palette::blend(background, mean, LEAST_BRIGHTNESS + extra_brightness, FULL_BRIGHTNESS))
}
