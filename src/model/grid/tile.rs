//! A *tile* is a square of 64 x 64 cells, stored as bit planes.
//!
//! *Bit plane* `n` holds bit `n` of every cell's state, with a 64-bit word for each row. So one operation on a
//! word works on a whole row, and a rule with two states needs only one plane:
//!
//! ```text
//! column     0 1 2 3 4 ...
//! state      0 1 2 3 1
//! plane 0    0 1 0 1 1        column 0 is the word's lowest bit
//! plane 1    0 0 1 1 0
//! ```

use std::ops::Range;

use super::geometry::{Point, Rect};

/// The side of a tile, which is the width of a word.
pub const SIDE: usize = 64;

/// One bit of each cell's state: a word for each row, with the westernmost cell in the lowest bit.
pub type BitPlane = [u64; SIDE];

/// A tile's place on the plane, counted in tiles. `y` comes first, so that places sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileAt {
    pub y: i64,
    pub x: i64,
}

impl TileAt {
    /// The tile that holds `cell`.
    #[inline]
    fn holding(cell: Point) -> TileAt {
        // Unlike a division, a shift rounds a negative coordinate down too.
        TileAt { y: cell.y >> SIDE.ilog2(), x: cell.x >> SIDE.ilog2() }
    }

    /// The tiles that share cells with `rect`, in reading order. `rect` must not be empty.
    #[inline]
    pub fn covering(rect: Rect) -> impl Iterator<Item = TileAt> {
        let first = TileAt::holding(rect.origin);
        let last = TileAt::holding(rect.end().moved(-1, -1));
        let tiles_in_row = move |y| (first.x..last.x + 1).map(move |x| TileAt { y, x });
        (first.y..last.y + 1).flat_map(tiles_in_row)
    }

    /// The tile's top-left cell.
    #[inline]
    pub fn origin(self) -> Point {
        Point { x: self.x * SIDE as i64, y: self.y * SIDE as i64 }
    }

    /// All of the tile's cells.
    #[inline]
    pub fn rect(self) -> Rect {
        Rect { origin: self.origin(), rows: SIDE, cols: SIDE }
    }
}

/// A cell's place, as a tile and a row and a column in that tile.
#[derive(Clone, Copy)]
pub struct CellInTile {
    pub at: TileAt,
    pub row: usize,
    pub col: usize,
}

impl CellInTile {
    #[inline]
    pub fn of(cell: Point) -> CellInTile {
        let row = cell.y.rem_euclid(SIDE as i64) as usize;
        let col = cell.x.rem_euclid(SIDE as i64) as usize;
        CellInTile { at: TileAt::holding(cell), row, col }
    }
}

/// The cells of one tile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The last plane is never blank, so equal cells make equal tiles. Their number is the tile's *depth*.
    planes: Box<[BitPlane]>,
}

impl Tile {
    #[inline]
    pub fn planes(&self) -> &[BitPlane] {
        &self.planes
    }

    /// Whether all of its cells are dead.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.planes.is_empty()
    }

    /// Lets `change` work on at least `depth` planes, and then drops the blank ones at the end.
    pub fn edit<T>(&mut self, depth: usize, change: impl FnOnce(&mut [BitPlane]) -> T) -> T {
        if self.planes.len() < depth {
            self.resize(depth);
        }
        let result = change(&mut self.planes);
        self.drop_blank_planes();
        result
    }

    #[inline]
    fn drop_blank_planes(&mut self) {
        let mut depth = self.planes.len();
        while depth > 0 && self.planes[depth - 1].iter().all(|&row| row == 0) {
            depth -= 1;
        }
        if depth < self.planes.len() {
            self.resize(depth);
        }
    }

    fn resize(&mut self, depth: usize) {
        let mut planes = std::mem::take(&mut self.planes).into_vec();
        // With no spare capacity, the vector becomes a box again without a copy.
        planes.reserve_exact(depth.saturating_sub(planes.len()));
        planes.resize(depth, [0; SIDE]);
        self.planes = planes.into_boxed_slice();
    }

    /// Puts the cells of `row` that have a bit in `columns` into `state`.
    #[inline(always)]
    pub fn set(&mut self, row: usize, columns: u64, state: u8) {
        let depth = planes_for(state);
        if depth == self.planes.len() {
            // The last plane only gains bits, so we needn't check whether it has turned blank.
            set_cells(&mut self.planes, row, columns, state);
        } else {
            self.edit(depth, |planes| set_cells(planes, row, columns, state));
        }
    }

    /// Adds the live cells among `states` to `row`. They need exactly `depth` planes.
    #[inline(always)]
    pub fn add(&mut self, row: usize, states: &[u8; SIDE], depth: usize) {
        if self.planes.len() < depth {
            self.resize(depth);
        }
        for (bit, plane) in self.planes[..depth].iter_mut().enumerate() {
            plane[row] |= pack(states, bit);
        }
    }
}

/// How many bit planes `state` needs: none for 0, one for 1, two for 2 and 3, and so on.
#[inline]
pub fn planes_for(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// A word with `len` bits set, from bit `first` on. `len` is from 1 to 64.
#[inline]
pub fn mask(first: usize, len: usize) -> u64 {
    (u64::MAX >> (SIDE - len)) << first
}

/// Does the work of [`Tile::set`], on planes that are enough for `state`.
#[inline]
fn set_cells(planes: &mut [BitPlane], row: usize, columns: u64, state: u8) {
    for (bit, plane) in planes.iter_mut().enumerate() {
        if (state >> bit) & 1 == 1 {
            plane[row] |= columns;
        } else {
            plane[row] &= !columns;
        }
    }
}

// A *column of words* is like a tile of any height: a word for each row, plane after plane.

/// Adds the cells of one column of words to another, where the two overlap. Each comes with its place on the plane.
#[inline]
pub fn add_shifted(from: &[u64], from_rect: Rect, to: &mut [u64], to_rect: Rect) {
    let shared = from_rect.intersection(to_rect);
    if shared.is_empty() {
        return;
    }
    let first_source_row = (shared.origin.y - from_rect.origin.y) as usize;
    let first_target_row = (shared.origin.y - to_rect.origin.y) as usize;
    let east = from_rect.origin.x - to_rect.origin.x;
    for (source, target) in from.chunks(from_rect.rows).zip(to.chunks_mut(to_rect.rows)) {
        let source = &source[first_source_row..first_source_row + shared.rows];
        for (target, word) in target[first_target_row..].iter_mut().zip(source) {
            *target |= (word << east.max(0)) >> (-east).max(0);
        }
    }
}

/// The smallest rectangle around the live cells in a column of `words`, which has so many `rows` from `corner` on.
#[inline]
pub fn live_part(words: &[u64], corner: Point, rows: usize) -> Rect {
    let live_cols = words.iter().fold(0, |cols, word| cols | word);
    if live_cols == 0 {
        return Rect::default();
    }
    let mut first_row = rows;
    let mut end_row = 0;
    for plane in words.chunks(rows) {
        if let Some(row) = plane[..first_row].iter().position(|&word| word != 0) {
            first_row = row;
        }
        if let Some(further) = plane[end_row..].iter().rposition(|&word| word != 0) {
            end_row += further + 1;
        }
    }
    let origin = corner.moved(live_cols.trailing_zeros().into(), first_row as i64);
    let end = corner.moved((u64::BITS - live_cols.leading_zeros()).into(), end_row as i64);
    Rect::between(origin, end)
}

/// Counts the live cells in some `rows` of a column of `words`, which is `height` rows high. It calls `add` with a state
/// and a number of cells, and may do so many times for one state.
#[inline]
pub fn count(words: &[u64], height: usize, rows: Range<usize>, mut add: impl FnMut(u8, u64)) {
    if words.len() == height {
        let cells = words[rows].iter().map(|word| u64::from(word.count_ones())).sum();
        if cells > 0 {
            add(1, cells);
        }
        return;
    }
    for row in rows {
        let planes_of_row = || words[row..].iter().step_by(height).enumerate();
        // We take the state of the first uncounted cell, and count all cells of that state at once.
        let mut uncounted = planes_of_row().fold(0, |live, (_, word)| live | word);
        while uncounted != 0 {
            let col = uncounted.trailing_zeros();
            let mut state = 0;
            let mut matching = u64::MAX;
            for (bit, &word) in planes_of_row() {
                let is_set = (word >> col) & 1 == 1;
                state |= u8::from(is_set) << bit;
                matching &= if is_set { word } else { !word };
            }
            add(state, matching.count_ones().into());
            uncounted &= !matching;
        }
    }
}

/// The state of one cell, put together from its bit in each plane.
#[inline]
pub fn state(planes: &[BitPlane], row: usize, col: usize) -> u8 {
    let mut state = 0;
    for plane in planes.iter().rev() {
        let bit = (plane[row] >> col) & 1;
        state = (state << 1) | bit as u8;
    }
    state
}

/// A bit for each live cell of `row`.
#[inline]
pub fn live(planes: &[BitPlane], row: usize) -> u64 {
    let mut live = 0;
    for plane in planes {
        live |= plane[row];
    }
    live
}

/// A bit for each cell of `row` that is in `state`. The state must need no more planes than these.
#[inline]
pub fn in_state(planes: &[BitPlane], row: usize, state: u8) -> u64 {
    let mut matching = u64::MAX;
    for (bit, plane) in planes.iter().enumerate() {
        // Where the state has a 0, the cells must have a 0 too, so that plane is inverted.
        let inversion = if (state >> bit) & 1 == 1 { 0 } else { u64::MAX };
        matching &= plane[row] ^ inversion;
    }
    matching
}

// The two conversions below treat a word as eight bytes, and so work on eight cells at once.

/// The lowest bit of each of eight bytes.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Makes a row of bit plane number `bit` from a row of states.
#[inline]
pub fn pack(states: &[u8; SIDE], bit: usize) -> u64 {
    /// Multiplying by this adds up eight shifted copies, which puts the low bit of byte `n` at bit `56 + n`.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (groups_of_eight, _) = states.as_chunks::<8>();
    let mut word = 0;
    for &group in groups_of_eight.iter().rev() {
        let low_bits = (u64::from_le_bytes(group) >> bit) & LOW_BITS;
        let gathered = low_bits.wrapping_mul(GATHER) >> 56;
        word = (word << 8) | gathered;
    }
    word
}

/// For each byte, the word that has its bit `n` as the low bit of byte `n`.
static SPREAD_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < table.len() {
        table[byte] = (table[byte >> 1] << 8) | (byte as u64 & 1);
        byte += 1;
    }
    table
};

/// Adds `word`, a row of bit plane number `bit`, to up to 64 `states`. This undoes [`pack`].
#[inline]
pub fn unpack(mut word: u64, bit: usize, states: &mut [u8]) {
    let (groups_of_eight, rest) = states.as_chunks_mut::<8>();
    for group in groups_of_eight {
        let low_bits = SPREAD_BITS[usize::from(word as u8)];
        *group = (u64::from_le_bytes(*group) | (low_bits << bit)).to_le_bytes();
        word >>= 8;
    }
    for state in rest {
        *state |= (word as u8 & 1) << bit;
        word >>= 1;
    }
}
