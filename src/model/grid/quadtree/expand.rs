//! Takes cells out of a quadtree. A small tree may stand for more cells than any memory holds, so most of these take a part.

use super::{LEAF_LEVEL, LEAF_SIDE, Quadtree, Square};
use crate::grid::tile::{BitPlane, SIDE};
use crate::grid::{Grid, Rect, Sparse};
use crate::{Error, Result, memory};

impl Quadtree {
    /// Copies a rectangle of the plane into a dense grid.
    pub fn window(&self, window: Rect) -> Result<Grid> {
        let mut grid = Grid::new(window.rows, window.cols)?.placed_at(window.origin);
        let mut to_visit = self.top_squares().to_vec();
        while let Some(square) = to_visit.pop() {
            if !square.shows_in(window) {
                continue;
            }
            if square.level == LEAF_LEVEL {
                grid.add_words(square.rect(), self.nodes.planes(square.node).as_flattened());
            } else {
                to_visit.extend(self.split(square));
            }
        }
        Ok(grid)
    }

    /// All live cells, in tiles. Refuses a pattern that wouldn't fit in memory.
    pub fn to_sparse(&self) -> Result<Sparse> {
        // A tile has four leaves, and takes a little more than its planes. It may be nearly empty, so this is the least.
        let least_bytes = self.live_leaves() / 4 * (size_of::<BitPlane>() as u128 + 64);
        memory::check("expanding the pattern's quadtree", least_bytes, least_bytes)?;
        let mut pattern = Sparse::new();
        self.each_row_of_squares(&mut |squares| self.add_squares(squares, &mut pattern))?;
        Ok(pattern)
    }

    /// Calls `visit` with the live cells from top to bottom, up to 64 rows at a time.
    pub fn each_band<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&Sparse) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        self.each_row_of_squares(&mut |squares| {
            let mut band = Sparse::new();
            self.add_squares(squares, &mut band)?;
            visit(&band)
        })
    }

    /// Adds the cells of `squares`, each of which is four leaves, to `pattern`.
    fn add_squares(&self, squares: &[Square], pattern: &mut Sparse) -> Result<()> {
        let mut planes = vec![[0; SIDE]; self.nodes.depth()];
        for square in squares {
            self.join_leaves(square.node, &mut planes);
            pattern.add_words(square.origin, 2 * LEAF_SIDE, planes.as_flattened())?;
        }
        Ok(())
    }

    /// Calls `visit` with each row of live squares of four leaves, from top to bottom.
    fn each_row_of_squares<E: From<Error>>(
        &self,
        visit: &mut dyn FnMut(&[Square]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let [north_west, north_east, south_west, south_east] = self.top_squares();
        // The row on top of this stack is the northernmost that is left.
        let mut rows = vec![vec![south_west, south_east], vec![north_west, north_east]];
        while let Some(mut row) = rows.pop() {
            row.retain(|square| !square.node.is_empty());
            let Some(first) = row.first() else { continue };
            if first.level == LEAF_LEVEL + 1 {
                visit(&row)?;
                continue;
            }
            let bytes = 4 * size_of_val(&row[..]) as u128;
            memory::check("one row of the pattern", bytes, bytes)?;
            let mut north = Vec::with_capacity(2 * row.len());
            let mut south = Vec::with_capacity(2 * row.len());
            for square in row {
                let quarters = self.split(square);
                north.extend(&quarters[..2]);
                south.extend(&quarters[2..]);
            }
            rows.extend([south, north]);
        }
        Ok(())
    }
}
