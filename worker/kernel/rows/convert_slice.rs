//! Does what `convert.rs` does, for one row of a folded band. That has the same bit in each of its bytes.

use super::convert::{Alphabet, ByteForByte, vector_starts};
use super::dictionary::{Translate, Translation, Translator};
use super::fold::FoldedPlace;
use super::layout::{Packing, RowSize};
use crate::kernel::Kernel;
use crate::simd::Bitwise;

impl Kernel {
    /// Fills this `place` in `row` from `symbols`. If one of them is unknown, it returns false, and leaves valid codes.
    pub(crate) fn decode_into_slice(
        &self,
        alphabet: &Alphabet,
        symbols: &[u8],
        size: RowSize,
        place: &FoldedPlace,
        row: &mut [u8],
    ) -> bool {
        let dictionary = &alphabet.symbol_to_code;
        let padding = alphabet.background;
        if self.packing() == Packing::Bytes {
            let translation = ByteForByte { from: symbols, to: &mut row[place.bytes.clone()], padding };
            self.run(Translate { dictionary, translation })
        } else {
            self.run(Translate { dictionary, translation: IntoSlice { symbols, padding, size, place, row } })
        }
    }

    /// Fills `symbols` from this `place` in `row`.
    pub(crate) fn encode_from_slice(
        &self,
        alphabet: &Alphabet,
        size: RowSize,
        place: &FoldedPlace,
        row: &[u8],
        symbols: &mut [u8],
    ) {
        let dictionary = &alphabet.code_to_symbol;
        if self.packing() == Packing::Bytes {
            let translation = ByteForByte { from: &row[place.bytes.clone()], to: symbols, padding: 0 };
            self.run(Translate { dictionary, translation });
        } else {
            self.run(Translate { dictionary, translation: OutOfSlice { size, place, row, symbols } });
        }
    }
}

/// In each byte, this moves bit `from` to bit `to`, and clears the others.
#[inline(always)]
fn move_bit<L: Bitwise>(lanes: L, bytes: L::Vector, from: usize, to: usize) -> L::Vector {
    let lowest_bit = lanes.and(lanes.shift_down(bytes, from as i32), lanes.splat(1));
    lanes.and(lanes.shift_up(lowest_bit, to as i32), lanes.splat(1 << to))
}

struct IntoSlice<'a> {
    symbols: &'a [u8],
    /// The background's symbol, which fills up a short vector.
    padding: u8,
    size: RowSize,
    place: &'a FoldedPlace,
    row: &'a mut [u8],
}

impl Translation for IntoSlice<'_> {
    #[inline(always)]
    fn run<L: Bitwise>(self, lanes: L, translator: impl Translator<L>) -> L::Vector {
        let FoldedPlace { bytes, part, .. } = self.place;
        let other_bits = lanes.splat(!(1 << part));
        let mut unknown = lanes.splat(0);
        for start in vector_starts::<L>(bytes.len()) {
            let symbols = lanes.load_padded(&self.symbols[start..], self.padding);
            unknown = lanes.or(unknown, translator.unknown(lanes, symbols));
            let codes = translator.translate(lanes, symbols);
            for plane in 0..self.size.planes() {
                let cells = &mut self.row[plane * self.size.plane_stride()..][bytes.start + start..bytes.end];
                let kept = lanes.and(lanes.load_padded(cells, 0), other_bits);
                lanes.store_clipped(cells, lanes.or(kept, move_bit(lanes, codes, plane, *part)));
            }
        }
        unknown
    }
}

struct OutOfSlice<'a> {
    size: RowSize,
    place: &'a FoldedPlace,
    row: &'a [u8],
    symbols: &'a mut [u8],
}

impl Translation for OutOfSlice<'_> {
    #[inline(always)]
    fn run<L: Bitwise>(self, lanes: L, translator: impl Translator<L>) -> L::Vector {
        let FoldedPlace { bytes, part, .. } = self.place;
        for start in vector_starts::<L>(bytes.len()) {
            let mut codes = lanes.splat(0);
            for plane in 0..self.size.planes() {
                let cells = &self.row[plane * self.size.plane_stride() + bytes.start + start..];
                codes = lanes.or(codes, move_bit(lanes, lanes.load_padded(cells, 0), *part, plane));
            }
            lanes.store_clipped(&mut self.symbols[start..], translator.translate(lanes, codes));
        }
        lanes.splat(0)
    }
}
