//! Rows in private memory, aligned and padded as the kernels need them.

use std::io;
use std::ops::Range;

use memmap2::MmapMut;

use crate::layout::{LINE, RowSize};
use crate::platform;

/// Zeroed rows, with a spare line before the first and after the last for loads that overhang.
pub struct RowBuffer {
    memory: MmapMut,
    rows: usize,
    size: RowSize,
}

impl RowBuffer {
    pub fn new(rows: usize, size: RowSize) -> io::Result<RowBuffer> {
        let memory = platform::private_memory(rows * size.stride + 2 * LINE)?;
        Ok(RowBuffer { memory, rows, size })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// A row's body and ghosts.
    pub fn row(&self, row: usize) -> &[u8] {
        &self.memory[self.start(row)..][..self.size.used()]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        let start = self.start(row);
        &mut self.memory[start..][..self.size.used()]
    }

    fn start(&self, row: usize) -> usize {
        assert!(row < self.rows);
        LINE + row * self.size.stride
    }

    /// Where the rows start, for a kernel that steps rows of `size`. Their stepped bytes and a line
    /// on each side stay valid until the buffer is next used.
    pub(super) fn pointers(&mut self, size: RowSize) -> RowPointers {
        assert!(size.stride == self.size.stride && size.stepped <= size.stride);
        RowPointers {
            first: self.memory.as_mut_ptr().wrapping_add(LINE),
            rows: self.rows,
            stride: self.size.stride,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RowPointers {
    first: *mut u8,
    pub rows: usize,
    stride: usize,
}

impl RowPointers {
    pub fn memory(self, rows: Range<usize>) -> Range<*const u8> {
        let start = |row: usize| self.first.cast_const().wrapping_add(row * self.stride);
        start(rows.start)..start(rows.end)
    }

    /// The start of `row`, and how many rows the buffer has from there on.
    pub fn run(self, row: usize) -> (*mut u8, usize) {
        assert!(row < self.rows);
        (self.first.wrapping_add(row * self.stride), self.rows - row)
    }
}
