//! A dense grid in bit planes, into which rectangles of the plane are copied one below another.
//!
//! A row of a tile is one 64-bit word, and so is each piece of a row here. But a rectangle can start anywhere,
//! so the two seldom line up, and a tile's row straddles two of the grid's words:
//!
//! ```text
//! tiles      |    tile    |    tile    |    tile    |
//! the grid        |  word 0    |  word 1    |
//! ```

use sim_model::grid::tile::{self, SIDE, TileAt};
use sim_model::grid::{Point, Rect};

/// Bit planes in memory that someone else owns.
pub struct BitGrid<'a> {
    /// They are stored by column of words, then by plane, then by row. So a column is laid out as a tile is.
    pub words: &'a mut [u64],
    pub rows: usize,
    /// How many bit planes it has.
    pub depth: usize,
}

/// Where a rectangle of the plane lies in a [`BitGrid`]: its `corner` is the first cell of the grid's `row`.
#[derive(Clone, Copy)]
pub struct PlaceInGrid {
    pub corner: Point,
    pub row: usize,
}

/// The cells that one tile shares with a [`BitGrid`].
#[derive(Clone, Copy)]
pub struct Overlap {
    pub tile: TileAt,
    /// The first shared row, counted in the tile.
    pub first_row: usize,
    pub rows: usize,
    /// It has a bit set for each of the tile's columns that is shared.
    pub columns: u64,
    /// The first shared row, counted in the grid.
    grid_row: usize,
    /// The grid's column of words in which the tile's first cell lies. It is -1 if that is west of the grid.
    west_word: isize,
    /// The bit of that word at which the tile starts.
    shift: u32,
}

impl PlaceInGrid {
    /// Calls `visit` for each tile that holds some of `cells`. Their top-left one shows at `shown`, which
    /// differs from its real place only on a tube.
    #[inline]
    pub fn for_each_overlap(self, cells: Rect, shown: Point, mut visit: impl FnMut(Overlap)) {
        // Adding these to the coordinates of a real cell gives its column and its row in the rectangle.
        let to_col = shown.x - cells.origin.x - self.corner.x;
        let to_row = shown.y - cells.origin.y - self.corner.y;
        for tile in TileAt::covering(cells) {
            let shared = cells.intersection(tile.rect());
            let (_, first_row, first_col) = TileAt::locate(shared.origin);
            let tile_col = tile.origin().x + to_col;
            visit(Overlap {
                tile,
                first_row,
                rows: shared.rows,
                columns: tile::mask(first_col, shared.cols),
                grid_row: self.row + (shared.origin.y + to_row) as usize,
                west_word: tile_col.div_euclid(SIDE as i64) as isize,
                shift: tile_col.rem_euclid(SIDE as i64) as u32,
            });
        }
    }
}

impl Overlap {
    fn touches_west_word(self) -> bool {
        self.columns << self.shift != 0
    }

    fn touches_east_word(self) -> bool {
        self.columns.leading_zeros() < self.shift
    }
}

impl BitGrid<'_> {
    /// How many words a row of one plane has.
    pub fn width_in_words(&self) -> usize {
        self.words.len() / (self.rows * self.depth)
    }

    /// Each column of words with all its planes, from west to east.
    pub fn word_columns(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_mut(self.depth * self.rows)
    }

    /// Exchanges the states of a two-state rule.
    pub fn invert(&mut self) {
        for word in self.words.iter_mut() {
            *word = !*word;
        }
    }

    /// The indexes of the overlap's rows, in one `plane` of one column of words.
    fn indexes(&self, overlap: Overlap, word_column: isize, plane: usize) -> std::ops::Range<usize> {
        let start = (word_column as usize * self.depth + plane) * self.rows + overlap.grid_row;
        start..start + overlap.rows
    }

    /// Sets the bits of one `plane` that are set in `tile_rows`, which are the overlap's rows of the tile.
    #[inline]
    pub fn put(&mut self, overlap: Overlap, plane: usize, tile_rows: &[u64]) {
        if overlap.touches_west_word() {
            let indexes = self.indexes(overlap, overlap.west_word, plane);
            for (word, row) in self.words[indexes].iter_mut().zip(tile_rows) {
                *word |= (row & overlap.columns) << overlap.shift;
            }
        }
        if overlap.touches_east_word() {
            let indexes = self.indexes(overlap, overlap.west_word + 1, plane);
            for (word, row) in self.words[indexes].iter_mut().zip(tile_rows) {
                *word |= (row & overlap.columns) >> (u64::BITS - overlap.shift);
            }
        }
    }

    /// The overlap's rows of one `plane`, shifted to line up with the tile. Only the overlap's columns mean
    /// anything.
    #[inline]
    pub fn get(&self, overlap: Overlap, plane: usize) -> impl Iterator<Item = u64> {
        // A word that the overlap doesn't touch may lie off the grid. The other word then stands in for it.
        let west_word = if overlap.touches_west_word() { overlap.west_word } else { overlap.west_word + 1 };
        let east_word = if overlap.touches_east_word() { overlap.west_word + 1 } else { overlap.west_word };
        let west = &self.words[self.indexes(overlap, west_word, plane)];
        let east = &self.words[self.indexes(overlap, east_word, plane)];
        // The east word is shifted in two steps, because one shift by all 64 bits would overflow.
        let shift = overlap.shift;
        west.iter()
            .zip(east)
            .map(move |(west, east)| (west >> shift) | ((east << 1) << (u64::BITS - 1 - shift)))
    }
}
