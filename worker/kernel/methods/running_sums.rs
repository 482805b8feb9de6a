//! Steps rules that count over a range, at a cost that doesn't grow with the shape's area. It serves the ranges that
//! are too wide for a circuit, and small jobs.
//!
//! When a rectangle moves one cell south and one east, its count changes in a way that depends only on
//! four cells at its corners. So the kernel adds up the corners, and undoes the two moves by two
//! running sums, one down the columns and one along the row:
//!
//! ```text
//! + . . . -      corners = the live cells at `+`, less those at `-`
//! . # # # #      slope   = corners, summed down the column: count(x) - count(x - 1)
//! . # # # #      count   = slope, summed along the row: the live cells in the rectangle
//! - # # # +
//! ```
//!
//! A shape is a stack of rectangles. A square is one, whatever its range, and no shape has more than it
//! has rows. All of this is plain loops over slices, which the compiler vectorises.

use std::ops::{Range, RangeInclusive};

use sim_model::transition::RangeRule;

use crate::rows::buffer::RowBuffer;
use crate::rows::layout::LINE;
use crate::simd::{Bytewise, Routine};
use crate::sweep::prefetch::Prefetch;

/// The band is stepped in tiles this wide, so that the sums stay in the cache.
const TILE_COLS: usize = 4096;
/// How many counts the running sum along a row advances at once.
const GROUP: usize = 16;
/// A rectangle adds from -2 to 2, so a signed byte holds the corners of this many.
const RECTANGLES_A_BYTE: usize = 63;

/// Steps `rows` of `from` into `to`, a byte a cell. The code is the state.
pub struct RunningSums<'a> {
    pub rule: &'a RangeRule,
    /// Cells beyond it and its ghosts are dead.
    pub body: Range<usize>,
    pub from: &'a RowBuffer,
    pub to: &'a mut RowBuffer,
    pub rows: Range<usize>,
}

/// A count in as few bytes as hold the shape's. Sums wrap round on the way, and still come out right.
trait ShapeCount: Copy + Default + Ord {
    fn new(count: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
}

macro_rules! count {
    ($($type:ty),*) => {$(
        impl ShapeCount for $type {
            #[inline(always)]
            fn new(count: u32) -> Self {
                count as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}

count!(u8, u16, u32);

pub struct ShapeRectangle {
    /// These count from the shape's first row.
    rows: Range<usize>,
    half_width: usize,
}

pub fn rectangles(half_widths: &[usize]) -> Vec<ShapeRectangle> {
    let mut rectangles = Vec::new();
    let mut top = 0;
    for rows in half_widths.chunk_by(PartialEq::eq) {
        rectangles.push(ShapeRectangle { rows: top..top + rows.len(), half_width: rows[0] });
        top += rows.len();
    }
    rectangles
}

impl Routine for RunningSums<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, _: L) {
        self.on_scalars();
    }

    #[inline(always)]
    fn on_scalars(mut self) {
        let rectangles = rectangles(self.rule.shape().half_widths());
        for left in self.body.clone().step_by(TILE_COLS) {
            let tile = left..self.body.end.min(left + TILE_COLS);
            match self.rule.shape().cells() {
                ..=0xff => self.step_tile::<u8>(&rectangles, tile),
                0x100..=0xffff => self.step_tile::<u16>(&rectangles, tile),
                _ => self.step_tile::<u32>(&rectangles, tile),
            }
        }
    }
}

impl RunningSums<'_> {
    /// The shape slides in from the north and from the west, where it covers nothing and counts 0. Entry
    /// `i` of the sums is for the shape whose last column is the `i`th that the tile can see.
    #[inline(always)]
    fn step_tile<C: ShapeCount>(&mut self, rectangles: &[ShapeRectangle], tile: Range<usize>) {
        let range = self.rule.shape().range();
        let from = self.from;
        let seen = tile.start.saturating_sub(range)..from.row(0).len().min(tile.end + range);
        let len = (tile.end + range - seen.start).next_multiple_of(LINE);
        let mut corners = vec![0; len + 2 * range + 1];
        let dead = vec![0; seen.len()];
        let mut memory = Vec::new();
        let mut sums = SlidingSums::<C>::new(&mut memory, len);
        let conditions = CountCondition::all_of(self.rule);
        let oldest = (self.rule.states() - 1) as u8;
        let first = self.rows.start - range;
        for last in first..self.rows.end + range {
            // The row above row `end` of the shape, when the shape's last row is `last`.
            let above = |end: usize| match (last + end).checked_sub(2 * range + 1) {
                Some(row) if row >= first => &from.row(row)[seen.clone()],
                _ => &dead[..],
            };
            if last + 1 < self.rows.end + range {
                prefetch(&from.row(last + 1)[seen.clone()]);
            }
            for rectangles in rectangles.chunks(RECTANGLES_A_BYTE) {
                for ShapeRectangle { rows, half_width } in rectangles {
                    let left_behind = above(rows.start);
                    let reached = above(rows.end);
                    add_difference(&mut corners[range - half_width..], reached, left_behind);
                    add_difference(&mut corners[range + half_width + 1..], left_behind, reached);
                }
                sums.move_south(&mut corners);
            }
            if last >= first + 2 * range {
                let cells = from.row(last - range);
                let next = self.to.row_mut(last - range);
                prefetch(&next[tile.clone()]);
                let counts = &sums.counts()[tile.start + range - seen.start..];
                decide(&conditions, oldest, counts, &cells[tile.clone()], &mut next[tile.clone()]);
            }
        }
    }
}

/// Memory is touched in short bursts between the sums, which the processor doesn't see coming.
#[inline(always)]
fn prefetch(cells: &[u8]) {
    Prefetch::new(cells.as_ptr_range(), 1).fetch_some();
}

#[inline(always)]
fn add_difference(corners: &mut [i8], gained: &[u8], lost: &[u8]) {
    for ((corner, &gained), &lost) in corners.iter_mut().zip(gained).zip(lost) {
        *corner = corner.wrapping_add(i8::from(gained == 1)).wrapping_sub(i8::from(lost == 1));
    }
}

/// Each list starts with a group of zeros.
struct SlidingSums<'a, C> {
    slopes: &'a mut [C],
    /// The sums of four slopes each.
    fours: &'a mut [C],
    counts: &'a mut [C],
}

impl<'a, C: ShapeCount> SlidingSums<'a, C> {
    /// Lists of `len` more entries, a multiple of [`LINE`]. Those start on a cache line, as a store that
    /// crosses one costs two.
    fn new(memory: &'a mut Vec<C>, len: usize) -> Self {
        memory.resize(LINE + 3 * (LINE + len), C::default());
        let skipped = memory.as_ptr().addr().wrapping_neg() % LINE / size_of::<C>();
        let (slopes, rest) = memory[skipped..].split_at_mut(LINE + len);
        let (fours, counts) = rest.split_at_mut(LINE + len);
        let [slopes, fours, counts] = [slopes, fours, counts].map(|list| &mut list[LINE - GROUP..LINE + len]);
        SlidingSums { slopes, fours, counts }
    }

    /// It takes the `corners`, and leaves zeros.
    #[inline(always)]
    fn move_south(&mut self, corners: &mut [i8]) {
        for (slope, corner) in self.slopes[GROUP..].iter_mut().zip(corners) {
            *slope = slope.plus(C::new(std::mem::take(corner) as u32));
        }
    }

    /// The running sum of the slopes. Each count is the one a group before plus the 16 slopes between, so
    /// none waits for its neighbour.
    #[inline(always)]
    fn counts(&mut self) -> &[C] {
        add_four(self.slopes, 1, &mut self.fours[GROUP..]);
        add_four(self.fours, 4, &mut self.counts[GROUP..]);
        let mut totals = [C::default(); GROUP];
        for group in self.counts.as_chunks_mut::<GROUP>().0 {
            for (total, &sum) in totals.iter_mut().zip(&*group) {
                *total = total.plus(sum);
            }
            *group = totals;
        }
        &self.counts[GROUP..]
    }
}

/// Sums each entry after the first group with three before it, `apart` from one another.
#[inline(always)]
fn add_four<C: ShapeCount>(terms: &[C], apart: usize, sums: &mut [C]) {
    let back = |steps: usize| &terms[GROUP - steps * apart..];
    for ((((sum, &a), &b), &c), &d) in sums.iter_mut().zip(back(0)).zip(back(1)).zip(back(2)).zip(back(3)) {
        *sum = a.plus(b).plus(c.plus(d));
    }
}

/// A cell in `state` is alive next if its count, which includes itself, is at most `width` above `lowest`.
#[derive(Clone, Copy)]
struct CountCondition<C> {
    state: u8,
    lowest: C,
    width: C,
}

impl<C: ShapeCount> CountCondition<C> {
    fn all_of(rule: &RangeRule) -> Vec<Self> {
        let condition = |state: u8, run: &RangeInclusive<u32>| CountCondition {
            state,
            lowest: C::new(run.start() + u32::from(state)),
            width: C::new(run.end() - run.start()),
        };
        let births = rule.born().iter().map(|run| condition(0, run));
        births.chain(rule.survives().iter().map(|run| condition(1, run))).collect()
    }

    #[inline(always)]
    fn holds(self, cell: u8, count: C) -> bool {
        (cell == self.state) & (count.minus(self.lowest) <= self.width)
    }
}

/// Cells that meet no condition age. Most rules have two conditions, and those take a single pass.
#[inline(always)]
fn decide<C: ShapeCount>(
    conditions: &[CountCondition<C>],
    oldest: u8,
    counts: &[C],
    cells: &[u8],
    next: &mut [u8],
) {
    let older = |cell: u8| if cell == oldest { 0 } else { cell.wrapping_add(u8::from(cell != 0)) };
    let rest = if let [first, second, ref rest @ ..] = *conditions {
        for ((next, &cell), &count) in next.iter_mut().zip(cells).zip(counts) {
            *next = alive_or(first.holds(cell, count) | second.holds(cell, count), older(cell));
        }
        rest
    } else {
        for (next, &cell) in next.iter_mut().zip(cells) {
            *next = older(cell);
        }
        conditions
    };
    for condition in rest {
        for ((next, &cell), &count) in next.iter_mut().zip(cells).zip(counts) {
            *next = alive_or(condition.holds(cell, count), *next);
        }
    }
}

/// It has no branch, which would keep a loop from being vectorised.
#[inline(always)]
fn alive_or(lives: bool, state: u8) -> u8 {
    state & u8::from(lives).wrapping_sub(1) | u8::from(lives)
}
