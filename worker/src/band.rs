//! A horizontal band of the grid: its cells, and the means to step them.

use std::io;

use serde::{Deserialize, Serialize};

use crate::halo::Halo;
use crate::kernel::{Alphabet, Kernel, RowBuffer};
use crate::layout::Layout;
use crate::pace::Pace;
use crate::schedule::Schedule;
use crate::table::{Edges, Table};

/// The size of a band and its place among the others.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub edges: Edges,
    /// Whether there is a band to the north, and to the south. On a torus it may be this one.
    pub neighbours: [bool; 2],
    pub pace: Pace,
}

impl Shape {
    /// The bytes that the band needs, with its working memory.
    pub fn memory(self, table: &Table) -> u128 {
        let Shape { rows, cols, edges, neighbours, pace } = self;
        let size = pace.row_size(table, cols, edges);
        let working = Schedule::working_rows(pace, rows, size, table.window().radius(), neighbours);
        (rows + working) as u128 * size.stride as u128
    }
}

/// Every method must be given the kernel that the band was made for.
pub struct Band {
    layout: Layout,
    cells: RowBuffer,
    schedule: Schedule,
}

impl Band {
    /// A band of dead cells.
    pub fn new(kernel: &Kernel, shape: Shape) -> io::Result<Band> {
        let Shape { rows, cols, edges, neighbours, pace } = shape;
        let layout = Layout::new(cols, kernel.packing(), edges, pace.reach(kernel.table()));
        let (size, radius) = (layout.size, kernel.radius());
        let working = Schedule::working_rows(pace, rows, size, radius, neighbours);
        let mut cells = RowBuffer::new(rows + working, size)?;
        let schedule = Schedule::new(&mut cells.split_off(working), pace, rows, size, radius, neighbours);
        Ok(Band { layout, cells, schedule })
    }

    pub fn rows(&self) -> usize {
        self.cells.rows()
    }

    pub fn cols(&self) -> usize {
        self.layout.cols
    }

    /// Sets a row from one letter a cell. Returns false if one of them isn't in the alphabet.
    pub fn set_row(&mut self, kernel: &Kernel, alphabet: &Alphabet, row: usize, letters: &[u8]) -> bool {
        let row = self.cells.row_mut(row);
        let known = kernel.decode(alphabet, letters, &mut row[self.layout.body()]);
        self.layout.mend_ghosts(row);
        known
    }

    /// Spells a row out, one letter a cell.
    pub fn get_row(&self, kernel: &Kernel, alphabet: &Alphabet, row: usize, letters: &mut [u8]) {
        kernel.encode(alphabet, &self.cells.row(row)[self.layout.body()], letters);
    }

    /// Frees the memory of `row`, after that of the rows above. The band is then good only for getting the rest.
    pub fn release(&mut self, row: usize) {
        self.cells.release(row);
    }

    /// Sets whole rows, from `first` on, from state numbers.
    pub fn set_states(&mut self, kernel: &Kernel, first: usize, states: &[u8]) {
        let alphabet = state_numbers(kernel);
        for (row, states) in (first..).zip(states.chunks(self.cols())) {
            self.set_row(kernel, &alphabet, row, states);
        }
    }

    /// Fills `states` with whole rows, from `first` on.
    pub fn get_states(&self, kernel: &Kernel, first: usize, states: &mut [u8]) {
        let alphabet = state_numbers(kernel);
        for (row, states) in (first..).zip(states.chunks_mut(self.cols())) {
            self.get_row(kernel, &alphabet, row, states);
        }
    }

    /// Steps by `generations`, telling `progress` after each sweep how many are done.
    pub fn step(
        &mut self,
        kernel: &Kernel,
        halo: &mut dyn Halo,
        generations: u64,
        progress: &mut dyn FnMut(u64),
    ) -> io::Result<()> {
        let mut done = 0;
        while done < generations {
            done += self.schedule.sweep(kernel, &self.layout, &mut self.cells, halo, generations - done)?;
            progress(done);
        }
        Ok(())
    }
}

fn state_numbers(kernel: &Kernel) -> Alphabet {
    kernel.alphabet(&kernel.table().each_state().collect::<Vec<u8>>())
}
