//! The loop that every kernel shares: down a column of vectors, then on to the next column.
//!
//! Going down, each row is read and added up sideways once, and then serves from registers as the
//! row below, the row itself and the row above.

use std::ops::Range;

use crate::layout::Layout;
use crate::prefetch::Prefetch;
use crate::vector::Lanes;

/// The most rows that a window has before its last.
pub const LEAD_ROWS: usize = 4;

/// Rows that lie one after another in memory, on their way from one generation to the next. All
/// pointers are to the starts of rows.
///
/// The inner loop finds rows by the layout's stride: fetching each from a list halves its speed.
#[derive(Clone, Copy)]
pub struct Run {
    /// The first row's window but for its last row, wherever those rows are. Spare places are unused.
    pub lead: [*mut u8; LEAD_ROWS],
    /// The last row of that window, and the first of `rows` rows to read.
    pub from: *mut u8,
    /// The first of `rows` rows to write.
    pub to: *mut u8,
    pub rows: usize,
    /// How many bytes its tiles lie to the left of the first run's: whole lines.
    pub lag: usize,
    /// How many generations the rows that it writes are past the start of the sweep.
    pub ahead: usize,
}

/// Runs that are stepped a tile at a time: the first tile of each in order, then the second.
pub struct Block<'a> {
    pub layout: &'a Layout,
    pub runs: &'a [Run],
    /// Whole lines.
    pub tile_bytes: usize,
    /// Where the first tile starts, which is on a line, and where no more do, for a run without lag.
    pub lefts: Range<usize>,
    /// The memory that will be wanted after this block.
    pub upcoming: Range<*const u8>,
}

/// The `len` places from `start`, moved back by `lag` and cut to `0..end`.
#[inline(always)]
pub fn lagging(start: usize, len: usize, lag: usize, end: usize) -> Range<usize> {
    start.saturating_sub(lag).min(end)..(start + len).saturating_sub(lag).min(end)
}

/// A rule's arithmetic on a window that is `HEIGHT` rows high.
pub trait Stencil<L: Lanes, const HEIGHT: usize> {
    /// What is worth keeping of one row.
    type Row: Copy;
    /// How many columns there are registers enough to walk down at once: 1, 2 or 4.
    const ABREAST: usize = 1;

    /// # Safety
    /// A vector at `at`, and a line on each side of it, must be readable.
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row;

    /// The next generation of the middle row.
    fn next(&self, lanes: L, rows: &[Self::Row; HEIGHT]) -> L::Vector;
}

/// Steps `block` by `stencil`.
///
/// # Safety
/// In every row to read, the layout's stepped bytes and a line on each side must be readable. In
/// every row to write, the stepped bytes must be writable, and apart from all that its run reads.
#[inline(always)]
pub unsafe fn walk<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(
    lanes: L,
    stencil: S,
    block: &Block,
) {
    let Block { layout, runs, tile_bytes, .. } = *block;
    let (mask, unmasked, stride) = (layout.mask(), layout.unmasked(), layout.size().stride());
    let lefts = block.lefts.clone().step_by(tile_bytes);
    let mut upcoming = Prefetch::new(block.upcoming.clone(), lefts.len() * runs.len());
    for left in lefts {
        for &run in runs {
            upcoming.fetch_some();
            let Range { start: mut x, end } = lagging(left, tile_bytes, run.lag, mask.len());
            while x < end {
                let clear_to = if x < unmasked.start { 0 } else { unmasked.end.min(end) };
                // SAFETY: the vectors lie within the stepped bytes, which the caller vouches for and
                // the mask covers.
                unsafe {
                    while S::ABREAST >= 4 && x + 4 * L::BYTES <= clear_to {
                        x += columns::<L, S, HEIGHT, 4>(lanes, &stencil, run, stride, x, None);
                    }
                    while S::ABREAST >= 2 && x + 2 * L::BYTES <= clear_to {
                        x += columns::<L, S, HEIGHT, 2>(lanes, &stencil, run, stride, x, None);
                    }
                    while x + L::BYTES <= clear_to {
                        x += columns::<L, S, HEIGHT, 1>(lanes, &stencil, run, stride, x, None);
                    }
                    if x < end {
                        let mask = lanes.load(mask.as_ptr().add(x));
                        x += columns::<L, S, HEIGHT, 1>(lanes, &stencil, run, stride, x, Some(mask));
                    }
                }
            }
        }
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
    run: Run,
    stride: usize,
    x: usize,
    mask: Option<L::Vector>,
) -> usize {
    // SAFETY: every read and write is at one of the vectors, in a row of the run.
    unsafe {
        let mut windows = [[stencil.read(lanes, run.lead[0].add(x)); HEIGHT]; WIDTH];
        for (column, window) in windows.iter_mut().enumerate() {
            for (row, start) in window[1..].iter_mut().zip(run.lead) {
                *row = stencil.read(lanes, start.add(x + column * L::BYTES));
            }
        }
        let (mut from, mut to) = (run.from.add(x), run.to.add(x));
        // Two rows a turn let the window move by renaming registers more than by copying them.
        for _ in 0..run.rows / 2 {
            descend(lanes, stencil, &mut windows, from, to, mask);
            descend(lanes, stencil, &mut windows, from.add(stride), to.add(stride), mask);
            (from, to) = (opaque(from.wrapping_add(2 * stride)), opaque(to.wrapping_add(2 * stride)));
        }
        if run.rows % 2 == 1 {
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

/// Hides from the compiler where `pointer` came from, at no cost. It would otherwise keep a pointer of its own
/// for each load and store of the inner loop, and advancing them all takes a twentieth of the time.
#[inline(always)]
fn opaque(pointer: *mut u8) -> *mut u8 {
    #[cfg(target_arch = "x86_64")]
    #[expect(clippy::pointers_in_nomem_asm_block)]
    // SAFETY: the assembly is only a comment.
    let pointer = unsafe {
        let same;
        std::arch::asm!("/* {} */", inout(reg) pointer => same, options(pure, nomem, nostack, preserves_flags));
        same
    };
    pointer
}
