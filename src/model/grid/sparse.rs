//! A pattern on the infinite plane: the tiles that hold live cells, in a hash map.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::dense::{Grid, merge_states};
use super::geometry::{Point, Rect};
use super::runs::Runs;
use super::tile::{self, BitPlane, CellInTile, SIDE, Tile, TileAt};
use crate::{Error, Result, memory};

/// Live cells anywhere on the plane. Memory follows their number, however far apart they lie.
#[derive(Clone, Debug, Default)]
pub struct Sparse {
    /// No tile in this map is empty.
    tiles: FxHashMap<TileAt, Tile>,
    /// How many more bit planes are known to fit in memory.
    spare_planes: usize,
}

impl PartialEq for Sparse {
    fn eq(&self, other: &Sparse) -> bool {
        self.tiles == other.tiles
    }
}

impl Eq for Sparse {}

// These read the pattern.
impl Sparse {
    /// Whether all cells are dead.
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The tiles with live cells, in no order.
    #[inline]
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (TileAt, &Tile)> {
        self.tiles.iter().map(|(&at, tile)| (at, tile))
    }

    /// The tile at this place, if it has live cells.
    #[inline]
    pub fn tile(&self, at: TileAt) -> Option<&Tile> {
        self.tiles.get(&at)
    }

    /// The state of one cell.
    #[inline]
    pub fn state(&self, cell: Point) -> u8 {
        let CellInTile { at, row, col } = CellInTile::of(cell);
        match self.tile(at) {
            Some(tile) => tile::state(tile.planes(), row, col),
            None => 0,
        }
    }

    /// The live cells' bounding box. That is 0 x 0 at the origin if there are none.
    pub fn bounds(&self) -> Rect {
        let mut around_tiles = Rect::default();
        for at in self.tiles.keys() {
            around_tiles = around_tiles.union(at.rect());
        }
        // Only the tiles on the rim of that rectangle can hold the outermost cells.
        let mut bounds = Rect::default();
        for (at, tile) in self.tiles() {
            let with_margin = at.rect().grown(1);
            let is_on_rim = around_tiles.intersection(with_margin) != with_margin;
            if is_on_rim {
                bounds = bounds.union(tile::live_part(tile.planes().as_flattened(), at.origin(), SIDE));
            }
        }
        bounds
    }

    /// How many cells are alive.
    pub fn population(&self) -> u64 {
        let mut population = 0;
        for tile in self.tiles.values() {
            for row in 0..SIDE {
                population += u64::from(tile::live(tile.planes(), row).count_ones());
            }
        }
        population
    }

    /// How many cells are in each of a rule's `states`. The endless dead cells count as 0.
    pub fn populations(&self, states: usize) -> Vec<u64> {
        let mut populations = vec![0; states];
        for tile in self.tiles.values() {
            let words = tile.planes().as_flattened();
            tile::count(words, SIDE, 0..SIDE, |state, cells| populations[usize::from(state)] += cells);
        }
        populations
    }

    /// The live cells in reading order, as the longest runs of one state.
    pub fn runs(&self) -> Runs<'_> {
        Runs::new(self.tiles().collect())
    }

    /// The live cells with their states, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> {
        self.runs().flat_map(|run| (0..run.len as i64).map(move |east| (run.start.moved(east, 0), run.state)))
    }

    /// Copies the live cells' bounding box into a dense grid.
    pub fn to_grid(&self) -> Result<Grid> {
        let Rect { origin, rows, cols } = self.bounds();
        self.window(origin, rows, cols)
    }

    /// Copies a rectangle of the plane into a dense grid.
    pub fn window(&self, origin: Point, rows: usize, cols: usize) -> Result<Grid> {
        let mut grid = Grid::new(rows, cols)?.placed_at(origin);
        // We go through the window's tiles or through the pattern's, whichever are fewer.
        let tiles_in_window = (rows / SIDE + 1) * (cols / SIDE + 1);
        if tiles_in_window < self.tiles.len() {
            for at in TileAt::covering(grid.rect()) {
                if let Some(tile) = self.tile(at) {
                    grid.add_words(at.rect(), tile.planes().as_flattened());
                }
            }
        } else {
            for (at, tile) in self.tiles() {
                grid.add_words(at.rect(), tile.planes().as_flattened());
            }
        }
        Ok(grid)
    }

    /// How many bit planes its highest state needs.
    pub fn depth(&self) -> usize {
        self.tiles.values().map(|tile| tile.planes().len()).max().unwrap_or(0)
    }

    /// Copies 64 columns of so many `rows` from `corner` on into `words`, with a word for each row, plane after plane.
    pub fn read_words(&self, corner: Point, rows: usize, words: &mut [u64]) {
        words.fill(0);
        let rect = Rect { origin: corner, rows, cols: SIDE };
        for at in TileAt::covering(rect) {
            if let Some(tile) = self.tile(at) {
                let from = tile.planes().as_flattened();
                tile::add_shifted(from, at.rect(), words, rect);
            }
        }
    }
}

// These build and change the pattern. They refuse one that wouldn't fit in memory.
impl Sparse {
    /// Creates a pattern with no live cells.
    pub fn new() -> Sparse {
        Sparse::default()
    }

    /// Takes the live cells of a dense grid.
    pub fn from_grid(grid: &Grid) -> Result<Sparse> {
        let mut sparse = Sparse::new();
        for (south, row) in grid.each_row().enumerate() {
            sparse.add_row(grid.origin.moved(0, south as i64), row)?;
        }
        Ok(sparse)
    }

    /// Puts `len` cells, from `start` eastwards, into `state`.
    #[inline(always)]
    pub fn set_run(&mut self, start: Point, len: usize, state: u8) -> Result<()> {
        let CellInTile { at, row, col } = CellInTile::of(start);
        let lies_in_one_tile = (1..=SIDE - col).contains(&len);
        if lies_in_one_tile {
            return self.set_piece(RowPiece { at, row, col, len }, state);
        }
        self.set_run_across_tiles(start, len, state)
    }

    fn set_run_across_tiles(&mut self, start: Point, len: usize, state: u8) -> Result<()> {
        /// A few bytes of a file can ask for a run of any length. A longer one than this is checked as a whole.
        const LONG_RUN: usize = 1 << 20;
        if len > LONG_RUN {
            let new_tiles = (len / SIDE).saturating_sub(self.tiles.len());
            self.make_room(new_tiles * tile::planes_for(state))?;
        }
        for piece in (RowPieces { start, len }) {
            self.set_piece(piece, state)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn set_piece(&mut self, RowPiece { at, row, col, len }: RowPiece, state: u8) -> Result<()> {
        let depth = tile::planes_for(state);
        let columns = tile::mask(col, len);
        match self.tiles.get_mut(&at) {
            // This is the usual case, in which the tile neither grows nor shrinks.
            Some(tile) if tile.planes().len() == depth => tile.set(row, columns, state),
            _ => self.change_tile(at, depth, |tile| tile.set(row, columns, state))?,
        }
        Ok(())
    }

    /// Gives the cells from `start` eastwards these `states`.
    pub fn set_row(&mut self, start: Point, states: &[u8]) -> Result<()> {
        self.set_run(start, states.len(), 0)?;
        self.add_row(start, states)
    }

    /// Adds the live cells among `states`, from `start` eastwards. Each must land on a dead or an equal cell.
    pub fn add_row(&mut self, start: Point, states: &[u8]) -> Result<()> {
        let mut remaining = states;
        for piece in (RowPieces { start, len: states.len() }) {
            let (piece_states, rest) = remaining.split_at(piece.len);
            remaining = rest;
            if let Ok(whole_row) = piece_states.try_into() {
                self.add_tile_row(piece.at, piece.row, whole_row)?;
            } else {
                let mut padded = [0; SIDE];
                padded[piece.col..piece.col + piece.len].copy_from_slice(piece_states);
                self.add_tile_row(piece.at, piece.row, &padded)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_tile_row(&mut self, at: TileAt, row: usize, states: &[u8; SIDE]) -> Result<()> {
        let depth = tile::planes_for(merge_states(states));
        if depth == 0 {
            return Ok(());
        }
        match self.tiles.get_mut(&at) {
            // This is the usual case, in which the tile doesn't grow.
            Some(tile) if tile.planes().len() >= depth => tile.add(row, states, depth),
            _ => self.change_tile(at, depth, |tile| tile.add(row, states, depth))?,
        }
        Ok(())
    }

    /// A copy in which every cell lies so many cells further `east` and `south`.
    pub fn moved(&self, east: i64, south: i64) -> Result<Sparse> {
        let mut moved = Sparse::new();
        moved.add_pattern(self, east, south)?;
        Ok(moved)
    }

    /// Adds the live cells of `other`, so many cells further `east` and `south`. Each must land on a dead or an equal cell.
    pub fn add_pattern(&mut self, other: &Sparse, east: i64, south: i64) -> Result<()> {
        for (at, tile) in other.tiles() {
            self.add_words(at.origin().moved(east, south), SIDE, tile.planes().as_flattened())?;
        }
        Ok(())
    }

    /// Adds the live cells of `words`, which are as [`read_words`](Sparse::read_words) gives them. Each must land on a
    /// dead or an equal cell.
    pub fn add_words(&mut self, corner: Point, rows: usize, words: &[u64]) -> Result<()> {
        let live_part = tile::live_part(words, corner, rows);
        if live_part.is_empty() {
            return Ok(());
        }
        let depth = words.len() / rows;
        let rect = Rect { origin: corner, rows, cols: SIDE };
        for at in TileAt::covering(live_part) {
            self.change_tile(at, depth, |tile| {
                tile.edit(depth, |planes| {
                    tile::add_shifted(words, rect, planes.as_flattened_mut(), at.rect())
                })
            })?;
        }
        Ok(())
    }

    /// Lets `change` work on a tile, and give it up to `depth` planes. The tile is added or removed as needed.
    fn change_tile(&mut self, at: TileAt, depth: usize, change: impl FnOnce(&mut Tile)) -> Result<()> {
        self.make_room(depth)?;
        let mut entry = match self.tiles.entry(at) {
            Entry::Occupied(entry) => entry,
            // Without a plane, the change can only kill cells, and there are none.
            Entry::Vacant(_) if depth == 0 => return Ok(()),
            Entry::Vacant(entry) => entry.insert_entry(Tile::default()),
        };
        let tile = entry.get_mut();
        self.spare_planes += tile.planes().len();
        change(tile);
        self.spare_planes -= tile.planes().len();
        if tile.is_empty() {
            entry.remove();
        }
        Ok(())
    }

    /// Makes sure that there is memory for so many more bit `planes`, and for one more tile in the map.
    #[inline]
    fn make_room(&mut self, planes: usize) -> Result<()> {
        if planes > self.spare_planes {
            self.ask_for_planes(planes)?;
        }
        self.tiles.try_reserve(1).map_err(|_| Error::failed("out of memory for the pattern"))
    }

    /// Asks the system whether more planes fit. Asking is slow, so each batch grows with the pattern.
    #[cold]
    fn ask_for_planes(&mut self, needed: usize) -> Result<()> {
        const SMALLEST_BATCH: usize = 1 << 13;
        /// A plane also has an entry in the map, which doubles as it grows, and in the lists that stepping makes.
        const BYTES_PER_PLANE: u128 = size_of::<BitPlane>() as u128 + 256;

        let batch = needed.max(self.tiles.len() / 2).max(SMALLEST_BATCH);
        // A new pattern gets its first small batch without asking.
        let is_first_small_batch = self.tiles.is_empty() && needed <= SMALLEST_BATCH;
        if !is_first_small_batch {
            let bytes = batch as u128 * BYTES_PER_PLANE;
            memory::check("the pattern is too large: its next part", bytes, bytes)?;
        }
        self.spare_planes = batch;
        Ok(())
    }
}

/// An iterator that cuts `len` cells, from `start` eastwards, at the edges of the tiles.
struct RowPieces {
    start: Point,
    len: usize,
}

/// `len` cells in one row of one tile, from column `col` on.
struct RowPiece {
    at: TileAt,
    row: usize,
    col: usize,
    len: usize,
}

impl Iterator for RowPieces {
    type Item = RowPiece;

    #[inline]
    fn next(&mut self) -> Option<RowPiece> {
        if self.len == 0 {
            return None;
        }
        let CellInTile { at, row, col } = CellInTile::of(self.start);
        let len = self.len.min(SIDE - col);
        self.start = self.start.moved(len as i64, 0);
        self.len -= len;
        Some(RowPiece { at, row, col, len })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Run;

    /// This grid has runs of all lengths, in five states, across the tiles around the origin.
    fn sample() -> Grid {
        const STATES: [u8; 7] = [0, 1, 0, 255, 6, 0, 2];
        let cells = (0..150 * 201).map(|index: usize| STATES[index * index / 90_001 % STATES.len()]);
        Grid::from_cells(150, 201, cells.collect()).unwrap()
    }

    #[test]
    fn windows_equal_those_of_a_dense_grid() {
        let grid = sample();
        let sparse = Sparse::from_grid(&grid).unwrap();
        assert_eq!(sparse.to_grid().unwrap(), grid.cropped().unwrap());
        for corner in [Point { x: -130, y: 3 }, Point { x: 1, y: -64 }, Point { x: 500, y: 0 }] {
            assert_eq!(sparse.window(corner, 60, 70).unwrap(), grid.window(corner, 60, 70).unwrap());
        }
    }

    #[test]
    fn lists_and_counts_the_live_cells_of_a_dense_grid() {
        let grid = sample();
        let mut live_cells = Vec::new();
        for (south, row) in grid.each_row().enumerate() {
            for (east, &state) in row.iter().enumerate() {
                if state != 0 {
                    live_cells.push((grid.origin.moved(east as i64, south as i64), state));
                }
            }
        }
        let sparse = Sparse::from_grid(&grid).unwrap();
        assert_eq!(sparse.cells().collect::<Vec<_>>(), live_cells);
        assert_eq!(sparse.population(), live_cells.len() as u64);
        assert_eq!(sparse.populations(256)[6], grid.cells.iter().filter(|&&state| state == 6).count() as u64);
    }

    #[test]
    fn its_runs_build_it_again_and_erase_it() {
        let sparse = Sparse::from_grid(&sample()).unwrap();
        let mut copy = Sparse::new();
        for run in sparse.runs() {
            copy.set_run(run.start, run.len, run.state).unwrap();
        }
        assert_eq!(copy, sparse);
        for run in sparse.runs() {
            copy.set_run(run.start, run.len, 0).unwrap();
        }
        assert!(copy.is_empty());
    }

    #[test]
    fn a_run_is_whole_across_tiles_or_refused() {
        let start = Point { x: -70, y: -1 };
        let mut sparse = Sparse::new();
        sparse.set_run(start, 300, 3).unwrap();
        assert_eq!(sparse.runs().collect::<Vec<_>>(), [Run { start, len: 300, state: 3 }]);
        assert!(sparse.set_run(start, 1 << 60, 1).unwrap_err().to_string().contains("too large"));
    }
}
