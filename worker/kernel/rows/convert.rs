//! Converts a row between the *symbols* that stand for its states outside a band, and the *codes* that do inside.
//!
//! In a text file of `ox`, the symbols are `.oOxX`. In a message, they are the state numbers.
//!
//! For bit planes, we take a vector of codes from each of the row's eight parts. Bit `k` of the code from part `p`
//! belongs in bit `p` of plane `k`, so the eight vectors are transposed, in each lane by itself.

use super::dictionary::{ByteDictionary, Translate, Translation, Translator};
use super::layout::{Layout, Packing, RowSize};
use crate::kernel::Kernel;
use crate::simd::Bitwise;
use crate::sweep::prefetch::prefetch_line;

/// A row has so many parts, and a code at most so many bits.
const PARTS: usize = 8;

/// A symbol for each state, with the tables that translate those to a kernel's codes and back.
pub struct Alphabet {
    pub(super) symbol_to_code: ByteDictionary,
    pub(super) code_to_symbol: ByteDictionary,
    pub(super) background: u8,
}

impl Kernel {
    /// Makes the alphabet in which `symbols[state]` stands for each state.
    pub fn alphabet(&self, symbols: &[u8]) -> Alphabet {
        let codes = self.rule().codes();
        Alphabet {
            symbol_to_code: ByteDictionary::new(symbols, &codes),
            code_to_symbol: ByteDictionary::new(&codes, symbols),
            background: symbols[0],
        }
    }

    /// The alphabet in which the symbol of each state is its number.
    pub fn state_numbers(&self) -> Alphabet {
        let states: Vec<u8> = self.transition().each_state().collect();
        self.alphabet(&states)
    }

    /// Fills the body of `row` from `symbols`. If one of them is unknown, it returns false, and leaves valid codes.
    pub fn decode(&self, alphabet: &Alphabet, symbols: &[u8], layout: &Layout, row: &mut [u8]) -> bool {
        let dictionary = &alphabet.symbol_to_code;
        let padding = alphabet.background;
        if layout.packing() == Packing::Bytes {
            let translation = ByteForByte { from: symbols, to: &mut row[layout.body()], padding };
            self.run(Translate { dictionary, translation })
        } else {
            self.run(Translate { dictionary, translation: IntoPlanes { symbols, padding, layout, row } })
        }
    }

    /// Fills `symbols` from the body of `row`.
    pub fn encode(&self, alphabet: &Alphabet, layout: &Layout, row: &[u8], symbols: &mut [u8]) {
        let dictionary = &alphabet.code_to_symbol;
        if layout.packing() == Packing::Bytes {
            let translation = ByteForByte { from: &row[layout.body()], to: symbols, padding: 0 };
            self.run(Translate { dictionary, translation });
        } else {
            self.run(Translate { dictionary, translation: OutOfPlanes { layout, row, symbols } });
        }
    }
}

/// Where the vectors start that cover `len` bytes. The last is pulled back, so that it ends with them if it can.
#[inline(always)]
pub(super) fn vector_starts<L: Bitwise>(len: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(L::BYTES).map(move |start| start.min(len.saturating_sub(L::BYTES)))
}

pub(super) struct ByteForByte<'a> {
    pub from: &'a [u8],
    pub to: &'a mut [u8],
    /// A key that fills up a short vector.
    pub padding: u8,
}

impl Translation for ByteForByte<'_> {
    #[inline(always)]
    fn run<L: Bitwise>(self, lanes: L, translator: impl Translator<L>) -> L::Vector {
        assert_eq!(self.from.len(), self.to.len());
        let mut unknown = lanes.splat(0);
        for start in vector_starts::<L>(self.from.len()) {
            let bytes = lanes.load_padded(&self.from[start..], self.padding);
            lanes.store_clipped(&mut self.to[start..], translator.translate(lanes, bytes));
            unknown = lanes.or(unknown, translator.unknown(lanes, bytes));
        }
        unknown
    }
}

struct IntoPlanes<'a> {
    symbols: &'a [u8],
    /// The background's symbol, which fills up the last parts.
    padding: u8,
    layout: &'a Layout,
    row: &'a mut [u8],
}

impl Translation for IntoPlanes<'_> {
    #[inline(always)]
    fn run<L: Bitwise>(self, lanes: L, translator: impl Translator<L>) -> L::Vector {
        let size = self.layout.size();
        let body = self.layout.body();
        let mut unknown = lanes.splat(0);
        for start in vector_starts::<L>(body.len()) {
            prefetch_next_row(self.row, size, start);
            let mut vectors = load_spaced(lanes, &self.symbols[start..], body.len(), PARTS, self.padding);
            for vector in &mut vectors {
                unknown = lanes.or(unknown, translator.unknown(lanes, *vector));
                *vector = translator.translate(lanes, *vector);
            }
            transpose_bits(lanes, &mut vectors);
            if body.len() >= L::BYTES {
                store_spaced(
                    lanes,
                    &mut self.row[body.start + start..],
                    size.plane_stride(),
                    size.planes(),
                    vectors,
                );
            } else {
                for (plane, bits) in self.row.chunks_mut(size.plane_stride()).zip(vectors) {
                    lanes.store_clipped(&mut plane[body.clone()], bits);
                }
            }
        }
        unknown
    }
}

struct OutOfPlanes<'a> {
    layout: &'a Layout,
    row: &'a [u8],
    symbols: &'a mut [u8],
}

impl Translation for OutOfPlanes<'_> {
    #[inline(always)]
    fn run<L: Bitwise>(self, lanes: L, translator: impl Translator<L>) -> L::Vector {
        let size = self.layout.size();
        let body = self.layout.body();
        for start in vector_starts::<L>(body.len()) {
            prefetch_next_row(self.row, size, start);
            let mut vectors =
                load_spaced(lanes, &self.row[body.start + start..], size.plane_stride(), size.planes(), 0);
            transpose_bits(lanes, &mut vectors);
            for vector in &mut vectors {
                *vector = translator.translate(lanes, *vector);
            }
            // If a part is shorter than a vector, the next part overwrites what it has stored too far.
            store_spaced(lanes, &mut self.symbols[start..], body.len(), PARTS, vectors);
        }
        lanes.splat(0)
    }
}

/// Rows are converted one after another, and waiting for the band's memory would take longer than the converting.
#[inline(always)]
fn prefetch_next_row(row: &[u8], size: RowSize, start: usize) {
    for plane in 0..size.planes() {
        prefetch_line(row.as_ptr().wrapping_add(size.stride() + plane * size.plane_stride() + start));
    }
}

/// Loads `count` vectors that start `spacing` bytes apart, and makes the others zeros. Past the end of `bytes`
/// there is `padding`.
#[inline(always)]
fn load_spaced<L: Bitwise>(
    lanes: L,
    bytes: &[u8],
    spacing: usize,
    count: usize,
    padding: u8,
) -> [L::Vector; PARTS] {
    if (count - 1) * spacing + L::BYTES > bytes.len() {
        let mut padded = [lanes.splat(0); PARTS];
        for (index, vector) in padded[..count].iter_mut().enumerate() {
            *vector = lanes.load_padded(&bytes[bytes.len().min(index * spacing)..], padding);
        }
        return padded;
    }
    // This loop always has eight turns, so the compiler unrolls it and keeps the vectors in registers.
    let mut vectors = [lanes.splat(0); PARTS];
    for (index, vector) in vectors.iter_mut().enumerate() {
        if index < count {
            // SAFETY: even the last vector was checked to lie within `bytes`.
            *vector = unsafe { lanes.load(bytes.as_ptr().add(index * spacing)) };
        }
    }
    vectors
}

/// Stores the first `count` of `vectors`, `spacing` bytes apart and in order, as far as `bytes` goes.
#[inline(always)]
fn store_spaced<L: Bitwise>(
    lanes: L,
    bytes: &mut [u8],
    spacing: usize,
    count: usize,
    vectors: [L::Vector; PARTS],
) {
    if (count - 1) * spacing + L::BYTES > bytes.len() {
        for (index, vector) in vectors.into_iter().enumerate().take(count) {
            let start = bytes.len().min(index * spacing);
            lanes.store_clipped(&mut bytes[start..], vector);
        }
        return;
    }
    for (index, &vector) in vectors.iter().enumerate() {
        if index < count {
            // SAFETY: even the last vector was checked to lie within `bytes`.
            unsafe { lanes.store(bytes.as_mut_ptr().add(index * spacing), vector) };
        }
    }
}

/// In each lane, bit `i` of vector `j` becomes bit `j` of vector `i`.
///
/// Those bits are a square of 8 by 8. We swap two opposite corners of the whole square, then of each square of 4 by 4,
/// and then of each square of 2 by 2.
#[inline(always)]
pub(super) fn transpose_bits<L: Bitwise>(lanes: L, vectors: &mut [L::Vector; PARTS]) {
    swap_corners(lanes, vectors, 4, 0b0000_1111);
    swap_corners(lanes, vectors, 2, 0b0011_0011);
    swap_corners(lanes, vectors, 1, 0b0101_0101);
}

/// Swaps corners that are `side` vectors high. `low_bits` has the bits that lie in the left half of a square.
#[inline(always)]
fn swap_corners<L: Bitwise>(lanes: L, vectors: &mut [L::Vector; PARTS], side: usize, low_bits: u8) {
    for upper in 0..PARTS {
        if upper & side == 0 {
            let lower = upper + side;
            let differing = lanes.xor(lanes.shift_down(vectors[upper], side as i32), vectors[lower]);
            let differing = lanes.and(differing, lanes.splat(low_bits));
            vectors[upper] = lanes.xor(vectors[upper], lanes.shift_up(differing, side as i32));
            vectors[lower] = lanes.xor(vectors[lower], differing);
        }
    }
}
