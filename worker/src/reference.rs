//! One generation, cell by cell: the definition of what the kernels compute, and their oracle.
//!
//! It shares no code with them, and is meant to be read rather than to be fast.

use crate::table::{Edges, Table, Window};

/// A grid of states, row after row, and the rule that it follows.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub table: &'a Table,
    pub edges: Edges,
    pub rows: usize,
    pub cols: usize,
}

impl Reference<'_> {
    /// The `sum` and `outer` of the cell at `row`, `col`.
    pub fn neighbors(&self, cells: &[u8], row: usize, col: usize) -> (i32, i32) {
        let window = self.table.window();
        let radius = window.radius() as isize;
        let (mut sum, mut outer) = (0, 0);
        for south in -radius..=radius {
            for east in -radius..=radius {
                let weight = self.weight_at(cells, row as isize + south, col as isize + east);
                match (window, south, east) {
                    (_, 0, 0) => {}
                    (Window::VonNeumann, -1 | 1, -1 | 1) => {}
                    (Window::Hexagonal, -1, 1) | (Window::Hexagonal, 1, -1) => {}
                    (_, -1..=1, -1..=1) => sum += weight,
                    _ => outer += weight,
                }
            }
        }
        (sum, outer)
    }

    /// The next generation of `cells`.
    pub fn update(&self, cells: &[u8]) -> Vec<u8> {
        let mut next = Vec::with_capacity(cells.len());
        for row in 0..self.rows {
            for col in 0..self.cols {
                let (sum, outer) = self.neighbors(cells, row, col);
                next.push(self.table.next(cells[row * self.cols + col], sum, outer));
            }
        }
        next
    }

    fn weight_at(&self, cells: &[u8], row: isize, col: isize) -> i32 {
        let (rows, cols) = (self.rows as isize, self.cols as isize);
        let inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        let (row, col) = match self.edges {
            _ if inside => (row, col),
            Edges::Wrap => (row.rem_euclid(rows), col.rem_euclid(cols)),
            Edges::Dead => return 0,
        };
        self.table.weight(cells[(row * cols + col) as usize])
    }
}
