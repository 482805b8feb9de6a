//! The live cells of a sparse pattern in reading order, as *runs*: neighbours in a row that have one state.
//!
//! A row of the plane crosses many tiles. So we take the tiles that lie side by side, and go through row 0 of
//! each of them, then row 1 of each, and so on, before we move down to the next such tiles.

use std::ops::Range;

use super::geometry::Point;
use super::tile::{self, BitPlane, SIDE, Tile, TileAt};

/// `len` cells of one live state, from `start` eastwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: Point,
    pub len: usize,
    pub state: u8,
}

/// An iterator over the runs of a [`Sparse`](super::Sparse) pattern.
#[derive(Clone)]
pub struct Runs<'a> {
    /// All tiles, in reading order.
    tiles: Vec<(TileAt, &'a Tile)>,
    /// The indices of the tiles that lie side by side with the current one.
    side_by_side: Range<usize>,
    /// The index of the current tile.
    current: usize,
    /// The current row of that tile.
    row: usize,
    /// A bit for each live cell of that row that is not yet part of a run.
    unvisited: u64,
}

impl<'a> Runs<'a> {
    pub(super) fn new(mut tiles: Vec<(TileAt, &'a Tile)>) -> Runs<'a> {
        tiles.sort_unstable_by_key(|&(at, _)| at);
        // We start as if at the end of some tiles above the first one.
        Runs { tiles, side_by_side: 0..0, current: 0, row: SIDE - 1, unvisited: 0 }
    }

    #[inline]
    fn current_planes(&self) -> &'a [BitPlane] {
        let (_, tile) = self.tiles[self.current];
        tile.planes()
    }

    /// Moves on by one row of one tile, in reading order. It returns false at the end of the pattern.
    #[inline]
    fn advance(&mut self) -> bool {
        self.current += 1;
        if self.current < self.side_by_side.end {
            return true;
        }
        if self.row < SIDE - 1 {
            self.row += 1;
        } else {
            let start = self.side_by_side.end;
            let tiles_below = &self.tiles[start..];
            let Some((first, _)) = tiles_below.first() else { return false };
            let count = tiles_below.partition_point(|(at, _)| at.y == first.y);
            self.side_by_side = start..start + count;
            self.row = 0;
        }
        self.current = self.side_by_side.start;
        true
    }

    /// Finds the next live cell, and returns its place and its state. The cell stays unvisited.
    #[inline(always)]
    fn peek(&mut self) -> Option<(Point, u8)> {
        while self.unvisited == 0 {
            if !self.advance() {
                return None;
            }
            self.unvisited = tile::live(self.current_planes(), self.row);
        }
        let (at, tile) = self.tiles[self.current];
        let col = self.unvisited.trailing_zeros() as usize;
        let place = at.origin().moved(col as i64, self.row as i64);
        Some((place, tile::state(tile.planes(), self.row, col)))
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let (start, state) = self.peek()?;
        let mut run = Run { start, len: 0, state };
        // Each round adds the part of the run that lies in one tile.
        loop {
            let col = self.unvisited.trailing_zeros() as usize;
            let cells_in_state = tile::in_state(self.current_planes(), self.row, state);
            let len = (cells_in_state >> col).trailing_ones() as usize;
            self.unvisited &= !tile::mask(col, len);
            run.len += len;

            let reaches_tile_edge = col + len == SIDE;
            let next_cell = start.moved(run.len as i64, 0);
            let goes_on = reaches_tile_edge && self.peek() == Some((next_cell, state));
            if !goes_on {
                return Some(run);
            }
        }
    }
}
