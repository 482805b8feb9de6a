//! Converts a row between the *symbols* that stand for its states outside a band, and the *codes* that do inside.
//!
//! In a text file of `ox`, the symbols are `.oOxX`. In a message, they are the state numbers.

use super::layout::{LINE, Packing};
use crate::kernel::Kernel;
use crate::simd::{ByteTable, Bytewise, Routine};

/// A symbol for each state, with the tables that translate those to a kernel's codes and back.
pub struct Alphabet {
    symbol_to_code: ByteDictionary,
    code_to_symbol: ByteDictionary,
}

impl Alphabet {
    fn bit_symbols(&self) -> BitSymbols {
        BitSymbols { dead: self.code_to_symbol.values[0], alive: self.code_to_symbol.values[1] }
    }
}

impl Kernel {
    /// Makes the alphabet in which `symbols[state]` stands for each state.
    pub fn alphabet(&self, symbols: &[u8]) -> Alphabet {
        let codes = self.codes();
        Alphabet {
            symbol_to_code: ByteDictionary::new(symbols, &codes),
            code_to_symbol: ByteDictionary::new(&codes, symbols),
        }
    }

    /// Fills a row's `body` from `symbols`. If one of them is unknown, it returns false, and leaves valid codes.
    pub fn decode(&self, alphabet: &Alphabet, symbols: &[u8], body: &mut [u8]) -> bool {
        match self.packing() {
            Packing::Bytes => {
                let dictionary = &alphabet.symbol_to_code;
                self.run(TranslateBytes::<CHECKED> { dictionary, from: symbols, to: body })
            }
            Packing::Bits => self.run(PackBits { bit_symbols: alphabet.bit_symbols(), symbols, body }),
        }
    }

    /// Fills `symbols` from a row's `body`.
    pub fn encode(&self, alphabet: &Alphabet, body: &[u8], symbols: &mut [u8]) {
        match self.packing() {
            Packing::Bytes => {
                let dictionary = &alphabet.code_to_symbol;
                self.run(TranslateBytes::<UNCHECKED> { dictionary, from: body, to: symbols });
            }
            Packing::Bits => self.run(UnpackBits { bit_symbols: alphabet.bit_symbols(), body, symbols }),
        }
    }
}

/// Translates some bytes, its *keys*, to others. Any byte that is no key becomes 0 or one of the values.
struct ByteDictionary {
    /// The value of each key, with the key as its index.
    values: ByteTable,
    /// This has 0 for each key, and 1 for every other byte.
    is_unknown: ByteTable,
    /// A table of 16 entries does the same, if no two keys have the same hash. That is a *perfect hash*. A look-up
    /// among 16 entries is one instruction, while on AVX2 one among 256 is fifty.
    hashed: Option<HashedEntries>,
}

/// The keys and the values of a dictionary, with the key's [`hash`] as their index.
struct HashedEntries {
    keys: ByteTable,
    values: ByteTable,
}

/// Adds a byte's two halves. That tells apart the digits, the symbols of `ox`, and small numbers of either sign.
fn hash(key: u8) -> usize {
    usize::from(key.wrapping_add(key >> 4) % 16)
}

impl ByteDictionary {
    fn new(keys: &[u8], values: &[u8]) -> ByteDictionary {
        let mut dictionary = ByteDictionary { values: [0; 256], is_unknown: [1; 256], hashed: None };
        // An unused entry holds a key that belongs elsewhere, so that no byte matches there.
        let mut hashed = HashedEntries { keys: [keys[0]; 256], values: [0; 256] };
        for (&key, &value) in keys.iter().zip(values) {
            dictionary.values[usize::from(key)] = value;
            dictionary.is_unknown[usize::from(key)] = 0;
            hashed.keys[hash(key)] = key;
            hashed.values[hash(key)] = value;
        }
        let is_perfect = keys.iter().all(|&key| hashed.keys[hash(key)] == key);
        if is_perfect {
            dictionary.hashed = Some(hashed);
        }
        dictionary
    }
}

// These name the constant parameters below, which can't be enums.
const CHECKED: bool = true;
const UNCHECKED: bool = false;
const BY_HASH: bool = true;
const BY_KEY: bool = false;

/// Translates each byte of `from` into `to`. If `IS_CHECKED`, its result says whether all of them were keys.
struct TranslateBytes<'a, const IS_CHECKED: bool> {
    dictionary: &'a ByteDictionary,
    from: &'a [u8],
    to: &'a mut [u8],
}

impl<const IS_CHECKED: bool> Routine for TranslateBytes<'_, IS_CHECKED> {
    type Output = bool;

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) -> bool {
        if self.from.len() < L::BYTES {
            return self.on_scalars();
        }
        let dictionary = self.dictionary;
        match &dictionary.hashed {
            Some(hashed) => self.translate_vectors::<L, BY_HASH>(lanes, &hashed.values, &hashed.keys),
            None => self.translate_vectors::<L, BY_KEY>(lanes, &dictionary.values, &dictionary.is_unknown),
        }
    }

    fn on_scalars(self) -> bool {
        let mut any_unknown = 0;
        for (to, &from) in self.to.iter_mut().zip(self.from) {
            *to = self.dictionary.values[usize::from(from)];
            any_unknown |= self.dictionary.is_unknown[usize::from(from)];
        }
        any_unknown == 0
    }
}

impl<const IS_CHECKED: bool> TranslateBytes<'_, IS_CHECKED> {
    /// If the tables go by hash, `checks` holds the keys. If not, it marks the unknown bytes.
    #[inline(always)]
    fn translate_vectors<L: Bytewise, const IS_BY_HASH: bool>(
        self,
        lanes: L,
        values: &ByteTable,
        checks: &ByteTable,
    ) -> bool {
        let len = self.from.len();
        assert!(len == self.to.len() && len >= L::BYTES);
        let values = lanes.table(values);
        let checks = lanes.table(checks);
        // A lane of this is no longer 0 once it has met an unknown byte.
        let mut any_unknown = lanes.splat(0);
        for start in (0..len).step_by(L::BYTES) {
            // The last vector is pulled back, so that it ends with the slices.
            let start = start.min(len - L::BYTES);
            // SAFETY: the vector lies within `from`.
            let bytes = unsafe { lanes.load(self.from.as_ptr().add(start)) };
            let translated;
            let unknown;
            if IS_BY_HASH {
                let hashes = lanes.and(lanes.add(bytes, lanes.high_nibbles(bytes)), lanes.splat(0x0f));
                translated = lanes.look_up::<16>(&values, hashes);
                unknown = lanes.xor(bytes, lanes.look_up::<16>(&checks, hashes));
            } else {
                translated = lanes.look_up::<256>(&values, bytes);
                unknown = lanes.look_up::<256>(&checks, bytes);
            }
            // SAFETY: the vector lies within `to`, which is as long.
            unsafe { lanes.store(self.to.as_mut_ptr().add(start), translated) };
            if IS_CHECKED {
                any_unknown = lanes.or(any_unknown, unknown);
            }
        }
        is_all_zeros(lanes, any_unknown)
    }
}

#[inline(always)]
fn is_all_zeros<L: Bytewise>(lanes: L, vector: L::Vector) -> bool {
    const { assert!(L::BYTES <= LINE) };
    let mut bytes = [0; LINE];
    // SAFETY: no vector is longer than a cache line.
    unsafe { lanes.store(bytes.as_mut_ptr(), vector) };
    bytes == [0; LINE]
}

/// The symbols of a rule with two states.
struct BitSymbols {
    dead: u8,
    alive: u8,
}

/// Turns `symbols` into the bits of a row's `body`. Its result says whether all of them were known.
struct PackBits<'a> {
    bit_symbols: BitSymbols,
    symbols: &'a [u8],
    body: &'a mut [u8],
}

impl Routine for PackBits<'_> {
    type Output = bool;

    /// The compiler vectorises the plain loops by itself, once it may use the instructions.
    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, _lanes: L) -> bool {
        self.on_scalars()
    }

    #[inline(always)]
    fn on_scalars(self) -> bool {
        let BitSymbols { dead, alive } = self.bit_symbols;
        let mut any_unknown = 0;
        self.body.fill(0);
        for (part, symbols) in self.symbols.chunks(self.body.len()).enumerate() {
            let bit = 1 << part;
            for (byte, &symbol) in self.body.iter_mut().zip(symbols) {
                *byte |= if symbol == alive { bit } else { 0 };
                // This is 0 if the symbol equals either. A branch here would keep the loop from being vectorised.
                any_unknown |= (symbol ^ alive).min(symbol ^ dead);
            }
        }
        any_unknown == 0
    }
}

/// Turns the bits of a row's `body` into `symbols`.
struct UnpackBits<'a> {
    bit_symbols: BitSymbols,
    body: &'a [u8],
    symbols: &'a mut [u8],
}

impl Routine for UnpackBits<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, _lanes: L) {
        self.on_scalars();
    }

    #[inline(always)]
    fn on_scalars(self) {
        let BitSymbols { dead, alive } = self.bit_symbols;
        for (part, symbols) in self.symbols.chunks_mut(self.body.len()).enumerate() {
            let bit = 1 << part;
            for (symbol, &byte) in symbols.iter_mut().zip(self.body) {
                *symbol = if byte & bit == 0 { dead } else { alive };
            }
        }
    }
}
