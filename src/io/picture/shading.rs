//! One colour for a square of many cells, for a grid that is too large to draw cell by cell.
//!
//! That is the mean of its live cells' colours, dimmed where they are few. A [`RowShader`] visits every cell of a
//! dense grid, and needs sums for only one row of squares. `tree_shading.rs` does the same for a quadtree.

use sim_model::grid::{Grid, Rect};

use crate::palette::{self, Color};

/// The brightness of a square that is full of live cells. With so few levels, a GIF's palette holds every
/// shade of a colour.
const FULL_BRIGHTNESS: usize = 100;
/// The brightness of a square with hardly any live cells. If it were much lower, a glider would vanish.
const LEAST_BRIGHTNESS: usize = 60;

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
        let mut sum_of_state = Box::new([NO_CELLS; 256]);
        for (state, &color) in colors.iter().enumerate().skip(1) {
            sum_of_state[state] = sum_of(color, 1);
        }
        let squares = vec![NO_CELLS; view.cols.div_ceil(side)];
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
            self.squares.fill(NO_CELLS);
        }
    }
}

/// The sums of red, green and blue over the live cells of one square, and then the number of those cells.
///
/// A square of the plane may have more cells than a `u64` can count. It is no struct, because `vec!` takes zeroed
/// pages from the system only for plain numbers. The squares that stay dead then use no memory.
pub type ColorSum = [f64; 4];

pub const NO_CELLS: ColorSum = [0.0; 4];

/// The sums of a square with so many live `cells` of one colour.
#[inline]
pub fn sum_of([red, green, blue]: Color, cells: u32) -> ColorSum {
    [red, green, blue, 1].map(|channel| f64::from(channel) * f64::from(cells))
}

#[inline]
pub fn add(sum: &mut ColorSum, more: &ColorSum) {
    for (total, addend) in sum.iter_mut().zip(more) {
        *total += addend;
    }
}

/// The colour of a square with this `side`, unless it has no live cells.
#[inline]
pub fn shade(sum: ColorSum, side: usize, background: Color) -> Option<Color> {
    let [red, green, blue, count] = sum;
    if count == 0.0 {
        return None;
    }
    // Adding a half rounds to the nearest number.
    let mean = [red, green, blue].map(|channel| (channel / count + 0.5) as u8);
    let extra_brightness = count * (FULL_BRIGHTNESS - LEAST_BRIGHTNESS) as f64 / (side as f64).powi(2);
    Some(palette::blend(background, mean, LEAST_BRIGHTNESS + extra_brightness as usize, FULL_BRIGHTNESS))
}
