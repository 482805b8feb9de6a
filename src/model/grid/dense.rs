//! A whole grid in one process's memory, one state number a cell.

use std::ops::Range;

use crate::{Error, Result, memory, refuse};

/// The most rows or columns.
pub const LONGEST_SIDE: usize = (1 << 31) - 1;

/// The largest coordinate: so far out that nothing gets there, and so far in that no sum overflows.
pub const FARTHEST: i64 = 1 << 61;

/// A place on the plane. `x` grows to the east, and `y` to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    /// The top-left cell of a rectangle that is centred on the origin, as Golly has it.
    pub fn centring(rows: usize, cols: usize) -> Point {
        Point { x: -((cols / 2) as i64), y: -((rows / 2) as i64) }
    }

    pub fn moved(self, east: i64, south: i64) -> Point {
        Point { x: self.x + east, y: self.y + south }
    }
}

/// A rectangle of cells. Each is a state number, and state 0 is dead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// Where the top-left cell is.
    pub origin: Point,
    /// Row after row.
    pub cells: Vec<u8>,
}

impl Grid {
    /// Centred on the origin. Refuses a wrong number of cells.
    pub fn from_cells(rows: usize, cols: usize, cells: Vec<u8>) -> Result<Grid> {
        check_sides(rows, cols)?;
        if cells.len() != rows * cols {
            refuse!("a grid of {rows} x {cols} has {} cells, not {}", rows * cols, cells.len());
        }
        Ok(Grid { rows, cols, origin: Point::centring(rows, cols), cells })
    }

    /// Its height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Its width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The states, row after row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The states, row after row, without a copy.
    pub fn into_cells(self) -> Vec<u8> {
        self.cells
    }
}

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
    memory::check(format_args!("a grid of {rows} x {cols}"), (rows * cols) as u128, (rows * cols) as u128)
}

impl Grid {
    /// Dead cells, centred on the origin. Refuses a grid that wouldn't fit in memory.
    pub fn new(rows: usize, cols: usize) -> Result<Grid> {
        check_room(rows, cols)?;
        let cells = bytemuck::allocation::try_zeroed_vec(rows * cols)
            .map_err(|()| Error::failed(format!("out of memory for a grid of {rows} x {cols}")))?;
        Ok(Grid { rows, cols, origin: Point::centring(rows, cols), cells })
    }

    /// The same cells, with the top-left one at `origin`.
    pub fn placed_at(self, origin: Point) -> Grid {
        Grid { origin, ..self }
    }

    pub fn origin(&self) -> Point {
        self.origin
    }

    pub fn row(&self, row: usize) -> &[u8] {
        &self.cells[row * self.cols..][..self.cols]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.cells[row * self.cols..][..self.cols]
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.cols.max(1))
    }

    /// One line a row, in `symbols`.
    pub fn spelled(&self, symbols: &[char]) -> String {
        self.each_row()
            .flat_map(|row| row.iter().map(|&state| symbols[usize::from(state)]).chain(['\n']))
            .collect()
    }

    /// The rows and columns that hold cells which aren't dead. Both are empty if there are none.
    fn live_box(&self) -> (Range<usize>, Range<usize>) {
        let mut columns = vec![0; self.cols];
        let mut rows: Option<Range<usize>> = None;
        for (number, row) in self.each_row().enumerate() {
            if row.iter().fold(0, |any, state| any | state) != 0 {
                rows = Some(rows.map_or(number, |rows| rows.start)..number + 1);
                columns.iter_mut().zip(row).for_each(|(column, state)| *column |= state);
            }
        }
        let first = columns.iter().position(|&states| states != 0).unwrap_or(0);
        let end = columns.iter().rposition(|&states| states != 0).map_or(0, |last| last + 1);
        (rows.unwrap_or(0..0), first..end)
    }

    /// The same cells, seen through another rectangle of the plane. What lies outside it is lost.
    pub fn window(&self, origin: Point, rows: usize, cols: usize) -> Result<Grid> {
        let mut window = Grid { origin, ..Grid::new(rows, cols)? };
        let shared = |own: i64, own_len: usize, other: i64, other_len: usize| {
            own.max(other)..(own + own_len as i64).min(other + other_len as i64)
        };
        let xs = shared(self.origin.x, self.cols, origin.x, cols);
        if !xs.is_empty() {
            let within = |left: i64| (xs.start - left) as usize..(xs.end - left) as usize;
            for y in shared(self.origin.y, self.rows, origin.y, rows) {
                let source = &self.row((y - self.origin.y) as usize)[within(self.origin.x)];
                window.row_mut((y - origin.y) as usize)[within(origin.x)].copy_from_slice(source);
            }
        }
        Ok(window)
    }

    /// The live cells' bounding box: 0 x 0 at the origin if there are none.
    pub fn cropped(&self) -> Result<Grid> {
        match self.live_box() {
            (rows, _) if rows.is_empty() => Ok(Grid::default()),
            (rows, cols) => {
                self.window(self.origin.moved(cols.start as i64, rows.start as i64), rows.len(), cols.len())
            }
        }
    }
}
