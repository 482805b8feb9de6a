//! Translates a vector of bytes into other bytes, and notices those that have no translation.

use crate::simd::{Bits64, Bitwise, ByteTable, Bytewise, Routine, WIDEST_VECTOR};

/// Translates some bytes, its *keys*, to others. Any byte that is no key becomes 0 or one of the values.
pub struct ByteDictionary {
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

/// Adds a byte's two halves. That tells apart the digits, the symbols of `ox`, and the numbers below 16.
fn hash(key: u8) -> usize {
    usize::from(key.wrapping_add(key >> 4) % 16)
}

impl ByteDictionary {
    pub fn new(keys: &[u8], values: &[u8]) -> ByteDictionary {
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

/// A dictionary at work on vectors.
pub trait Translator<L: Bitwise> {
    fn translate(&self, lanes: L, bytes: L::Vector) -> L::Vector;

    /// A vector that is 0 where `bytes` has a key, and not 0 elsewhere.
    fn unknown(&self, lanes: L, bytes: L::Vector) -> L::Vector;
}

/// Work that needs a translator, and is written once for all of them.
pub trait Translation {
    /// Returns a vector of zeros, unless it has met a byte that is no key.
    fn run<L: Bitwise>(self, lanes: L, translator: impl Translator<L>) -> L::Vector;
}

/// Runs a translation with the fastest translator for the dictionary. Its result says whether all bytes were keys.
pub struct Translate<'a, T> {
    pub dictionary: &'a ByteDictionary,
    pub translation: T,
}

impl<T: Translation> Routine for Translate<'_, T> {
    type Output = bool;

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) -> bool {
        let unknown = match &self.dictionary.hashed {
            Some(hashed) => {
                let translator =
                    ByHash { keys: lanes.table(&hashed.keys), values: lanes.table(&hashed.values) };
                self.translation.run(lanes, translator)
            }
            None => {
                let ByteDictionary { values, is_unknown, .. } = self.dictionary;
                self.translation
                    .run(lanes, ByKey { values: lanes.table(values), is_unknown: lanes.table(is_unknown) })
            }
        };
        let mut bytes = [0; WIDEST_VECTOR];
        lanes.store_clipped(&mut bytes, unknown);
        bytes == [0; WIDEST_VECTOR]
    }

    fn on_scalars(self) -> bool {
        self.translation.run(Bits64, self.dictionary) == 0
    }
}

struct ByHash<L: Bytewise> {
    keys: L::Table,
    values: L::Table,
}

#[inline(always)]
fn hashes<L: Bytewise>(lanes: L, bytes: L::Vector) -> L::Vector {
    lanes.and(lanes.add(bytes, lanes.shift_down(bytes, 4)), lanes.splat(0x0f))
}

impl<L: Bytewise> Translator<L> for ByHash<L> {
    #[inline(always)]
    fn translate(&self, lanes: L, bytes: L::Vector) -> L::Vector {
        lanes.look_up::<16>(&self.values, hashes(lanes, bytes))
    }

    #[inline(always)]
    fn unknown(&self, lanes: L, bytes: L::Vector) -> L::Vector {
        lanes.xor(bytes, lanes.look_up::<16>(&self.keys, hashes(lanes, bytes)))
    }
}

struct ByKey<L: Bytewise> {
    values: L::Table,
    is_unknown: L::Table,
}

impl<L: Bytewise> Translator<L> for ByKey<L> {
    #[inline(always)]
    fn translate(&self, lanes: L, bytes: L::Vector) -> L::Vector {
        lanes.look_up::<256>(&self.values, bytes)
    }

    #[inline(always)]
    fn unknown(&self, lanes: L, bytes: L::Vector) -> L::Vector {
        lanes.look_up::<256>(&self.is_unknown, bytes)
    }
}

impl Translator<Bits64> for &ByteDictionary {
    #[inline(always)]
    fn translate(&self, _: Bits64, bytes: u64) -> u64 {
        u64::from_ne_bytes(bytes.to_ne_bytes().map(|byte| self.values[usize::from(byte)]))
    }

    #[inline(always)]
    fn unknown(&self, _: Bits64, bytes: u64) -> u64 {
        bytes.to_ne_bytes().iter().fold(0, |any, &byte| any | self.is_unknown[usize::from(byte)]).into()
    }
}
