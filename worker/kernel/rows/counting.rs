//! Counts the cells of a tile that have each code, in bytes or in bit planes.

use super::convert::transpose_bits;
use super::layout::{LINE, Packing, RowSize};
use crate::simd::{Bits64, Bytewise, Routine, byte_table};

/// How many codes one pass over a tile looks for.
const CODES_PER_PASS: usize = 4;

/// The cells of one tile.
#[derive(Clone, Copy)]
pub struct CacheTileCells<'a> {
    /// This starts with the tile's first byte, and its rows and planes lie as far apart as `size` says.
    pub bytes: &'a [u8],
    /// This is as wide as the tile. For each byte, it has the bits that are neither ghosts nor padding.
    pub cell_mask: &'a [u8],
    pub size: RowSize,
}

/// Adds to `counts` the cells of `tile` that have each of `codes`. None of those is 0.
pub struct CountCacheTile<'a> {
    pub tile: CacheTileCells<'a>,
    pub packing: Packing,
    pub codes: &'a [u8],
    pub counts: &'a mut [u64],
}

impl Routine for CountCacheTile<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let size = self.tile.size;
        if self.codes.len() > L::BYTES {
            // With more states than a vector has bytes, so many passes would be slower than a histogram.
            return self.on_scalars();
        }
        for (codes, counts) in self.codes.chunks(CODES_PER_PASS).zip(self.counts.chunks_mut(CODES_PER_PASS)) {
            match self.packing {
                Packing::Bytes => self.tile.add_up(lanes, MatchingBytes::new(lanes, codes), counts),
                Packing::Planes(1) => {
                    self.tile.add_up(lanes, MatchingBits::<L, 1>::new(lanes, codes, size), counts)
                }
                Packing::Planes(_) => {
                    self.tile.add_up(
                        lanes,
                        MatchingBits::<L, CODES_PER_PASS>::new(lanes, codes, size),
                        counts,
                    );
                }
            }
        }
    }

    #[inline(never)]
    fn on_scalars(self) {
        if self.packing == Packing::Planes(1) {
            let mut live = 0;
            self.tile.visit_words(|planes| live += u64::from(planes[0].count_ones()));
            if let Some(count) = self.counts.first_mut() {
                *count += live;
            }
            return;
        }
        // Neighbours are often alike, and would wait for each other at one counter. So they take turns at two.
        let mut histograms = [[0_u32; 256]; 2];
        self.tile.visit_words(|mut words| {
            if self.packing != Packing::Bytes {
                transpose_bits(Bits64, &mut words);
            }
            for word in words.into_iter().take(self.packing.cells_a_byte()).filter(|&word| word != 0) {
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
    /// Calls `visit` for every eight bytes of the tile, with a word from each plane. Ghosts and padding are zeros.
    #[inline(always)]
    fn visit_words(self, mut visit: impl FnMut([u64; 8])) {
        let (mask_words, _) = self.cell_mask.as_chunks();
        for row in self.bytes.chunks(self.size.stride()) {
            let (row_words, _) = row.as_chunks();
            for (position, &mask) in mask_words.iter().enumerate() {
                let mut words = [0; 8];
                for (plane, word) in words.iter_mut().enumerate().take(self.size.planes()) {
                    let index = plane * self.size.plane_stride() / size_of::<u64>() + position;
                    *word = u64::from_ne_bytes(row_words[index]) & u64::from_ne_bytes(mask);
                }
                visit(words);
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
        let stride = self.size.stride();
        let width = self.cell_mask.len();
        let row_len = (self.size.planes() - 1) * self.size.plane_stride() + width;
        // This is how many vectors the sums can take in.
        let capacity = usize::from(u8::MAX) / T::MOST_PER_BYTE;
        for bytes in self.bytes.chunks(capacity * stride) {
            let rows = bytes.len().div_ceil(stride);
            assert!(width.is_multiple_of(LINE) && (rows - 1) * stride + row_len <= bytes.len());
            let mut sums = [lanes.splat(0); KINDS];
            let mut room = capacity;
            for x in (0..width).step_by(L::BYTES) {
                if room < rows {
                    move_sums(lanes, &mut sums, counts);
                    room = capacity;
                }
                room -= rows;
                // SAFETY: the mask is whole cache lines, and each plane of each row was checked to be as long.
                unsafe {
                    let mask = lanes.load(self.cell_mask.as_ptr().add(x));
                    for row in 0..rows {
                        tally.add(lanes, bytes.as_ptr().add(row * stride + x), mask, &mut sums);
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

    /// Adds the cells of each kind to that kind's sum, lane by lane. Only those that `mask` picks count.
    ///
    /// # Safety
    /// A vector at `at` must be readable in each plane.
    unsafe fn add(&self, lanes: L, at: *const u8, mask: L::Vector, sums: &mut [L::Vector; KINDS]);
}

/// Finds the bits at which the planes spell each of a few codes, and counts them by looking up each half of a byte.
struct MatchingBits<L: Bytewise, const KINDS: usize> {
    /// For each plane and each code, this has all ones if the code has a 0 there.
    inversions: [[L::Vector; KINDS]; 8],
    size: RowSize,
    ones_in_nibble: L::Table,
}

impl<L: Bytewise, const KINDS: usize> MatchingBits<L, KINDS> {
    #[inline(always)]
    fn new(lanes: L, codes: &[u8], size: RowSize) -> Self {
        let mut inversions = [[lanes.splat(0); KINDS]; 8];
        for (plane, inversions) in inversions.iter_mut().enumerate().take(size.planes()) {
            for (inversion, code) in inversions.iter_mut().zip(codes) {
                *inversion = lanes.splat(if (code >> plane) & 1 == 0 { u8::MAX } else { 0 });
            }
        }
        let ones_in_nibble = byte_table((0..16_u8).map(|nibble| nibble.count_ones() as u8));
        MatchingBits { inversions, size, ones_in_nibble: lanes.table(&ones_in_nibble) }
    }
}

impl<L: Bytewise, const KINDS: usize> LaneTally<L, KINDS> for MatchingBits<L, KINDS> {
    const MOST_PER_BYTE: usize = 8;

    #[inline(always)]
    unsafe fn add(&self, lanes: L, at: *const u8, mask: L::Vector, sums: &mut [L::Vector; KINDS]) {
        let mut matches = [mask; KINDS];
        for (plane, inversions) in self.inversions[..self.size.planes()].iter().enumerate() {
            // SAFETY: this is the caller's promise.
            let bits = unsafe { lanes.load(at.add(plane * self.size.plane_stride())) };
            for (matching, &inversion) in matches.iter_mut().zip(inversions) {
                *matching = lanes.and(*matching, lanes.xor(bits, inversion));
            }
        }
        for (sum, matching) in sums.iter_mut().zip(matches) {
            for nibbles in lanes.nibbles(matching) {
                *sum = lanes.add(*sum, lanes.look_up::<16>(&self.ones_in_nibble, nibbles));
            }
        }
    }
}

/// Counts the bytes that equal each of a few codes.
struct MatchingBytes<L: Bytewise> {
    codes: [L::Vector; CODES_PER_PASS],
}

impl<L: Bytewise> MatchingBytes<L> {
    #[inline(always)]
    fn new(lanes: L, codes: &[u8]) -> Self {
        let mut vectors = [lanes.splat(0); CODES_PER_PASS];
        for (vector, &code) in vectors.iter_mut().zip(codes) {
            *vector = lanes.splat(code);
        }
        MatchingBytes { codes: vectors }
    }
}

impl<L: Bytewise> LaneTally<L, CODES_PER_PASS> for MatchingBytes<L> {
    const MOST_PER_BYTE: usize = 1;

    #[inline(always)]
    unsafe fn add(&self, lanes: L, at: *const u8, mask: L::Vector, sums: &mut [L::Vector; CODES_PER_PASS]) {
        // SAFETY: this is the caller's promise.
        let cells = lanes.and(unsafe { lanes.load(at) }, mask);
        for (sum, &code) in sums.iter_mut().zip(&self.codes) {
            let one_more = lanes.add(*sum, lanes.splat(1));
            *sum = lanes.if_equal(cells, code, one_more, *sum);
        }
    }
}
