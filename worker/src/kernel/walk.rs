//! The loop that every kernel shares: down a column of vectors, then on to the next column.
//!
//! Going down, each row is read and added up sideways once, and then serves from registers as the
//! row below, the row itself and the row above.

use std::ops::Range;

use super::vector::Lanes;
use crate::layout::Layout;

/// A rectangle of bytes to step by one generation.
pub struct Tile<'a> {
    /// The start of each row to read: those of `to`, and one radius more on each side.
    pub from: &'a [*mut u8],
    /// The start of each row to write.
    pub to: &'a [*mut u8],
    /// Whole lines, within the layout's stepped bytes.
    pub bytes: Range<usize>,
    pub layout: &'a Layout,
}

/// A rule's arithmetic on a window that is `HEIGHT` rows high.
pub trait Stencil<L: Lanes, const HEIGHT: usize> {
    /// What is worth keeping of one row.
    type Row: Copy;

    /// # Safety
    /// A vector at `at`, and `HEIGHT / 2` bytes on each side of it, must be readable.
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row;

    /// The next generation of the middle row.
    fn next(&self, lanes: L, rows: &[Self::Row; HEIGHT]) -> L::Vector;
}

/// Steps `tile` by `stencil`.
///
/// # Safety
/// In every row of `tile.from`, `tile.bytes` and two bytes on each side must be readable. In every
/// row of `tile.to`, `tile.bytes` must be writable, and apart from all that is read.
#[inline(always)]
pub unsafe fn walk<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(lanes: L, stencil: S, tile: &Tile) {
    let Layout { mask, unmasked, .. } = tile.layout;
    assert!(tile.from.len() == tile.to.len() + HEIGHT - 1 && tile.bytes.end <= mask.len());
    let (from, to, unmasked) = (tile.from, tile.to, unmasked.clone());
    for x in tile.bytes.clone().step_by(L::BYTES) {
        // SAFETY: a vector at `x` lies within `tile.bytes`, which the caller vouches for and the
        // mask covers.
        unsafe {
            if unmasked.start <= x && x + L::BYTES <= unmasked.end {
                column(lanes, &stencil, from, to, x, None);
            } else {
                column(lanes, &stencil, from, to, x, Some(lanes.load(mask.as_ptr().add(x))));
            }
        }
    }
}

/// # Safety
/// As for [`walk`], for the vector at `x`.
#[inline(always)]
unsafe fn column<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(
    lanes: L,
    stencil: &S,
    from: &[*mut u8],
    to: &[*mut u8],
    x: usize,
    mask: Option<L::Vector>,
) {
    /// Rows a turn of the loop, so that the window moves by renaming registers, not by copying.
    const UNROLL: usize = 4;
    let (first, rest) = from.split_at(HEIGHT - 1);
    // SAFETY: every read and write is at `x` in a row of the tile.
    unsafe {
        let mut window = [stencil.read(lanes, first[0].add(x)); HEIGHT];
        for y in 1..HEIGHT - 1 {
            window[y + 1] = stencil.read(lanes, first[y].add(x));
        }
        let ((sources, last_sources), (targets, last_targets)) =
            (rest.as_chunks::<UNROLL>(), to.as_chunks::<UNROLL>());
        for (source, target) in sources.iter().zip(targets) {
            descend(lanes, stencil, &mut window, source[0].add(x), target[0].add(x), mask);
            descend(lanes, stencil, &mut window, source[1].add(x), target[1].add(x), mask);
            descend(lanes, stencil, &mut window, source[2].add(x), target[2].add(x), mask);
            descend(lanes, stencil, &mut window, source[3].add(x), target[3].add(x), mask);
        }
        for (source, target) in last_sources.iter().zip(last_targets) {
            descend(lanes, stencil, &mut window, source.add(x), target.add(x), mask);
        }
    }
}

/// Takes the row at `source` into the window, and writes the new middle row's successor.
///
/// # Safety
/// `source` must suit [`Stencil::read`], and a vector at `target` must be writable.
#[inline(always)]
unsafe fn descend<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(
    lanes: L,
    stencil: &S,
    window: &mut [S::Row; HEIGHT],
    source: *const u8,
    target: *mut u8,
    mask: Option<L::Vector>,
) {
    for y in 1..HEIGHT {
        window[y - 1] = window[y];
    }
    // SAFETY: this is the caller's promise.
    window[HEIGHT - 1] = unsafe { stencil.read(lanes, source) };
    let mut next = stencil.next(lanes, window);
    if let Some(mask) = mask {
        next = lanes.and(next, mask);
    }
    // SAFETY: this is the caller's promise.
    unsafe { lanes.store(target, next) };
}
