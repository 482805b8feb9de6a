//! The inner loop of the methods that keep a cell in a byte: down a column of vectors, and then on to the next.
//!
//! A *stencil* computes a cell's next state from the *window* of cells around it. On the way down, each row is
//! read and added up sideways only once. It then serves from registers as the row below, as the row itself,
//! and as the row above.

use super::block::{RowBlock, RowRun};
use crate::simd::Lanes;

/// A rule's arithmetic on a window that is `HEIGHT` rows high.
pub trait Stencil<L: Lanes, const HEIGHT: usize> {
    /// What is worth keeping of one row, such as the sums of three cells side by side.
    type Row: Copy;

    /// Reads one row of the window.
    ///
    /// # Safety
    /// A vector at `at`, and a cache line on each side of it, must be readable.
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row;

    /// Computes the next generation of the window's middle row.
    fn next(&self, lanes: L, rows: &[Self::Row; HEIGHT]) -> L::Vector;
}

/// Steps `block` by `stencil`.
///
/// # Safety
/// The block must be sound.
#[inline(always)]
pub unsafe fn walk<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(
    lanes: L,
    stencil: S,
    block: &RowBlock,
) {
    let mask = block.layout.mask();
    let size = block.layout.size();
    for (run, tile) in block.tiles() {
        for x in (tile.start..tile.end.min(size.used())).step_by(L::BYTES) {
            // SAFETY: the vector lies within the stepped bytes, which the caller vouches for and the mask covers.
            unsafe { walk_down(lanes, &stencil, run, size.stride(), x, lanes.load(mask.as_ptr().add(x))) };
        }
    }
}

/// Walks down the rows of `run` in the column of vectors at byte `x`. Only the bytes that `mask` picks may be alive.
///
/// # Safety
/// The run must be one of a sound block, and the vector must lie within the stepped bytes.
#[inline(always)]
unsafe fn walk_down<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(
    lanes: L,
    stencil: &S,
    run: &RowRun,
    stride: usize,
    x: usize,
    mask: L::Vector,
) {
    let RowRun { from, to, rows, .. } = *run;
    // SAFETY: every read and write is at that vector, in a row of the run.
    unsafe {
        // The window starts one row too high, with any row on top, as the first step moves it down.
        let mut window = [stencil.read(lanes, run.leading_rows[0].add(x)); HEIGHT];
        for (row, start) in window[2..].iter_mut().zip(&run.leading_rows[1..]) {
            *row = stencil.read(lanes, start.add(x));
        }
        for row in 0..rows {
            for y in 1..HEIGHT {
                window[y - 1] = window[y];
            }
            window[HEIGHT - 1] = stencil.read(lanes, from.add(row * stride + x));
            lanes.store(to.add(row * stride + x), lanes.and(stencil.next(lanes, &window), mask));
        }
    }
}
