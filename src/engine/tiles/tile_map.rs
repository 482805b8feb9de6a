//! The tiles of a pattern. Each knows its eight neighbours, so that stepping needs no look-up in the hash map.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sim_model::grid::tile::TileAt;
use sim_model::{Error, Result, memory};

use super::shape::TileShape;

/// A tile's index in a [`TileMap`].
pub type TileId = usize;

/// This tile stays dead for ever, and stands in for every neighbour that doesn't exist.
pub const BLANK: TileId = 0;

/// All that is known of a tile beside its cells.
pub struct Tile {
    pub at: TileAt,
    /// The 3 x 3 tiles around it, by row and column, with itself in the middle.
    pub around: [[u32; 3]; 3],
    /// The rows that the next batch must step.
    pub awake_rows: Range<usize>,
}

/// The tiles that have live cells, and some that had or may soon have.
pub struct TileMap {
    pub shape: TileShape,
    tiles: Vec<Tile>,
    /// The words of one tile after another: by column of words, then by plane, then by row.
    pub words: Vec<u64>,
    ids: FxHashMap<TileAt, TileId>,
    /// The tiles that have been removed. Their words are zeros.
    unused: Vec<TileId>,
    /// How many tiles were left when the dead ones were last removed.
    len_after_sweep: usize,
}

impl TileMap {
    pub fn new(shape: TileShape) -> TileMap {
        let blank = Tile { at: TileAt { y: 0, x: 0 }, around: [[BLANK as u32; 3]; 3], awake_rows: 0..0 };
        TileMap {
            shape,
            tiles: vec![blank],
            words: vec![0; shape.len()],
            ids: FxHashMap::default(),
            unused: Vec::new(),
            len_after_sweep: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// All tiles, in no order.
    pub fn ids(&self) -> impl Iterator<Item = TileId> {
        self.ids.values().copied()
    }

    pub fn find(&self, at: TileAt) -> Option<TileId> {
        self.ids.get(&at).copied()
    }

    #[inline]
    pub fn tile(&self, id: TileId) -> &Tile {
        &self.tiles[id]
    }

    #[inline]
    pub fn tile_mut(&mut self, id: TileId) -> &mut Tile {
        &mut self.tiles[id]
    }

    /// One `column` of a tile's words, plane after plane.
    #[inline]
    pub fn column(&self, id: TileId, column: usize) -> &[u64] {
        &self.words[self.shape.indexes(id, column)]
    }

    #[inline]
    pub fn column_mut(&mut self, id: TileId, column: usize) -> &mut [u64] {
        &mut self.words[self.shape.indexes(id, column)]
    }

    /// The tile in this `row` and `col` of the 3 x 3 around tile `id`. It is added if it doesn't exist.
    #[inline]
    pub fn neighbour(&mut self, id: TileId, row: usize, col: usize) -> Result<TileId> {
        let tile = &self.tiles[id];
        match tile.around[row][col] as TileId {
            BLANK => self.add(place_around(tile.at, row, col)),
            neighbour => Ok(neighbour),
        }
    }

    /// The tile at this place. It is added if it doesn't exist.
    pub fn find_or_add(&mut self, at: TileAt) -> Result<TileId> {
        match self.find(at) {
            Some(id) => Ok(id),
            None => self.add(at),
        }
    }

    #[cold]
    fn add(&mut self, at: TileAt) -> Result<TileId> {
        if self.unused.is_empty() {
            self.make_unused_tile()?;
        }
        let id = self.unused.pop().expect("there is an unused tile now");
        self.ids.insert(at, id);
        self.tiles[id].at = at;
        for (row, col) in itertools::iproduct!(0..3, 0..3) {
            let neighbour = self.find(place_around(at, row, col)).unwrap_or(BLANK);
            self.tiles[id].around[row][col] = neighbour as u32;
            self.link(neighbour, 2 - row, 2 - col, id);
        }
        Ok(id)
    }

    /// Tells tile `id` who lies in this `row` and `col` around it.
    fn link(&mut self, id: TileId, row: usize, col: usize, neighbour: TileId) {
        if id != BLANK {
            self.tiles[id].around[row][col] = neighbour as u32;
        }
    }

    fn make_unused_tile(&mut self) -> Result<()> {
        if self.words.len() + self.shape.len() > self.words.capacity() {
            // A tile is stored once, and once more while it is stepped. It also has its entries in the map and in lists.
            let more_tiles = (self.tiles.len() / 2).max(4);
            let bytes = (more_tiles * (2 * self.shape.len() * size_of::<u64>() + 256)) as u128;
            memory::check("the pattern is too large: its next part", bytes, bytes)?;
            let has_room = self.tiles.len() + more_tiles <= u32::MAX as usize
                && self.words.try_reserve_exact(more_tiles * self.shape.len()).is_ok()
                && self.tiles.try_reserve_exact(more_tiles).is_ok()
                && self.ids.try_reserve(more_tiles).is_ok();
            if !has_room {
                return Err(Error::lack_of_memory("out of memory for the pattern"));
            }
        }
        self.unused.push(self.tiles.len());
        self.tiles.push(Tile { awake_rows: 0..0, ..self.tiles[BLANK] });
        self.words.resize(self.words.len() + self.shape.len(), 0);
        Ok(())
    }

    /// Removes the tiles that are dead and asleep, if the tiles have become half as many again since the last time.
    pub fn sweep_if_due(&mut self) {
        const FEWEST_NEW_TILES: usize = 64;
        if self.len() < self.len_after_sweep + self.len_after_sweep / 2 + FEWEST_NEW_TILES {
            return;
        }
        let is_dead = |id: TileId| {
            self.words[id * self.shape.len()..][..self.shape.len()].iter().all(|&word| word == 0)
        };
        let dead: Vec<TileId> =
            self.ids().filter(|&id| self.tiles[id].awake_rows.is_empty() && is_dead(id)).collect();
        for &id in &dead {
            self.ids.remove(&self.tiles[id].at);
            for (row, col) in itertools::iproduct!(0..3, 0..3) {
                self.link(self.tiles[id].around[row][col] as TileId, 2 - row, 2 - col, BLANK);
            }
        }
        self.unused.extend(dead);
        self.len_after_sweep = self.len();
    }
}

/// The place in this `row` and `col` of the 3 x 3 around `at`.
fn place_around(at: TileAt, row: usize, col: usize) -> TileAt {
    TileAt { y: at.y + row as i64 - 1, x: at.x + col as i64 - 1 }
}
