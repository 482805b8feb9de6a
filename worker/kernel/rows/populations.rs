//! Counts the cells in each state, which is that state's *population*, on a band's own codes.
//!
//! A sweep holds most generations only a tile at a time, so it has each tile counted while that is in the cache.

use std::ops::Range;

use super::buffer::RowBuffer;
use super::layout::{LINE, Layout, Packing};
use crate::kernel::Kernel;
use crate::simd::{Bytewise, Routine, byte_table};
use crate::sweep::walk::STREAMED_ROWS;

/// How many states one pass over a tile compares each cell with.
const STATES_PER_PASS: usize = 4;

/// Collects the populations of a band in some of the generations to come. Those generations are *due*.
///
/// Its methods name a generation by how far it is `ahead` of the one that the band was in before its current sweep.
pub struct PopulationCounter {
    /// The code of each state but the background. The background has all the cells that are left.
    live_codes: Vec<u8>,
    /// How many cells the band has.
    cells: u64,
    /// Generations `first`, `first + every` and so on are due.
    first: u64,
    every: u64,
    /// The generation that the band was in before its current sweep.
    generation: u64,
    counts: Vec<u64>,
}

impl PopulationCounter {
    /// Prepares to count a band of so many `cells` in generation `first` from now, and `every` so many after that.
    pub fn new(kernel: &Kernel, cells: u64, first: u64, every: u64) -> PopulationCounter {
        let live_codes = kernel.codes()[1..].to_vec();
        PopulationCounter { live_codes, cells, first, every, generation: 0, counts: Vec::new() }
    }

    /// The population of each state in the first generation that was due, then in the second, and so on.
    pub fn into_counts(self) -> Vec<u64> {
        self.counts
    }

    /// How far ahead the next generation that is due lies, which is at least 1. With an `every` of 0, only the
    /// first is ever due.
    pub fn next_due(&self) -> Option<u64> {
        if self.generation < self.first {
            Some(self.first - self.generation)
        } else if self.every == 0 {
            None
        } else {
            Some(self.every - (self.generation - self.first) % self.every)
        }
    }

    pub(crate) fn is_due(&self, ahead: usize) -> bool {
        self.index_if_due(ahead).is_some()
    }

    pub(crate) fn is_due_within(&self, generations: usize) -> bool {
        self.next_due().is_some_and(|ahead| ahead <= generations as u64)
    }

    /// Notes that the band has been stepped by so many `generations`.
    pub fn move_on(&mut self, generations: usize) {
        self.generation += generations as u64;
    }

    /// Counts whole `rows` of `cells` that are so many generations `ahead`, if that generation is due.
    pub fn count_rows(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        ahead: usize,
        cells: &RowBuffer,
        rows: Range<usize>,
    ) {
        assert_eq!(layout.size(), cells.size());
        if !self.is_due(ahead) {
            return;
        }
        for top in rows.clone().step_by(STREAMED_ROWS) {
            let tile = cells.padded_rows(top..rows.end.min(top + STREAMED_ROWS));
            self.count_tile(kernel, layout, ahead, tile, 0..layout.size().stepped());
        }
    }

    /// Counts a tile that is so many generations `ahead`, if that generation is due.
    ///
    /// `rows` runs from the start of the tile's first row to at least the last stepped byte of its last. The
    /// tile is the bytes in `columns` of each row, which are whole cache lines.
    pub(crate) fn count_tile(
        &mut self,
        kernel: &Kernel,
        layout: &Layout,
        ahead: usize,
        rows: &[u8],
        columns: Range<usize>,
    ) {
        let Some(index) = self.index_if_due(ahead) else { return };
        // A generation starts with all its cells in the background, and each live cell that is found leaves that.
        let states = 1 + self.live_codes.len();
        while self.counts.len() <= index * states {
            self.counts.push(self.cells);
            self.counts.resize(self.counts.len() + self.live_codes.len(), 0);
        }
        let (background, live_counts) = self.counts[index * states..][..states].split_at_mut(1);

        let tile = CacheTileCells {
            bytes: &rows[columns.start..],
            cell_mask: &layout.cell_mask()[columns],
            stride: layout.size().stride(),
        };
        let live_before: u64 = live_counts.iter().sum();
        kernel.run(CountCacheTile {
            tile,
            packing: layout.packing(),
            codes: &self.live_codes,
            counts: live_counts,
        });
        let live_after: u64 = live_counts.iter().sum();
        background[0] -= live_after - live_before;
    }

    /// If a generation is due, this says how many were due before it.
    fn index_if_due(&self, ahead: usize) -> Option<usize> {
        let since_first = (self.generation + ahead as u64).checked_sub(self.first)?;
        if !since_first.is_multiple_of(self.every) {
            return None;
        }
        Some((since_first / self.every.max(1)) as usize)
    }
}

/// The cells of one tile.
#[derive(Clone, Copy)]
struct CacheTileCells<'a> {
    /// This starts with the tile's first byte, and each of its rows starts `stride` bytes after the one before.
    bytes: &'a [u8],
    /// This is as wide as the tile. For each byte, it has the bits that are neither ghosts nor padding.
    cell_mask: &'a [u8],
    stride: usize,
}

/// Adds to `counts` the cells of `tile` that have each of `codes`.
struct CountCacheTile<'a> {
    tile: CacheTileCells<'a>,
    packing: Packing,
    codes: &'a [u8],
    counts: &'a mut [u64],
}

impl Routine for CountCacheTile<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        if self.packing == Packing::Bits {
            self.tile.add_up(lanes, LiveBits::new(lanes), self.counts);
        } else if self.codes.len() <= L::BYTES {
            let passes = self.codes.chunks(STATES_PER_PASS).zip(self.counts.chunks_mut(STATES_PER_PASS));
            for (codes, counts) in passes {
                self.tile.add_up(lanes, MatchingCodes::new(lanes, codes), counts);
            }
        } else {
            // With more states than a vector has bytes, so many passes would be slower than a histogram.
            self.on_scalars();
        }
    }

    #[inline(never)]
    fn on_scalars(self) {
        if self.packing == Packing::Bits {
            let mut live = 0;
            self.tile.visit_words(|word| live += u64::from(word.count_ones()));
            self.counts[0] += live;
            return;
        }
        // Neighbours are often alike, and would wait for each other at one counter. So they take turns at two.
        let mut histograms = [[0_u32; 256]; 2];
        self.tile.visit_words(|word| {
            if word != 0 {
                for (position, code) in word.to_ne_bytes().into_iter().enumerate() {
                    histograms[position % 2][usize::from(code)] += 1;
                }
            }
        });
        for (count, &code) in self.counts.iter_mut().zip(self.codes) {
            for histogram in &histograms {
                *count += u64::from(histogram[usize::from(code)]);
            }
        }
    }
}

impl CacheTileCells<'_> {
    /// Calls `visit` with every eight bytes of the tile as a word, in which ghosts and padding are zeros.
    #[inline(always)]
    fn visit_words(self, mut visit: impl FnMut(u64)) {
        let (mask_words, _) = self.cell_mask.as_chunks();
        for row in self.bytes.chunks(self.stride) {
            let (words, _) = row.as_chunks();
            for (&word, &mask) in words.iter().zip(mask_words) {
                visit(u64::from_ne_bytes(word) & u64::from_ne_bytes(mask));
            }
        }
    }

    /// Adds what `tally` finds in the tile to `counts`. It counts in a byte for each lane, and moves those
    /// sums to `counts` before they can overflow.
    #[inline(always)]
    fn add_up<L: Bytewise, T: LaneTally<L, KINDS>, const KINDS: usize>(
        self,
        lanes: L,
        tally: T,
        counts: &mut [u64],
    ) {
        let width = self.cell_mask.len();
        // This is how many vectors the sums can take in.
        let capacity = usize::from(u8::MAX) / T::MOST_PER_BYTE;
        for bytes in self.bytes.chunks(capacity * self.stride) {
            let rows = bytes.len().div_ceil(self.stride);
            assert!(width.is_multiple_of(LINE) && (rows - 1) * self.stride + width <= bytes.len());
            let mut sums = [lanes.splat(0); KINDS];
            let mut room = capacity;
            for x in (0..width).step_by(L::BYTES) {
                if room < rows {
                    move_sums(lanes, &mut sums, counts);
                    room = capacity;
                }
                room -= rows;
                // SAFETY: the mask is whole cache lines, and each row was checked to be as long.
                unsafe {
                    let mask = lanes.load(self.cell_mask.as_ptr().add(x));
                    for row in 0..rows {
                        let cells = lanes.load(bytes.as_ptr().add(row * self.stride + x));
                        tally.add(lanes, lanes.and(cells, mask), &mut sums);
                    }
                }
            }
            move_sums(lanes, &mut sums, counts);
        }
    }
}

/// Adds all the lanes of each of `sums` to its count, and clears them. There may be fewer counts than sums.
#[inline(always)]
fn move_sums<L: Bytewise, const KINDS: usize>(lanes: L, sums: &mut [L::Vector; KINDS], counts: &mut [u64]) {
    for (kind, sum) in sums.iter_mut().enumerate() {
        if let Some(count) = counts.get_mut(kind) {
            *count += lanes.total(*sum);
        }
        *sum = lanes.splat(0);
    }
}

/// A way to count so many `KINDS` of cell in each lane of a vector.
trait LaneTally<L: Bytewise, const KINDS: usize> {
    /// The most cells of one kind that a byte can hold.
    const MOST_PER_BYTE: usize;

    /// Adds the cells of each kind to that kind's sum, lane by lane.
    fn add(&self, lanes: L, cells: L::Vector, sums: &mut [L::Vector; KINDS]);
}

/// Counts the bits that are set, by looking up each half of a byte.
struct LiveBits<L: Bytewise> {
    ones_in_nibble: L::Table,
}

impl<L: Bytewise> LiveBits<L> {
    #[inline(always)]
    fn new(lanes: L) -> Self {
        let ones_in_nibble = byte_table((0..16_u8).map(|nibble| nibble.count_ones() as u8));
        LiveBits { ones_in_nibble: lanes.table(&ones_in_nibble) }
    }
}

impl<L: Bytewise> LaneTally<L, 1> for LiveBits<L> {
    const MOST_PER_BYTE: usize = 8;

    #[inline(always)]
    fn add(&self, lanes: L, cells: L::Vector, sums: &mut [L::Vector; 1]) {
        let [low, high] = lanes.nibbles(cells);
        let low_ones = lanes.look_up::<16>(&self.ones_in_nibble, low);
        let high_ones = lanes.look_up::<16>(&self.ones_in_nibble, high);
        sums[0] = lanes.add(sums[0], lanes.add(low_ones, high_ones));
    }
}

/// Counts the bytes that equal each of a few codes.
struct MatchingCodes<L: Bytewise> {
    codes: [L::Vector; STATES_PER_PASS],
}

impl<L: Bytewise> MatchingCodes<L> {
    #[inline(always)]
    fn new(lanes: L, codes: &[u8]) -> Self {
        let mut vectors = [lanes.splat(0); STATES_PER_PASS];
        for (vector, &code) in vectors.iter_mut().zip(codes) {
            *vector = lanes.splat(code);
        }
        MatchingCodes { codes: vectors }
    }
}

impl<L: Bytewise> LaneTally<L, STATES_PER_PASS> for MatchingCodes<L> {
    const MOST_PER_BYTE: usize = 1;

    #[inline(always)]
    fn add(&self, lanes: L, cells: L::Vector, sums: &mut [L::Vector; STATES_PER_PASS]) {
        for (sum, &code) in sums.iter_mut().zip(&self.codes) {
            let one_more = lanes.add(*sum, lanes.splat(1));
            *sum = lanes.if_equal(cells, code, one_more, *sum);
        }
    }
}
