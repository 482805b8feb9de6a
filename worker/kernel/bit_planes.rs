//! Lays up to eight grids of bits over one another, each in one bit of every byte, and takes them apart.
//!
//! A two-state kernel treats the bits of a byte alike, so it then steps all eight grids at once.

use std::ops::Range;

use crate::buffer::RowBuffer;
use crate::layout::LINE;
use crate::prepared::Kernel;
use crate::vector::{Bytewise, Routine};

/// Grids of bits, 64 wide, with a word for each row. Row `n` of plane `p` is word `p * stride + n`.
#[derive(Clone, Copy, Debug)]
pub struct BitPlanes {
    /// From 1 to 8.
    pub count: usize,
    pub stride: usize,
}

impl Kernel {
    /// Fills one `line` of each of `rows`: bit `i` of plane `p` becomes bit `p` of byte `i`. The bits
    /// beyond the last plane become 0.
    pub fn interleave(
        &self,
        words: &[u64],
        planes: BitPlanes,
        to: &mut RowBuffer,
        rows: Range<usize>,
        line: usize,
    ) {
        assert!((1..=8).contains(&planes.count));
        if !rows.is_empty() {
            let (stride, bytes) = (to.size().stride(), to.run_mut(rows));
            self.cpu.run(Interleave { words, planes, rows: bytes.chunks_mut(stride), line });
        }
    }

    /// The reverse of [`Kernel::interleave`].
    pub fn deinterleave(
        &self,
        from: &RowBuffer,
        rows: Range<usize>,
        line: usize,
        words: &mut [u64],
        planes: BitPlanes,
    ) {
        assert!((1..=8).contains(&planes.count));
        if !rows.is_empty() {
            let rows = from.run(rows).chunks(from.size().stride());
            self.cpu.run(Deinterleave { words, planes, rows, line });
        }
    }
}

struct Interleave<'a> {
    words: &'a [u64],
    planes: BitPlanes,
    rows: std::slice::ChunksMut<'a, u8>,
    line: usize,
}

impl Routine for Interleave<'_> {
    type Output = ();

    /// With a constant count, the compiler unrolls the loop over the planes.
    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        match self.planes.count {
            8 => self.each_vector(lanes, 8),
            count => self.each_vector(lanes, count),
        }
    }

    fn on_scalars(self) {
        for (n, row) in self.rows.enumerate() {
            let mut words = [0; 8];
            for (plane, word) in words[..self.planes.count].iter_mut().enumerate() {
                *word = self.words[plane * self.planes.stride + n];
            }
            let line = row.as_chunks_mut::<LINE>().0[self.line].as_chunks_mut().0;
            for (eighth, bytes) in line.iter_mut().enumerate() {
                *bytes = transpose(words.map(|word| word.to_le_bytes()[eighth]));
            }
        }
    }
}

impl Interleave<'_> {
    #[inline(always)]
    fn each_vector<L: Bytewise>(self, lanes: L, count: usize) {
        for (n, row) in self.rows.enumerate() {
            let line = &mut row.as_chunks_mut::<LINE>().0[self.line];
            for (part, bytes) in line.chunks_exact_mut(L::BYTES).enumerate() {
                let mut sum = lanes.splat(0);
                for plane in (0..count).rev() {
                    let bits = self.words[plane * self.planes.stride + n] >> (part * L::BYTES);
                    sum = lanes.sub(lanes.add(sum, sum), lanes.spread_bits(bits));
                }
                // SAFETY: `bytes` is as long as a vector.
                unsafe { lanes.store(bytes.as_mut_ptr(), sum) };
            }
        }
    }
}

struct Deinterleave<'a> {
    words: &'a mut [u64],
    planes: BitPlanes,
    rows: std::slice::Chunks<'a, u8>,
    line: usize,
}

impl Routine for Deinterleave<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        for (n, row) in self.rows.enumerate() {
            // No vector is shorter than a quarter of a line.
            let mut vectors = [lanes.splat(0); 4];
            let vectors = &mut vectors[..LINE / L::BYTES];
            for (vector, bytes) in
                vectors.iter_mut().zip(row.as_chunks::<LINE>().0[self.line].chunks_exact(L::BYTES))
            {
                // SAFETY: `bytes` is as long as a vector.
                *vector = unsafe { lanes.load(bytes.as_ptr()) };
            }
            for plane in (0..8).rev() {
                let mut word = 0;
                for (part, vector) in vectors.iter_mut().enumerate() {
                    word |= lanes.top_bits(*vector) << (part * L::BYTES);
                    *vector = lanes.add(*vector, *vector);
                }
                if plane < self.planes.count {
                    self.words[plane * self.planes.stride + n] = word;
                }
            }
        }
    }

    fn on_scalars(self) {
        for (n, row) in self.rows.enumerate() {
            let mut words = [0; 8];
            for (eighth, &bytes) in row.as_chunks::<LINE>().0[self.line].as_chunks().0.iter().enumerate() {
                for (word, byte) in words.iter_mut().zip(transpose(bytes)) {
                    *word |= u64::from(byte) << (8 * eighth);
                }
            }
            for (plane, &word) in words[..self.planes.count].iter().enumerate() {
                self.words[plane * self.planes.stride + n] = word;
            }
        }
    }
}

/// Bit `i` of byte `j` becomes bit `j` of byte `i`, by swapping squares of 1, 2 and 4 bits a side.
fn transpose(bytes: [u8; 8]) -> [u8; 8] {
    let mut bits = u64::from_le_bytes(bytes);
    for (distance, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^= differing | differing << distance;
    }
    bits.to_le_bytes()
}
