//! The live cells of some tiles, in reading order.

use std::ops::Range;

use super::dense::Point;
use super::tile::{self, SIDE, Tile, TileAt};

/// `len` cells of one state that isn't dead, from `start` eastwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: Point,
    pub len: usize,
    pub state: u8,
}

#[derive(Clone)]
pub struct Runs<'a> {
    /// In reading order.
    tiles: Vec<(TileAt, &'a Tile)>,
    /// Those of the tiles that lie side by side with the current one.
    abreast: Range<usize>,
    current: usize,
    row: usize,
    /// The live cells in the current tile's `row` that are yet to come.
    left: u64,
}

impl<'a> Runs<'a> {
    pub(super) fn new(mut tiles: Vec<(TileAt, &'a Tile)>) -> Runs<'a> {
        tiles.sort_unstable_by_key(|&(at, _)| at);
        Runs { tiles, abreast: 0..0, current: 0, row: SIDE - 1, left: 0 }
    }

    /// Moves on to the next live cell, and tells its place and state.
    fn peek(&mut self) -> Option<(Point, u8)> {
        while self.left == 0 {
            self.current += 1;
            if self.current >= self.abreast.end {
                if self.row == SIDE - 1 {
                    let (first, rest) = (self.abreast.end, &self.tiles[self.abreast.end..]);
                    let y = rest.first()?.0.y;
                    self.abreast = first..first + rest.partition_point(|(at, _)| at.y == y);
                }
                (self.current, self.row) = (self.abreast.start, (self.row + 1) % SIDE);
            }
            self.left = tile::live(self.tiles[self.current].1.planes(), self.row);
        }
        let ((at, tile), col) = (self.tiles[self.current], self.left.trailing_zeros());
        Some((
            at.origin().moved(col.into(), self.row as i64),
            tile::state(tile.planes(), self.row, col as usize),
        ))
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        let (start, state) = self.peek()?;
        let mut run = Run { start, len: 0, state };
        loop {
            let col = self.left.trailing_zeros() as usize;
            let len = (tile::in_state(self.tiles[self.current].1.planes(), self.row, state) >> col)
                .trailing_ones() as usize;
            self.left &= !tile::mask(col, len);
            run.len += len;
            if col + len < SIDE || self.peek() != Some((start.moved(run.len as i64, 0), state)) {
                return Some(run);
            }
        }
    }
}
