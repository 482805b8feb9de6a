//! Rectangles of the plane, copied one below another into a dense grid of bits.

use sim_model::grid::tile::{self, SIDE, TileAt};
use sim_model::grid::{Point, Rect};

/// Bit planes, stored a column of words after another, as a tile is one such column.
pub struct Atlas<'a> {
    /// By column, then plane, then row.
    pub words: &'a mut [u64],
    pub rows: usize,
    pub depth: usize,
}

/// Where a rectangle of the plane lies in an atlas.
#[derive(Clone, Copy)]
pub struct Placement {
    /// The place that shows in the atlas's first column, at `row`.
    pub corner: Point,
    pub row: usize,
}

/// The cells that one tile shares with an atlas.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub tile: TileAt,
    /// The first of `rows` rows, in the tile.
    pub row: usize,
    pub rows: usize,
    /// A bit for each of the tile's columns.
    pub columns: u64,
    atlas_row: usize,
    /// The atlas's column of cells that the tile's first would be. It may lie west of the atlas.
    atlas_col: isize,
}

impl Placement {
    /// Tells `visit` of each tile's part in `cells`, whose top-left one shows at `shown`.
    #[inline]
    pub fn each_overlap(self, cells: Rect, shown: Point, mut visit: impl FnMut(Overlap)) {
        let (east, south) =
            (shown.x - cells.origin.x - self.corner.x, shown.y - cells.origin.y - self.corner.y);
        TileAt::covering(cells).for_each(|tile| {
            let shared = cells.intersection(tile.rect());
            let (_, row, col) = TileAt::locate(shared.origin);
            visit(Overlap {
                tile,
                row,
                rows: shared.rows,
                columns: tile::mask(col, shared.cols),
                atlas_row: self.row + (shared.origin.y + south) as usize,
                atlas_col: (tile.origin().x + east) as isize,
            });
        });
    }
}

impl Overlap {
    /// A tile's row straddles two of the atlas's words. This is the first one's column, and the bit there.
    fn straddle(self) -> (isize, u32) {
        (self.atlas_col >> SIDE.ilog2(), (self.atlas_col as usize % SIDE) as u32)
    }
}

impl Atlas<'_> {
    /// The words in a row.
    pub fn width(&self) -> usize {
        self.words.len() / (self.rows * self.depth)
    }

    /// All planes of each column of words, from west to east.
    pub fn columns(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_mut(self.depth * self.rows)
    }

    /// Exchanges the states of a two-state rule.
    pub fn invert_if(&mut self, inverts: bool) {
        if inverts {
            self.words.iter_mut().for_each(|word| *word = !*word);
        }
    }

    fn start(&self, column: isize, plane: usize, overlap: Overlap) -> usize {
        (column as usize * self.depth + plane) * self.rows + overlap.atlas_row
    }

    /// Adds the overlap's cells of one plane, of which `rows` are the overlap's rows.
    #[inline]
    pub fn put(&mut self, overlap: Overlap, plane: usize, rows: &[u64]) {
        let ((column, bit), columns) = (overlap.straddle(), overlap.columns);
        if columns << bit != 0 {
            let start = self.start(column, plane, overlap);
            let west = self.words[start..][..rows.len()].iter_mut();
            west.zip(rows).for_each(|(word, row)| *word |= (row & columns) << bit);
        }
        if columns.leading_zeros() < bit {
            let start = self.start(column + 1, plane, overlap);
            let east = self.words[start..][..rows.len()].iter_mut();
            east.zip(rows).for_each(|(word, row)| *word |= (row & columns) >> (u64::BITS - bit));
        }
    }

    /// The overlap's rows of one plane, in line with the tile's. Only the overlap's columns mean anything.
    #[inline]
    pub fn get(&self, overlap: Overlap, plane: usize) -> impl Iterator<Item = u64> {
        let ((column, bit), columns) = (overlap.straddle(), overlap.columns);
        // A word that holds none of the cells may lie off the atlas. The other one stands in for it.
        let columns =
            [column + isize::from(columns << bit == 0), column + isize::from(columns.leading_zeros() < bit)];
        let [west, east] =
            columns.map(|column| &self.words[self.start(column, plane, overlap)..][..overlap.rows]);
        west.iter().zip(east).map(move |(west, east)| west >> bit | (east << 1) << (u64::BITS - 1 - bit))
    }
}
