//! Rows in private memory, aligned and padded as the kernels need them.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use memmap2::{MmapRaw, UncheckedAdvice};

use crate::layout::{LINE, RowSize};
use crate::platform::{self, HUGE_PAGE};

/// Zeroed rows. Loads may overhang a row by a line, so the memory has a spare line at each end.
///
/// Buffers that are split off one another share a mapping. Small ones then lie on its huge pages,
/// and take no page faults of their own.
pub struct RowBuffer {
    memory: Rc<MmapRaw>,
    /// The rows of the mapping that are this buffer's, and no other's.
    own: Range<usize>,
    size: RowSize,
}

impl RowBuffer {
    pub fn new(rows: usize, size: RowSize) -> io::Result<RowBuffer> {
        let memory = platform::private_memory(rows * size.stride + 2 * LINE)?;
        Ok(RowBuffer { memory: Rc::new(memory.into()), own: 0..rows, size })
    }

    /// Makes a buffer of the last `rows` rows, which this one then lacks.
    pub fn split_off(&mut self, rows: usize) -> RowBuffer {
        assert!(rows <= self.rows());
        self.own.end -= rows;
        RowBuffer { memory: self.memory.clone(), own: self.own.end..self.own.end + rows, size: self.size }
    }

    pub fn rows(&self) -> usize {
        self.own.len()
    }

    /// A row's body and ghosts.
    pub fn row(&self, row: usize) -> &[u8] {
        // SAFETY: the bytes are in the mapping, and only this buffer lends them out.
        unsafe { &*self.span(row..row + 1) }
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        // SAFETY: as in `row`.
        unsafe { &mut *self.span(row..row + 1) }
    }

    /// Two runs of rows that don't overlap, each with the padding between its rows.
    pub fn runs(&mut self, to_read: Range<usize>, to_write: Range<usize>) -> (&[u8], &mut [u8]) {
        assert!(to_read.end <= to_write.start || to_write.end <= to_read.start);
        // SAFETY: as in `row`, and the two are apart.
        unsafe { (&*self.span(to_read), &mut *self.span(to_write)) }
    }

    /// Gives up `row`, after all the rows before it. Their memory goes back to the system a huge page
    /// at a time.
    pub fn release(&mut self, row: usize) {
        assert!(self.own.start == 0 && row < self.rows());
        let [start, end] = [row, row + 1].map(|row| self.offset(row) / HUGE_PAGE * HUGE_PAGE);
        if start < end {
            // SAFETY: it zeroes only rows of this buffer, which nothing has borrowed. A refusal does no harm.
            let _ =
                unsafe { self.memory.unchecked_advise_range(UncheckedAdvice::DontNeed, start, end - start) };
        }
    }

    fn offset(&self, row: usize) -> usize {
        LINE + (self.own.start + row) * self.size.stride
    }

    fn span(&self, rows: Range<usize>) -> *mut [u8] {
        assert!(rows.start < rows.end && rows.end <= self.rows());
        let start = self.memory.as_mut_ptr().wrapping_add(self.offset(rows.start));
        std::ptr::slice_from_raw_parts_mut(start, self.size.span(rows.len()))
    }

    /// Where the rows start, for a kernel that steps rows of `size`. Their stepped bytes and a line
    /// on each side stay valid until the buffer is next used.
    pub(super) fn pointers(&mut self, size: RowSize) -> RowPointers {
        assert!(size.stride == self.size.stride && size.stepped <= size.stride);
        RowPointers {
            first: self.memory.as_mut_ptr().wrapping_add(self.offset(0)),
            rows: self.rows(),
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
