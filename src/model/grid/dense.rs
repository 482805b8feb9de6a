//! A whole grid in one process's memory, with a byte for each cell.

use super::geometry::{Point, Rect};
use super::tile;
use crate::{Error, Result, memory, refuse};

/// The most rows or columns that a grid may have.
pub const LONGEST_SIDE: usize = (1 << 31) - 1;

/// Refuses sides that are past the limit.
pub fn check_sides(rows: usize, cols: usize) -> Result<()> {
    if rows.max(cols) > LONGEST_SIDE {
        refuse!("a grid of {rows} x {cols} is past the limit of {LONGEST_SIDE} rows or columns");
    }
    Ok(())
}

/// Refuses a grid that wouldn't fit in memory at a byte a cell.
pub fn check_room(rows: usize, cols: usize) -> Result<()> {
    check_sides(rows, cols)?;
    let bytes = (rows * cols) as u128;
    memory::check(format_args!("a grid of {rows} x {cols}"), bytes, bytes)
}

/// How many whole rows of `cols` cells are handed on at a time, so that they stay in the cache.
pub fn rows_in_a_piece(cols: usize) -> usize {
    const PIECE_CELLS: usize = 128 << 10;
    (PIECE_CELLS / cols.max(1)).max(1)
}

/// A rectangle of cells. Each is a state number, and state 0 is dead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// Where on the plane the top-left cell is.
    pub origin: Point,
    /// The states in *row-major* order: the cell in row `r` and column `c` is at `r * cols + c`.
    pub cells: Vec<u8>,
}

impl Grid {
    /// Creates a grid of dead cells, centred on the origin. It refuses one that wouldn't fit in memory.
    pub fn new(rows: usize, cols: usize) -> Result<Grid> {
        check_room(rows, cols)?;
        // Unlike `vec!`, this doesn't end the process if the memory is refused.
        let Ok(cells) = bytemuck::allocation::try_zeroed_vec(rows * cols) else {
            return Err(Error::failed(format!("out of memory for a grid of {rows} x {cols}")));
        };
        Ok(Grid { rows, cols, origin: Point::centring(rows, cols), cells })
    }

    /// Creates a grid of these `cells`, centred on the origin. It refuses a wrong number of cells.
    pub fn from_cells(rows: usize, cols: usize, cells: Vec<u8>) -> Result<Grid> {
        check_sides(rows, cols)?;
        if cells.len() != rows * cols {
            refuse!("a grid of {rows} x {cols} has {} cells, not {}", rows * cols, cells.len());
        }
        Ok(Grid { rows, cols, origin: Point::centring(rows, cols), cells })
    }

    /// Moves the grid, so that its top-left cell is at `origin`.
    pub fn placed_at(self, origin: Point) -> Grid {
        Grid { origin, ..self }
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Where on the plane the top-left cell is.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// The part of the plane that it covers.
    pub fn rect(&self) -> Rect {
        Rect { origin: self.origin, rows: self.rows, cols: self.cols }
    }

    /// The states, row after row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The states, row after row, without a copy.
    pub fn into_cells(self) -> Vec<u8> {
        self.cells
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        let start = row * self.cols;
        &self.cells[start..start + self.cols]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        let start = row * self.cols;
        &mut self.cells[start..start + self.cols]
    }

    /// The rows, from the top down.
    pub fn each_row(&self) -> impl Iterator<Item = &[u8]> {
        // `chunks` panics on a length of 0, which an empty grid has.
        self.cells.chunks(self.cols.max(1))
    }

    /// Writes the grid as text, with a line for each row and one of `symbols` for each cell.
    pub fn to_text(&self, symbols: &[char]) -> String {
        let mut text = String::new();
        for row in self.each_row() {
            text.extend(row.iter().map(|&state| symbols[usize::from(state)]));
            text.push('\n');
        }
        text
    }

    /// Copies another rectangle of the plane. Its cells that lie off this grid are dead.
    pub fn window(&self, origin: Point, rows: usize, cols: usize) -> Result<Grid> {
        let mut window = Grid::new(rows, cols)?.placed_at(origin);
        let shared = self.rect().intersection(window.rect());
        if !shared.is_empty() {
            for south in 0..shared.rows as i64 {
                let start = shared.origin.moved(0, south);
                let source = &self.cells_from(start)[..shared.cols];
                window.cells_from_mut(start)[..shared.cols].copy_from_slice(source);
            }
        }
        Ok(window)
    }

    /// The cells from `start`, which lies on the grid, to the end of its row.
    fn cells_from(&self, start: Point) -> &[u8] {
        let row = (start.y - self.origin.y) as usize;
        let col = (start.x - self.origin.x) as usize;
        &self.row(row)[col..]
    }

    /// The same cells as [`Grid::cells_from`] gives, to be changed.
    fn cells_from_mut(&mut self, start: Point) -> &mut [u8] {
        let row = (start.y - self.origin.y) as usize;
        let col = (start.x - self.origin.x) as usize;
        &mut self.row_mut(row)[col..]
    }

    /// Adds the live cells in a column of `words`, which has a word for each row of `rect`, plane after plane. Those that
    /// lie off the grid are left out, and the others must land on dead cells.
    pub fn add_words<Word: Copy + Into<u64>>(&mut self, rect: Rect, words: &[Word]) {
        let shared = self.rect().intersection(rect);
        if shared.is_empty() {
            return;
        }
        let first_row = (shared.origin.y - rect.origin.y) as usize;
        let first_col = shared.origin.x - rect.origin.x;
        let top = (shared.origin.y - self.origin.y) as usize;
        let left = (shared.origin.x - self.origin.x) as usize;
        for (bit, plane) in words.chunks(rect.rows).enumerate() {
            for (south, &word) in plane[first_row..first_row + shared.rows].iter().enumerate() {
                let word: u64 = word.into();
                if word != 0 {
                    tile::unpack(
                        word >> first_col,
                        bit,
                        &mut self.row_mut(top + south)[left..left + shared.cols],
                    );
                }
            }
        }
    }

    /// Copies the live cells' bounding box. That is 0 x 0 at the origin if there are none.
    pub fn cropped(&self) -> Result<Grid> {
        match self.bounding_box() {
            Some(bounds) => self.window(bounds.origin, bounds.rows, bounds.cols),
            None => Ok(Grid::default()),
        }
    }

    /// The smallest rectangle around the live cells, if there are any.
    fn bounding_box(&self) -> Option<Rect> {
        let mut top = None;
        let mut bottom = 0;
        // This is the OR of all rows, so it is 0 only in the columns that have no live cell.
        let mut merged_row = vec![0; self.cols];
        for (number, row) in self.each_row().enumerate() {
            if merge_states(row) == 0 {
                continue;
            }
            if top.is_none() {
                top = Some(number);
            }
            bottom = number;
            for (merged, state) in merged_row.iter_mut().zip(row) {
                *merged |= state;
            }
        }
        let top = top?;
        let left = merged_row.iter().position(|&merged| merged != 0)?;
        let right = merged_row.iter().rposition(|&merged| merged != 0)?;
        let origin = self.origin.moved(left as i64, top as i64);
        Some(Rect { origin, rows: bottom - top + 1, cols: right - left + 1 })
    }
}

/// The OR of all `states`, which is 0 if all are dead. Unlike `any`, this loop has no exit, so it is vectorised.
#[inline]
pub(super) fn merge_states(states: &[u8]) -> u8 {
    let mut merged = 0;
    for state in states {
        merged |= state;
    }
    merged
}
