//! The size of a tile. With its halo, a row of it is a whole number of 64-bit words. For a rule of radius 1:
//!
//! ```text
//! bit    0     6                                                   58    64
//!        | halo |                  the tile's 52 cells              | halo |
//! ```
//!
//! The halo's bits are stored as zeros. A neighbour's cells fill them by one shift, when the tile is about to be stepped.

use std::ops::Range;

use sim_model::grid::tile::{self, SIDE as WORD_BITS, TileAt};
use sim_model::grid::{Point, Rect};
use sim_model::transition::Transition;

/// What all tiles of a pattern have in common.
#[derive(Clone, Copy)]
pub struct TileShape {
    /// How many rows and columns of its own a tile has.
    pub side: usize,
    /// How many columns the halo has on each side.
    pub halo: usize,
    pub width_in_words: usize,
    /// How many bit planes it has.
    pub depth: usize,
    /// The most generations for which the halo is wide enough.
    pub longest_batch: u64,
}

impl TileShape {
    pub fn new(transition: &Transition, depth: usize) -> TileShape {
        /// A tile of a wide range has this many times the columns of its halo.
        const HALOS_A_SIDE: usize = 6;
        // A short batch needs only a narrow halo, and a long one copies the cells less often. Whatever has a period
        // that divides the batch ends it unchanged, and so sleeps. In Life, nearly all debris has period 1, 2 or 3.
        let radius = transition.radius();
        // A table of many states is stepped so slowly that the copying doesn't matter.
        let is_slow = matches!(transition, Transition::Arrangement(_) | Transition::Cases(_))
            && transition.states() >= 8;
        let longest_batch = match radius {
            1 if is_slow => 2,
            1 => 6,
            2 => 4,
            3..=6 | 9..=16 => 2,
            _ => 1,
        };
        let mut halo = longest_batch * radius;
        let mut width_in_words = 1;
        if radius > sim_kernel::LARGEST_CIRCUIT_RADIUS {
            // The side is then a whole number of words, so that a neighbour's words need no shift.
            halo = halo.next_multiple_of(WORD_BITS / 2);
            width_in_words = (HALOS_A_SIDE + 2) * halo / WORD_BITS;
        }
        let side = width_in_words * WORD_BITS - 2 * halo;
        TileShape { side, halo, width_in_words, depth, longest_batch: longest_batch as u64 }
    }

    /// Calls `work` with this shape. Both calls do the same, but in the first the compiler knows that a row is a single
    /// word, and leaves out the loops over columns and planes.
    #[inline(always)]
    pub fn specialised<T>(self, work: impl FnOnce(TileShape) -> T) -> T {
        if self.width_in_words == 1 && self.depth == 1 {
            work(TileShape { width_in_words: 1, depth: 1, side: self.side % WORD_BITS, ..self })
        } else {
            work(self)
        }
    }

    /// How many words one column of words has, with all its planes.
    #[inline]
    pub fn column_len(self) -> usize {
        self.depth * self.side
    }

    /// How many words a tile has.
    #[inline]
    pub fn len(self) -> usize {
        self.width_in_words * self.column_len()
    }

    /// Where one `column` of words of the tile with this `id` lies among those of all tiles.
    #[inline(always)]
    pub fn indexes(self, id: usize, column: usize) -> Range<usize> {
        let start = (id * self.width_in_words + column) * self.column_len();
        start..start + self.column_len()
    }

    /// The cells of the tile at this place.
    #[inline]
    pub fn rect(self, at: TileAt) -> Rect {
        let side = self.side as i64;
        Rect { origin: Point { x: at.x * side, y: at.y * side }, rows: self.side, cols: self.side }
    }

    /// The cells that one `column` of that tile's words stands for, which may include some of the halo.
    #[inline]
    pub fn column_rect(self, at: TileAt, column: usize) -> Rect {
        let origin = self.rect(at).origin.moved((column * WORD_BITS) as i64 - self.halo as i64, 0);
        Rect { origin, rows: self.side, cols: WORD_BITS }
    }

    /// The places of the tiles that share cells with `rect`, which must not be empty.
    pub fn covering(self, rect: Rect) -> impl Iterator<Item = TileAt> {
        let side = self.side as i64;
        let columns = rect.origin.x.div_euclid(side)..=(rect.end().x - 1).div_euclid(side);
        let rows = rect.origin.y.div_euclid(side)..=(rect.end().y - 1).div_euclid(side);
        rows.flat_map(move |y| columns.clone().map(move |x| TileAt { y, x }))
    }
}

/// The bits of a `column` of words that stand for columns of `rect`.
#[inline]
pub fn columns_within(column: Rect, rect: Rect) -> u64 {
    let first = rect.origin.x.max(column.origin.x);
    let end = rect.end().x.min(column.end().x);
    if first >= end { 0 } else { tile::mask((first - column.origin.x) as usize, (end - first) as usize) }
}
