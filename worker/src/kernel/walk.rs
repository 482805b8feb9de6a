//! The loop that every kernel shares: down a column of vectors, then on to the next column.
//!
//! Going down, each row is read and added up sideways once, and then serves from registers as the
//! row below, the row itself and the row above.

use std::ops::Range;

use super::vector::Lanes;
use crate::layout::Layout;

/// The most rows that a window has before its last.
pub const LEAD_ROWS: usize = 4;

/// A rectangle of bytes to step by one generation. All pointers are to the starts of rows.
///
/// The inner loop finds rows by the layout's stride: fetching each from a list halves its speed.
pub struct Tile<'a> {
    /// The first row's window but for its last row, wherever those rows are. Spare places are unused.
    pub lead: [*mut u8; LEAD_ROWS],
    /// The last row of that window, and the first of `rows` rows to read.
    pub from: *mut u8,
    /// The first of `rows` rows to write.
    pub to: *mut u8,
    pub rows: usize,
    /// Whole lines, within the layout's stepped bytes.
    pub bytes: Range<usize>,
    pub layout: &'a Layout,
}

/// A rule's arithmetic on a window that is `HEIGHT` rows high.
pub trait Stencil<L: Lanes, const HEIGHT: usize> {
    /// What is worth keeping of one row.
    type Row: Copy;
    /// Whether there are registers enough to walk down two columns at once.
    const ABREAST: bool = false;

    /// # Safety
    /// A vector at `at`, and `HEIGHT / 2` bytes on each side of it, must be readable.
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row;

    /// The next generation of the middle row.
    fn next(&self, lanes: L, rows: &[Self::Row; HEIGHT]) -> L::Vector;
}

/// Steps `tile` by `stencil`.
///
/// # Safety
/// In every row to read, `tile.bytes` and two bytes on each side must be readable. In every row to
/// write, `tile.bytes` must be writable, and apart from all that is read.
#[inline(always)]
pub unsafe fn walk<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(lanes: L, stencil: S, tile: &Tile) {
    let Layout { mask, unmasked, .. } = tile.layout;
    assert!(tile.bytes.end <= mask.len());
    let (tile, unmasked) = (Tile { bytes: tile.bytes.clone(), ..*tile }, unmasked.clone());
    let mut x = tile.bytes.start;
    while x < tile.bytes.end {
        let clear = if x < unmasked.start { 0 } else { unmasked.end.min(tile.bytes.end).saturating_sub(x) };
        // SAFETY: the vectors lie within `tile.bytes`, which the caller vouches for and the mask covers.
        x += unsafe {
            if S::ABREAST && clear >= 2 * L::BYTES {
                columns::<L, S, HEIGHT, 2>(lanes, &stencil, &tile, x, None)
            } else if clear >= L::BYTES {
                columns::<L, S, HEIGHT, 1>(lanes, &stencil, &tile, x, None)
            } else {
                columns::<L, S, HEIGHT, 1>(lanes, &stencil, &tile, x, Some(lanes.load(mask.as_ptr().add(x))))
            }
        };
    }
}

/// Walks down `WIDTH` vectors side by side, from `x`, and returns how many bytes wide that is.
///
/// # Safety
/// As for [`walk`], for those vectors.
#[inline(always)]
unsafe fn columns<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize, const WIDTH: usize>(
    lanes: L,
    stencil: &S,
    tile: &Tile,
    x: usize,
    mask: Option<L::Vector>,
) -> usize {
    let stride = tile.layout.size.stride;
    // SAFETY: every read and write is at one of the vectors, in a row of the tile.
    unsafe {
        let mut windows = [[stencil.read(lanes, tile.lead[0].add(x)); HEIGHT]; WIDTH];
        for (column, window) in windows.iter_mut().enumerate() {
            for (row, start) in window[1..].iter_mut().zip(tile.lead) {
                *row = stencil.read(lanes, start.add(x + column * L::BYTES));
            }
        }
        let (mut from, mut to) = (tile.from.add(x), tile.to.add(x));
        // Two rows a turn let the window move by renaming registers more than by copying them.
        for _ in 0..tile.rows / 2 {
            descend(lanes, stencil, &mut windows, from, to, mask);
            descend(lanes, stencil, &mut windows, from.add(stride), to.add(stride), mask);
            (from, to) = (from.wrapping_add(2 * stride), to.wrapping_add(2 * stride));
        }
        if tile.rows % 2 == 1 {
            descend(lanes, stencil, &mut windows, from, to, mask);
        }
    }
    WIDTH * L::BYTES
}

/// Takes the row at `from` into the windows, and writes the successor of their new middle row.
///
/// # Safety
/// `WIDTH` vectors at `from` must suit [`Stencil::read`], and as many at `to` must be writable.
#[inline(always)]
unsafe fn descend<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize, const WIDTH: usize>(
    lanes: L,
    stencil: &S,
    windows: &mut [[S::Row; HEIGHT]; WIDTH],
    from: *const u8,
    to: *mut u8,
    mask: Option<L::Vector>,
) {
    for (column, window) in windows.iter_mut().enumerate() {
        for y in 1..HEIGHT {
            window[y - 1] = window[y];
        }
        // SAFETY: this is the caller's promise.
        window[HEIGHT - 1] = unsafe { stencil.read(lanes, from.add(column * L::BYTES)) };
    }
    for (column, window) in windows.iter().enumerate() {
        let mut next = stencil.next(lanes, window);
        if let Some(mask) = mask {
            next = lanes.and(next, mask);
        }
        // SAFETY: this is the caller's promise.
        unsafe { lanes.store(to.add(column * L::BYTES), next) };
    }
}
