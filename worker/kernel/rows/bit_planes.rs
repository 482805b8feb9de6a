//! Turns *bit planes* into a byte for each cell, and back. Plane `n` holds bit `n` of every cell's state.

use std::ops::Range;
use std::slice::{Chunks, ChunksMut};

use super::buffer::RowBuffer;
use super::layout::LINE;
use crate::kernel::Kernel;
use crate::simd::{Bytewise, Routine};

/// A byte has room for so many planes.
const MOST_PLANES: usize = 8;

/// How some bit planes lie in a slice of words. Each plane is 64 cells wide, and has a word for each row.
#[derive(Clone, Copy, Debug)]
pub struct BitPlanes {
    /// How many planes there are, from 1 to 8.
    pub count: usize,
    /// How many words lie between the start of one plane and the start of the next.
    pub stride: usize,
}

impl BitPlanes {
    /// Which word holds `row` of `plane`.
    #[inline(always)]
    fn index(self, plane: usize, row: usize) -> usize {
        plane * self.stride + row
    }
}

impl Kernel {
    /// Fills one cache `line` of each of `rows`: bit `i` of plane `p` becomes bit `p` of byte `i`. The bits
    /// beyond the last plane become 0.
    pub(crate) fn interleave(
        &self,
        words: &[u64],
        planes: BitPlanes,
        to: &mut RowBuffer,
        rows: Range<usize>,
        line: usize,
    ) {
        assert!((1..=MOST_PLANES).contains(&planes.count));
        if !rows.is_empty() {
            let stride = to.size().stride();
            let rows = to.padded_rows_mut(rows).chunks_mut(stride);
            self.run(Interleave { words, planes, rows, line });
        }
    }

    /// Does the reverse of [`Kernel::interleave`].
    pub(crate) fn deinterleave(
        &self,
        from: &RowBuffer,
        rows: Range<usize>,
        line: usize,
        words: &mut [u64],
        planes: BitPlanes,
    ) {
        assert!((1..=MOST_PLANES).contains(&planes.count));
        if !rows.is_empty() {
            let rows = from.padded_rows(rows).chunks(from.size().stride());
            self.run(Deinterleave { words, planes, rows, line });
        }
    }
}

/// The work of [`Kernel::interleave`].
struct Interleave<'a> {
    words: &'a [u64],
    planes: BitPlanes,
    rows: ChunksMut<'a, u8>,
    line: usize,
}

impl Routine for Interleave<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let count = self.planes.count;
        // The two calls do the same, but with a constant count the compiler unrolls the loop over the planes.
        if count == MOST_PLANES {
            self.interleave_vectors(lanes, MOST_PLANES);
        } else {
            self.interleave_vectors(lanes, count);
        }
    }

    /// Eight cells of eight planes are a square of bits, and interleaving them transposes it.
    fn on_scalars(self) {
        for (row, bytes) in self.rows.enumerate() {
            let mut words = [0; MOST_PLANES];
            for (plane, word) in words[..self.planes.count].iter_mut().enumerate() {
                *word = self.words[self.planes.index(plane, row)];
            }
            let (squares, _) = bytes[self.line * LINE..][..LINE].as_chunks_mut();
            for (position, square) in squares.iter_mut().enumerate() {
                *square = transpose(words.map(|word| word.to_le_bytes()[position]));
            }
        }
    }
}

impl Interleave<'_> {
    #[inline(always)]
    fn interleave_vectors<L: Bytewise>(self, lanes: L, plane_count: usize) {
        for (row, bytes) in self.rows.enumerate() {
            let line = &mut bytes[self.line * LINE..][..LINE];
            for (position, bytes) in line.chunks_exact_mut(L::BYTES).enumerate() {
                let mut cells = lanes.splat(0);
                for plane in (0..plane_count).rev() {
                    let bits = self.words[self.planes.index(plane, row)] >> (position * L::BYTES);
                    // Doubling shifts each byte left. A set bit spreads to -1, so subtracting it adds 1.
                    let shifted = lanes.add(cells, cells);
                    cells = lanes.sub(shifted, lanes.spread_bits(bits));
                }
                // SAFETY: `bytes` is as long as a vector.
                unsafe { lanes.store(bytes.as_mut_ptr(), cells) };
            }
        }
    }
}

/// The work of [`Kernel::deinterleave`].
struct Deinterleave<'a> {
    words: &'a mut [u64],
    planes: BitPlanes,
    rows: Chunks<'a, u8>,
    line: usize,
}

impl Routine for Deinterleave<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        /// No vector is shorter than a quarter of a cache line.
        const MOST_VECTORS: usize = 4;
        for (row, bytes) in self.rows.enumerate() {
            let line = &bytes[self.line * LINE..][..LINE];
            let mut vectors = [lanes.splat(0); MOST_VECTORS];
            let vectors = &mut vectors[..LINE / L::BYTES];
            for (vector, bytes) in vectors.iter_mut().zip(line.chunks_exact(L::BYTES)) {
                // SAFETY: `bytes` is as long as a vector.
                *vector = unsafe { lanes.load(bytes.as_ptr()) };
            }
            // The top bits of the bytes are the last plane, and doubling the bytes brings up the plane before it.
            for plane in (0..MOST_PLANES).rev() {
                let mut word = 0;
                for (position, vector) in vectors.iter_mut().enumerate() {
                    word |= lanes.top_bits(*vector) << (position * L::BYTES);
                    *vector = lanes.add(*vector, *vector);
                }
                if plane < self.planes.count {
                    self.words[self.planes.index(plane, row)] = word;
                }
            }
        }
    }

    fn on_scalars(self) {
        for (row, bytes) in self.rows.enumerate() {
            let mut words = [0; MOST_PLANES];
            let (squares, _) = bytes[self.line * LINE..][..LINE].as_chunks();
            for (position, &square) in squares.iter().enumerate() {
                for (word, eight_cells) in words.iter_mut().zip(transpose(square)) {
                    *word |= u64::from(eight_cells) << (8 * position);
                }
            }
            for (plane, &word) in words[..self.planes.count].iter().enumerate() {
                self.words[self.planes.index(plane, row)] = word;
            }
        }
    }
}

/// Transposes a square of 8 by 8 bits: bit `i` of byte `j` becomes bit `j` of byte `i`.
///
/// It swaps the two off-diagonal corners of every square of 2 by 2, then of 4 by 4, and then of the whole.
fn transpose(square: [u8; 8]) -> [u8; 8] {
    let mut bits = u64::from_le_bytes(square);
    bits = swap_bits(bits, 0x00aa_00aa_00aa_00aa, 7);
    bits = swap_bits(bits, 0x0000_cccc_0000_cccc, 14);
    bits = swap_bits(bits, 0x0000_0000_f0f0_f0f0, 28);
    bits.to_le_bytes()
}

/// Swaps each bit that `mask` picks with the one that is `distance` places higher.
fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differing = (bits ^ (bits >> distance)) & mask;
    bits ^ (differing | (differing << distance))
}
