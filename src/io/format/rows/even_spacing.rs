//! Picks the cells out of a row that has the same gap after each, as in `0 1 0` or `0, 1, 0`.
//!
//! Programs write such rows. Their cells lie at a fixed *stride*, so the compiler can use vector instructions,
//! where `splitting.rs` must look at one byte after another.

use crate::format::contents::is_separator;

/// If one separator, or one and a space, stands between any two cells of `row`, returns the cells' symbols.
///
/// It doesn't check those. In `0,,,1`, the second comma is taken for a symbol, which no alphabet has.
pub fn evenly_spaced_symbols(row: &[u8]) -> Option<Vec<u8>> {
    match *row {
        [_, separator, b' ', ..] if is_separator(&separator) => symbols_at_stride([0, separator, b' '], row),
        [_, separator, ..] if is_separator(&separator) => symbols_at_stride([0, separator], row),
        _ => None,
    }
}

/// Returns the symbols of `row` if it repeats `model`, which is a 0 in place of a symbol and then the gap.
fn symbols_at_stride<const STRIDE: usize>(model: [u8; STRIDE], row: &[u8]) -> Option<Vec<u8>> {
    let (cells, last_cell) = row.as_chunks::<STRIDE>();
    let mut symbols = vec![0; row.len().div_ceil(STRIDE)];

    // The compiler vectorises this loop only if it has no exit, and takes each cell as one number.
    let mut differences = 0;
    for (symbol, &cell) in symbols.iter_mut().zip(cells) {
        let number = as_number(cell);
        *symbol = number as u8;
        differences |= number ^ as_number(model);
    }
    let has_equal_gaps = differences >> u8::BITS == 0;

    // The last cell may have only a part of its gap, or none.
    if let [symbol, last_gap @ ..] = last_cell {
        if !model[1..].starts_with(last_gap) {
            return None;
        }
        symbols[cells.len()] = *symbol;
    }
    if has_equal_gaps { Some(symbols) } else { None }
}

/// A cell and its gap as a number, whose lowest byte is the symbol.
fn as_number<const STRIDE: usize>(cell: [u8; STRIDE]) -> u32 {
    let mut bytes = [0; 4];
    bytes[..STRIDE].copy_from_slice(&cell);
    u32::from_le_bytes(bytes)
}
