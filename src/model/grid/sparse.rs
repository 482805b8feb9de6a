//! A pattern on the infinite plane: the tiles that hold live cells, in a hash map.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::dense::{Grid, Point};
use super::rect::Rect;
use super::runs::Runs;
use super::tile::{self, BitPlane, SIDE, Tile, TileAt};
use crate::{Error, Result, memory};

/// Live cells anywhere on the plane. Memory follows their number, however far apart they lie.
#[derive(Clone, Debug, Default)]
pub struct Sparse {
    /// None is empty.
    tiles: FxHashMap<TileAt, Tile>,
    /// How many more bit planes are known to fit in memory.
    allowance: usize,
}

impl PartialEq for Sparse {
    fn eq(&self, other: &Sparse) -> bool {
        self.tiles == other.tiles
    }
}

impl Eq for Sparse {}

impl Sparse {
    pub fn new() -> Sparse {
        Sparse::default()
    }

    pub fn from_grid(grid: &Grid) -> Result<Sparse> {
        let mut sparse = Sparse::new();
        for (row, south) in grid.each_row().zip(0..) {
            sparse.set_row(grid.origin.moved(0, south), row)?;
        }
        Ok(sparse)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Puts `len` cells, from `start` eastwards, into `state`. Refuses what wouldn't fit in memory.
    pub fn set_run(&mut self, start: Point, len: usize, state: u8) -> Result<()> {
        let depth = tile::planes_for(state);
        if len > 1 << 20 {
            self.make_room((len / SIDE).saturating_sub(self.tiles.len()) * depth)?;
        }
        for (at, row, col, len) in pieces(start, len) {
            match self.tiles.get_mut(&at) {
                Some(tile) if tile.planes().len() == depth => tile.set(row, tile::mask(col, len), state),
                _ => self.change(at, depth, |tile| tile.set(row, tile::mask(col, len), state))?,
            }
        }
        Ok(())
    }

    /// Gives the cells from `start` eastwards these `states`.
    pub fn set_row(&mut self, start: Point, mut states: &[u8]) -> Result<()> {
        for (at, row, col, len) in pieces(start, states.len()) {
            let mut padded = [0; SIDE];
            padded[col..][..len].copy_from_slice(&states[..len]);
            states = &states[len..];
            let depth = tile::planes_for(padded.iter().fold(0, |any, state| any | state));
            self.edit(at, depth, |planes| {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    plane[row] = plane[row] & !tile::mask(col, len) | tile::pack(&padded, bit);
                }
            })?;
        }
        Ok(())
    }

    pub fn state(&self, cell: Point) -> u8 {
        let (at, row, col) = TileAt::locate(cell);
        self.tiles.get(&at).map_or(0, |tile| tile::state(tile.planes(), row, col))
    }

    /// The live cells' bounding box: 0 x 0 at the origin if there are none.
    pub fn bounds(&self) -> Rect {
        let outer = self.tiles.keys().fold(Rect::default(), |all, at| all.union(at.rect()));
        let on_rim = |tile: Rect| outer.intersection(tile.grown(1)) != tile.grown(1);
        let rim = self.tiles().filter(|(at, _)| on_rim(at.rect()));
        rim.fold(Rect::default(), |all, (at, tile)| all.union(at.part(tile.occupied())))
    }

    /// How many cells aren't dead.
    pub fn population(&self) -> u64 {
        let rows = self.tiles.values().flat_map(|tile| (0..SIDE).map(|row| tile::live(tile.planes(), row)));
        rows.map(|live| u64::from(live.count_ones())).sum()
    }

    /// By state, for a rule of so many `states`, with 0 for the background.
    pub fn populations(&self, states: usize) -> Vec<u64> {
        let mut populations = vec![0; states];
        for tile in self.tiles.values() {
            tile::count(tile.planes(), 0..SIDE, |state, cells| populations[usize::from(state)] += cells);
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

    /// The live cells' bounding box, as a dense grid.
    pub fn to_grid(&self) -> Result<Grid> {
        let Rect { origin, rows, cols } = self.bounds();
        self.window(origin, rows, cols)
    }

    /// A rectangle of the plane, as a dense grid.
    pub fn window(&self, origin: Point, rows: usize, cols: usize) -> Result<Grid> {
        let mut grid = Grid { origin, ..Grid::new(rows, cols)? };
        let window = Rect { origin, rows, cols };
        let mut copy = |(at, tile): (TileAt, &Tile)| {
            let shared = window.intersection(at.rect());
            let (_, first_row, col) = TileAt::locate(shared.origin);
            for south in (0..shared.rows)
                .filter(|&south| shared.cols > 0 && tile::live(tile.planes(), first_row + south) != 0)
            {
                let mut states = [0; SIDE];
                for (bit, plane) in tile.planes().iter().enumerate() {
                    tile::unpack(plane[first_row + south], bit, &mut states);
                }
                let row = grid.row_mut((shared.origin.y - origin.y) as usize + south);
                row[(shared.origin.x - origin.x) as usize..][..shared.cols]
                    .copy_from_slice(&states[col..][..shared.cols]);
            }
        };
        if (rows / SIDE + 1) * (cols / SIDE + 1) < self.tiles.len() {
            TileAt::covering(window).filter_map(|at| Some((at, self.tile(at)?))).for_each(&mut copy);
        } else {
            self.tiles().for_each(&mut copy);
        }
        Ok(grid)
    }

    /// The tiles with live cells, in no order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (TileAt, &Tile)> {
        self.tiles.iter().map(|(&at, tile)| (at, tile))
    }

    pub fn tile(&self, at: TileAt) -> Option<&Tile> {
        self.tiles.get(&at)
    }

    /// Lets `change` work on at least `depth` bit planes of a tile.
    pub fn edit(&mut self, at: TileAt, depth: usize, change: impl FnOnce(&mut [BitPlane])) -> Result<()> {
        self.change(at, depth, |tile| tile.edit(depth, change))
    }

    /// `change` may deepen the tile to `depth`.
    fn change(&mut self, at: TileAt, depth: usize, change: impl FnOnce(&mut Tile)) -> Result<()> {
        self.make_room(depth)?;
        let mut entry = match self.tiles.entry(at) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(_) if depth == 0 => return Ok(()),
            Entry::Vacant(entry) => entry.insert_entry(Tile::default()),
        };
        let before = entry.get().planes().len();
        change(entry.get_mut());
        self.allowance = self.allowance + before - entry.get().planes().len();
        if entry.get().is_empty() {
            entry.remove();
        }
        Ok(())
    }

    /// Asks the system only now and then, each time for a share of what is held already.
    fn make_room(&mut self, planes: usize) -> Result<()> {
        /// With its entry in the map, which doubles as it grows, and in the lists that stepping makes.
        const BYTES_A_PLANE: u128 = size_of::<BitPlane>() as u128 + 256;
        if planes > self.allowance {
            let allowance = planes.max(self.tiles.len() / 2).max(1 << 13);
            let bytes = allowance as u128 * BYTES_A_PLANE;
            // A small pattern needn't ask.
            if !self.tiles.is_empty() || planes > 1 << 13 {
                memory::check("the pattern is too large: its next part", bytes, bytes)?;
            }
            self.allowance = allowance;
        }
        self.tiles.try_reserve(1).map_err(|_| Error::failed("out of memory for the pattern"))
    }
}

/// `len` cells from `start` eastwards, cut at the tiles' edges: the tile, row, column and length of each piece.
fn pieces(mut start: Point, mut len: usize) -> impl Iterator<Item = (TileAt, usize, usize, usize)> {
    std::iter::from_fn(move || {
        let (at, row, col) = TileAt::locate(start);
        let piece = len.min(SIDE - col);
        (start, len) = (start.moved(piece as i64, 0), len - piece);
        (piece > 0).then_some((at, row, col, piece))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Run;

    /// Runs of all lengths, in five states, across the tiles around the origin.
    fn sample() -> Grid {
        let cells = (0..150 * 201_usize).map(|nth| [0, 1, 0, 255, 6, 0, 2][nth * nth / 90_001 % 7]);
        Grid::from_cells(150, 201, cells.collect()).unwrap()
    }

    #[test]
    fn holds_the_cells_of_a_dense_grid() {
        let (grid, mut by_runs) = (sample(), Sparse::new());
        let sparse = Sparse::from_grid(&grid).unwrap();
        assert_eq!(sparse.to_grid().unwrap(), grid.cropped().unwrap());
        for corner in [Point { x: -130, y: 3 }, Point { x: 1, y: -64 }, Point { x: 500, y: 0 }] {
            assert_eq!(sparse.window(corner, 60, 70).unwrap(), grid.window(corner, 60, 70).unwrap());
        }
        let placed =
            (0..).zip(&grid.cells).map(|(nth, &state)| (grid.origin.moved(nth % 201, nth / 201), state));
        assert!(sparse.cells().eq(placed.filter(|&(_, state)| state != 0)));
        assert_eq!(sparse.populations(256)[6], grid.cells.iter().filter(|&&state| state == 6).count() as u64);
        assert_eq!(sparse.population(), sparse.cells().count() as u64);
        sparse.runs().for_each(|run| by_runs.set_run(run.start, run.len, run.state).unwrap());
        assert_eq!(by_runs, sparse);
        sparse.runs().for_each(|run| by_runs.set_run(run.start, run.len, 0).unwrap());
        assert!(by_runs.is_empty());
    }

    #[test]
    fn a_run_is_whole_across_tiles_or_refused() {
        let (mut sparse, start) = (Sparse::new(), Point { x: -70, y: -1 });
        sparse.set_run(start, 300, 3).unwrap();
        assert_eq!(sparse.runs().collect::<Vec<_>>(), [Run { start, len: 300, state: 3 }]);
        assert!(sparse.set_run(start, 1 << 60, 1).unwrap_err().to_string().contains("too large"));
    }
}
