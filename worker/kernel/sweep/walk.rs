//! The inner loop, which every method shares: down a column of vectors, and then on to the next column.
//!
//! A *stencil* computes a cell's next state from the *window* of cells around it. On the way down, each row is
//! read and added up sideways only once. It then serves from registers as the row below, as the row itself,
//! and as the row above.

use std::ops::Range;

use crate::rows::layout::{LINE, Layout};
use crate::simd::Lanes;

/// The most rows that a window has before its last. The tallest window is 5x5.
pub const MOST_LEADING_ROWS: usize = 4;

/// How many rows to walk down when they are not in the cache. The processor can follow this many as streams
/// from memory.
pub const STREAMED_ROWS: usize = 8;

/// Rows that lie one after another in memory, on their way from one generation to the next. All
/// pointers are to the starts of rows.
///
/// The inner loop finds rows by the layout's stride, as fetching each from a list halves its speed.
#[derive(Clone, Copy)]
pub struct RowRun {
    /// All but the last row of the first window, wherever they are. A 3x3 window uses only the first two.
    pub leading_rows: [*mut u8; MOST_LEADING_ROWS],
    /// The last row of that window, which is the first of `rows` rows to read.
    pub from: *mut u8,
    /// The first of `rows` rows to write.
    pub to: *mut u8,
    pub rows: usize,
    /// How many bytes its tiles lie to the left of the first run's. It is a whole number of cache lines.
    pub lag: usize,
    /// The generation that it writes, counted from the start of the sweep.
    pub generation: usize,
}

/// Runs that are stepped a tile at a time: the first tile of each in order, then the second of each, and so on.
pub struct RowBlock<'a> {
    pub layout: &'a Layout,
    pub runs: &'a [RowRun],
    /// The width of a tile, which is a whole number of cache lines.
    pub tile_bytes: usize,
    /// In a run without lag, a tile starts at every `tile_bytes` of this range. The first starts on a cache line.
    pub tile_starts: Range<usize>,
    /// The memory that will be wanted after this block, and can be prefetched meanwhile.
    pub upcoming: Range<*const u8>,
}

/// The range of `len` from `start`, moved back by `lag`, and cut to `0..end`.
#[inline(always)]
pub fn lagging(start: usize, len: usize, lag: usize, end: usize) -> Range<usize> {
    let lagged_start = start.saturating_sub(lag);
    let lagged_end = (start + len).saturating_sub(lag);
    lagged_start.min(end)..lagged_end.min(end)
}

/// A rule's arithmetic on a window that is `HEIGHT` rows high.
pub trait Stencil<L: Lanes, const HEIGHT: usize> {
    /// What is worth keeping of one row, such as the sums of three cells side by side.
    type Row: Copy;
    /// How many columns there are registers enough to walk down at once: 1, 2 or 4.
    const ABREAST: usize = 1;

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
/// In every row to read, the layout's stepped bytes and a cache line on each side must be readable. In
/// every row to write, the stepped bytes must be writable, and apart from all that its run reads.
#[inline(always)]
pub unsafe fn walk<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize>(
    lanes: L,
    stencil: S,
    block: &RowBlock,
) {
    let RowBlock { layout, runs, tile_bytes, .. } = *block;
    let mask = layout.mask();
    let unmasked = layout.unmasked();
    let stride = layout.size().stride();
    let tile_starts = block.tile_starts.clone().step_by(tile_bytes);
    let mut upcoming = Prefetch::new(block.upcoming.clone(), tile_starts.len() * runs.len());
    for tile_start in tile_starts {
        for &run in runs {
            upcoming.fetch_some();
            let tile = lagging(tile_start, tile_bytes, run.lag, mask.len());
            let mut x = tile.start;
            while x < tile.end {
                // Where no mask is needed, we take as many columns at once as fit. Then one masked column follows.
                let unmasked_end = if x < unmasked.start { 0 } else { unmasked.end.min(tile.end) };
                // SAFETY: the vectors lie within the stepped bytes, which the caller vouches for and
                // the mask covers.
                unsafe {
                    while S::ABREAST >= 4 && x + 4 * L::BYTES <= unmasked_end {
                        walk_down::<L, S, HEIGHT, 4>(lanes, &stencil, run, stride, x, None);
                        x += 4 * L::BYTES;
                    }
                    while S::ABREAST >= 2 && x + 2 * L::BYTES <= unmasked_end {
                        walk_down::<L, S, HEIGHT, 2>(lanes, &stencil, run, stride, x, None);
                        x += 2 * L::BYTES;
                    }
                    while x + L::BYTES <= unmasked_end {
                        walk_down::<L, S, HEIGHT, 1>(lanes, &stencil, run, stride, x, None);
                        x += L::BYTES;
                    }
                    if x < tile.end {
                        let mask = lanes.load(mask.as_ptr().add(x));
                        walk_down::<L, S, HEIGHT, 1>(lanes, &stencil, run, stride, x, Some(mask));
                        x += L::BYTES;
                    }
                }
            }
        }
    }
}

/// Walks down the rows of `run` in `WIDTH` columns of vectors side by side, of which the first is at byte `x`.
///
/// # Safety
/// Those vectors must meet the conditions of [`walk`].
#[inline(always)]
unsafe fn walk_down<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize, const WIDTH: usize>(
    lanes: L,
    stencil: &S,
    run: RowRun,
    stride: usize,
    x: usize,
    mask: Option<L::Vector>,
) {
    // SAFETY: every read and write is at one of the vectors, in a row of the run.
    unsafe {
        // Each window starts one row too high, with any row on top, as the first step moves it down.
        let any_row = stencil.read(lanes, run.leading_rows[0].add(x));
        let mut windows = [[any_row; HEIGHT]; WIDTH];
        for (column, window) in windows.iter_mut().enumerate() {
            for (row, start) in window[1..].iter_mut().zip(run.leading_rows) {
                *row = stencil.read(lanes, start.add(x + column * L::BYTES));
            }
        }

        let mut from = run.from.add(x);
        let mut to = run.to.add(x);
        // Two rows a turn let the window move by renaming registers more than by copying them.
        for _ in 0..run.rows / 2 {
            step_one_row(lanes, stencil, &mut windows, from, to, mask);
            step_one_row(lanes, stencil, &mut windows, from.add(stride), to.add(stride), mask);
            from = opaque(from.wrapping_add(2 * stride));
            to = opaque(to.wrapping_add(2 * stride));
        }
        if run.rows % 2 == 1 {
            step_one_row(lanes, stencil, &mut windows, from, to, mask);
        }
    }
}

/// Moves the windows down to take in the row at `from`, and writes the next generation of their middle row at `to`.
///
/// # Safety
/// `WIDTH` vectors at `from` must suit [`Stencil::read`], and as many at `to` must be writable.
#[inline(always)]
unsafe fn step_one_row<L: Lanes, S: Stencil<L, HEIGHT>, const HEIGHT: usize, const WIDTH: usize>(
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

/// Asks for memory a little at a time, so that it arrives in the cache while the loop works on other rows.
pub struct Prefetch {
    /// The memory that has not been asked for yet.
    memory: Range<*const u8>,
    lines_per_turn: usize,
}

impl Prefetch {
    /// Divides `memory` evenly among so many `turns`.
    #[inline(always)]
    pub fn new(memory: Range<*const u8>, turns: usize) -> Prefetch {
        let lines = (memory.end.addr() - memory.start.addr()) / LINE;
        Prefetch { memory, lines_per_turn: lines.div_ceil(turns.max(1)) }
    }

    /// Takes one turn's share of the memory, without fetching it.
    #[inline(always)]
    pub fn next_share(&mut self) -> Range<*const u8> {
        let start = self.memory.start;
        let end = self.memory.end.min(start.wrapping_add(self.lines_per_turn * LINE));
        self.memory.start = end;
        start..end
    }

    /// Asks for one turn's share of the memory.
    #[inline(always)]
    pub fn fetch_some(&mut self) {
        let share = self.next_share();
        let mut line = share.start;
        while line < share.end {
            prefetch_line(line);
            line = line.wrapping_add(LINE);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
}

/// Other processors are left to their own prefetchers.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_line(_address: *const u8) {}
