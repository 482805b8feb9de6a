//! Translates symbols into states, or states into symbols, a whole row at a time.
//!
//! A look-up table handles one byte at a time. An alphabet has few symbols, so it is faster to compare a
//! block of 64 bytes with each symbol in turn, which the compiler does with vector (SIMD) instructions.

/// A block fills a whole number of vectors on any CPU. They stay in registers while every key is tried.
const BLOCK_LEN: usize = 64;
/// With more keys than this, comparing with each is slower than looking every byte up.
const MOST_COMPARED_KEYS: usize = 24;
/// What a byte becomes that isn't a key. No alphabet has so many symbols that this is one of its states.
const UNKNOWN: u8 = 0xff;

/// A map from bytes, the *keys*, to bytes, the *values*.
pub struct Translation {
    /// The value of every possible byte.
    table: [u8; 256],
    /// The same map, laid out for vector instructions.
    pairs: Vec<BroadcastPair>,
}

/// One key and its value, each repeated for every byte of a block.
struct BroadcastPair {
    key: [u8; BLOCK_LEN],
    /// The value XOR [`UNKNOWN`]. Another XOR with this turns `UNKNOWN` into the value.
    flipped_value: [u8; BLOCK_LEN],
}

impl Translation {
    /// Makes a translation from `(key, value)` pairs.
    pub fn new(pairs: impl IntoIterator<Item = (u8, u8)>) -> Translation {
        let mut translation = Translation { table: [UNKNOWN; 256], pairs: Vec::new() };
        for (key, value) in pairs {
            translation.table[usize::from(key)] = value;
            let pair = BroadcastPair { key: [key; BLOCK_LEN], flipped_value: [value ^ UNKNOWN; BLOCK_LEN] };
            translation.pairs.push(pair);
        }
        translation
    }

    /// Translates `symbols[n]` into the state `n`.
    pub fn symbols_to_states(symbols: &[u8]) -> Translation {
        Translation::new(symbols.iter().copied().zip(0..=u8::MAX))
    }

    /// Translates the state `n` into `symbols[n]`.
    pub fn states_to_symbols(symbols: &[u8]) -> Translation {
        Translation::new((0..=u8::MAX).zip(symbols.iter().copied()))
    }

    /// Whether `byte` is one of the keys.
    pub fn knows(&self, byte: u8) -> bool {
        self.table[usize::from(byte)] != UNKNOWN
    }

    /// Replaces the contents of `to` with the translation of `from`. Returns whether every byte was a key.
    pub fn apply(&self, from: &[u8], to: &mut Vec<u8>) -> bool {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[allow(unsafe_code)]
            // SAFETY: this CPU has the feature.
            return unsafe { self.translate_on_avx2(from, to) };
        }
        self.translate(from, to)
    }

    /// The same code as `translate`, compiled a second time with AVX2's wider vectors.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn translate_on_avx2(&self, from: &[u8], to: &mut Vec<u8>) -> bool {
        self.translate(from, to)
    }

    #[inline(always)]
    fn translate(&self, from: &[u8], to: &mut Vec<u8>) -> bool {
        to.resize(from.len(), 0);
        if from.len() < BLOCK_LEN || self.pairs.len() > MOST_COMPARED_KEYS {
            for (value, &key) in to.iter_mut().zip(from) {
                *value = self.table[usize::from(key)];
            }
        } else {
            for start in (0..from.len()).step_by(BLOCK_LEN) {
                // The last block is pulled back, so that it ends with the row.
                let start = start.min(from.len() - BLOCK_LEN);
                let (key_blocks, _) = from[start..].as_chunks();
                let (value_blocks, _) = to[start..].as_chunks_mut();
                value_blocks[0] = self.translate_block(&key_blocks[0]);
            }
        }
        // A maximum can be vectorised, and a search that stops early can't.
        let highest = to.iter().fold(0, |highest, &value| highest.max(value));
        highest != UNKNOWN
    }

    /// The inner loop has no branch, so the compiler turns it into a few vector instructions for each key.
    #[inline(always)]
    fn translate_block(&self, block: &[u8; BLOCK_LEN]) -> [u8; BLOCK_LEN] {
        let mut values = [UNKNOWN; BLOCK_LEN];
        for pair in &self.pairs {
            for at in 0..BLOCK_LEN {
                // The mask is all ones where the byte is this key, and zero elsewhere.
                let mask = u8::from(block[at] == pair.key[at]).wrapping_neg();
                values[at] ^= pair.flipped_value[at] & mask;
            }
        }
        values
    }
}
