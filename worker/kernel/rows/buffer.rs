//! Rows in private memory, aligned and padded as the kernels need them.
//!
//! A vector load may overhang a row by a cache line, so each buffer has a spare line at both ends:
//!
//! ```text
//! | spare line | row 0, padding | row 1, padding | ... | spare line |
//!              |<--- stride --->|
//! ```

use std::io;
use std::ops::Range;
use std::sync::Arc;

use memmap2::{MmapRaw, UncheckedAdvice};
use sim_os::HUGE_PAGE;

use super::layout::{LINE, RowSize};

/// A buffer's two spare lines take this much.
const SPARE_BYTES: usize = 2 * LINE;

/// A `Vec` of these is memory that starts on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct CacheLine(#[expect(dead_code, reason = "it is reached through pointers")] pub [u8; LINE]);

/// Memory for the buffers of one band.
///
/// The buffers of a large band share a mapping, so that the short ones lie on its huge pages too. Those of a
/// small band come from the heap, which is quicker, and where a memory checker sees an overrun.
pub struct RowPool {
    /// A small pool has no mapping.
    mapping: Option<Arc<MmapRaw>>,
    /// The bytes that no buffer has yet.
    free: Range<usize>,
    size: RowSize,
}

impl RowPool {
    /// Makes room for so many `rows` in all, in so many `buffers`.
    pub fn new(rows: usize, buffers: usize, size: RowSize) -> io::Result<RowPool> {
        let len = rows as u128 * size.stride() as u128 + buffers as u128 * SPARE_BYTES as u128;
        if len > isize::MAX as u128 {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let len = len as usize;
        let mut mapping = None;
        // Clearing a huge page takes about as long as the faults of small pages for a third of it.
        if len >= HUGE_PAGE / 2 {
            mapping = Some(Arc::new(sim_os::private_memory(len)?.into()));
        }
        Ok(RowPool { mapping, free: 0..len, size })
    }

    /// Takes a buffer of so many `rows` out of the pool.
    pub fn take(&mut self, rows: usize) -> RowBuffer {
        self.take_with_room(rows, rows)
    }

    /// Takes a buffer that may grow to `most_rows`. Until it does, that room takes addresses, but no memory.
    pub fn take_with_room(&mut self, rows: usize, most_rows: usize) -> RowBuffer {
        let len = most_rows.saturating_mul(self.size.stride()).saturating_add(SPARE_BYTES);
        assert!(rows <= most_rows && len <= self.free.len());
        let offset = self.free.start;
        self.free.start += len;
        let memory = match &self.mapping {
            Some(mapping) => BufferMemory::Mapped { mapping: mapping.clone(), offset },
            None => BufferMemory::Heap(vec![CacheLine([0; LINE]); lines_of_buffer(rows, self.size)]),
        };
        RowBuffer { memory, rows, most_rows, size: self.size }
    }
}

fn lines_of_buffer(rows: usize, size: RowSize) -> usize {
    (rows * size.stride() + SPARE_BYTES) / LINE
}

/// The memory of a buffer's rows and spare lines, which no other buffer touches.
enum BufferMemory {
    Heap(Vec<CacheLine>),
    Mapped { mapping: Arc<MmapRaw>, offset: usize },
}

/// Rows of one size, which start as zeros.
pub struct RowBuffer {
    memory: BufferMemory,
    rows: usize,
    most_rows: usize,
    size: RowSize,
}

/// A buffer in three parts that can be borrowed at the same time. Each is whole rows with their padding.
pub struct SplitRows<'a> {
    pub above: &'a mut [u8],
    pub middle: &'a [u8],
    pub below: &'a mut [u8],
}

impl RowBuffer {
    /// Makes a buffer that shares no pool.
    pub fn new(rows: usize, size: RowSize) -> io::Result<RowBuffer> {
        Ok(RowPool::new(rows, 1, size)?.take(rows))
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn size(&self) -> RowSize {
        self.size
    }

    /// A row's body and ghosts.
    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.padded_rows(row..row + 1)[..self.size.used()]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        let used = self.size.used();
        &mut self.padded_rows_mut(row..row + 1)[..used]
    }

    /// The bytes of `rows`, each with the padding after it.
    #[inline]
    pub(crate) fn padded_rows(&self, rows: Range<usize>) -> &[u8] {
        let bytes = self.byte_range(rows);
        // SAFETY: the bytes are in this buffer's memory, and only it lends them out.
        unsafe { std::slice::from_raw_parts(self.start().add(bytes.start), bytes.len()) }
    }

    #[inline]
    pub(crate) fn padded_rows_mut(&mut self, rows: Range<usize>) -> &mut [u8] {
        let bytes = self.byte_range(rows);
        // SAFETY: the bytes are in this buffer's memory, and only it lends them out.
        unsafe { std::slice::from_raw_parts_mut(self.start_mut().add(bytes.start), bytes.len()) }
    }

    /// Copies `rows` to the rows from `first` on. The two may overlap.
    pub fn copy_rows(&mut self, rows: Range<usize>, first: usize) {
        let stride = self.size.stride();
        let all = self.padded_rows_mut(0..self.rows);
        all.copy_within(rows.start * stride..rows.end * stride, first * stride);
    }

    /// Splits the buffer around the `middle` rows, so that those can be sent while the rest are received into.
    #[inline]
    pub fn split(&mut self, middle: Range<usize>) -> SplitRows<'_> {
        let stride = self.size.stride();
        let all = self.padded_rows_mut(0..self.rows);
        let (above, rest) = all.split_at_mut(middle.start * stride);
        let (middle, below) = rest.split_at_mut(middle.len() * stride);
        SplitRows { above, middle, below }
    }

    /// Adds rows at the end, or drops them there. Added rows are zeros, or else what was last dropped.
    pub fn resize(&mut self, rows: usize) {
        assert!(rows <= self.most_rows);
        if let BufferMemory::Heap(lines) = &mut self.memory {
            lines.resize(lines_of_buffer(rows, self.size), CacheLine([0; LINE]));
        }
        if rows < self.rows {
            // The dropped rows' last page goes too, unless that reaches beyond the buffer's room.
            let dropped = self.byte_range(rows..self.rows);
            let end_of_room = LINE + self.most_rows * self.size.stride();
            self.free_pages_within(dropped.start..end_of_room.min(dropped.end + HUGE_PAGE));
        }
        self.rows = rows;
    }

    /// Gives up `row`, after all the rows before it. Their memory goes back to the system a huge page at a time.
    pub fn release(&mut self, row: usize) {
        let bytes = self.byte_range(row..row + 1);
        // These are the pages that end within the row.
        self.free_pages_within((bytes.start + 1).saturating_sub(HUGE_PAGE)..bytes.end);
    }

    /// Frees the huge pages that lie wholly within these `bytes` of the buffer's room, which then read as zeros.
    fn free_pages_within(&mut self, bytes: Range<usize>) {
        let BufferMemory::Mapped { mapping, offset } = &self.memory else { return };
        let start = (offset + bytes.start).next_multiple_of(HUGE_PAGE);
        let end = (offset + bytes.end) / HUGE_PAGE * HUGE_PAGE;
        if start < end {
            // SAFETY: it zeroes only rows of this buffer, which nothing has borrowed. A refusal does no harm.
            let _ = unsafe { mapping.unchecked_advise_range(UncheckedAdvice::DontNeed, start, end - start) };
        }
    }

    /// Gives the addresses of the rows to a kernel that steps rows of `size`. Their stepped bytes and a cache
    /// line on each side stay valid until the buffer is next used.
    pub(crate) fn pointers(&mut self, size: RowSize) -> RowPointers {
        assert_eq!(size, self.size);
        RowPointers { first: self.start_mut().wrapping_add(LINE), rows: self.rows, stride: size.stride() }
    }

    /// Where `rows` lie, counted from the start of the first spare line. It panics if the buffer lacks them.
    #[inline]
    fn byte_range(&self, rows: Range<usize>) -> Range<usize> {
        assert!(rows.start < rows.end && rows.end <= self.rows);
        LINE + rows.start * self.size.stride()..LINE + rows.end * self.size.stride()
    }

    /// The address of the first spare line.
    #[inline]
    fn start(&self) -> *const u8 {
        match &self.memory {
            BufferMemory::Heap(lines) => lines.as_ptr().cast(),
            BufferMemory::Mapped { mapping, offset } => mapping.as_ptr().wrapping_add(*offset),
        }
    }

    #[inline]
    fn start_mut(&mut self) -> *mut u8 {
        match &mut self.memory {
            BufferMemory::Heap(lines) => lines.as_mut_ptr().cast(),
            BufferMemory::Mapped { mapping, offset } => mapping.as_mut_ptr().wrapping_add(*offset),
        }
    }
}

/// The addresses of a buffer's rows.
#[derive(Clone, Copy)]
pub struct RowPointers {
    first: *mut u8,
    rows: usize,
    stride: usize,
}

impl RowPointers {
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The start of `row`. It panics if the buffer has no such row.
    #[inline]
    pub fn row(self, row: usize) -> *mut u8 {
        assert!(row < self.rows);
        self.first.wrapping_add(row * self.stride)
    }

    /// The memory that `rows` take.
    pub fn memory(self, rows: Range<usize>) -> Range<*const u8> {
        let first = self.first.cast_const();
        first.wrapping_add(rows.start * self.stride)..first.wrapping_add(rows.end * self.stride)
    }
}
