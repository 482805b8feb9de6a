//! What has changed in the last batch, and which rows must wake for that.
//!
//! No effect travels further in a generation than the rule's radius. The radius times the generations of a batch is the
//! batch's *reach*. If all cells within reach of a cell ended the last batch as they began it, that cell will do so in the
//! next batch too. So only the surroundings of what has just changed are stepped, and the rest *sleeps*.

use std::ops::Range;

use sim_model::grid::Rect;
use sim_model::{Result, Topology};

use super::strips;
use super::tile_map::{TileId, TileMap};

/// A rectangle around cells of one tile that have changed.
#[derive(Clone, Copy)]
pub struct Change {
    pub tile: TileId,
    pub cells: Rect,
}

/// The lists that lead from one batch to the next.
#[derive(Default)]
pub struct Activity {
    pub changes: Vec<Change>,
    /// The tiles that have rows awake.
    pub awake: Vec<TileId>,
}

impl Activity {
    /// Takes every live cell as changed, so that the next batch steps them all.
    pub fn change_all(&mut self, map: &TileMap) {
        self.changes.clear();
        for tile in map.ids() {
            let cells = map.live_part(tile);
            if !cells.is_empty() {
                self.changes.push(Change { tile, cells });
            }
        }
    }

    /// Wakes the rows within `reach` of the changes, and no others. It adds any tile that they lack.
    pub fn wake(&mut self, map: &mut TileMap, reach: usize, topology: Topology) -> Result<()> {
        for tile in self.awake.drain(..) {
            map.tile_mut(tile).awake_rows = 0..0;
        }
        for index in 0..self.changes.len() {
            let Change { tile, cells } = self.changes[index];
            if topology == Topology::Plane {
                self.wake_around(map, tile, cells.grown(reach))?;
            } else {
                self.wake_on_a_strip(map, cells.grown(reach), topology)?;
            }
        }
        Ok(())
    }

    /// Wakes the rows of `cells`, which lie in `tile` and its neighbours.
    #[inline]
    fn wake_around(&mut self, map: &mut TileMap, tile: TileId, cells: Rect) -> Result<()> {
        let own = map.shape.rect(map.tile(tile).at);
        let side = own.rows as i64;
        // These count from the north-west corner of the 3 x 3 tiles.
        let top = cells.origin.y - own.origin.y + side;
        let bottom = top + cells.rows as i64;
        let first_row = usize::from(top >= side);
        let last_row = 1 + usize::from(bottom > 2 * side);
        let first_col = usize::from(cells.origin.x >= own.origin.x);
        let last_col = 1 + usize::from(cells.end().x > own.end().x);
        for row in first_row..last_row + 1 {
            let start = row as i64 * side;
            let rows = (top - start).max(0) as usize..(bottom - start).min(side) as usize;
            for col in first_col..last_col + 1 {
                let neighbour = map.neighbour(tile, row, col)?;
                self.wake_rows(map, neighbour, rows.clone());
            }
        }
        Ok(())
    }

    /// Wakes the rows of `cells`, which may reach beyond an edge or round a tube.
    fn wake_on_a_strip(&mut self, map: &mut TileMap, cells: Rect, topology: Topology) -> Result<()> {
        for (piece, _) in strips::pieces(topology, strips::trim(topology, cells)) {
            for at in map.shape.covering(piece) {
                let own = map.shape.rect(at);
                let shared = own.intersection(piece);
                let first_row = (shared.origin.y - own.origin.y) as usize;
                let tile = map.find_or_add(at)?;
                self.wake_rows(map, tile, first_row..first_row + shared.rows);
            }
        }
        Ok(())
    }

    #[inline]
    fn wake_rows(&mut self, map: &mut TileMap, tile: TileId, rows: Range<usize>) {
        let awake_rows = &mut map.tile_mut(tile).awake_rows;
        if awake_rows.start == awake_rows.end {
            *awake_rows = rows;
            self.awake.push(tile);
        } else {
            *awake_rows = awake_rows.start.min(rows.start)..awake_rows.end.max(rows.end);
        }
    }
}
