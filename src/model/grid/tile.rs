//! A square of 64 x 64 cells, stored as bit planes.

use std::ops::Range;

use super::dense::Point;
use super::rect::Rect;

/// A tile's side, which is the width of a word.
pub const SIDE: usize = 64;

/// One bit of each cell's state: a word a row, with the westernmost cell in the lowest bit.
pub type BitPlane = [u64; SIDE];

/// Plane `n` holds bit `n` of the states. The last plane is never blank, so equal cells make equal tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    planes: Box<[BitPlane]>,
}

/// A tile's place, counted in tiles. Places sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileAt {
    pub y: i64,
    pub x: i64,
}

impl TileAt {
    /// The tile that holds `cell`, and the cell's row and column in it.
    pub fn locate(cell: Point) -> (TileAt, usize, usize) {
        let at = TileAt { y: cell.y >> SIDE.ilog2(), x: cell.x >> SIDE.ilog2() };
        (at, cell.y as usize % SIDE, cell.x as usize % SIDE)
    }

    /// The tiles that share cells with `rect`, which isn't empty, in reading order.
    pub fn covering(rect: Rect) -> impl Iterator<Item = TileAt> {
        let (first, last) = (TileAt::locate(rect.origin).0, TileAt::locate(rect.end().moved(-1, -1)).0);
        (first.y..last.y + 1).flat_map(move |y| (first.x..last.x + 1).map(move |x| TileAt { y, x }))
    }

    /// Its top-left cell.
    pub fn origin(self) -> Point {
        Point { x: self.x * SIDE as i64, y: self.y * SIDE as i64 }
    }

    pub fn rect(self) -> Rect {
        Rect { origin: self.origin(), rows: SIDE, cols: SIDE }
    }

    /// The rectangle around some of its rows and columns, given as a bit for each.
    pub fn part(self, (rows, cols): (u64, u64)) -> Rect {
        let origin = self.origin().moved(cols.trailing_zeros().into(), rows.trailing_zeros().into());
        let end = self.rect().end().moved(-i64::from(cols.leading_zeros()), -i64::from(rows.leading_zeros()));
        Rect::between(origin, end)
    }
}

/// How many bit planes `state` needs.
pub fn planes_for(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// A word with `len` bits set from bit `first` on. `len` is from 1 to 64.
pub fn mask(first: usize, len: usize) -> u64 {
    (u64::MAX >> (SIDE - len)) << first
}

impl Tile {
    pub fn planes(&self) -> &[BitPlane] {
        &self.planes
    }

    pub fn is_empty(&self) -> bool {
        self.planes.is_empty()
    }

    /// Lets `change` work on at least `depth` planes.
    pub fn edit<T>(&mut self, depth: usize, change: impl FnOnce(&mut [BitPlane]) -> T) -> T {
        if self.planes.len() < depth {
            self.resize(depth);
        }
        let result = change(&mut self.planes);
        let used = self.planes.iter().rposition(|plane| plane.iter().any(|&row| row != 0));
        self.resize(used.map_or(0, |last| last + 1));
        result
    }

    fn resize(&mut self, depth: usize) {
        if depth != self.planes.len() {
            let mut planes = std::mem::take(&mut self.planes).into_vec();
            planes.reserve_exact(depth.saturating_sub(planes.len()));
            planes.resize(depth, [0; SIDE]);
            self.planes = planes.into();
        }
    }

    /// Puts the cells of `row` that `columns` marks into `state`.
    pub fn set(&mut self, row: usize, columns: u64, state: u8) {
        let paint = |planes: &mut [BitPlane]| {
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane[row] = if state >> bit & 1 == 1 { plane[row] | columns } else { plane[row] & !columns };
            }
        };
        match planes_for(state) {
            // The last plane gains bits, so it can't turn blank.
            depth if depth == self.planes.len() => paint(&mut self.planes),
            depth => self.edit(depth, paint),
        }
    }

    /// The rows, and the columns, that hold live cells: a bit for each.
    pub fn occupied(&self) -> (u64, u64) {
        let (mut rows, mut cols) = (0, 0);
        for plane in &self.planes {
            rows |= plane.iter().rev().fold(0, |rows, &row| rows << 1 | u64::from(row != 0));
            cols |= plane.iter().fold(0, |cols, row| cols | row);
        }
        (rows, cols)
    }
}

pub fn state(planes: &[BitPlane], row: usize, col: usize) -> u8 {
    planes.iter().rev().fold(0, |state, plane| state << 1 | (plane[row] >> col & 1) as u8)
}

/// The cells of `row` that aren't dead.
pub fn live(planes: &[BitPlane], row: usize) -> u64 {
    planes.iter().fold(0, |live, plane| live | plane[row])
}

/// The cells of `row` that are in `state`, which needs no more planes than these.
pub fn in_state(planes: &[BitPlane], row: usize, state: u8) -> u64 {
    let agreeing =
        |(bit, plane): (usize, &BitPlane)| plane[row] ^ u64::from(state >> bit & 1).wrapping_sub(1);
    planes.iter().enumerate().map(agreeing).fold(u64::MAX, |all, these| all & these)
}

/// Tells `counted` numbers of cells with their state, which together are all the live ones in `rows`.
pub fn count(planes: &[BitPlane], rows: Range<usize>, mut counted: impl FnMut(u8, u64)) {
    if let [plane] = planes {
        return counted(1, plane[rows].iter().map(|row| u64::from(row.count_ones())).sum());
    }
    for row in rows {
        let mut left = live(planes, row);
        while left != 0 {
            let state = state(planes, row, left.trailing_zeros() as usize);
            let alike = in_state(planes, row, state);
            counted(state, alike.count_ones().into());
            left &= !alike;
        }
    }
}

/// The lowest bit of eight bytes.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Bit `bit` of each of 64 states.
pub fn pack(states: &[u8; SIDE], bit: usize) -> u64 {
    // The product gathers the eight bytes' low bits in its top byte.
    let gather = |eight: [u8; 8]| {
        (u64::from_le_bytes(eight) >> bit & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    states.as_chunks().0.iter().rev().fold(0, |word, &eight| word << 8 | gather(eight))
}

/// Sets bit `bit` in those of 64 states that `word` marks.
pub fn unpack(word: u64, bit: usize, states: &mut [u8; SIDE]) {
    for (eight, byte) in states.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
        // Each byte keeps one bit of a copy, and the sum carries that bit to the byte's top.
        let apart = (u64::from(byte) * LOW_BITS) & 0x8040_2010_0804_0201;
        let spread = (apart + 0x7f * LOW_BITS) >> 7 & LOW_BITS;
        *eight = (u64::from_le_bytes(*eight) | spread << bit).to_le_bytes();
    }
}
