//! One generation, cell by cell: the definition of what the kernels compute, and their oracle.
//!
//! It shares no code with them, and is meant to be read rather than to be fast.

use crate::topology::Topology;
use crate::transition::{Cell, Neighborhood, RangeShape, SumTable, Transition};

/// A grid of states, row after row, and the rule that it follows.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub transition: &'a Transition,
    pub edges: Topology,
    pub rows: usize,
    pub cols: usize,
}

impl Reference<'_> {
    /// The `sum` and `outer` of the cell at `row`, `col`.
    pub fn sums(&self, table: &SumTable, cells: &[u8], row: usize, col: usize) -> (i32, i32) {
        let neighborhood = table.neighborhood();
        let radius = neighborhood.radius() as isize;
        let (mut sum, mut outer) = (0, 0);
        for south in -radius..=radius {
            for east in -radius..=radius {
                let weight = table.weight(self.state_at(cells, row as isize + south, col as isize + east));
                match (neighborhood, south, east) {
                    (_, 0, 0) => {}
                    (Neighborhood::VonNeumann, -1 | 1, -1 | 1) => {}
                    (Neighborhood::Hexagonal, -1, 1) | (Neighborhood::Hexagonal, 1, -1) => {}
                    (_, -1..=1, -1..=1) => sum += weight,
                    _ => outer += weight,
                }
            }
        }
        (sum, outer)
    }

    /// The states around the cell at `row`, `col`, and its own, in [`Cell::ORDER`].
    pub fn window(&self, cells: &[u8], row: usize, col: usize) -> [u8; 9] {
        Cell::ORDER.map(|cell| {
            let (south, east) = cell.offset();
            self.state_at(cells, row as isize + south, col as isize + east)
        })
    }

    /// How many cells of `shape` are in state 1, apart from the one at `row`, `col`.
    pub fn live_neighbours(&self, shape: &RangeShape, cells: &[u8], row: usize, col: usize) -> u32 {
        let mut count = 0;
        for (south, &half_width) in (-(shape.range() as isize)..).zip(shape.half_widths()) {
            for east in -(half_width as isize)..=half_width as isize {
                let state = self.state_at(cells, row as isize + south, col as isize + east);
                count += u32::from(state == 1 && (south, east) != (0, 0));
            }
        }
        count
    }

    /// The next generation of `cells`.
    pub fn update(&self, cells: &[u8]) -> Vec<u8> {
        let mut next = Vec::with_capacity(cells.len());
        for row in 0..self.rows {
            for col in 0..self.cols {
                next.push(self.next_state(cells, row, col));
            }
        }
        next
    }

    /// What the cell at `row`, `col` becomes.
    pub fn next_state(&self, cells: &[u8], row: usize, col: usize) -> u8 {
        let state = cells[row * self.cols + col];
        match self.transition {
            Transition::Sum(table) => {
                let (sum, outer) = self.sums(table, cells, row, col);
                table.next(state, sum, outer)
            }
            Transition::Arrangement(diagram) => diagram.next(self.window(cells, row, col)),
            Transition::Cases(table) => table.next(self.window(cells, row, col)),
            Transition::Range(rule) => rule.next(state, self.live_neighbours(rule.shape(), cells, row, col)),
        }
    }

    #[inline]
    fn state_at(&self, cells: &[u8], row: isize, col: isize) -> u8 {
        match self.edges.locate(self.rows, self.cols, row, col) {
            Some((row, col)) => cells[row * self.cols + col],
            None => 0,
        }
    }
}
