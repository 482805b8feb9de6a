//! Steps the rows that are awake through one batch.
//!
//! ```text
//! +--------------------+
//! | halo               |    The cells near the rim of the halo lack neighbours, and go wrong.
//! |    +----------+    |    The error moves inwards by the rule's radius in each generation,
//! |    |  awake   |    |    and the batch ends just before it reaches the rows that are awake.
//! |    +----------+    |
//! +--------------------+
//! ```
//!
//! A kernel is slow to start, so the rows of several tiles are laid one below another, as a *stack*. The stacks need
//! nothing from each other, so each is a job for the [`pool`].

use std::ops::Range;

use sim_kernel::{WordGrid, WordMemory};
use sim_model::grid::Rect;
use sim_model::grid::tile::{self, SIDE as WORD_BITS};
use sim_model::{Error, Result, Topology};

use super::activity::{Activity, Change};
use super::shape::columns_within;
use super::strips;
use super::tile_map::{BLANK, TileId, TileMap};
use crate::plane::{Batch, PlaneKernel};
use crate::pool;
use crate::settings::Settings;

/// A stack of this many words stays in the first-level cache while it is stepped.
const WORDS_A_STACK: usize = 512;
/// A thread is only worth starting for this many words of cells. They take about half a millisecond to step.
const WORDS_A_THREAD: usize = 1 << 17;

/// Steps one batch after another, in the same memory.
pub struct Stepper {
    topology: Topology,
    stacks: Vec<Stack>,
    /// The grids of all stacks, one after another.
    words: Vec<u64>,
    /// One for each thread that has been needed so far.
    memories: Vec<WordMemory>,
    /// The threads that `-p` allows.
    most_threads: usize,
}

/// Tiles whose rows lie one below another in one [`WordGrid`], each with its halo.
struct Stack {
    /// Which of the tiles that are awake it holds.
    tiles: Range<usize>,
    rows: usize,
}

/// All that a thread must know to step a stack.
#[derive(Clone, Copy)]
struct StackWork<'a> {
    map: &'a TileMap,
    kernel: &'a PlaneKernel,
    batch: Batch,
    /// How many rows of halo a tile needs above and below.
    reach: usize,
    topology: Topology,
}

impl Stepper {
    pub fn new(topology: Topology, settings: &Settings) -> Stepper {
        let most_threads = if settings.workers > 1 { settings.workers.min(sim_os::cpus()) } else { 1 };
        Stepper { topology, stacks: Vec::new(), words: Vec::new(), memories: Vec::new(), most_threads }
    }

    /// Deals the tiles that are `awake` out to stacks, for a batch of this `reach`. Returns how many cells those have.
    pub fn plan(&mut self, map: &TileMap, awake: &[TileId], reach: usize) -> u64 {
        let words_a_row = map.shape.width_in_words * map.shape.depth;
        self.stacks.clear();
        let mut all_rows = 0;
        let mut stack = Stack { tiles: 0..0, rows: 0 };
        for &tile in awake {
            stack.tiles.end += 1;
            stack.rows += map.tile(tile).awake_rows.len() + 2 * reach;
            let end = stack.tiles.end;
            if stack.rows * words_a_row >= WORDS_A_STACK || end == awake.len() {
                all_rows += stack.rows;
                self.stacks.push(std::mem::replace(&mut stack, Stack { tiles: end..end, rows: 0 }));
            }
        }
        (all_rows * map.shape.width_in_words * WORD_BITS) as u64
    }

    /// Steps copies of the stacks that `plan` has made. The tiles stay as they are, as their neighbours still need them.
    pub fn step(
        &mut self,
        map: &TileMap,
        awake: &[TileId],
        kernel: &PlaneKernel,
        batch: Batch,
        settings: &Settings,
    ) -> Result<()> {
        let depth = map.shape.depth;
        let words_a_row = map.shape.width_in_words * depth;
        let all_words = self.stacks.iter().map(|stack| stack.rows * words_a_row).sum();
        if let Some(more) = usize::checked_sub(all_words, self.words.len()) {
            self.words
                .try_reserve(more)
                .map_err(|_| Error::lack_of_memory("out of memory for the pattern"))?;
            self.words.resize(all_words, 0);
        }
        let threads = (all_words / WORDS_A_THREAD).clamp(1, self.most_threads);
        self.memories.resize_with(threads.max(self.memories.len()), WordMemory::default);

        let mut jobs = Vec::with_capacity(self.stacks.len());
        let mut unused_words = &mut self.words[..];
        for stack in &self.stacks {
            let (words, rest) = unused_words.split_at_mut(stack.rows * words_a_row);
            unused_words = rest;
            jobs.push((&awake[stack.tiles.clone()], WordGrid { words, rows: stack.rows, depth }));
        }
        let reach = batch.generations as usize * kernel.rule().radius();
        let work = StackWork { map, kernel, batch, reach, topology: self.topology };
        pool::run_jobs(jobs, &mut self.memories[..threads], |(tiles, mut grid), memory| {
            settings.cancel.check()?;
            work.step_stack(tiles, &mut grid, memory)
        })
    }

    /// Writes what `step` has computed into the tiles, and notes where they have changed. If there are `populations`, they
    /// are kept up to date.
    pub fn write_back(
        &mut self,
        map: &mut TileMap,
        activity: &mut Activity,
        reach: usize,
        mut populations: Option<&mut Vec<u64>>,
    ) {
        activity.changes.clear();
        let shape = map.shape;
        let mut unused_words = &self.words[..];
        for stack in &self.stacks {
            let (words, rest) = unused_words.split_at(stack.rows * shape.width_in_words * shape.depth);
            unused_words = rest;
            let mut first_row = reach;
            for &tile in &activity.awake[stack.tiles.clone()] {
                let at = map.tile(tile).at;
                let rows = map.tile(tile).awake_rows.clone();
                let own_cells = strips::clip(self.topology, shape.rect(at));
                for column in 0..shape.width_in_words {
                    let rect = shape.column_rect(at, column);
                    let new_rows = NewRows {
                        words: &words[column * shape.depth * stack.rows + first_row..],
                        plane_stride: stack.rows,
                        rows: rows.clone(),
                        mask: columns_within(rect, own_cells),
                    };
                    if let Some(cells) =
                        new_rows.write(map.column_mut(tile, column), rect, populations.as_deref_mut())
                    {
                        activity.changes.push(Change { tile, cells });
                    }
                }
                first_row += rows.len() + 2 * reach;
            }
        }
    }
}

impl StackWork<'_> {
    fn step_stack(self, tiles: &[TileId], grid: &mut WordGrid, memory: &mut WordMemory) -> Result<()> {
        let mut first_row = 0;
        for &tile in tiles {
            if matches!(self.topology, Topology::Strip { wraps: true, .. }) {
                self.copy_round_a_tube(tile, grid, first_row);
            } else {
                self.copy_with_halo(tile, grid, first_row);
            }
            first_row += self.map.tile(tile).awake_rows.len() + 2 * self.reach;
        }
        if !matches!(self.topology, Topology::Strip { wraps: false, .. }) {
            return self.kernel.step(grid, self.batch, memory);
        }

        // What is born beyond a dead edge must be removed after every generation, before it has any effect.
        let inside = self.bits_between_edges(tiles, grid);
        for done in 0..self.batch.generations {
            self.kernel.step(
                grid,
                Batch { start: self.batch.start.wrapping_add(done), generations: 1 },
                memory,
            )?;
            for (word, mask) in grid.words.iter_mut().zip(&inside) {
                *word &= mask;
            }
        }
        Ok(())
    }

    /// Copies the rows of `tile` that are awake into `grid` from `first_row` on, with the cells around them.
    #[inline]
    fn copy_with_halo(self, tile: TileId, grid: &mut WordGrid, first_row: usize) {
        let side = self.map.shape.side;
        let tile = self.map.tile(tile);
        // These count from the first row of the tiles to the north.
        let top = side + tile.awake_rows.start - self.reach;
        let bottom = side + tile.awake_rows.end + self.reach;
        let mut next_row = first_row;
        for (index, &side_by_side) in tile.around.iter().enumerate() {
            let start = index * side;
            let rows = top.clamp(start, start + side) - start..bottom.clamp(start, start + side) - start;
            if !rows.is_empty() {
                self.copy_rows(side_by_side.map(|id| id as TileId), rows.clone(), grid, next_row);
                next_row += rows.len();
            }
        }
    }

    /// Copies some `rows` of the `middle` tile into `grid` from `first_row` on, and fills their halo from the other two.
    #[inline(always)]
    fn copy_rows(
        self,
        [west, middle, east]: [TileId; 3],
        rows: Range<usize>,
        grid: &mut WordGrid,
        first_row: usize,
    ) {
        let shape = self.map.shape;
        // A neighbour's cells lie one side further on: so many words, and so many bits.
        let words_apart = shape.side / WORD_BITS;
        let bits_apart = shape.side % WORD_BITS;
        let column_of = |tile: TileId, column: usize| {
            if column < shape.width_in_words {
                self.map.column(tile, column)
            } else {
                self.map.column(BLANK, 0)
            }
        };
        for column in 0..shape.width_in_words {
            let own_words = column_of(middle, column);
            let west_words = column_of(west, column + words_apart);
            let east_words = column_of(east, column.wrapping_sub(words_apart));
            for plane in 0..shape.depth {
                let from = plane * shape.side + rows.start..plane * shape.side + rows.end;
                let to = &mut grid.rows_mut(column, plane)[first_row..first_row + rows.len()];
                let halos = west_words[from.clone()].iter().zip(&east_words[from.clone()]);
                for ((word, own), (west, east)) in to.iter_mut().zip(&own_words[from]).zip(halos) {
                    *word = own | west >> bits_apart | east << bits_apart;
                }
            }
        }
    }

    /// The cells that one `column` of the words of `tile` has in a stack: its rows that are awake, and their halo.
    fn source_of(self, tile: TileId, column: usize) -> Rect {
        let tile = self.map.tile(tile);
        let rect = self.map.shape.column_rect(tile.at, column);
        let origin = rect.origin.moved(0, tile.awake_rows.start as i64 - self.reach as i64);
        Rect { origin, rows: tile.awake_rows.len() + 2 * self.reach, cols: rect.cols }
    }

    /// Does the work of `copy_with_halo` on a tube, where the halo may come from anywhere.
    fn copy_round_a_tube(self, tile: TileId, grid: &mut WordGrid, first_row: usize) {
        let mut piece_words = Vec::new();
        for column in 0..self.map.shape.width_in_words {
            let source = self.source_of(tile, column);
            for plane in 0..grid.depth {
                grid.rows_mut(column, plane)[first_row..first_row + source.rows].fill(0);
            }
            for (piece, shown) in strips::pieces(self.topology, source) {
                piece_words.clear();
                piece_words.resize(grid.depth * piece.rows, 0);
                self.map.add_to_words(Rect { cols: WORD_BITS, ..piece }, &mut piece_words);
                let top = first_row + (shown.y - source.origin.y) as usize;
                for (plane, words) in piece_words.chunks(piece.rows).enumerate() {
                    for (word, cells) in grid.rows_mut(column, plane)[top..].iter_mut().zip(words) {
                        *word |= (cells & tile::mask(0, piece.cols)) << (shown.x - source.origin.x);
                    }
                }
            }
        }
    }

    /// A mask for the words of `grid`, with the bits set that lie between the edges of a strip.
    fn bits_between_edges(self, tiles: &[TileId], grid: &WordGrid) -> Vec<u64> {
        let mut mask = Vec::with_capacity(grid.words.len());
        for (column, _plane) in itertools::iproduct!(0..grid.width_in_words(), 0..grid.depth) {
            for &tile in tiles {
                let source = self.source_of(tile, column);
                let inside = strips::clip(self.topology, source);
                let columns = columns_within(source, inside);
                let rows = inside.origin.y..inside.end().y;
                mask.extend(
                    (source.origin.y..source.end().y).map(|y| if rows.contains(&y) { columns } else { 0 }),
                );
            }
        }
        mask
    }
}

/// What a stack has computed for one column of a tile's words.
struct NewRows<'a> {
    /// These start with the first of the `rows`, in the first plane.
    words: &'a [u64],
    plane_stride: usize,
    /// Which of the tile's rows they are.
    rows: Range<usize>,
    /// The bits that are the tile's own cells.
    mask: u64,
}

impl NewRows<'_> {
    /// Writes them into the tile's `column`, which stands for the cells of `rect`. Returns a box around what has changed.
    #[inline(always)]
    fn write(&self, column: &mut [u64], rect: Rect, mut populations: Option<&mut Vec<u64>>) -> Option<Rect> {
        if let Some(populations) = &mut populations {
            tile::count(column, rect.rows, self.rows.clone(), |state, cells| {
                populations[usize::from(state)] -= cells
            });
        }
        let mut changed_cols = 0;
        let mut first_row = usize::MAX;
        let mut end_row = 0;
        let mut start = 0;
        let mut new_start = 0;
        while start < column.len() {
            let old_words = &mut column[start + self.rows.start..start + self.rows.end];
            for (row, (old, new)) in old_words.iter_mut().zip(&self.words[new_start..]).enumerate() {
                let flipped = *old ^ new & self.mask;
                *old ^= flipped;
                changed_cols |= flipped;
                first_row = first_row.min(if flipped != 0 { row } else { usize::MAX });
                end_row = end_row.max(if flipped != 0 { row + 1 } else { 0 });
            }
            start += rect.rows;
            new_start += self.plane_stride;
        }
        if let Some(populations) = populations {
            tile::count(column, rect.rows, self.rows.clone(), |state, cells| {
                populations[usize::from(state)] += cells
            });
        }
        if changed_cols == 0 {
            return None;
        }
        let first_col = changed_cols.trailing_zeros();
        Some(Rect {
            origin: rect.origin.moved(first_col.into(), (self.rows.start + first_row) as i64),
            rows: end_row - first_row,
            cols: (u64::BITS - changed_cols.leading_zeros() - first_col) as usize,
        })
    }
}
