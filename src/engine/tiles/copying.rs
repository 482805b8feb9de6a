//! Copies cells into the tiles and out of them, and measures them. None of this is needed to step the plane.

use sim_model::Result;
use sim_model::grid::tile::{self, SIDE};
use sim_model::grid::{Grid, Rect, Sparse};

use super::shape::{TileShape, columns_within};
use super::tile_map::{TileId, TileMap};

impl TileMap {
    /// The tiles of this `shape` that hold `pattern`.
    pub fn of_pattern(shape: TileShape, pattern: &Sparse) -> Result<TileMap> {
        let mut map = TileMap::new(shape);
        for (source_at, source) in pattern.tiles() {
            let source_words = source.planes().as_flattened();
            for at in shape.covering(tile::live_part(source_words, source_at.origin(), SIDE)) {
                let id = map.find_or_add(at)?;
                for column in 0..shape.width_in_words {
                    let rect = shape.column_rect(at, column);
                    if rect.intersection(source_at.rect()).is_empty() {
                        continue;
                    }
                    let words = map.column_mut(id, column);
                    tile::add_shifted(source_words, source_at.rect(), words, rect);
                    let own_cells = columns_within(rect, shape.rect(at));
                    words.iter_mut().for_each(|word| *word &= own_cells);
                }
            }
        }
        Ok(map)
    }

    /// Each column of words of tile `id`, with the cells that it stands for.
    fn columns(&self, id: TileId) -> impl Iterator<Item = (Rect, &[u64])> {
        let at = self.tile(id).at;
        (0..self.shape.width_in_words)
            .map(move |column| (self.shape.column_rect(at, column), self.column(id, column)))
    }

    pub fn to_sparse(&self) -> Result<Sparse> {
        let mut pattern = Sparse::new();
        for (rect, words) in self.ids().flat_map(|id| self.columns(id)) {
            pattern.add_words(rect.origin, rect.rows, words)?;
        }
        Ok(pattern)
    }

    /// Adds the cells of `rect`, which is one word wide, to `words`. Those have a word for each row, plane after plane.
    pub fn add_to_words(&self, rect: Rect, words: &mut [u64]) {
        for id in self.shape.covering(rect).filter_map(|at| self.find(at)) {
            for (column_rect, column) in self.columns(id) {
                tile::add_shifted(column, column_rect, words, rect);
            }
        }
    }

    /// Copies a rectangle of the plane into a dense grid.
    pub fn window(&self, window: Rect) -> Result<Grid> {
        let mut grid = Grid::new(window.rows, window.cols)?.placed_at(window.origin);
        if window.is_empty() {
            return Ok(grid);
        }
        // We go through the window's tiles or through the pattern's, whichever are fewer.
        let tiles_in_window = (window.rows / self.shape.side + 1) * (window.cols / self.shape.side + 1);
        let ids: Vec<TileId> = if tiles_in_window < self.len() {
            self.shape.covering(window).filter_map(|at| self.find(at)).collect()
        } else {
            self.ids().collect()
        };
        for (rect, words) in ids.into_iter().flat_map(|id| self.columns(id)) {
            grid.add_words(rect, words);
        }
        Ok(grid)
    }

    /// The smallest rectangle around the live cells of tile `id`.
    pub fn live_part(&self, id: TileId) -> Rect {
        let parts = self.columns(id).map(|(rect, words)| tile::live_part(words, rect.origin, rect.rows));
        parts.fold(Rect::default(), Rect::union)
    }

    /// The live cells' bounding box. That is 0 x 0 at the origin if there are none.
    pub fn bounds(&self) -> Rect {
        self.ids().map(|id| self.live_part(id)).fold(Rect::default(), Rect::union)
    }

    /// A box around all tiles. It is much quicker to find than the bounds.
    pub fn outline(&self) -> Rect {
        self.ids().map(|id| self.shape.rect(self.tile(id).at)).fold(Rect::default(), Rect::union)
    }

    /// How many cells are in each of a rule's `states`. The endless dead cells count as 0.
    pub fn populations(&self, states: usize) -> Vec<u64> {
        let mut populations = vec![0; states];
        for (rect, words) in self.ids().flat_map(|id| self.columns(id)) {
            tile::count(words, rect.rows, 0..rect.rows, |state, cells| {
                populations[usize::from(state)] += cells
            });
        }
        populations
    }
}
