//! How cells map to pixels.

use sim_model::grid::Rect;
use sim_model::{Result, refuse};

use super::drawable::{Drawable, shades};
use crate::palette::{self, Color};
use crate::rule::Rule;

/// Small grids are enlarged to about this many pixels, and by at most `LARGEST_CELL`.
const COMFORTABLE_SIDE: usize = 640;
const LARGEST_CELL: usize = 32;
/// Larger grids are scaled down to this many pixels, unless `--cell-size` is given.
const LONGEST_USUAL_SIDE: usize = 2048;
const LONGEST_SIDE: usize = 16_384;
/// If less than one pixel in `SPARSE` would be lit, lone pixels would be lost to the eye. The picture
/// is then drawn in fewer and larger dots, and with a margin, as the outermost would lie on its edge.
const SPARSE: u128 = 200;
const DOTS_A_SIDE: usize = 340;
const DOT_SIZE: usize = 3;
const MARGIN_DOTS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct PictureOptions {
    pub cell_size: Option<usize>,
    pub delay_ms: u32,
}

impl PictureOptions {
    /// Refuses a cell size that would make the picture too large.
    pub fn check(self, rows: usize, cols: usize) -> Result<()> {
        match self.cell_size {
            Some(size) if rows.max(cols).saturating_mul(size) > LONGEST_SIDE => {
                refuse!("--cell-size {size} would draw {rows} x {cols} cells on more than {LONGEST_SIDE} pixels a side"; help: "lower it, or leave it out")
            }
            _ => Ok(()),
        }
    }
}

/// A picture is made of square dots, each of which stands for a square of cells.
pub struct Canvas {
    cells_a_dot: usize,
    pixels_a_dot: usize,
    /// In cells.
    margin: usize,
    pub width: usize,
    pub height: usize,
    pub colors: Vec<Color>,
}

pub enum Pixels {
    States(Vec<u8>),
    Rgb(Vec<u8>),
}

impl Canvas {
    /// For a view of this size, with at most `population` live cells in it.
    pub fn new(rule: &Rule, view: Rect, population: u64, options: PictureOptions) -> Result<Canvas> {
        options.check(view.rows, view.cols)?;
        let side = view.rows.max(view.cols);
        let shrink = side.div_ceil(LONGEST_USUAL_SIDE);
        let is_sparse = u128::from(population) * SPARSE < view.area() / (shrink as u128).pow(2).max(1)
            || u128::from(population) * SPARSE < side as u128;
        let (cells_a_dot, pixels_a_dot, margin) = match options.cell_size {
            Some(size) => (1, size, 0),
            None if shrink == 1 => (1, (COMFORTABLE_SIDE / side).clamp(1, LARGEST_CELL), 0),
            None if is_sparse => {
                (side.div_ceil(DOTS_A_SIDE), DOT_SIZE, MARGIN_DOTS * side.div_ceil(DOTS_A_SIDE))
            }
            None => (shrink, 1, 0),
        };
        let pixels = |cells: usize| (cells + 2 * margin).div_ceil(cells_a_dot) * pixels_a_dot;
        let (width, height) = (pixels(view.cols), pixels(view.rows));
        Ok(Canvas { cells_a_dot, pixels_a_dot, margin, width, height, colors: palette::colors(rule) })
    }

    /// `view` has the size that the canvas was made for.
    pub fn draw(&self, cells: &impl Drawable, view: Rect) -> Result<Pixels> {
        if self.cells_a_dot == 1 {
            return Ok(Pixels::States(self.enlarged(&cells.dense(view)?.cells)));
        }
        let dots = shades(cells, view.grown(self.margin), self.cells_a_dot, &self.colors);
        let dots: Vec<Color> = dots.into_iter().map(|shade| shade.unwrap_or(self.colors[0])).collect();
        Ok(Pixels::Rgb(self.enlarged(&dots).into_flattened()))
    }

    fn enlarged<T: Copy>(&self, dots: &[T]) -> Vec<T> {
        let mut pixels = Vec::with_capacity(self.width * self.height);
        for row in dots.chunks(self.width / self.pixels_a_dot) {
            let start = pixels.len();
            pixels.extend(row.iter().flat_map(|&dot| std::iter::repeat_n(dot, self.pixels_a_dot)));
            (1..self.pixels_a_dot).for_each(|_| pixels.extend_from_within(start..start + self.width));
        }
        pixels
    }
}
