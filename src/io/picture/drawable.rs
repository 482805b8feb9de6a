//! What a picture needs to know of cells, whether they are a dense grid or a quadtree.

use sim_model::grid::{Grid, Quadtree, Rect};
use sim_model::{Result, memory};

use super::shading::{ColorSum, RowShader};
use super::tree_shading::shades;
use crate::palette::Color;

/// Cells that can be drawn.
pub trait Drawable {
    /// The rectangle that a picture of all of them shows.
    fn extent(&self) -> Rect;

    /// How many of them are alive.
    fn live_cells(&self) -> u128;

    /// Copies the cells in `view` into a dense grid.
    fn dense(&self, view: Rect) -> Result<Grid>;

    /// The colour of each square of `side` by `side` cells in `view`, row after row.
    fn shaded(&self, view: Rect, side: usize, colors: &[Color]) -> Result<Vec<Color>>;
}

impl Drawable for Grid {
    fn extent(&self) -> Rect {
        self.rect()
    }

    fn live_cells(&self) -> u128 {
        // A count that fits in a byte lets one vector instruction take the most cells.
        let count = |part: &[u8]| part.iter().map(|&state| u8::from(state != 0)).sum::<u8>();
        self.cells.chunks(128).map(|part| u128::from(count(part))).sum()
    }

    fn dense(&self, view: Rect) -> Result<Grid> {
        self.window(view.origin, view.rows, view.cols)
    }

    fn shaded(&self, view: Rect, side: usize, colors: &[Color]) -> Result<Vec<Color>> {
        let mut shader = RowShader::new(view, side, colors);
        shader.add(self);
        Ok(shader.finish())
    }
}

impl Drawable for Quadtree {
    fn extent(&self) -> Rect {
        self.bounds()
    }

    fn live_cells(&self) -> u128 {
        self.population()
    }

    fn dense(&self, view: Rect) -> Result<Grid> {
        self.window(view)
    }

    fn shaded(&self, view: Rect, side: usize, colors: &[Color]) -> Result<Vec<Color>> {
        /// Up to this side, going through a square's dead cells costs less than keeping sums for all squares.
        const LARGEST_DENSE_SQUARE: usize = 4;
        if side > LARGEST_DENSE_SQUARE {
            let bytes = (view.rows.div_ceil(side) * view.cols.div_ceil(side) * size_of::<ColorSum>()) as u128;
            memory::check("shading the picture", bytes, bytes)?;
            let shades = shades(self, view, side, colors);
            return Ok(shades.into_iter().map(|shade| shade.unwrap_or(colors[0])).collect());
        }
        let mut shader = RowShader::new(view, side, colors);
        for piece in view.in_pieces() {
            shader.add(&self.window(piece)?);
        }
        Ok(shader.finish())
    }
}
