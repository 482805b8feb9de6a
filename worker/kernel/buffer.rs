//! Rows in private memory, aligned and padded as the kernels need them.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use memmap2::{MmapRaw, UncheckedAdvice};
use sim_os::HUGE_PAGE;

use crate::layout::{LINE, RowSize};

/// Loads may overhang a row by a line, so each buffer has a spare line of its own at both ends.
const SPARE_BYTES: usize = 2 * LINE;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "it is reached through pointers")] [u8; LINE]);

/// Memory for the buffers of one band.
///
/// Those of a large band share a mapping, so that the short ones lie on its huge pages too. Those of a
/// small band come from the heap, which is quicker, and where a memory checker sees an overrun.
pub struct RowPool {
    mapping: Option<Arc<MmapRaw>>,
    /// The bytes that no buffer has yet.
    free: Range<usize>,
    size: RowSize,
}

impl RowPool {
    /// Room for so many `rows` in all, in so many `buffers`.
    pub fn new(rows: usize, buffers: usize, size: RowSize) -> io::Result<RowPool> {
        let len = rows as u128 * size.stride() as u128 + buffers as u128 * SPARE_BYTES as u128;
        let len = isize::try_from(len).map_err(|_| io::ErrorKind::OutOfMemory)? as usize;
        // Clearing a huge page takes about as long as the faults of small pages for a third of it.
        let mapping =
            if len < HUGE_PAGE / 2 { None } else { Some(Arc::new(sim_os::private_memory(len)?.into())) };
        Ok(RowPool { mapping, free: 0..len, size })
    }

    pub fn take(&mut self, rows: usize) -> RowBuffer {
        let len = rows.saturating_mul(self.size.stride()).saturating_add(SPARE_BYTES);
        assert!(len <= self.free.len());
        let offset = self.free.start;
        self.free.start += len;
        let memory = match &self.mapping {
            Some(mapping) => Memory::Mapped { mapping: mapping.clone(), offset },
            None => Memory::Heap(vec![Line([0; LINE]); len / LINE]),
        };
        RowBuffer { memory, rows, size: self.size }
    }
}

/// It holds a buffer's rows and spare lines, which no other buffer touches.
enum Memory {
    Heap(Vec<Line>),
    Mapped { mapping: Arc<MmapRaw>, offset: usize },
}

/// Rows that start as zeros.
pub struct RowBuffer {
    memory: Memory,
    rows: usize,
    size: RowSize,
}

impl RowBuffer {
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
        self.run(row..row + 1)
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        self.run_mut(row..row + 1)
    }

    /// One or more rows, with the padding between them.
    #[inline]
    pub fn run(&self, rows: Range<usize>) -> &[u8] {
        &self.stepped_run(rows.clone())[..self.size.span(rows.len())]
    }

    /// Likewise, up to the last row's last stepped byte.
    #[inline]
    pub(super) fn stepped_run(&self, rows: Range<usize>) -> &[u8] {
        let start = match &self.memory {
            Memory::Heap(lines) => lines.as_ptr().cast::<u8>(),
            Memory::Mapped { mapping, offset } => mapping.as_ptr().wrapping_add(*offset),
        };
        let bytes = self.bytes(rows);
        let len = bytes.len() - self.size.used() + self.size.stepped();
        // SAFETY: the bytes are in this buffer's memory, and only it lends them out.
        unsafe { std::slice::from_raw_parts(start.add(bytes.start), len) }
    }

    #[inline]
    pub fn run_mut(&mut self, rows: Range<usize>) -> &mut [u8] {
        // SAFETY: as in `run`.
        unsafe { &mut *self.span(rows) }
    }

    /// Two runs of rows that don't overlap.
    pub fn runs(&mut self, to_read: Range<usize>, to_write: Range<usize>) -> (&[u8], &mut [u8]) {
        let [runs] = self.pairs_of_runs([Some([to_read, to_write])]);
        runs.expect("it was asked for")
    }

    /// For each pair of runs, one to read and one to write. Those to write overlap no other.
    pub fn pairs_of_runs<const N: usize>(
        &mut self,
        pairs: [Option<[Range<usize>; 2]>; N],
    ) -> [Option<(&[u8], &mut [u8])>; N] {
        for [_, written] in pairs.iter().flatten() {
            let overlaps = |run: &&Range<usize>| run.start < written.end && written.start < run.end;
            assert_eq!(pairs.iter().flatten().flatten().filter(overlaps).count(), 1);
        }
        pairs.map(|pair| {
            // SAFETY: as in `run`, and each run to write overlaps only itself.
            pair.map(|[to_read, to_write]| unsafe { (&*self.span(to_read), &mut *self.span(to_write)) })
        })
    }

    /// Gives up `row`, after all the rows before it. Their memory goes back to the system a huge page
    /// at a time, if this is the first buffer of a large pool.
    pub fn release(&mut self, row: usize) {
        let Memory::Mapped { mapping, offset: 0 } = &self.memory else { return };
        let first = self.bytes(row..row + 1).start;
        let [start, end] = [first, first + self.size.stride()].map(|byte| byte / HUGE_PAGE * HUGE_PAGE);
        if start < end {
            // SAFETY: it zeroes only rows of this buffer, which nothing has borrowed. A refusal does no harm.
            let _ = unsafe { mapping.unchecked_advise_range(UncheckedAdvice::DontNeed, start, end - start) };
        }
    }

    /// Where `rows` lie, counted from the start of the first spare line.
    #[inline]
    fn bytes(&self, rows: Range<usize>) -> Range<usize> {
        assert!(rows.start < rows.end && rows.end <= self.rows);
        let start = LINE + rows.start * self.size.stride();
        start..start + self.size.span(rows.len())
    }

    #[inline]
    fn start(&mut self) -> *mut u8 {
        match &mut self.memory {
            Memory::Heap(lines) => lines.as_mut_ptr().cast(),
            Memory::Mapped { mapping, offset } => mapping.as_mut_ptr().wrapping_add(*offset),
        }
    }

    #[inline]
    fn span(&mut self, rows: Range<usize>) -> *mut [u8] {
        let bytes = self.bytes(rows);
        std::ptr::slice_from_raw_parts_mut(self.start().wrapping_add(bytes.start), bytes.len())
    }

    /// Where the rows start, for a kernel that steps rows of `size`. Their stepped bytes and a line
    /// on each side stay valid until the buffer is next used.
    pub(super) fn pointers(&mut self, size: RowSize) -> RowPointers {
        assert_eq!(size, self.size);
        RowPointers { first: self.start().wrapping_add(LINE), rows: self.rows, stride: size.stride() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RowPointers {
    first: *mut u8,
    rows: usize,
    stride: usize,
}

impl RowPointers {
    pub fn rows(self) -> usize {
        self.rows
    }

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
